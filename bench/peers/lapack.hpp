// The solvers of any LAPACK, through Fortran's interface.
#pragma once

#include <memory>

#include "peers/loops.hpp"
#include "peers/solvers.hpp"

namespace sheaf::bench {

/// Each character has its length at the end.
template <class T>
struct Lapack {
  using Potrf = void(const char* uplo, const int* n, T* a, const int* lda, int* info, std::size_t);
  using Getrf = void(const int* m, const int* n, T* a, const int* lda, int* pivots, int* info);
  using Geqrf = void(const int* m, const int* n, T* a, const int* lda, T* tau, T* work, const int* lwork, int* info);
  using Syevd = void(const char* jobz, const char* uplo, const int* n, T* a, const int* lda, T* values, T* work,
                     const int* lwork, int* iwork, const int* liwork, int* info, std::size_t, std::size_t);

  Potrf* potrf;
  Getrf* getrf;
  Geqrf* geqrf;
  Syevd* syevd;

  /// A function that decomposes one member. Each OpenMP thread has a workspace of the size that the library asks for.
  auto member_solver(const Decomposition<T>& x) const {
    const int query = -1;
    T reals = 1;
    int integers = 1;
    int info = 0;
    if (x.solver == Solver::geqrf) geqrf(&x.n, &x.n, x.a, &x.n, x.values, &reals, &query, &info);
    if (x.solver == Solver::syevd)
      syevd("V", "L", &x.n, x.a, &x.n, x.values, &reals, &query, &integers, &query, &info, 1, 1);
    // A float may round the size down, and two threads must not share a cache line.
    const int lwork = static_cast<int>(static_cast<double>(reals) * 1.001) + 32;
    const int liwork = integers + 32;
    const Index threads = std::min(omp_get_max_threads(), x.count);
    return [=, *this, work = std::make_shared<std::vector<T>>(threads * lwork),
            iwork = std::make_shared<std::vector<int>>(threads * liwork)](Index i) {
      const Index thread = x.count > threads ? omp_get_thread_num() : i;
      T* const a = x.a + i * x.size();
      T* const own = work->data() + thread * lwork;
      if (x.solver == Solver::potrf) potrf("L", &x.n, a, &x.n, x.info + i, 1);
      if (x.solver == Solver::getrf) getrf(&x.n, &x.n, a, &x.n, x.pivots + i * x.n, x.info + i);
      if (x.solver == Solver::geqrf) geqrf(&x.n, &x.n, a, &x.n, x.values + i * x.n, own, &lwork, x.info + i);
      if (x.solver == Solver::syevd) {
        syevd("V", "L", &x.n, a, &x.n, x.values + i * x.n, own, &lwork, iwork->data() + thread * liwork, &liwork,
              x.info + i, 1, 1);
      }
    };
  }
};

}  // namespace sheaf::bench
