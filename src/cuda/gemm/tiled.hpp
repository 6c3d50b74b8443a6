// The tile kernel, which takes the batched products that the others decline.
#pragma once

#include "core/device.hpp"
#include "core/problems/gemm.hpp"

namespace sheaf::cuda {

template <class T>
void multiply_tiled(const Gemm<T>& problem, Stream stream);

}  // namespace sheaf::cuda
