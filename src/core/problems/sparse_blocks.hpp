// The problems of block and ELL formats. Their matrices have rows, and may have no entries.
#pragma once

#include "core/block_rows.hpp"
#include "core/scalar.hpp"
#include "core/views.hpp"

namespace sheaf {

/// C = alpha A B + beta C for dense B and C of n columns, in the block rows of the mask if there is one.
template <class T>
struct BlockMultiply {
  Blocks<const T> a;
  Indices mask;
  Index block_rows;  ///< Of the mask, or else of A.
  Index n;
  Scalar<T> alpha;
  Matrix<const T> b;
  bool conjugates_b;
  Scalar<T> beta;
  Matrix<T> c;

  SHEAF_PORTABLE Index block_row(Index index) const { return mask.data != nullptr ? mask[index] : index; }
};

/// Writes a matrix of blocks as CSR. A null array is left out.
template <class T>
struct ExpandBlocks {
  static constexpr bool shares_lines = false;

  Blocks<T> a;
  Indices block_starts;  ///< Those that A has without its padding. If null, the padding is kept, in an extra column.
  Indices row_starts;
  Indices column_indices;
  T* values;
  bool is_backwards = false;  ///< A gets these values instead.

  Index lines() const { return a.pattern.scalar_rows(); }
  Index work() const { return a.pattern.scalars(); }
};

/// C = alpha L R, or adds that to C. Its sorted pattern covers the product's. An L without rows is the identity.
template <class T>
struct AddToBlocks {
  static constexpr bool shares_lines = false;

  Scalar<T> alpha;
  Blocks<const T> left;
  Blocks<const T> right;
  bool adds;
  Blocks<T> c;

  Index lines() const { return c.pattern.scalar_rows(); }
  Index work() const { return right.pattern.scalars() + left.pattern.scalars() * right.pattern.shape.size(); }
};

/// Copies CSR to ELL. What a row has beyond the slots is lost.
template <class T>
struct FillSlots {
  static constexpr bool shares_lines = false;

  Blocks<const T> a;
  Blocks<T> slots;

  Index lines() const { return a.pattern.rows; }
  Index work() const { return slots.pattern.blocks; }
};

/// Sets the diagonal of the last diagonal block from element `first` on.
template <class T>
struct PadDiagonal {
  Blocks<T> a;
  Index first;
  T value;

  Extents extents() const { return {a.pattern.shape.rows - first, 1, 1}; }
};

/// The blocks of each row, without padding, or the most of those, which must start at zero.
struct CountBlocks {
  static constexpr bool shares_lines = false;

  BlockRows a;
  Indices counts;
  int* most = nullptr;

  Index lines() const { return a.rows; }
  Index work() const { return a.blocks; }
};

/// For CSR, the pattern in which each entry names the block that it is in. So it has duplicates.
struct Coarsen {
  static constexpr bool shares_lines = true;

  CsrPattern a;
  BlockShape shape;
  int* row_starts;
  int* column_indices;

  Index lines() const { return ceil_div(a.rows, shape.rows); }
  Index work() const { return a.entries; }
};

/// out[i] = in[origins[i]], for runs of `length` elements.
template <class T>
struct GatherRuns {
  Index n;
  Index length;
  const int* origins;
  const T* in;
  T* out;

  Extents extents() const { return {length, n, 1}; }
};

}  // namespace sheaf
