// The CPU's kernels for random numbers.
#pragma once

#include "core/problems/random.hpp"

namespace sheaf::cpu {

void run(const SeedLanes& problem);
template <class Distribution>
void run(const Draws<Distribution>& problem);

}  // namespace sheaf::cpu
