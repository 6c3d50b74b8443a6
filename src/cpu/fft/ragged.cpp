#include "core/error.hpp"
#include "cpu/fft/kernels.hpp"

namespace sheaf::cpu {

template <class T>
void run(const RaggedFft<T>&) {
  fail(Fault::not_supported, "this back end has no such transform");
}
template void run(const RaggedFft<float>&);
template void run(const RaggedFft<double>&);

}  // namespace sheaf::cpu
