// OpenBLAS has no batched calls, so it enters twice: as an OpenMP loop of single-threaded calls, and as a plain loop of
// threaded ones.
#include <cblas.h>

#include "peers/loops.hpp"

namespace sheaf::bench {
namespace {

/// The OpenMP build of OpenBLAS sees for itself that it is inside a parallel region.
void use_threads(int threads) {
  if (openblas_get_parallel() == OPENBLAS_THREAD) openblas_set_num_threads(threads);
}

template <class Call>
Contestants loops(Index count, Calls calls, Call call) {
  Contestants entered = parallel_loops("OpenBLAS", count, calls, call, [] { use_threads(1); });
  const auto threaded = [=] {
    use_threads(omp_get_max_threads());
    for (Index i = 0; i < count; ++i) call(i);
  };
  entered.push_back({"OpenBLAS threaded", threaded});
  return entered;
}

template <class T>
void multiply(const Product& p, bool transposes_b, const T* a, const T* b, T* c) {
  pick<T>(cblas_sgemm, cblas_dgemm)(CblasColMajor, CblasNoTrans, transposes_b ? CblasTrans : CblasNoTrans, p.m, p.n,
                                    p.k, 1, a + p.a, p.lda, b + p.b, p.ldb, 0, c + p.c, p.ldc);
}

template <class T>
Contestants ragged(const Ragged<T>& x) {
  return loops(std::ssize(x.groups), Calls::uneven,
               [&x](Index i) { multiply(x.groups[i], x.transposes_b, x.a, x.b, x.c); });
}

template <class T>
Contestants uniform(const Uniform<T>& x) {
  return loops(x.count, Calls::alike, [x](Index i) { multiply(x.member(i), false, x.a, x.b, x.c); });
}

Contestants sums(const Sums& x) {
  return loops(x.count, Calls::alike, [x](Index i) { x.results[i] = cblas_sasum(x.n, x.x + i * x.n, 1); });
}

const Peer<Ragged<float>> ragged_float("cpu", ragged);
const Peer<Ragged<double>> ragged_double("cpu", ragged);
const Peer<Uniform<float>> uniform_float("cpu", uniform);
const Peer<Uniform<double>> uniform_double("cpu", uniform);
const Peer<Sums> sums_float("cpu", sums);
const Description description("cpu", [] { return std::string(openblas_get_config()); });

}  // namespace
}  // namespace sheaf::bench
