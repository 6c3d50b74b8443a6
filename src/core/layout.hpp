// Where the elements of a full, banded or packed matrix lie.
#pragma once

#include "core/views.hpp"

namespace sheaf {

enum class Triangle { upper, lower };
enum class Diagonal { stored, unit };
enum class Side { left, right };

/// Every storage scheme of BLAS keeps a band of each column contiguous. They differ in the band's width, and in where
/// a column starts. A band may miss a row or a column, whose range then ends before it begins.
struct Layout {
  Index rows;
  Index columns;
  Index below;  ///< The diagonals that are stored under the main one; -1 leaves that out too.
  Index above;
  Index step;  ///< From one column to the next, not counting `growth`.
  Index origin = 0;
  Index growth = 0;  ///< By how much each step exceeds the one before: 1 or -1 in packed storage.

  static constexpr Layout general(Index m, Index n, Index ld) { return {m, n, m, n, ld}; }

  static constexpr Layout band(Index m, Index n, Index kl, Index ku, Index ld) { return {m, n, kl, ku, ld - 1, ku}; }

  static constexpr Layout triangle(Triangle part, Index n, Index ld) {
    return part == Triangle::upper ? Layout{n, n, 0, n, ld} : Layout{n, n, n, 0, ld};
  }

  static constexpr Layout triangular_band(Triangle part, Index n, Index k, Index ld) {
    return part == Triangle::upper ? band(n, n, 0, k, ld) : band(n, n, k, 0, ld);
  }

  static constexpr Layout packed(Triangle part, Index n) {
    return part == Triangle::upper ? Layout{n, n, 0, n, 0, 0, 1} : Layout{n, n, n, 0, n, 0, -1};
  }

  /// A vector, as a row in the order of its memory.
  static constexpr Layout vector(Index n, Index inc) { return general(1, n, inc < 0 ? -inc : inc); }

  /// The offset that row 0 of the column has, or would have if it were stored.
  SHEAF_PORTABLE Index start(Index column) const { return origin + column * step + growth * column * (column + 1) / 2; }

  SHEAF_PORTABLE Index first_row(Index column) const { return larger(0, column - above); }
  SHEAF_PORTABLE Index end_row(Index column) const { return smaller(rows, column + below + 1); }
  SHEAF_PORTABLE Index first_column(Index row) const { return larger(0, row - below); }
  SHEAF_PORTABLE Index end_column(Index row) const { return smaller(columns, row + above + 1); }

  /// Bounds on the number of elements in a column, and in a row.
  SHEAF_PORTABLE Index height() const { return smaller(rows, below + above + 1); }
  SHEAF_PORTABLE Index width() const { return smaller(columns, below + above + 1); }

  /// Whether every element is stored, in columns that are evenly spaced.
  bool is_full() const { return growth == 0 && below >= rows - 1 && above >= columns - 1; }

  /// For a triangle. A bare diagonal counts as an upper one.
  SHEAF_PORTABLE bool is_upper() const { return below <= 0; }

  Layout without_diagonal() const {
    Layout strict = *this;
    (is_upper() ? strict.below : strict.above) = -1;
    return strict;
  }

  Layout block(Index top, Index left, Index m, Index n) const {
    return {m, n, below - (top - left), above + (top - left), step + growth * left, start(left) + top, growth};
  }
};

/// A batch of matrices of one layout.
template <class T>
struct Stored {
  Batch<T> batch;
  Layout layout;

  /// Indexed by the row.
  SHEAF_PORTABLE T* column(Index member, Index index) const { return batch[member] + layout.start(index); }
};

/// What a stored matrix stands for.
enum class Structure { as_stored, unit_triangular, symmetric, hermitian };

}  // namespace sheaf
