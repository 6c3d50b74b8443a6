// Roots of unity to the last bit, for the tables of Fourier transforms that the host makes.
#pragma once

#include <bit>
#include <cfenv>
#include <numbers>
#include <utility>
#include <vector>

#include "core/scalar.hpp"

namespace sheaf::kernels {

/// An angle is reduced to the first octant in integers, and its root is then the product of two in extended precision.
/// That takes about 2 sqrt(n / 2) sines for all n roots. A user may compute in extended precision too while this lives.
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
  /// Extended precision has flags of its own on x86, which DefaultFloatMode does not put back.
  struct KeptFlags {
    KeptFlags() { std::fegetenv(&environment); }
    KeptFlags(const KeptFlags&) = delete;
    KeptFlags& operator=(const KeptFlags&) = delete;
    ~KeptFlags() { std::fesetenv(&environment); }

    std::fenv_t environment{};
  };

  KeptFlags flags_;
  Index n_;
  int shift_;
  std::vector<Exact> fine_;
  std::vector<Exact> coarse_;
};

}  // namespace sheaf::kernels
