// The kernels of conversions.
#pragma once

#include <cstring>

#include "core/problems/sparse_formats.hpp"
#include "kernels/sparse/kinds.hpp"

namespace sheaf::kernels {

SHEAF_PORTABLE void element(const Sequence& problem, Position at) { problem.out.set(at.row, at.row * problem.step); }

SHEAF_PORTABLE void element(const CopyIndices& problem, Position at) {
  problem.out.set(at.row, problem.in[problem.origins != nullptr ? problem.origins[at.row] : at.row]);
}

SHEAF_PORTABLE void line(const ExpandRows& problem, Index row, Lane lane) {
  const Index end = problem.row_starts[row + 1];
  for (Index i = problem.row_starts[row] + lane.index; i < end; i += lane.count) problem.out.set(i, row);
}

SHEAF_PORTABLE void element(const FindStarts& problem, Position at) {
  const Index row = problem.wanted.data != nullptr ? problem.wanted[at.row] : at.row;
  problem.row_starts.set(at.row, problem.sorted_rows.count_below(problem.entries, row));
}

/// Calls `keep(i, value)`, where i is the column in a dense matrix and the entry in a sparse one.
template <class T, class Keep>
SHEAF_PORTABLE void for_each_kept(const KeptValues<T>& source, Index row, Keep keep) {
  const bool is_dense = source.row_starts.data == nullptr;
  const Index end = is_dense ? source.columns : source.row_starts[row + 1];
  const Real<T> tolerance = source.tolerance.get();
  for (Index i = is_dense ? 0 : source.row_starts[row]; i < end; ++i) {
    const T value = source.values(row, i);
    if (tolerance == 0 ? value != T{} : !(modulus(value) <= tolerance)) keep(i, value);
  }
}

template <class T>
SHEAF_PORTABLE void line(const CountKept<T>& problem, Index row, Lane /*lane*/) {
  Index count = 0;
  for_each_kept(problem.source, row, [&](Index /*i*/, T /*value*/) { ++count; });
  problem.counts.set(row, count);
}

template <class T>
SHEAF_PORTABLE void line(const CopyKept<T>& problem, Index row, Lane /*lane*/) {
  const Indices& columns = problem.source.column_indices;
  const Index end = problem.row_starts[row + 1];
  Index next = problem.row_starts[row];
  for_each_kept(problem.source, row, [&](Index i, T value) {
    if (next >= end) return;
    problem.column_indices.set(next, columns.data != nullptr ? columns[i] : i);
    problem.values[next++] = value;
  });
}

template <class R>
SHEAF_PORTABLE void element(const SelectDigit<R>& problem, Position at) {
  using Bits = std::conditional_t<sizeof(R) == 4, std::uint32_t, std::uint64_t>;
  constexpr int digit_bits = Selected<R>::digit_bits;
  Selected<R>& state = *problem.state;
  Bits known = 0;
  memcpy(&known, &state.magnitude, sizeof known);
  if (!problem.chooses) {
    const R magnitude = std::fabs(problem.values(at.row, at.column));
    Bits bits = 0;
    memcpy(&bits, &magnitude, sizeof bits);
    const Bits digit = (bits ^ known) >> problem.shift;
    if (digit < Bits{1} << digit_bits) add_atomically(state.counts[digit], 1ULL);
    return;
  }
  Bits digit = 0;
  const auto rank = static_cast<unsigned long long>(problem.rank);
  while (state.passed + state.counts[digit] <= rank) state.passed += state.counts[digit++];
  known |= digit << problem.shift;
  memcpy(&state.magnitude, &known, sizeof known);
  for (auto& count : state.counts) count = 0;
}

template <class T>
SHEAF_PORTABLE void line(const AddToDense<T>& problem, Index index, Lane lane) {
  problem.a.for_each(index, lane, [&](Index entry, Index row, Index column) {
    add_atomically(problem.out(row, column), problem.values[entry]);
  });
}

}  // namespace sheaf::kernels
