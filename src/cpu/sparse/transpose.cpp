#include <numeric>

#include "cpu/parallel.hpp"
#include "cpu/sparse/kernels.hpp"

namespace sheaf::cpu {

/// A counting sort by column. Filling each column from its end, last entry first, leaves the starts in place.
void run(const TransposePattern& problem) {
  const auto& [source, starts, column_indices, origins] = problem;
  std::fill_n(starts, source.columns + 1, 0);
  for (Index entry = 0; entry < source.entries; ++entry) ++starts[source.column(entry)];
  std::partial_sum(starts, starts + source.columns + 1, starts);
  for (Index row = source.rows - 1; row >= 0; --row) {
    const auto [begin, end] = source.row(row);
    for (int entry = end - 1; entry >= begin; --entry) {
      const int position = --starts[source.column(entry)];
      column_indices[position] = static_cast<int>(row);
      origins[position] = entry;
    }
  }
}

}  // namespace sheaf::cpu
