// The kernels that convert and add block and ELL formats. A row of elements belongs to one thread.
#pragma once

#include "core/problems/sparse_blocks.hpp"
#include "kernels/sparse/kinds.hpp"

namespace sheaf::kernels {

template <class T>
SHEAF_PORTABLE void line(const ExpandBlocks<T>& problem, Index row, Lane /*lane*/) {
  const BlockRows& a = problem.a.pattern;
  const Indices& starts = problem.block_starts;
  const Index block_row = row / a.shape.rows;
  const bool keeps_padding = starts.data == nullptr;
  const Index blocks = keeps_padding ? a.blocks / a.rows : starts[block_row + 1] - starts[block_row];
  const Index length = blocks * a.shape.columns;
  Index next = (keeps_padding ? block_row * blocks : starts[block_row]) * a.shape.size() + row % a.shape.rows * length;
  const Index end = next + length;
  if (problem.row_starts.data != nullptr) {
    if (row == 0) problem.row_starts.set(0, 0);
    problem.row_starts.set(row + 1, end);
  }
  const auto put = [&](Index column, T value) {
    if (problem.column_indices.data != nullptr) problem.column_indices.set(next, column);
    if (problem.values != nullptr) problem.values[next] = value;
    ++next;
  };
  a.for_each(row, [&](Index position, Index column) {
    if (next == end) return;
    if (!problem.is_backwards) return put(column, problem.values != nullptr ? problem.a.values[position] : T{});
    problem.a.values[position] = problem.values[next++];
  });
  for (Index left = keeps_padding ? end - next : 0; left > 0; --left) put(a.columns * a.shape.columns, T{});
}

template <class T>
SHEAF_PORTABLE void line(const AddToBlocks<T>& problem, Index row, Lane /*lane*/) {
  const BlockRows& c = problem.c.pattern;
  if (!problem.adds) c.for_each(row, [&](Index position, Index /*column*/) { problem.c.values[position] = T{}; });
  const BlockRows::Span span = c.row(row / c.shape.rows);
  T* const elements = problem.c.values + row % c.shape.rows * c.shape.row_step();
  Index block = span.end;
  Index first_column = -c.shape.columns;  // Of that block.
  const auto add_row = [&](T factor, Index other) {
    if (other >= problem.right.pattern.scalar_rows()) return;
    problem.right.pattern.for_each(other, [&](Index position, Index column) {
      if (column < first_column || column >= first_column + c.shape.columns) {
        first_column = column - column % c.shape.columns;
        block =
            span.begin + c.column_indices.from(span.begin).count_below(span.end - span.begin, column / c.shape.columns);
      }
      if (block == span.end) return;
      elements[block * c.shape.size() + (column - first_column) * c.shape.column_step()] +=
          scaled(factor, problem.right.values[position]);
    });
  };
  const T alpha = problem.alpha.get();
  if (problem.left.pattern.rows == 0) return add_row(alpha, row);
  problem.left.pattern.for_each(
      row, [&](Index position, Index column) { add_row(scaled(alpha, problem.left.values[position]), column); });
}

template <class T>
SHEAF_PORTABLE void line(const FillSlots<T>& problem, Index row, Lane /*lane*/) {
  const BlockRows& slots = problem.slots.pattern;
  BlockRows::Span span = problem.a.pattern.row(row);
  for (Index slot = row; slot < slots.blocks; slot += slots.rows, ++span.begin) {
    const bool is_used = span.begin < span.end;
    slots.column_indices.set(slot,
                             is_used ? problem.a.pattern.column_indices[span.begin] : -1 - slots.column_indices.base);
    problem.slots.values[slot] = is_used ? problem.a.values[span.begin] : T{};
  }
}

template <class T>
SHEAF_PORTABLE void element(const PadDiagonal<T>& problem, Position at) {
  const BlockRows& a = problem.a.pattern;
  const BlockRows::Span span = a.row(a.rows - 1);
  for (Index block = span.end - 1; block >= span.begin; --block) {
    if (a.column_indices[block] != a.rows - 1) continue;
    problem.a.values[block * a.shape.size() + (problem.first + at.row) * (a.shape.rows + 1)] = problem.value;
    return;
  }
}

SHEAF_PORTABLE void line(const CountBlocks& problem, Index row, Lane /*lane*/) {
  const BlockRows& a = problem.a;
  const BlockRows::Span span = a.row(row);
  Index count = a.is_padded() ? 0 : span.end - span.begin;
  for (Index block = span.begin; a.is_padded() && block < span.end; block += span.step) {
    count += a.has_column(a.column_indices[block]) ? 1 : 0;
  }
  if (problem.most != nullptr) return raise_atomically(*problem.most, count);
  problem.counts.set(row, count);
}

SHEAF_PORTABLE void line(const Coarsen& problem, Index row, Lane lane) {
  const CsrPattern& a = problem.a;
  const int end = a.row(smaller((row + 1) * problem.shape.rows, a.rows) - 1).end;
  for (Index i = a.row(row * problem.shape.rows).begin + lane.index; i < end; i += lane.count) {
    problem.column_indices[i] = a.column(i) / static_cast<int>(problem.shape.columns);
  }
  if (lane.index != 0) return;
  if (row == 0) problem.row_starts[0] = 0;
  problem.row_starts[row + 1] = end;
}

template <class T>
SHEAF_PORTABLE void element(const GatherRuns<T>& problem, Position at) {
  problem.out[at.column * problem.length + at.row] = problem.in[problem.origins[at.column] * problem.length + at.row];
}

}  // namespace sheaf::kernels
