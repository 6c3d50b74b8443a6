// What level 3 needs besides GEMM.
#pragma once

#include <tuple>

#include "core/layout.hpp"
#include "core/scalar.hpp"

namespace sheaf {

enum class TriangularTask { multiply, solve };

/// B = alpha op(A) B or alpha B op(A), with the inverse of op(A) if the task is to solve. If alpha is zero, neither A
/// nor B is read. A kernel sees an order of at most its back end's `largest_triangle`.
template <class T>
struct Triangular {
  TriangularTask task;
  Side side;
  Triangle part;
  Op op;
  Diagonal diagonal;
  Index m;
  Index n;
  Scalar<T> alpha;
  Matrices<const T> a;
  Matrices<T> b;
  Index count;

  auto batches() { return std::tie(a.batch, b.batch); }

  // Every case is one of L X with a lower triangle L, which is `order` square, and an X that is `order` by `width`:
  // the right side is the transpose of the left, and an upper triangle is a lower one read backwards.
  SHEAF_PORTABLE Index order() const { return side == Side::left ? m : n; }
  SHEAF_PORTABLE Index width() const { return side == Side::left ? n : m; }
  SHEAF_PORTABLE bool transposes() const { return (op != Op::none) == (side == Side::left); }
  SHEAF_PORTABLE bool reverses() const { return (part == Triangle::upper) != transposes(); }

  /// Its elements are still to be conjugated, if op says so.
  SHEAF_PORTABLE Matrix<const T> l(Index member) const {
    const Matrix<const T> view = a.member(member, transposes() ? Op::transpose : Op::none);
    return reverses() ? Matrix<const T>{&view(order() - 1, order() - 1), -view.row_step, -view.column_step} : view;
  }

  SHEAF_PORTABLE Matrix<T> x(Index member) const {
    const Matrix<T> view = b.member(member, side == Side::left ? Op::none : Op::transpose);
    return reverses() ? Matrix<T>{&view(order() - 1, 0), -view.row_step, view.column_step} : view;
  }
};

/// factor op(matrix), as a term of a sum. If the factor is zero, the matrix is not read.
template <class T>
struct Term {
  Scalar<T> factor{};
  Matrices<const T> matrix{};
  Op op = Op::none;
};

/// C = the sum of two terms, wherever C is stored. An untransposed term may be C itself.
template <class T>
struct Combine {
  Term<T> first;
  Term<T> second;
  Stored<T> c;
  Index count;
  bool has_real_diagonal = false;  ///< Unless the sum is the second matrix as it stands.

  auto batches() { return std::tie(first.matrix.batch, second.matrix.batch, c.batch); }
  Extents extents() const { return {c.layout.rows, c.layout.columns, count}; }
};

/// Sets C to `diagonal` times the identity, wherever it is stored.
template <class T>
struct SetDiagonal {
  T diagonal;
  Stored<T> c;
  Index count;

  auto batches() { return std::tie(c.batch); }
  Extents extents() const { return {c.layout.rows, c.layout.columns, count}; }
};

/// Writes out, packed, the symmetric or Hermitian matrices of which one triangle is given.
template <class T>
struct Mirror {
  Structure structure;
  Stored<const T> a;
  T* whole;
  Index count;

  auto batches() { return std::tie(a.batch); }
  Extents extents() const { return {a.layout.rows, a.layout.columns, count}; }
};

/// C = diag(x) A or A diag(x).
template <class T>
struct Dgmm {
  Side side;
  Index m;
  Index n;
  Matrices<const T> a;
  Vectors<const T> x;
  Matrices<T> c;
  Index count;

  auto batches() { return std::tie(a.batch, x.batch, c.batch); }
  Extents extents() const { return {m, n, count}; }
};

}  // namespace sheaf
