// Sobol's sequence in Gray-code order. A coordinate is a fraction of 64 bits; the first 2^32 points have only the upper
// 32, and are the sequence of that width.
#pragma once

#include <bit>
#include <numbers>

#include "kernels/random.hpp"

namespace sheaf::kernels {

/// One dimension, from any point on.
class SobolWalk {
 public:
  SHEAF_PORTABLE SobolWalk(const RandomSource& source, Index dimension, Index point)
      : directions_(source.directions + dimension * RandomSource::sobol_bits),
        top_bit_(std::uint64_t{1} << (source.engine == Engine::sobol32 ? 31 : 63)),
        index_(source.counter + point) {
    const std::uint64_t within_period = index_ & (2 * top_bit_ - 1);
    for (std::uint64_t code = within_period ^ within_period >> 1; code != 0; code &= code - 1) flip(code);
  }

  /// Goes on by a power of two, which changes two bits of the Gray code at most.
  SHEAF_PORTABLE void advance(std::uint64_t points) {
    if (points > 1) flip(points / 2);
    flip(~(index_ | (points - 1)) | top_bit_);
    index_ += points;
  }

  template <class T>
  SHEAF_PORTABLE T value(RandomBits<T> /*distribution*/) const {
    return static_cast<T>(fraction_ >> (64 - 8 * sizeof(T)));
  }

  SHEAF_PORTABLE float value(Uniform<float> /*distribution*/) const {
    const std::uint32_t word = value(RandomBits<std::uint32_t>());
    return rng::WholeWords::uniform(&word, float());
  }

  SHEAF_PORTABLE double value(Uniform<double> /*distribution*/) const {
    return static_cast<double>(static_cast<Index>(fraction_ >> 11)) * 0x1p-53 +
           (top_bit_ >> 32 == 0 ? 0x1p-32 : 0x1p-53);
  }

  /// ROCm's values: Winitzki's inverse of the error function, which is right to 0.2%, and zero where it is infinite.
  template <class T>
  SHEAF_PORTABLE T value(const Normal<T>& normal) const {
    constexpr auto a = static_cast<T>(0.147);
    const T x = 2 * value(Uniform<T>()) - 1;
    if (x == 1 || x == -1) return from_standard(normal, T());
    const T logarithm = std::log((1 - x) * (1 + x));
    const T middle = 2 / (std::numbers::pi_v<T> * a) + logarithm / 2;
    const T root = std::sqrt(std::sqrt(middle * middle - 1 / a * logarithm) - middle);
    return from_standard(normal, T{std::numbers::sqrt2_v<float>} * (x < 0 ? -root : root));
  }

  SHEAF_PORTABLE unsigned value(const Tabulated& table) const {
    const double x = static_cast<double>(fraction_) * 0x1p-64;
    unsigned low = 0;
    for (unsigned high = table.size - 1; low < high;) {
      const unsigned middle = (low + high) / 2;
      if (x > table.chances[middle]) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return table.least + low;
  }

 private:
  /// For the lowest of the bits.
  SHEAF_PORTABLE void flip(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
    fraction_ ^= __ldg(directions_ + __ffsll(static_cast<long long>(bits)) - 1);
#else
    fraction_ ^= directions_[std::countr_zero(bits)];
#endif
  }

  const std::uint64_t* directions_;
  std::uint64_t top_bit_;  ///< Of an index. After the last point, the sequence starts again.
  std::uint64_t index_;
  std::uint64_t fraction_ = 0;
};

}  // namespace sheaf::kernels
