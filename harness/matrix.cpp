#include "harness/matrix.hpp"

#include <algorithm>
#include <stdexcept>

namespace sheaf::harness {
namespace {

Dense tabulate(Index m, Index n, auto element) {
  Dense made(m, n);
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < m; ++i) made(i, j) = element(i, j);
  }
  return made;
}

void require_agreement(bool agrees) {
  if (!agrees) throw std::logic_error("the shapes of two matrices do not agree");
}

}  // namespace

Dense Dense::identity(Index n) {
  return tabulate(n, n, [](Index i, Index j) { return i == j ? 1.0 : 0.0; });
}

Dense Dense::diagonal(Index m, Index n, const Dense& vector, Index offset) {
  return tabulate(m, n, [&](Index i, Index j) {
    return j - i == offset && smaller(i, j) < std::ssize(vector.elements) ? vector[smaller(i, j)] : 0;
  });
}

Dense Dense::block(Index top, Index left, Index m, Index n) const {
  return tabulate(m, n, [&](Index i, Index j) { return (*this)(top + i, left + j); });
}

Dense Dense::op(char letter) const {
  if (letter == 'N') return *this;
  return tabulate(columns, rows,
                  [&](Index i, Index j) { return letter == 'C' ? std::conj((*this)(j, i)) : (*this)(j, i); });
}

Dense Dense::flipped() const {
  Dense made = *this;
  std::ranges::reverse(made.elements);
  return made;
}

Dense Dense::triangle(char uplo, bool has_unit_diagonal) const {
  return tabulate(rows, columns, [&](Index i, Index j) -> Value {
    if (i == j) return has_unit_diagonal ? 1 : (*this)(i, j);
    return (i < j) == (uplo == 'U') ? (*this)(i, j) : 0;
  });
}

Dense Dense::mirrored(char uplo, char letter) const {
  const Dense other = op(letter);
  return tabulate(rows, columns,
                  [&](Index i, Index j) { return i == j || (i < j) == (uplo == 'U') ? (*this)(i, j) : other(i, j); });
}

void Dense::swap_rows(Index one, Index other) {
  if (smaller(one, other) < 0 || larger(one, other) >= rows) throw std::out_of_range("a pivot is no row of its matrix");
  for (Index j = 0; j < columns; ++j) std::swap((*this)(one, j), (*this)(other, j));
}

double Dense::norm() const {
  double largest = std::numeric_limits<double>::min();
  for (const Value each : elements) largest = std::max({largest, std::fabs(each.real()), std::fabs(each.imag())});
  double sum = 0;
  for (const Value each : elements) sum += std::norm(each / largest);
  return largest * std::sqrt(sum);
}

Dense operator+(Dense a, const Dense& b) {
  require_agreement(a.rows == b.rows && a.columns == b.columns);
  std::ranges::transform(a.elements, b.elements, a.elements.begin(), std::plus());
  return a;
}

Dense operator-(const Dense& a, const Dense& b) { return -1.0 * b + a; }

Dense operator*(const Dense& a, const Dense& b) {
  require_agreement(a.columns == b.rows);
  Dense product(a.rows, b.columns);
  for (Index j = 0; j < b.columns; ++j) {
    Value* const to = product.elements.data() + j * a.rows;
    for (Index l = 0; l < a.columns; ++l) {
      const Value* const from = a.elements.data() + l * a.rows;
      const double re = b(l, j).real();
      const double im = b(l, j).imag();
      for (Index i = 0; i < a.rows; ++i)
        to[i] += Value(from[i].real() * re - from[i].imag() * im, from[i].real() * im + from[i].imag() * re);
    }
  }
  return product;
}

Dense operator*(Value factor, Dense a) {
  for (Value& each : a.elements) each *= factor;
  return a;
}

}  // namespace sheaf::harness
