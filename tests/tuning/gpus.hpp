// Tests that run against the limits of each kind of GPU.
#pragma once

#include <gtest/gtest.h>

#include "cuda/tuning/gpu_limits.hpp"

namespace sheaf::cuda {

using OnEachGpu = testing::TestWithParam<GpuLimits>;

inline std::string name_of_gpu(const testing::TestParamInfo<GpuLimits>& each) {
  return "sm_" + std::to_string(each.param.architecture);
}

}  // namespace sheaf::cuda
