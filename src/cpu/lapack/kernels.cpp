// Deals a batch of small matrices to the threads, in groups of one member for each vector lane.
#include "cpu/lapack/kernels.hpp"

#include "core/datatypes.hpp"
#include "cpu/kernels.hpp"
#include "cpu/simd.hpp"
#include "cpu/tuning/small_matrices.hpp"
#include "cpu/workspace.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/lapack/kernels.cpp"
#include <hwy/foreach_target.h>
#include "cpu/lapack/cholesky-inl.hpp"
#include "cpu/lapack/eigen-inl.hpp"
#include "cpu/lapack/lu-inl.hpp"
#include "cpu/lapack/qr-inl.hpp"
#include "cpu/lapack/solve-inl.hpp"
#include "cpu/lapack/svd-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

Index float_lanes() { return full_lanes<float>; }

template <class Problem>
void run_members(const void* problem, Index begin, Index end, Workspace& space) {
  run_groups(*static_cast<const Problem*>(problem), begin, end, space);
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sheaf::cpu {
namespace {

using MemberKernel = void (*)(const void* problem, Index begin, Index end, Workspace& space);

/// `cost` is about the multiply-adds of a member. It is no template, so that the threads' code is compiled once.
void run_in_groups(MemberKernel kernel, const void* problem, Index count, Index real_bytes, Index cost) {
  constexpr Index grain = 1 << 15;  // Multiply-adds of vectors that repay waking a thread.
  constexpr Index overhead = 512;
  const Index lanes = ceil_div(SHEAF_SIMD(float_lanes)() * Index{sizeof(float)}, real_bytes);
  parallel_ranges(ceil_div(count, lanes), ceil_div(grain, cost + overhead), [=](Index begin, Index end) {
    thread_local Workspace space;
    kernel(problem, begin * lanes, smaller(count, end * lanes), space);
  });
}

template <template <class> class Problem, class T>
void run_in_groups(const Problem<T>& problem, Index cost) {
  run_in_groups(SHEAF_SIMD(run_members<Problem<T>>), &problem, problem.count, sizeof(Real<T>),
                is_complex<T> ? 4 * cost : cost);
}

template <template <class> class Panel, class T>
void run_panel(const Panel<T>& panel) {
  const Tasks tasks = panel.tasks();
  const Index elements = tasks.rows * tasks.columns;
  if (elements > most_small_elements || (tasks.rows > largest_small_order && panel.count < fewest_small_members)) {
    return run<Panel, T>(panel);
  }
  run_in_groups(panel, elements * (tasks.steps + 16) / 3);
}

}  // namespace

Index widest_small(const SmallQuery& query) {
  if (query.rows <= largest_small_order && query.count >= fewest_small_members) return largest_small_order;
  return query.kernel == SmallKernel::solve ? 0 : panel_width;
}

template <class T>
void run(const CholeskyPanel<T>& problem) {
  run_panel(problem);
}

template <class T>
void run(const LuPanel<T>& problem) {
  run_panel(problem);
}

template <class T>
void run(const QrPanel<T>& problem) {
  run_panel(problem);
}

template <class T>
void run(const SolveFactored<T>& problem) {
  run_in_groups(problem, problem.n * problem.n * ((problem.inverts ? problem.n : problem.nrhs) + 4));
}

template <class T>
void run(const Eigen<T>& problem) {
  run_in_groups(problem, 5 * problem.n * problem.n * (problem.n + 24));
}

template <class T>
void run(const Svd<T>& problem) {
  const Index values = smaller(problem.m, problem.n);
  run_in_groups(problem, 20 * values * values * (problem.m + problem.n + 16));
}

#define INSTANTIATE(T)                        \
  template void run(const CholeskyPanel<T>&); \
  template void run(const LuPanel<T>&);       \
  template void run(const QrPanel<T>&);       \
  template void run(const SolveFactored<T>&); \
  template void run(const Eigen<T>&);         \
  template void run(const Svd<T>&);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::cpu
#endif
