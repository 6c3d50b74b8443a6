#include "core/error.hpp"
#include "cuda/fft/kernels.hpp"

namespace sheaf::cuda {

template <class T>
void run(const PrepareFft<T>&, Stream) {
  fail(Fault::not_supported, "this back end has no such transform");
}
template void run(const PrepareFft<float>&, Stream);
template void run(const PrepareFft<double>&, Stream);

template <class T>
void run(const Fft<T>&, Stream) {
  fail(Fault::not_supported, "this back end has no such transform");
}
template void run(const Fft<float>&, Stream);
template void run(const Fft<double>&, Stream);

}  // namespace sheaf::cuda
