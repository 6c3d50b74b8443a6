// What the reductions of level 1 accumulate, where that is not a plain sum. A value-initialised total is empty.
#pragma once

#include "core/datatypes.hpp"

namespace sheaf::kernels {

/// A sum of squares. Those of floats fit a double.
template <class R>
struct Squares {
  double sum;

  SHEAF_PORTABLE void add(R value) { sum += static_cast<double>(value) * value; }
  SHEAF_PORTABLE void operator+=(Squares other) { sum += other.sum; }
  SHEAF_PORTABLE R root() const { return static_cast<R>(std::sqrt(sum)); }
};

/// Blue's method: values whose squares would leave the range of a double are scaled into sums of their own.
template <>
struct Squares<double> {
  static constexpr double scale = 0x1p600;

  double sum;
  double small;
  double large;

  SHEAF_PORTABLE void add(double value) {
    const double size = std::fabs(value);
    if (size > 0x1p470) {
      large += (size / scale) * (size / scale);
    } else if (size < 0x1p-500) {
      small += (size * scale) * (size * scale);
    } else {
      sum += size * size;
    }
  }

  SHEAF_PORTABLE void operator+=(const Squares& other) {
    sum += other.sum;
    small += other.small;
    large += other.large;
  }

  SHEAF_PORTABLE double root() const {
    if (large != 0) return std::sqrt(large + sum / scale / scale) * scale;
    if (small == 0 || !(sum < 0x1p-500)) return std::sqrt(sum);
    return std::sqrt(small + sum * scale * scale) / scale;
  }
};

template <class R, class T>
SHEAF_PORTABLE void add_square(Squares<R>& squares, T element) {
  const auto value = static_cast<Wide<T>>(element);
  squares.add(real_part(value));
  if constexpr (is_complex<T>) squares.add(value.im);
}

/// The best element of an Extreme problem so far. Of equals, the first stays.
template <class R, class Position = Index>
struct Candidate {
  using Rank = std::conditional_t<sizeof(R) == 4, std::uint32_t, std::uint64_t>;

  Rank rank;  ///< Higher is better, and any element's is above zero.
  Position position;

  /// Magnitudes are ordered like their bits.
  static SHEAF_PORTABLE Rank rank_of(R magnitude, bool wants_largest) {
    if (std::isnan(magnitude)) return ~Rank{0};
    const Rank sign = wants_largest ? 1 : ~Rank{0};
    return same_bits<Rank>(magnitude) * sign + (wants_largest ? 1 : ~Rank{1});
  }

  SHEAF_PORTABLE void operator+=(const Candidate& other) {
    if (other.rank > rank || (other.rank == rank && other.position < position)) *this = other;
  }
};

}  // namespace sheaf::kernels
