// The steps around the kernels of sparse products.
#pragma once

#include "core/problems/sparse_products.hpp"
#include "kernels/sparse/kinds.hpp"

namespace sheaf::kernels {

/// A row before the first, or after the last, is empty.
SHEAF_PORTABLE EntryRange row_of_block(const CsrPattern& block, Index row) {
  if (row < 0 || block.entries == 0) return {};
  if (row >= block.rows) return {static_cast<int>(block.entries), static_cast<int>(block.entries)};
  return block.row_starts != nullptr ? block.row(row) : EntryRange{static_cast<int>(row), static_cast<int>(row + 1)};
}

template <class T>
SHEAF_PORTABLE void line(const JoinBlocks<T>& problem, Index row, Lane lane) {
  const auto copy = [&](const ScaledBlock<T>& block, EntryRange entries, int entry_shift, Index column_shift) {
    const bool is_identity = block.matrix.pattern.row_starts == nullptr;
    for (Index i = entries.begin + lane.index; i < entries.end; i += lane.count) {
      const Index column = is_identity ? i : block.matrix.pattern.column(i);
      problem.column_indices[i + entry_shift] = static_cast<int>(column + column_shift);
      if (problem.values == nullptr) continue;
      const T factor = block.factor.get();
      problem.values[i + entry_shift] = is_identity ? factor : scaled(factor, block.matrix.values[i]);
    }
  };
  const CsrPattern& leading = problem.first.matrix.pattern;
  const EntryRange first = row_of_block(leading, row);
  const EntryRange second =
      row_of_block(problem.second.matrix.pattern, problem.side_by_side ? row : row - leading.rows);
  copy(problem.first, first, second.begin, 0);
  copy(problem.second, second, first.end, problem.side_by_side ? leading.columns : 0);
  if (lane.index != 0) return;
  if (row == 0) problem.row_starts[0] = 0;
  problem.row_starts[row + 1] = first.end + second.end;
}

SHEAF_PORTABLE void line(const ListTerms& problem, Index row, Lane lane) {
  const EntryRange entries = problem.a.row(row);
  const Index first = problem.row_starts[row];
  const Index size = problem.row_starts[row + 1] - first;
  const Indices columns = problem.column_indices.from(first);
  for (Index i = entries.begin + lane.index; i < entries.end; i += lane.count) {
    const EntryRange others = problem.b.row(problem.a.column(i));
    if (problem.places == nullptr) problem.starts[i] = others.size();
    for (int j = others.begin; j < others.end && problem.places != nullptr; ++j) {
      const Index term = problem.starts[i] + (j - others.begin);
      problem.places[term] = static_cast<int>(first + columns.count_below(size - 1, problem.b.column(j)));
      problem.of_a[term] = static_cast<int>(i);
      problem.of_b[term] = j;
    }
  }
}

SHEAF_PORTABLE void element(const NarrowCount& problem, Position /*at*/) {
  *problem.out = *problem.total <= problem.limit ? static_cast<int>(*problem.total) : -1;
}

}  // namespace sheaf::kernels
