// Matrices of blocks for the sparse trials.
#pragma once

#include "support/sparse_trial.hpp"

namespace sheaf::test::sparse {

struct Shape {
  int rows;
  int columns;
  bool by_rows;

  /// In either library.
  int direction() const { return by_rows ? 0 : 1; }
  Index size() const { return Index{rows} * columns; }
  Index offset(Index i, Index j) const { return by_rows ? i * columns + j : j * rows + i; }
};

/// Square, with a side from 1 to 33 that is often small.
inline Shape any_square(Trial& t) {
  const int side = t.random.integer(1, t.random.coin() ? 8 : 33);
  return {side, side, t.random.coin()};
}

/// A number of blocks along one side, which is rarely zero.
inline int few_blocks(Trial& t, int side) {
  return t.probes ? 3 : t.random.integer(0, 4) == 0 ? t.random.integer(0, 1) : t.random.integer(2, 2 + 24 / side);
}

/// BSR. Its pattern's own values mean nothing.
struct BlockOperand {
  /// With these blocks, in their order within each row, and any values.
  BlockOperand(Trial& t, const Entries& blocks, Shape sides)
      : shape(sides),
        pattern(t.csr(blocks)),
        values(t.array(t.dense(blocks.size(), static_cast<int>(shape.size())).values)) {}

  Arguments arrays() const { return {pattern.descr, values, pattern.major, pattern.minor}; }

  void make_room(const Trial& t, Index blocks) {
    t.make_room(pattern, blocks);
    values = t.array(Numbers(blocks * shape.size(), not_a_number));
  }

  /// Every element of every block.
  Entries read() const {
    const Numbers numbers = values.numbers();
    Entries all{pattern.rows * shape.rows, pattern.columns * shape.columns};
    for_each([&](Index at, Index row, Index column) { all.list.push_back({row, column, numbers[at]}); });
    return all;
  }

  void assign(const Dense& matrix) const {
    Numbers numbers = values.numbers();
    for_each([&](Index at, Index row, Index column) { numbers[at] = matrix(row, column); });
    values.assign(numbers);
  }

  Shape shape;
  SparseOperand pattern;
  Array values;

 private:
  void for_each(const std::function<void(Index, Index, Index)>& visit) const {
    Index first = 0;
    for (const Entry& block : pattern.read().list) {
      for (Index at = 0; at < shape.size(); ++at) {
        const Index i = at / shape.columns;
        const Index j = at % shape.columns;
        visit(first + shape.offset(i, j), block.row * shape.rows + i, block.column * shape.columns + j);
      }
      first += shape.size();
    }
  }
};

/// Unsorted, and with duplicates.
inline BlockOperand any_blocks(Trial& t, int rows, int columns, Shape shape) {
  return {t, t.entries(rows, columns, t.probes ? 5 : t.random.among({0, rows, 2 * rows, 3 * rows})), shape};
}

/// The positions of a matrix's entries, in their order.
inline Entries positions(Entries matrix) {
  for (Entry& entry : matrix.list) entry.value = 0;
  return matrix;
}

}  // namespace sheaf::test::sparse
