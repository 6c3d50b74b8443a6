// The kernels that a batched product can go to.
#pragma once

#include "core/device.hpp"
#include "core/problems/gemm.hpp"

namespace sheaf::cuda {

/// Takes any problem.
template <class T>
void multiply_tiled(const Gemm<T>& problem, Stream stream);

}  // namespace sheaf::cuda
