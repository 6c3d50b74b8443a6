// OpenBLAS's LAPACK: one threaded call, or an OpenMP loop of single-threaded ones.
#include <cblas.h>

#include "peers/lapack.hpp"

extern "C" {
sheaf::bench::Lapack<float>::Potrf spotrf_;
sheaf::bench::Lapack<float>::Getrf sgetrf_;
sheaf::bench::Lapack<float>::Geqrf sgeqrf_;
sheaf::bench::Lapack<float>::Syevd ssyevd_;
sheaf::bench::Lapack<double>::Potrf dpotrf_;
sheaf::bench::Lapack<double>::Getrf dgetrf_;
sheaf::bench::Lapack<double>::Geqrf dgeqrf_;
sheaf::bench::Lapack<double>::Syevd dsyevd_;
}

namespace sheaf::bench {
namespace {

/// The OpenMP build of OpenBLAS sees for itself that it is inside a parallel region.
void use_threads(int threads) {
  if (openblas_get_parallel() == OPENBLAS_THREAD) openblas_set_num_threads(threads);
}

template <class T>
Contestants decompose(const Decomposition<T>& x) {
  const Lapack<T> lapack =
      pick<T>(Lapack<float>{spotrf_, sgetrf_, sgeqrf_, ssyevd_}, Lapack<double>{dpotrf_, dgetrf_, dgeqrf_, dsyevd_});
  const auto solve = lapack.member_solver(x);
  if (x.count > 1) return parallel_loops("OpenBLAS", x.count, Calls::alike, solve, [] { use_threads(1); });
  return {{"OpenBLAS threaded", [=] { use_threads(omp_get_max_threads()), solve(0); }}};
}

const Peer<Decomposition<float>> in_float("cpu", decompose);
const Peer<Decomposition<double>> in_double("cpu", decompose);

}  // namespace
}  // namespace sheaf::bench
