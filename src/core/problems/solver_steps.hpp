// The light steps before and after a solver's kernel, or a vendor's.
#pragma once

#include <limits>
#include <tuple>

#include "core/kernel_table.hpp"
#include "core/layout.hpp"

namespace sheaf {

/// Some integers of 32 or 64 bits for each member.
struct Integers {
  void* data = nullptr;
  Index stride = 0;
  bool is_wide = false;
  Index inc = 1;
};

/// Copies n integers of each member, or writes zeros if `from` has no data. One that does not fit becomes 0.
struct CopyIntegers {
  Index n;
  Integers from;
  Integers to;
  Index count;

  Extents extents() const { return {n, 1, count}; }
};

/// Wherever `from` is not 0, to = from + offset.
struct MergeInfo {
  const int* from;
  int offset;
  int* to;
  Index count;

  Extents extents() const { return {count, 1, 1}; }
};

/// The largest real or imaginary part that is stored in each column, or Inf if the column has a NaN.
template <class T>
struct MeasureColumns {
  Stored<const T> a;
  Real<T>* sizes;
  Index count;

  auto batches() { return std::tie(a.batch); }
  Extents extents() const { return {a.layout.columns, 1, count}; }
};

/// Whether the square of such a number, and a sum of such squares, is far from either end of the range.
template <class R>
SHEAF_PORTABLE bool is_harmless_exponent(int exponent) {
  constexpr int limit = std::numeric_limits<R>::max_exponent / 4;
  return exponent >= -limit && exponent <= limit;
}

/// Copies matrices, perhaps onto themselves, wherever `to` is stored. A column whose size is so far from 1 that squares
/// are at risk is divided by the power of two below that size or, to undo this, multiplied by it.
template <class T>
struct Normalise {
  bool undoes;
  Matrices<const T> from;
  Stored<T> to;
  Vectors<const Real<T>> sizes;
  /// If present, a column of infinite size becomes zeros. Undoing that gives NaN, and its member an info of 1.
  int* info;
  Index count;

  auto batches() { return std::tie(from.batch, to.batch); }
  Extents extents() const { return {to.layout.rows, to.layout.columns, count}; }
};

/// A part of a spectrum: the values from position `first` to before `end` that lie between the bounds, if there are
/// any. Rising values may equal the upper bound, and falling ones the lower.
struct Selection {
  Index first;
  Index end;
  bool has_bounds = false;
  double lower = 0;
  double upper = 0;
};

/// Finds where the selection starts among each member's n values, and how many it has. A member that has failed has
/// none.
template <class R>
struct FindSelection {
  Selection selection;
  bool is_falling;
  Index n;
  const R* values;
  const int* info;
  int* starts;
  int* lengths;
  Index count;

  Extents extents() const { return {count, 1, 1}; }
};

/// op(to) = each member's selected columns of `from`, which are at most `columns`.
template <class T>
struct GatherColumns {
  Index rows;
  Index columns;
  Matrices<const T> from;
  const int* starts;
  const int* lengths;
  Op op;
  Matrices<T> to;
  Index count;

  auto batches() { return std::tie(from.batch, to.batch); }
  Extents extents() const { return {rows, columns, count}; }
};

using SolverStepKernels = Joined<KernelsFor<CopyIntegers, MergeInfo>, RealKernels<FindSelection>,
                                 AllKernels<MeasureColumns, Normalise, GatherColumns>>;

}  // namespace sheaf
