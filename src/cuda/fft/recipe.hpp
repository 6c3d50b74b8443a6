// What the kernel of the ragged FFT is told about one length. A block holds its rows as complex numbers in *slots*, and
// takes them through a list of passes, each in place. The offsets here count elements of the FftTables.
#pragma once

#include <bit>

#include "core/scalar.hpp"

namespace sheaf::cuda {

/// Divides by multiplying, for any dividend that an int can hold and that is not negative.
struct IntDivisor {
  IntDivisor() = default;
  explicit IntDivisor(Index divisor)
      : value(static_cast<int>(divisor)),
        shift(static_cast<int>(std::bit_width(static_cast<unsigned>(divisor - 1)))),
        inverse(static_cast<unsigned>(((std::uint64_t{1} << (31 + shift)) + divisor - 1) / divisor)) {}

  SHEAF_PORTABLE int quotient(int dividend) const {
    const auto high = static_cast<unsigned>(std::uint64_t{2 * static_cast<unsigned>(dividend)} * inverse >> 32);
    return static_cast<int>(high >> shift);
  }

  int value;
  int shift;
  unsigned inverse;
};

enum class PassKind : int {
  plain,         ///< Butterflies with no twiddle factors.
  in_frequency,  ///< Butterflies, and then twiddle factors.
  in_time,       ///< The transpose of that.
  dense,         ///< Transforms of a prime length, whose points are in Rader's order.
  convolution,   ///< Butterflies of the largest radix on either side of a product with the filter, and a conjugation.
};

/// A pass loads the powers of a twiddle factor with these exponents. Any other is the product of two.
inline constexpr int twiddle_exponents[]{1, 2, 3, 4, 8, 12};

/// Transforms of `radix` slots that are `stride` apart. They are called columns, and come in groups of neighbours.
struct alignas(16) FftPass {
  PassKind kind;
  int radix;
  int stride;
  int group_pitch;
  IntDivisor group;  ///< Its number of columns.
  IntDivisor run;    ///< A group's columns skip `padding` slots after this many.
  int padding;
  int columns_per_row;
  int twiddles_per_power;  ///< One for each column of a group, or else for each run.
  short team_warps;
  short tiles_per_warp;
  Index table;  ///< In the roots, the dense roots or the filters.
};

struct FftRecipe {
  SHEAF_PORTABLE int opposite(int index) const { return index == 0 ? 0 : points - index; }

  int length;
  int points;
  int padded;  ///< Half of the length of Bluestein's convolution, or 0 if there is none.
  int slots_per_row;
  IntDivisor per_point;
  IntDivisor per_pair;  ///< Of opposite frequencies.
  int pass_count;
  Index passes;
  Index real_roots;  ///< The powers of the root of the real length, one for each pair.
  Index places;      ///< In the slots, those of the points and then of the frequencies. For Bluestein, the chirp.
  Index odd_roots;   ///< The powers of the root of the convolution's length, which select its odd frequencies.
};

template <class T>
struct FftTables {
  const FftPass* passes;
  const int* slots;
  const Complex<T>* roots;
  const Complex<double>* dense_roots;
  Complex<T>* filters;
};

}  // namespace sheaf::cuda
