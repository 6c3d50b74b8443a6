#include "core/datatypes.hpp"
#include "core/error.hpp"
#include "cpu/lapack/kernels.hpp"
namespace sheaf::cpu {
Index widest_small(const SmallQuery& query) { return query.kernel == SmallKernel::solve ? 0 : panel_width; }
template <class T>
void run(const SolveFactored<T>&) {
  fail(Fault::not_supported, "this back end has no such kernel");
}
template void run(const SolveFactored<float>&);
template void run(const SolveFactored<double>&);
template void run(const SolveFactored<Complex<float>>&);
template void run(const SolveFactored<Complex<double>>&);
template <class T>
void run(const Eigen<T>&) {
  fail(Fault::not_supported, "this back end has no such kernel");
}
template void run(const Eigen<float>&);
template void run(const Eigen<double>&);
template void run(const Eigen<Complex<float>>&);
template void run(const Eigen<Complex<double>>&);
template <class T>
void run(const Svd<T>&) {
  fail(Fault::not_supported, "this back end has no such kernel");
}
template void run(const Svd<float>&);
template void run(const Svd<double>&);
template void run(const Svd<Complex<float>>&);
template void run(const Svd<Complex<double>>&);
}  // namespace sheaf::cpu
