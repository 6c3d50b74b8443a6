// Products of two sparse matrices.
#pragma once

#include "core/csr.hpp"
#include "core/scalar.hpp"
#include "core/views.hpp"

namespace sheaf {

/// The row starts of A B. The pattern is structural: entries that cancel are counted.
struct CountProduct {
  CsrPattern a;
  CsrPattern b;
  Indices row_starts;  ///< Meaningless if they cannot hold the total.
  Index* total;
};

/// The columns, in rising order, and the values of A B, given its row starts.
template <class T>
struct FillProduct {
  Csr<T> a;
  Csr<T> b;
  Indices row_starts;
  Indices column_indices;
  T* values;
};

/// C = alpha A B + beta C, where C already has the pattern of A B. The kernels allocate nothing.
template <class T>
struct RefillProduct {
  FillProduct<T> product;
  Scalar<T> alpha;
  Scalar<T> beta;
  int* workspace;
  /// Unless it has no entries, a row for each entry of C. Its columns are the entries of B in that entry's terms.
  Sparsity terms{};
  const int* of_a = nullptr;  ///< The entry of A in each term.
};

/// The size of that workspace.
constexpr Index refill_workspace(Index rows) { return 8 + 5 * rows; }

/// The terms of A B, whose sorted pattern is known, in the order of A's entries and then B's. Without `places` it only
/// counts those of each entry of A, into `starts`.
struct ListTerms {
  static constexpr bool shares_lines = true;

  CsrPattern a;
  CsrPattern b;
  Indices row_starts;
  Indices column_indices;
  Index* starts;
  int* places = nullptr;  ///< Among the product's entries.
  int* of_a = nullptr;
  int* of_b = nullptr;

  Index lines() const { return a.rows; }
  Index work() const { return a.entries; }
};

/// A matrix times a factor. Without row starts it is the identity; without entries it is nothing at all.
template <class T>
struct ScaledBlock {
  Csr<T> matrix;
  Scalar<T> factor;
};

/// [first second] or [first; second], zero-based. With null `values`, only the pattern.
template <class T>
struct JoinBlocks {
  static constexpr bool shares_lines = true;

  ScaledBlock<T> first;
  ScaledBlock<T> second;
  bool side_by_side;
  int* row_starts;
  int* column_indices;
  T* values;

  Index lines() const { return first.matrix.pattern.rows + (side_by_side ? 0 : second.matrix.pattern.rows); }
  Index work() const { return first.matrix.pattern.entries + second.matrix.pattern.entries; }
};

/// Stores a count in the interface's type, or -1 if it exceeds `limit`.
struct NarrowCount {
  const Index* total;
  Index limit;
  int* out;

  static Extents extents() { return {1, 1, 1}; }
};

}  // namespace sheaf
