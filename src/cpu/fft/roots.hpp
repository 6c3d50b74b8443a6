// Roots of unity, to the last bit.
#pragma once

#include <bit>
#include <numbers>
#include <utility>
#include <vector>

#include "core/scalar.hpp"

namespace sheaf::cpu::fft {

/// An angle is reduced to the first octant in integers, and its root is then the product of two in extended precision.
/// That takes about 2 sqrt(n / 2) sines for all n roots.
class Roots {
 public:
  using Exact = Complex<long double>;

  explicit Roots(Index n) : n_(n), shift_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n / 2))) / 2) {
    const auto root = [n](Index steps) {
      const long double angle = std::numbers::pi_v<long double> / 2 * steps / n;
      return Exact{std::cos(angle), std::sin(angle)};
    };
    for (Index steps = 0; steps < Index{1} << shift_; ++steps) fine_.push_back(root(steps));
    for (Index steps = 0; steps <= n / 2; steps += Index{1} << shift_) coarse_.push_back(root(steps));
  }

  /// exp(-2 pi i k / n), for k from 0 to n - 1.
  template <class T>
  Complex<T> at(Index k) const {
    const Index quadrant = 4 * k / n_;
    const Index rest = 4 * k % n_;
    const Index steps = smaller(rest, n_ - rest);
    const Exact exact = coarse_[steps >> shift_] * fine_[steps & ((Index{1} << shift_) - 1)];
    auto cosine = static_cast<T>(exact.re);
    auto sine = static_cast<T>(exact.im);
    if (steps != rest) std::swap(cosine, sine);
    const Complex<T> root = quadrant % 2 == 0 ? Complex<T>{cosine, -sine} : Complex<T>{-sine, -cosine};
    return quadrant < 2 ? root : -root;
  }

 private:
  Index n_;
  int shift_;
  std::vector<Exact> fine_;
  std::vector<Exact> coarse_;
};

/// For k from 0 to n / 4, the factor -i exp(-2 pi i k / n). With it, modes k and n / 2 - k of n reals follow from those
/// of the same data read as n / 2 complex numbers.
template <class T>
std::vector<Complex<T>> untangling_factors(Index n) {
  const Roots roots(n);
  std::vector<Complex<T>> factors(n / 4 + 1);
  for (Index k = 0; k <= n / 4; ++k) {
    const Complex<T> root = roots.at<T>(k);
    factors[k] = {root.im, -root.re};
  }
  return factors;
}

}  // namespace sheaf::cpu::fft
