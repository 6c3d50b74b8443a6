// The oracle's arithmetic, on complex matrices in double.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <vector>

namespace sheaf::test::small {

using Index = std::int64_t;
using Number = std::complex<double>;

struct Matrix {
  Matrix() = default;
  Matrix(Index m, Index n) : rows(m), columns(n), elements(m * n) {}
  Matrix(Index m, Index n, const std::function<Number(Index, Index)>& element);
  Matrix(std::initializer_list<std::initializer_list<Number>> by_rows);

  Number& operator()(Index i, Index j = 0) { return elements[i + j * rows]; }
  const Number& operator()(Index i, Index j = 0) const { return elements[i + j * rows]; }
  bool operator==(const Matrix&) const = default;

  Index rows = 0;
  Index columns = 0;
  std::vector<Number> elements;
};

Matrix operator*(const Matrix& a, const Matrix& b);
Matrix operator-(Matrix a, const Matrix& b);
Matrix adjoint(const Matrix& a);
/// The first m rows and n columns.
Matrix corner(const Matrix& a, Index m, Index n);
/// The Hermitian matrix of which `a` holds the triangle 'U' or 'L'.
Matrix mirrored(const Matrix& a, char triangle);
/// Multiplies x by I - tau v v^H.
void reflect(const Matrix& v, Number tau, Matrix& x);

/// Frobenius's, at any scale.
double norm(const Matrix& a);
bool is_finite(const Matrix& a);

/// That of the largest real or imaginary part, or 0 if all are zero.
int exponent_of(const Matrix& a);
std::vector<int> column_exponents(const Matrix& a);
/// Divides by a power of two, or each column by its own.
Matrix lowered(Matrix a, int exponent);
Matrix lowered(Matrix a, const std::vector<int>& exponents);

}  // namespace sheaf::test::small
