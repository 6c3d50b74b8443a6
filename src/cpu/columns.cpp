// Runs the column-wise kernels.
#include "cpu/kernels.hpp"

namespace sheaf::cpu {

template <kernels::ColumnWise Problem>
void run(const Problem& problem) {
  constexpr Index grain = 1 << 15;
  const Extents extents = problem.extents();
  parallel_ranges(extents.columns * extents.members, ceil_div(grain, extents.rows + 16), [&](Index first, Index last) {
    kernels::Column at{first % extents.columns, first / extents.columns};
    const Problem local = problem;  // Its fields can then stay in registers, whatever is stored.
    for (Index line = first; line < last; ++line) {
      column(local, at, kernels::Rows{0, extents.rows, 1});
      if (++at.index == extents.columns) at = {0, at.member + 1};
    }
  });
}

#define INSTANTIATE(...) template void run(const __VA_ARGS__&);
SHEAF_FOR_COLUMN_WISE_PROBLEMS(INSTANTIATE)

}  // namespace sheaf::cpu
