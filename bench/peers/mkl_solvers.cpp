// MKL on batches of decompositions: an OpenMP loop of single-threaded calls, its batched LU, and beside them its
// compact routines. The names in capitals are MKL's alone.
#include <mkl_compact.h>
#include <mkl_service.h>

#include "peers/lapack.hpp"

namespace sheaf::bench {

template <class T>
using BatchedGetrf = void(const int* m, const int* n, T* a, const int* lda, const int* stride_a, int* pivots,
                          const int* stride_pivots, const int* count, int* info);

extern "C" {
Lapack<float>::Potrf SPOTRF;
Lapack<float>::Getrf SGETRF;
Lapack<float>::Geqrf SGEQRF;
Lapack<float>::Syevd SSYEVD;
BatchedGetrf<float> SGETRF_BATCH_STRIDED;
Lapack<double>::Potrf DPOTRF;
Lapack<double>::Getrf DGETRF;
Lapack<double>::Geqrf DGEQRF;
Lapack<double>::Syevd DSYEVD;
BatchedGetrf<double> DGETRF_BATCH_STRIDED;
}

namespace {

/// A thread packs, factorises and unpacks a few vectors' worth of members at a time, which stay in its cache. These
/// routines report no member's failure, and their LU does not pivot.
template <class T>
Contestant compact(const Decomposition<T>& x) {
  const MKL_COMPACT_PACK format = mkl_get_format_compact();
  const int n = x.n;
  const int lanes = 64 / sizeof(T);
  const int most = lanes * std::max(1, 256 / (n * n));
  T asked = 0;
  int status = 0;
  pick<T>(mkl_sgeqrf_compact, mkl_dgeqrf_compact)(MKL_COL_MAJOR, n, n, x.a, n, x.values, &asked, -1, &status, format,
                                                  most);
  const int lwork = (static_cast<int>(asked) / lanes + 1) * lanes;
  const Index each = Index{most} * n * (n + 1) + lwork;
  const std::shared_ptr<void> memory(mkl_malloc(omp_get_max_threads() * each * sizeof(T), 64), mkl_free);

  const auto factorise = [=](Index piece) {
    const Index first = piece * most;
    const int count = static_cast<int>(std::min<Index>(most, x.count - first));
    T* const packed = static_cast<T*>(memory.get()) + omp_get_thread_num() * each;
    T* const tau = packed + most * x.size();
    std::array<T*, 256> members;
    const auto list = [&](T* array, Index stride) {
      for (int i = 0; i < count; ++i) members[i] = array + (first + i) * stride;
      return members.data();
    };
    const auto unpack = pick<T>(mkl_sgeunpack_compact, mkl_dgeunpack_compact);
    int info = 0;
    pick<T>(mkl_sgepack_compact, mkl_dgepack_compact)(MKL_COL_MAJOR, n, n, list(x.a, x.size()), n, packed, n, format,
                                                      count);
    if (x.solver == Solver::potrf) {
      pick<T>(mkl_spotrf_compact, mkl_dpotrf_compact)(MKL_COL_MAJOR, MKL_LOWER, n, packed, n, &info, format, count);
    } else {
      pick<T>(mkl_sgeqrf_compact, mkl_dgeqrf_compact)(MKL_COL_MAJOR, n, n, packed, n, tau, tau + most * n, lwork, &info,
                                                      format, count);
    }
    unpack(MKL_COL_MAJOR, n, n, members.data(), n, packed, n, format, count);
    if (x.solver == Solver::geqrf) unpack(MKL_COL_MAJOR, n, 1, list(x.values, n), n, tau, n, format, count);
  };
  return {.name = "MKL compact",
          .run = parallel_loops("", (x.count + most - 1) / most, Calls::alike, factorise).back().run,
          .deliver = [x] { std::fill_n(x.info, x.count, 0); },
          .is_rival = false};
}

template <class T>
Contestants decompose(const Decomposition<T>& x) {
  if (x.count == 1) return {};
  const Lapack<T> lapack =
      pick<T>(Lapack<float>{SPOTRF, SGETRF, SGEQRF, SSYEVD}, Lapack<double>{DPOTRF, DGETRF, DGEQRF, DSYEVD});
  Contestants entered = parallel_loops("MKL", x.count, Calls::alike, lapack.member_solver(x));
  if (x.solver == Solver::potrf || x.solver == Solver::geqrf) entered.push_back(compact(x));
  if (x.solver != Solver::getrf) return entered;
  entered.push_back({"MKL batch", [x, size = x.n * x.n] {
                       pick<T>(SGETRF_BATCH_STRIDED, DGETRF_BATCH_STRIDED)(&x.n, &x.n, x.a, &x.n, &size, x.pivots, &x.n,
                                                                           &x.count, x.info);
                     }});
  return entered;
}

const Peer<Decomposition<float>> in_float("cpu", decompose);
const Peer<Decomposition<double>> in_double("cpu", decompose);

}  // namespace
}  // namespace sheaf::bench
