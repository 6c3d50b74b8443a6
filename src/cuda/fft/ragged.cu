#include "core/error.hpp"
#include "cuda/fft/kernels.hpp"

namespace sheaf::cuda {

template <class T>
void run(const RaggedFft<T>&, Stream) {
  fail(Fault::not_supported, "this back end has no such transform");
}
template void run(const RaggedFft<float>&, Stream);
template void run(const RaggedFft<double>&, Stream);

}  // namespace sheaf::cuda
