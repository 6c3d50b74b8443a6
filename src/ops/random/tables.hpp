// The tables that generators compute on the host.
#pragma once

#include <vector>

#include "core/problems/random.hpp"

namespace sheaf::random {

/// Joe and Kuo's numbers, as RandomSource has them.
std::vector<std::uint64_t> sobol_directions(Index dimensions);
Index most_sobol_dimensions();

/// What Tabulated points to.
struct Table {
  unsigned least = 0;
  std::vector<double> chances;
  std::vector<unsigned> aliases;
};

/// Above it, an outcome might not fit 32 bits.
inline constexpr double largest_poisson_mean = 4e9;

/// Like ROCm's, it leaves out the outcomes that have a probability below 1e-12.
Table poisson_table(double mean, bool is_cumulative);

}  // namespace sheaf::random
