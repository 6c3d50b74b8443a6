// The benchmark's workloads. Sheaf runs them through its public entry points.
#pragma once

#include "contest.hpp"

namespace sheaf::bench {

void legendre(Contest& contest);
void batched_gemm(Contest& contest);
void thin_gemm(Contest& contest);
void batched_asum(Contest& contest);
void sparse_squares(Contest& contest, const std::vector<std::string>& files);

}  // namespace sheaf::bench
