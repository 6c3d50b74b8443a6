// The transform as it is defined, in extended precision.
#pragma once

#include <complex>
#include <numbers>

#include "support/device.hpp"

namespace sheaf::test {

using Exact = std::complex<long double>;

/// Transforms one packed member, a dimension at a time. The sizes are listed slowest first.
inline std::vector<Exact> reference(std::vector<Exact> values, const std::vector<int>& sizes, int sign) {
  Index step = std::ssize(values);
  for (const int n : sizes) {
    step /= n;
    std::vector<Exact> roots(n);
    for (int j = 0; j < n; ++j) roots[j] = std::polar(1.0L, sign * 2 * std::numbers::pi_v<long double> * j / n);
    std::vector<Exact> next(values.size());
    for (Index at = 0; at < std::ssize(values); ++at) {
      const Index k = at / step % n;
      for (Index j = 0; j < n; ++j) next[at] += values[at + (j - k) * step] * roots[j * k % n];
    }
    values = next;
  }
  return values;
}

/// An FFT's error is bounded by a few u log n times the norm of the result. Tests hold every element to that multiple
/// of the result's largest.
template <class T>
long double tolerance(const std::vector<Exact>& exact) {
  long double largest = 0;
  for (const Exact& value : exact) largest = std::max(largest, std::abs(value));
  return 2 * std::numeric_limits<T>::epsilon() * std::log2(2 * exact.size()) * largest;
}

}  // namespace sheaf::test
