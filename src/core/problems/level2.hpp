// The three problems of level 2, each for any Layout. Vectors are as in level 1, and no increment is zero.
#pragma once

#include <tuple>

#include "core/layout.hpp"
#include "core/scalar.hpp"

namespace sheaf {

/// y = alpha op(A) x + beta y. A kernel must not read y when beta is zero, nor A and x when alpha is.
template <class T>
struct MatrixVector {
  Op op;  ///< None if A is symmetric or Hermitian.
  Structure structure;
  Scalar<T> alpha;
  Stored<const T> a;
  Vectors<const T> x;
  Scalar<T> beta;
  Vectors<T> y;
  Index count;

  auto batches() { return std::tie(a.batch, x.batch, y.batch); }

  SHEAF_PORTABLE Index x_length() const { return op == Op::none ? a.layout.columns : a.layout.rows; }
  SHEAF_PORTABLE Index y_length() const { return op == Op::none ? a.layout.rows : a.layout.columns; }

  // An element of the product has up to three parts: the sum along a stored row, that down a stored column, and a
  // term for the diagonal, which those sums then leave out.
  SHEAF_PORTABLE bool sums_rows() const { return op == Op::none; }
  SHEAF_PORTABLE bool sums_columns() const { return op != Op::none || structure >= Structure::symmetric; }
  SHEAF_PORTABLE bool conjugates() const { return op == Op::conjugate_transpose || structure == Structure::hermitian; }
  Layout summed() const { return structure == Structure::as_stored ? a.layout : a.layout.without_diagonal(); }

  SHEAF_PORTABLE T diagonal_term(Index member, Index i) const {
    if (structure == Structure::as_stored) return {};
    const T factor = x(member, i);
    if (structure == Structure::unit_triangular) return factor;
    const T element = a.column(member, i)[i];
    return structure == Structure::hermitian ? real_part(element) * factor : element * factor;
  }
};

enum class Update { general, conjugated, hermitian, two_symmetric, two_hermitian };

/// A += alpha x y' where it is stored, and in the kinds with two terms also alpha y x', or conj(alpha) y x'. The prime
/// conjugates unless the kind is general or symmetric. The Hermitian kinds leave the diagonal real.
/// If alpha is zero, nothing is read or written.
template <class T>
struct RankUpdate {
  Update kind;
  Scalar<T> alpha;
  Vectors<const T> x;
  Vectors<const T> y;
  Stored<T> a;
  Index count;

  auto batches() { return std::tie(x.batch, y.batch, a.batch); }
  Extents extents() const { return {a.layout.rows, a.layout.columns, count}; }

  SHEAF_PORTABLE bool has_two_terms() const { return kind >= Update::two_symmetric; }
  SHEAF_PORTABLE bool is_hermitian() const { return kind == Update::hermitian || kind == Update::two_hermitian; }

  /// What x, and what y, is multiplied by in a column.
  SHEAF_PORTABLE T factor_of_x(Index member, Index column) const {
    return scaled(alpha.get(), conjugate_if(kind == Update::conjugated || is_hermitian(), y(member, column)));
  }
  SHEAF_PORTABLE T factor_of_y(Index member, Index column) const {
    return conjugate_if(is_hermitian(), scaled(alpha.get(), x(member, column)));
  }
};

/// Overwrites x with the solution of op(A) y = x, for a triangular A.
template <class T>
struct SolveVector {
  Op op;
  Diagonal diagonal;
  Stored<const T> a;
  Vectors<T> x;
  Index count;

  auto batches() { return std::tie(a.batch, x.batch); }

  /// Whether the first unknown is the first to be found.
  SHEAF_PORTABLE bool goes_forward() const { return a.layout.is_upper() == (op != Op::none); }
};

}  // namespace sheaf
