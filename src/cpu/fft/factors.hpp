// How a length is cut into stages. These are pure functions of the length.
#pragma once

#include <vector>

#include "core/base.hpp"

namespace sheaf::cpu::fft {

/// Up to here a radix has a butterfly that works in registers.
inline constexpr Index largest_butterfly = 13;

/// A power of a prime, and the radices of its stages.
struct PrimePower {
  Index prime;
  Index value;
  std::vector<Index> radices;
};

/// The smallest prime comes first.
std::vector<PrimePower> prime_powers(Index n);

/// The cycles that the stages of a length take for each element of a vector of lines.
double stages_cost(Index n);

/// The length of the convolutions in Rader's algorithm for a prime, or 0 if a dense product is cheaper.
Index rader_length(Index prime);

/// The least number whose powers are all the nonzero residues of a prime.
Index primitive_root(Index prime);

/// The largest divisor of n that is at most its square root.
Index middle_divisor(Index n);

/// A length of at least `least` that has only the factors 2, 3 and 5, and is a multiple of 256.
Index smooth_length(Index least);

}  // namespace sheaf::cpu::fft
