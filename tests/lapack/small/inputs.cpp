#include "inputs.hpp"

#include <cmath>

namespace sheaf::test::small {
namespace {

/// Singular value i of k.
double singular_value(Family family, Input input, Precision precision, Index i, Index k) {
  const double place = static_cast<double>(i) / static_cast<double>(std::max<Index>(k - 1, 1));
  const double least = precision.epsilon() * (input == Input::hermitian ? 1 : 8 * static_cast<double>(k));
  if (family == Family::ill_conditioned) return std::pow(least, place);
  if (family == Family::clustered) return (i % 3 == 0 ? 0.25 : 1) + static_cast<double>(i) * precision.epsilon();
  if (family == Family::repeated) return 1;
  if (family == Family::half_rank && 2 * i >= k) return 0;
  return 1 - 0.75 * place;
}

/// Reflects the rows and the columns a few times, which keeps the singular values. A Hermitian matrix stays one.
Matrix stirred(Matrix a, bool is_hermitian, Precision precision, Random& random) {
  constexpr int reflections = 4;
  Matrix v;
  for (int side = 0; side < 2 * reflections; ++side) {
    if (side % 2 == 0 || !is_hermitian) v = random_matrix(precision, a.rows, 1, random);
    reflect(v, 2 / (norm(v) * norm(v)), a);
    a = adjoint(a);
  }
  return a;
}

Matrix unscaled(Family family, Input input, Precision precision, Index m, Index n, Random& random) {
  const bool is_hermitian = input != Input::general;
  const bool is_definite = input == Input::definite;
  const Index k = std::min(m, n);
  if (family == Family::zero) return {m, n};
  if (family == Family::ones) return {m, n, [](Index, Index) { return 1; }};
  if (family == Family::tridiagonal) {
    return {m, n, [&](Index i, Index j) {
              return i == j ? std::abs(static_cast<double>(2 * i + 1 - k)) / 2 + (input == Input::hermitian ? 0 : 2)
                            : static_cast<double>(std::abs(i - j) == 1);
            }};
  }
  if (family == Family::random || family == Family::graded || family == Family::weakly_coupled) {
    Matrix a = random_matrix(precision, m, n, random);
    for (Index i = 0; is_definite && i < n; ++i) a(i, i) += 2.5 * std::sqrt(static_cast<double>(n));
    if (family != Family::weakly_coupled) return a;
    const double coupling = std::ldexp(1.0, -(precision.top_exponent() + precision.digits() - 7) / 2);
    for (Index i = 1; i < m; ++i) a(i, 0) *= coupling;
    for (Index j = 1; j < n; ++j) a(0, j) *= coupling;
    return a;
  }
  Matrix a(m, n);
  for (Index i = 0; i < k; ++i) {
    const bool is_negative = !is_definite && random.coin();
    a(i, i) = (is_negative ? -1 : 1) * singular_value(family, input, precision, (i + k / 3) % k, k);
  }
  return family == Family::diagonal ? a : stirred(a, is_hermitian, precision, random);
}

std::vector<int> random_exponents(Index n, int most, Random& random) {
  std::vector<int> exponents(n);
  for (int& exponent : exponents) exponent = random.integer(-most, most);
  return exponents;
}

}  // namespace

Matrix random_matrix(Precision precision, Index m, Index n, Random& random) {
  Matrix a(m, n);
  const bool is_complex = precision.is_complex();
  for (Number& x : a.elements) x = {random.real<double>(), is_complex ? random.real<double>() : 0};
  return a;
}

Matrix draw(Family family, Input input, Precision precision, Index m, Index n, Random& random) {
  const int spread = family == Family::graded ? precision.top_exponent() / 3 : 0;
  if (input == Input::general) {
    return lowered(unscaled(family, input, precision, m, n, random), random_exponents(n, spread, random));
  }
  const Index order = std::max(m, n);
  const Input square = input == Input::unpivoted ? Input::definite : input;
  Matrix a = mirrored(unscaled(family, square, precision, order, order, random), 'L');
  if (input == Input::unpivoted) {
    // Rows of unequal sizes take away the symmetry, and make a routine that pivots swap them.
    a = adjoint(lowered(std::move(a), random_exponents(order, 2, random)));
    return lowered(corner(a, m, n), random_exponents(n, spread, random));
  }
  if (spread == 0) return a;
  const std::vector<int> exponents = random_exponents(n, spread / 2, random);
  return lowered(adjoint(lowered(std::move(a), exponents)), exponents);
}

}  // namespace sheaf::test::small
