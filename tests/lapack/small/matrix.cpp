#include "matrix.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace sheaf::test::small {
namespace {

int exponent_of(std::span<const Number> numbers) {
  double largest = 0;
  for (const Number& x : numbers) largest = std::max({largest, std::abs(x.real()), std::abs(x.imag())});
  return largest > 0 && std::isfinite(largest) ? std::ilogb(largest) : 0;
}

}  // namespace

Matrix::Matrix(Index m, Index n, const std::function<Number(Index, Index)>& element) : Matrix(m, n) {
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < m; ++i) (*this)(i, j) = element(i, j);
  }
}

Matrix::Matrix(std::initializer_list<std::initializer_list<Number>> by_rows)
    : Matrix(std::ssize(by_rows), std::ssize(*by_rows.begin()),
             [&](Index i, Index j) { return by_rows.begin()[i].begin()[j]; }) {}

Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix c(a.rows, b.columns);
  for (Index j = 0; j < b.columns; ++j) {
    for (Index k = 0; k < a.columns; ++k) {
      const Number factor = b(k, j);
      const Number* from = &a(0, k);
      Number* to = &c(0, j);
      for (Index i = 0, m = a.rows; i < m; ++i) to[i] += from[i] * factor;
    }
  }
  return c;
}

Matrix operator-(Matrix a, const Matrix& b) {
  for (std::size_t i = 0; i < a.elements.size(); ++i) a.elements[i] -= b.elements.at(i);
  return a;
}

Matrix adjoint(const Matrix& a) {
  return {a.columns, a.rows, [&](Index i, Index j) { return std::conj(a(j, i)); }};
}

Matrix corner(const Matrix& a, Index m, Index n) {
  Matrix part(m, n);
  for (Index j = 0; j < n; ++j) std::copy_n(&a(0, j), m, &part(0, j));
  return part;
}

Matrix mirrored(const Matrix& a, char triangle) {
  return {a.rows, a.rows, [&](Index i, Index j) {
            if (i == j) return Number(a(i, i).real());
            return (i < j) == (triangle == 'U') ? a(i, j) : std::conj(a(j, i));
          }};
}

void reflect(const Matrix& v, Number tau, Matrix& x) {
  for (Index j = 0; j < x.columns; ++j) {
    Number dot = 0;
    for (Index i = 0; i < x.rows; ++i) dot += std::conj(v(i)) * x(i, j);
    dot *= tau;
    for (Index i = 0; i < x.rows; ++i) x(i, j) -= v(i) * dot;
  }
}

double norm(const Matrix& a) {
  const int exponent = std::clamp(exponent_of(a), -1000, 1000);
  const double scale = std::ldexp(1.0, -exponent);
  double sum = 0;
  for (const Number& x : a.elements)
    sum += (x.real() * scale) * (x.real() * scale) + (x.imag() * scale) * (x.imag() * scale);
  return std::sqrt(sum) / scale;
}

bool is_finite(const Matrix& a) {
  return std::ranges::all_of(a.elements, [](Number x) { return std::isfinite(x.real()) && std::isfinite(x.imag()); });
}

int exponent_of(const Matrix& a) { return exponent_of(std::span(a.elements)); }

std::vector<int> column_exponents(const Matrix& a) {
  std::vector<int> exponents(a.columns);
  for (Index j = 0; j < a.columns; ++j) exponents[j] = exponent_of(std::span(&a(0, j), a.rows));
  return exponents;
}

Matrix lowered(Matrix a, int exponent) {
  const std::vector<int> exponents(a.columns, exponent);
  return lowered(std::move(a), exponents);
}

Matrix lowered(Matrix a, const std::vector<int>& exponents) {
  for (Index j = 0; j < a.columns; ++j) {
    // The whole factor may be beyond the range.
    const double first = std::ldexp(1.0, -exponents[j] / 2);
    const double second = std::ldexp(1.0, exponents[j] / 2 - exponents[j]);
    for (Number& x : std::span(&a(0, j), a.rows)) x = x * first * second;
  }
  return a;
}

}  // namespace sheaf::test::small
