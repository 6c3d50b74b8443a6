// The general route of a complex product.
#pragma once

#include "core/device.hpp"
#include "core/problems/gemm.hpp"

namespace sheaf::cuda {

template <class T>
void multiply_complex(const Gemm<T>& problem, Stream stream);

}  // namespace sheaf::cuda
