#include "core/error.hpp"
#include "cpu/fft/kernels.hpp"

namespace sheaf::cpu {

template <class T>
void prepare(const PrepareFft<T>&) {
  fail(Fault::not_supported, "this back end has no such transform");
}
template void prepare(const PrepareFft<float>&);
template void prepare(const PrepareFft<double>&);

template <class T>
void run(const Fft<T>&) {
  fail(Fault::not_supported, "this back end has no such transform");
}
template void run(const Fft<float>&);
template void run(const Fft<double>&);

}  // namespace sheaf::cpu
