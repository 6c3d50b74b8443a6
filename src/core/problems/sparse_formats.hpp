// The steps of which conversions and sorts are made.
#pragma once

#include "core/csr.hpp"
#include "core/scalar.hpp"
#include "core/views.hpp"

namespace sheaf {

/// out[i] = i step.
struct Sequence {
  Index n;
  Index step;
  Indices out;

  Extents extents() const { return {n, 1, 1}; }
};

/// out[i] = in[i], or in[origins[i]].
struct CopyIndices {
  Index n;
  Indices in;
  Indices out;
  const int* origins = nullptr;

  Extents extents() const { return {n, 1, 1}; }
};

/// The row of each entry.
struct ExpandRows {
  static constexpr bool shares_lines = true;

  Index rows;
  Index entries;
  Indices row_starts;
  Indices out;

  Index lines() const { return rows; }
  Index work() const { return entries; }
};

/// The inverse of ExpandRows. There may be no entries.
struct FindStarts {
  Index rows;
  Index entries;
  Indices sorted_rows;
  Indices row_starts;
  Indices wanted{};  ///< Null, or `rows` rows in any order, whose starts alone are written.

  Extents extents() const { return {wanted ? rows : rows + 1, 1, 1}; }
};

/// Turns the lengths of the rows, which are in `row_starts.counts()`, into their starts.
struct ScanCounts {
  Index rows;
  Indices row_starts;
};

/// A stable sort of the positions 0 to n - 1 by their keys, which less `base` are below `limit`.
struct SortByKey {
  Index n;
  const int* keys;
  int base;
  Index limit;
  int* order;
  int* starts;  ///< Null, or where each key's positions start in `order`, and then n.
};

/// The rows of a dense matrix or, if there are row starts, of a CSR matrix, without the values that are no larger
/// than a tolerance. NaN is kept.
template <class T>
struct KeptValues {
  Index rows;
  Index columns;  ///< For CSR, a guess at a row's length.
  Matrix<const T> values;
  Indices row_starts{};
  Indices column_indices{};
  Scalar<Real<T>> tolerance{};
};

template <class T>
struct CountKept {
  static constexpr bool shares_lines = false;

  KeptValues<T> source;
  Indices counts;

  Index lines() const { return source.rows; }
  Index work() const { return source.rows * source.columns; }
};

/// No row gets more entries than `row_starts` has room for.
template <class T>
struct CopyKept {
  static constexpr bool shares_lines = false;

  KeptValues<T> source;
  Indices row_starts;
  Indices column_indices;
  T* values;

  Index lines() const { return source.rows; }
  Index work() const { return source.rows * source.columns; }
};

/// The search for the magnitude of a given rank, by its bits from the top. It starts as zeros.
template <class R>
struct Selected {
  static constexpr int digit_bits = 8;

  R magnitude;                ///< Its bits so far.
  unsigned long long passed;  ///< The values that are known to be smaller.
  unsigned long long counts[1 << digit_bits];
};

/// One digit of that search has two steps. The first counts the values that have each digit, and the second chooses.
template <class R>
struct SelectDigit {
  Extents size;
  Matrix<const R> values;
  Index rank;
  int shift;
  bool chooses;
  Selected<R>* state;

  Extents extents() const { return chooses ? Extents{1, 1, 1} : size; }
};

template <class T>
struct AddToDense {
  static constexpr bool shares_lines = true;

  Sparsity a;
  const T* values;
  Matrix<T> out;

  Index lines() const { return a.lines(); }
  Index work() const { return a.entries; }
};

}  // namespace sheaf
