// The checks of a timed Fourier transform. The tests measure its error; these must be quick on gigabytes.
#pragma once

#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#include "device.hpp"

namespace sheaf::bench {

/// One packed member of a forward transform, whose input starts `start` reals into a repeating period.
template <class T>
struct Member {
  std::vector<int> sizes;
  bool is_real;
  const std::vector<T>& period;
  Index start;

  /// Relative to a typical output. It leaves room for a peer's way with large primes.
  static constexpr double tolerance = 200 * std::numeric_limits<T>::epsilon();

  Index points() const {
    Index product = 1;
    for (const int size : sizes) product *= size;
    return product;
  }

  Index row_modes() const { return is_real ? sizes.back() / 2 + 1 : sizes.back(); }
  Index modes() const { return points() / sizes.back() * row_modes(); }
  double input(Index at) const { return period[(start + at) % period.size()]; }

  /// Parseval's identity, in which every mode has a part.
  bool keeps_energy(const T* out) const {
    long double before = 0;
    long double after = 0;
    for (Index at = 0, end = points() * (is_real ? 1 : 2); at < end; ++at) before += input(at) * input(at);
    for (Index row = points() / sizes.back(); row > 0; --row) {
      for (Index k = 0; k < row_modes(); ++k, out += 2) {
        const bool has_twin = is_real && k > 0 && 2 * k < sizes.back();
        after += (has_twin ? 2 : 1) * std::norm(std::complex<double>(out[0], out[1]));
      }
    }
    return std::abs(after / points() - before) <= tolerance * before;
  }

  /// Compares the last mode and a few others with their sums.
  bool has_right_modes(const T* out) const {
    std::vector<std::vector<std::complex<double>>> roots;
    for (const int size : sizes) {
      auto& own = roots.emplace_back(size);
      for (int j = 0; j < size; ++j) own[j] = std::polar(1.0, -2 * std::numbers::pi * j / size);
    }
    std::minstd_rand engine(static_cast<unsigned>(start + 1));
    for (int sample = 0; sample < 3; ++sample) {
      const Index mode = sample == 0 ? modes() - 1 : static_cast<Index>(engine()) % modes();
      std::vector<Index> wavenumbers(sizes.size(), mode % row_modes());
      for (Index d = std::ssize(sizes) - 2, rest = mode / row_modes(); d >= 0; rest /= sizes[d--]) {
        wavenumbers[d] = rest % sizes[d];
      }
      const std::complex<double> error =
          sum(roots, wavenumbers, 0, 0) - std::complex<double>(out[2 * mode], out[2 * mode + 1]);
      if (!(std::abs(error) <= tolerance * std::sqrt(points()))) return false;
    }
    return true;
  }

  /// Whether an inverse transform of the member's modes has given back its real input, times the number of points.
  bool is_restored(const T* out) const {
    const Index count = points();
    for (Index at = 0; at < count; ++at) {
      if (!(std::abs(out[at] / static_cast<double>(count) - input(at)) <= tolerance)) return false;
    }
    return true;
  }

 private:
  /// Over the dimensions from `d` on, at the given position on the others.
  std::complex<double> sum(const auto& roots, const std::vector<Index>& wavenumbers, std::size_t d, Index at) const {
    if (d == sizes.size()) return is_real ? input(at) : std::complex(input(2 * at), input(2 * at + 1));
    std::complex<long double> total = 0;
    for (Index j = 0; j < sizes[d]; ++j) {
      total += roots[d][j * wavenumbers[d] % sizes[d]] * sum(roots, wavenumbers, d + 1, at * sizes[d] + j);
    }
    return std::complex<double>(total);
  }
};

}  // namespace sheaf::bench
