// The GPU's kernels for random numbers.
#pragma once

#include "core/problems/random.hpp"

namespace sheaf::cuda {

void run(const SeedLanes& problem, Stream stream);
template <class Distribution>
void run(const Draws<Distribution>& problem, Stream stream);

}  // namespace sheaf::cuda
