// The dense problems that a back end solves.
#pragma once

#include "core/kernel_table.hpp"
#include "core/problems/gemm.hpp"
#include "core/problems/level1.hpp"

namespace sheaf {

struct DenseKernels : Joined<RealKernels<Gemm, GroupedGemm, AddTerms, ListSlices>, AllKernels<Asum>> {};

}  // namespace sheaf
