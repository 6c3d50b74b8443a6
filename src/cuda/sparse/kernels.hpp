// The GPU's sparse kernels.
#pragma once

#include "cuda/device.hpp"
#include "kernels/sparse/elements.hpp"

namespace sheaf::cuda {

void run(const CountProduct& problem, Stream stream);
template <class T>
void run(const FillProduct<T>& problem, Stream stream);
void run(const TransposePattern& problem, Stream stream);

}  // namespace sheaf::cuda
