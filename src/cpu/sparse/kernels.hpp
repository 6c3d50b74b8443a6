// The CPU's sparse kernels.
#pragma once

#include "core/problems/sparse.hpp"
#include "cpu/threads/parallel.hpp"
#include "kernels/sparse/blocks.hpp"
#include "kernels/sparse/dense.hpp"
#include "kernels/sparse/formats.hpp"
#include "kernels/sparse/products.hpp"

/// Instantiates run() for a problem in s, d, c and z.
#define SHEAF_SPARSE_RUNS(Problem)                   \
  template void run(const Problem<float>&);          \
  template void run(const Problem<double>&);         \
  template void run(const Problem<Complex<float>>&); \
  template void run(const Problem<Complex<double>>&)

namespace sheaf::cpu {

void run(const CountProduct& problem);
template <class T>
void run(const FillProduct<T>& problem);
template <class T>
void run(const RefillProduct<T>& problem);
template <class T>
void run(const SparseDot<T>& problem);
template <class T>
void run(const SparseMultiply<T>& problem);
template <class T>
void run(const BlockMultiply<T>& problem);
template <class T>
void run(const SolveBands<T>& problem);
void run(const SortByKey& problem);

/// Returns the total, even if the row starts cannot hold it.
Index run(const ScanCounts& problem);

template <kernels::Sweeping Problem>
void run(const Problem& problem);

template <kernels::LineWise Problem>
void run(const Problem& problem) {
  constexpr Index grain = 1 << 14;
  const Index lines = problem.lines();
  parallel_ranges(lines, ceil_div(grain, problem.work() / lines + 1), [&](Index first, Index last) {
    for (Index index = first; index < last; ++index) kernels::line(problem, index, Lane{});
  });
}

}  // namespace sheaf::cpu
