// Plain dense arithmetic in double complex, for residuals.
#pragma once

#include <vector>

#include "harness/numbers.hpp"

namespace sheaf::harness {

/// A vector is a row.
struct Dense {
  /// All zeros. A negative size counts as none.
  Dense(Index m, Index n) : rows(larger(m, 0)), columns(larger(n, 0)), elements(rows * columns) {}

  static Dense identity(Index n);
  /// With the vector's first elements on the diagonal that is `offset` above the main one.
  static Dense diagonal(Index m, Index n, const Dense& vector, Index offset = 0);

  Value& operator()(Index i, Index j) { return elements.at(i + j * rows); }
  Value operator()(Index i, Index j) const { return elements.at(i + j * rows); }
  Value operator[](Index at) const { return elements.at(at); }

  Dense block(Index top, Index left, Index m, Index n) const;
  Dense first(Index m, Index n) const { return block(0, 0, m, n); }
  Dense after(Index top, Index left) const { return block(top, left, rows - top, columns - left); }

  /// 'N', 'T' or 'C'.
  Dense op(char letter) const;
  Dense adjoint() const { return op('C'); }
  /// With its rows and its columns in the opposite order.
  Dense flipped() const;
  /// 'U' or 'L', with zeros in the rest.
  Dense triangle(char uplo, bool has_unit_diagonal = false) const;
  /// The matrix of which it holds a triangle. The other is that one's 'T' or 'C'.
  Dense mirrored(char uplo, char letter = 'C') const;

  void swap_rows(Index one, Index other);

  /// Frobenius's, at any scale.
  double norm() const;

  Index rows;
  Index columns;
  std::vector<Value> elements;
};

// These throw if the shapes do not agree.
Dense operator+(Dense a, const Dense& b);
Dense operator-(const Dense& a, const Dense& b);
Dense operator*(const Dense& a, const Dense& b);
Dense operator*(Value factor, Dense a);

}  // namespace sheaf::harness
