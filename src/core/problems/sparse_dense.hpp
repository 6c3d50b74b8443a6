// Where sparse vectors and matrices meet dense ones.
#pragma once

#include "core/csr.hpp"
#include "core/scalar.hpp"
#include "core/views.hpp"

namespace sheaf {

/// What happens between each x[i] and y[at[i]].
enum class Transfer { gather, gather_conjugates, gather_and_clear, scatter, add_multiple, rotate };

template <class T>
struct SparseExchange {
  Transfer transfer;
  Index n;
  Indices at;
  T* x;
  T* y;
  Scalar<T> factor{};  ///< The multiple, or the rotation's cosine.
  Scalar<T> sine{};

  Extents extents() const { return {n, 1, 1}; }
};

/// The sum of x[i] y[at[i]].
template <class T>
struct SparseDot {
  Index n;
  Indices at;
  const T* x;
  bool conjugates_x;
  const T* y;
  T* result;
};

/// y = alpha A x + beta y for a dense A, which has m rows, and a sparse x of n entries.
template <class T>
struct SparseGemv {
  static constexpr bool shares_lines = false;

  Index m;
  Scalar<T> alpha;
  Matrix<const T> a;
  bool conjugates_a;
  Index n;
  Indices at;
  const T* x;
  Scalar<T> beta;
  T* y;

  Index lines() const { return m; }
  Index work() const { return m * n; }
};

/// out = alpha in + beta out. `in` is a single column, or null for zero.
template <class T>
struct Blend {
  Extents size;
  Scalar<T> alpha;
  const T* in;
  Scalar<T> beta;
  Matrix<T> out;
  Index out_stride = 0;

  Extents extents() const { return size; }
};

/// The distances between the members of a batch of sparse matrices.
struct SparseStrides {
  Index row_indices = 0;
  Index column_indices = 0;
  Index values = 0;
};

/// C = alpha A B + beta C for `count` sparse A and dense B and C, which have n columns.
template <class T>
struct SparseMultiply {
  Sparsity a;
  const T* values;
  bool conjugates_a;
  bool skips_diagonal;  ///< Never with CSR.
  Index n;
  Scalar<T> alpha;
  Matrix<const T> b;
  bool conjugates_b;
  Scalar<T> beta;
  Matrix<T> c;
  Index count;
  SparseStrides a_strides;
  Index b_stride;
  Index c_stride;

  SHEAF_PORTABLE SparseMultiply member(Index index) const {
    SparseMultiply one = *this;
    one.a.row_indices = a.row_indices.from(index * a_strides.row_indices);
    one.a.column_indices = a.column_indices.from(index * a_strides.column_indices);
    one.values += index * a_strides.values;
    one.b.data += index * b_stride;
    one.c.data += index * c_stride;
    one.count = 1;
    return one;
  }

  /// C = beta C.
  Blend<T> scaling() const {
    if (c.row_step == 1) return {{a.rows, n, count}, {}, nullptr, beta, c, c_stride};
    return {{n, a.rows, count}, {}, nullptr, beta, c.transposed(), c_stride};
  }
};

/// C = alpha A B + beta C at the entries of a sparse C alone. The inner size k may be zero.
template <class T>
struct SampleProduct {
  static constexpr bool shares_lines = true;

  Sparsity c;
  T* values;
  Index k;
  Scalar<T> alpha;
  Matrix<const T> a;
  bool conjugates_a;
  Matrix<const T> b;
  bool conjugates_b;
  Scalar<T> beta;

  Index lines() const { return c.lines(); }
  Index work() const { return c.entries * (k + 1); }
};

}  // namespace sheaf
