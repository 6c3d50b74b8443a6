// Triangular solves, incomplete factorisations and banded systems. The matrices may have no entries.
#pragma once

#include "core/csr.hpp"
#include "core/scalar.hpp"
#include "core/views.hpp"

namespace sheaf {

/// The first row of each kind that a sweep has met. Bytes of 0xff mean none.
struct SweepReport {
  static constexpr unsigned none = ~0U;

  unsigned zero_pivot;
  unsigned small_pivot;  ///< Within a factorisation's tolerance.
  unsigned unsorted;     ///< Its columns do not strictly rise.
};

/// A pass over the rows of a triangle, in which a row needs the rows that its columns name. Entries of the other
/// triangle are no dependencies.
struct Sweep {
  CsrPattern a;
  bool is_upper;
  bool has_unit_diagonal;
  SweepReport* report;
  /// The rows by level, since those of one level need only rows of earlier levels. On the host each stretch of the
  /// natural order is sorted apart.
  const int* order = nullptr;
  const int* row_levels = nullptr;  ///< In that order.
  Index levels = 0;
  const EntryRange* spans = nullptr;  ///< Of each row, from its first entry in the triangle to its last.
  int longest_span = 0;
  Index stretch = 0;
  bool is_sorted = false;  ///< Whether the columns of each row are known to rise strictly.

  SHEAF_PORTABLE bool needs(Index row, Index column) const { return is_upper ? column > row : column < row; }

  /// An order that is valid without any analysis.
  SHEAF_PORTABLE Index natural_row(Index position) const { return is_upper ? a.rows - 1 - position : position; }
};

/// Each row's level. It reports rows that lack a diagonal entry, or are not sorted.
struct FindLevels {
  static constexpr Index columns = 1;

  struct Extremes {
    int last_level;
    int longest_span;
  };

  Sweep sweep;
  int* levels;
  EntryRange* spans;
  Extremes* extremes;  ///< They start at zero.
};

/// Each row gets the first colour that none of the rows which it needs has.
struct FindColours {
  static constexpr Index columns = 1;

  Sweep sweep;
  int* colours;
  int* count;  ///< It starts at zero.
};

/// A X = alpha B. X may be B.
template <class T>
struct SparseSolve {
  Sweep sweep;
  const T* values;
  const int* origins;  ///< Null, or the position of each entry's value.
  bool conjugates_a;
  Index columns;
  Scalar<T> alpha;
  Matrix<const T> b;
  bool conjugates_b;
  Matrix<T> x;
  bool keeps_x_if_singular;  ///< A zero pivot is then only reported.
};

/// ILU(0) in place, on sorted rows.
template <class T>
struct IncompleteLu {
  static constexpr Index columns = 1;

  Sweep sweep;
  T* values;
  bool boosts;  ///< A pivot no larger than `tolerance` becomes `boost`.
  Scalar<double> tolerance;
  Scalar<float> float_tolerance;  ///< The same in another type. One of the two is zero.
  Scalar<T> boost;
  double small_pivot;
};

/// IC(0) in place, on the lower triangle of sorted rows.
template <class T>
struct IncompleteCholesky {
  static constexpr Index columns = 1;

  Sweep sweep;
  T* values;
  double small_pivot;
};

/// `count` tridiagonal or pentadiagonal systems. In each array a row is an equation and a column is a system.
template <class T>
struct SolveBands {
  Index order;
  Index count;
  int half_width;
  const T* diagonals[5];  ///< From the lowest on.
  Index diagonal_stride;  ///< From system to system; zero if they share one matrix.
  Matrix<T> x;            ///< The right-hand sides, and then the solutions. The diagonals have its row step.
  bool must_pivot;
};

}  // namespace sheaf
