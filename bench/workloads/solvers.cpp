// Factorisations, eigenproblems and SVDs through rocSOLVER: batches of small matrices, and single large ones.
#include <rocsolver/rocsolver.h>

#include <cstdio>

#include "workloads/solver_check.hpp"
#include "workloads/workloads.hpp"

namespace sheaf::bench {
namespace {

const char* name_of(Solver solver) {
  return std::array{"potrf", "getrf", "geqrf", "syevd", "gesvdj"}[static_cast<int>(solver)];
}

/// For a spectrum, these are the counts of the QR algorithm.
double flops_of(Solver solver, double n) {
  return std::array{1.0, 2.0, 4.0, 27.0, 63.0}[static_cast<int>(solver)] * n * n * n / 3;
}

/// `scratch` has as many elements as the values, and the pivots are free to take the counts of sweeps.
template <class T>
rocblas_status decompose(rocblas_handle handle, const Decomposition<T>& x, T* scratch) {
  const auto& [solver, n, count, a, values, pivots, u, v, info] = x;
  const Index size = x.size();
  if (solver == Solver::potrf) {
    return pick<T>(rocsolver_spotrf_strided_batched, rocsolver_dpotrf_strided_batched)(handle, rocblas_fill_lower, n, a,
                                                                                       n, size, info, count);
  }
  if (solver == Solver::getrf) {
    return pick<T>(rocsolver_sgetrf_strided_batched, rocsolver_dgetrf_strided_batched)(handle, n, n, a, n, size, pivots,
                                                                                       n, info, count);
  }
  if (solver == Solver::geqrf) {
    return pick<T>(rocsolver_sgeqrf_strided_batched, rocsolver_dgeqrf_strided_batched)(handle, n, n, a, n, size, values,
                                                                                       n, count);
  }
  if (solver == Solver::syevd) {
    return pick<T>(rocsolver_ssyevd_strided_batched, rocsolver_dsyevd_strided_batched)(
        handle, rocblas_evect_original, rocblas_fill_lower, n, a, n, size, values, n, scratch, n, info, count);
  }
  return pick<T>(rocsolver_sgesvdj_strided_batched, rocsolver_dgesvdj_strided_batched)(
      handle, rocblas_svect_all, rocblas_svect_all, n, n, a, n, size, 0, scratch, 100, pivots, values, n, u, n, size, v,
      n, size, info, count);
}

/// Whole members, which a large batch repeats.
template <class T>
std::vector<T> distinct_members(Solver solver, Index n, Index count) {
  static const std::vector<T> period = random_period<T>(1);
  std::vector<T> members(std::clamp<Index>(std::ssize(period) / (n * n), 1, count) * n * n);
  for (std::size_t at = 0; at < members.size(); at += period.size()) {
    std::copy_n(period.begin(), std::min(period.size(), members.size() - at), &members[at]);
  }
  for (Index column = 0; solver == Solver::potrf && column * n < std::ssize(members); ++column) {
    members[column * n + column % n] += static_cast<T>(n);
  }
  return members;
}

/// Returns Sheaf's seconds for each member, or 0 if the case is not wanted.
template <class T>
double run(Contest& contest, Solver solver, int n, int count) {
  const std::string name = joined(name_of(solver), ' ', count, " of order ", n, ' ', type_name<T>());
  if (!contest.wants(name)) return 0;
  const Index size = Index{n} * n;
  const Index vectors = solver == Solver::gesvdj ? size : 0;
  const std::vector<T> members = distinct_members<T>(solver, n, count);
  const DeviceArray<T> original(count * size, members);
  const DeviceArray<T> a(count * size);
  const DeviceArray<T> values(Index{count} * n);
  const DeviceArray<T> scratch(Index{count} * n);
  const DeviceArray<int> pivots(Index{count} * n);
  const DeviceArray<T> u(count * vectors);
  const DeviceArray<T> v(count * vectors);
  const DeviceArray<int> info(count);
  // Sheaf's own copy would leave its threads awake, to help itself and to hinder a peer.
  const auto restore = [&] {
    on_gpu() ? (a.assign(original), finish()) : void(std::copy_n(original.get(), count * size, a.get()));
  };
  restore();

  const auto is_correct = [&] {
    if (solver != Solver::geqrf && info.host() != std::vector<int>(count)) return false;
    for (Index i = count - 1; i >= 0; i -= count / 16 + 1) {
      const Decomposed<T> member{solver,
                                 n,
                                 &members[i * size % std::ssize(members)],
                                 a.host(i * size, size),
                                 values.host(i * n, n),
                                 pivots.host(i * n, n),
                                 u.host(i * vectors, vectors),
                                 v.host(i * vectors, vectors)};
      if (!member.is_correct()) return false;
    }
    return true;
  };
  static const auto handle = make_handle(rocblas_create_handle, rocblas_destroy_handle);
  const Decomposition<T> problem{solver, n, count, a.get(), values.get(), pivots.get(), u.get(), v.get(), info.get()};
  const double matrices_moved = std::array{1 + 1.0 / n, 2.0, 2.0, 1.5, 3.0}[static_cast<int>(solver)];
  Case each{.name = name,
            .flops = count * flops_of(solver, n),
            .bytes = matrices_moved * static_cast<double>(count * size * sizeof(T)),
            .sheaf = {"Sheaf", [&] { ok(decompose(handle.get(), problem, scratch.get())), finish(); }},
            .peers = Peer<Decomposition<T>>::contestants(sheaf_backend(), problem),
            .poison = [&] { values.poison(), pivots.poison(), u.poison(), v.poison(), info.poison(), finish(); },
            .is_correct = is_correct,
            .patience = on_gpu() || count == 1 ? Patience::brief : Patience::full};
  each.sheaf.restore = restore;
  for (Contestant& peer : each.peers) peer.restore = restore;
  return contest.run(each) / count;
}

template <class T>
void run_batches(Contest& contest, Solver solver) {
  const Index bytes = (on_gpu() ? 256 << 20 : 16 << 20) / (solver >= Solver::syevd ? 8 : 1);
  std::map<int, double> seconds;
  for (const int n : {4, 7, 16, 20, 32, 33, 64, 100}) {
    if (solver == Solver::gesvdj && n > 32) break;
    seconds[n] = run<T>(contest, solver, n, static_cast<int>(bytes / sizeof(T) / n / n));
  }
  if (seconds[32] == 0 || seconds[33] == 0) return;
  std::printf("A member of order 33 takes %.2f times as long as one of order 32\n", seconds[33] / seconds[32]);
}

void solvers(Contest& contest) {
  for (const Solver solver : {Solver::potrf, Solver::getrf, Solver::geqrf, Solver::syevd, Solver::gesvdj}) {
    if (solver == Solver::gesvdj && !on_gpu()) break;
    const std::size_t before = contest.counted();
    run_batches<double>(contest, solver);
    run_batches<float>(contest, solver);
    contest.summarise(name_of(solver), contest.counted() - before);
  }
}

void large_solvers(Contest& contest) {
  for (const Solver solver : {Solver::potrf, Solver::getrf, Solver::geqrf, Solver::syevd}) {
    const int most = (on_gpu() ? 8000 : 4000) / (solver == Solver::syevd ? 2 : 1);
    for (int n = 2000; n <= most; n *= 2) {
      run<double>(contest, solver, n, 1);
      run<float>(contest, solver, n, 1);
    }
  }
}

const Workload small("solvers", solvers);
const Workload large("large-solvers", large_solvers);

}  // namespace
}  // namespace sheaf::bench
