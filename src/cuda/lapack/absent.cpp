#include "core/datatypes.hpp"
#include "core/error.hpp"
#include "cuda/lapack/kernels.hpp"
namespace sheaf::cuda {
Index widest_small(const SmallQuery& query) { return query.kernel == SmallKernel::solve ? 0 : panel_width; }
template <class T>
void run(const SolveFactored<T>&, Stream) {
  fail(Fault::not_supported, "this back end has no such kernel");
}
template void run(const SolveFactored<float>&, Stream);
template void run(const SolveFactored<double>&, Stream);
template void run(const SolveFactored<Complex<float>>&, Stream);
template void run(const SolveFactored<Complex<double>>&, Stream);
template <class T>
void run(const Eigen<T>&, Stream) {
  fail(Fault::not_supported, "this back end has no such kernel");
}
template void run(const Eigen<float>&, Stream);
template void run(const Eigen<double>&, Stream);
template void run(const Eigen<Complex<float>>&, Stream);
template void run(const Eigen<Complex<double>>&, Stream);
template <class T>
void run(const Svd<T>&, Stream) {
  fail(Fault::not_supported, "this back end has no such kernel");
}
template void run(const Svd<float>&, Stream);
template void run(const Svd<double>&, Stream);
template void run(const Svd<Complex<float>>&, Stream);
template void run(const Svd<Complex<double>>&, Stream);
}  // namespace sheaf::cuda
