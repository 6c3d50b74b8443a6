// The CPU's kernels. Each has finished when it returns.
#pragma once

#include "core/problems/level1.hpp"
#include "cpu/parallel.hpp"
#include "kernels/gemm.hpp"

namespace sheaf::cpu {

template <class T>
void run(const Gemm<T>& problem);
template <class T>
void run(const GroupedGemm<T>& problem);
template <class T>
void run(const Asum<T>& problem);

template <kernels::ElementWise Problem>
void run(const Problem& problem) {
  constexpr Index grain = 1 << 15;
  const Extents extents = problem.extents();
  parallel_ranges(extents.rows * extents.columns * extents.members, grain, [&](Index begin, Index end) {
    for (Index line = begin / extents.rows; line * extents.rows < end; ++line) {
      const Index first = line * extents.rows;
      const Index column = line % extents.columns;
      const Index member = line / extents.columns;
      const Index last = std::min(extents.rows, end - first);
      for (Index row = std::max<Index>(begin - first, 0); row < last; ++row) {
        element(problem, kernels::Position{row, column, member});
      }
    }
  });
}

}  // namespace sheaf::cpu
