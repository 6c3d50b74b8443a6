// The GPU's kernels. Each queues its work on the stream and returns; none waits for the device.
#pragma once

#include "core/problems/level1.hpp"
#include "cuda/device.hpp"
#include "kernels/gemm.hpp"

namespace sheaf::cuda {

template <class T>
void run(const Gemm<T>& problem, Stream stream);
template <class T>
void run(const GroupedGemm<T>& problem, Stream stream);
template <class T>
void run(const Asum<T>& problem, Stream stream);

template <kernels::ElementWise Problem>
void run(const Problem& problem, Stream stream);

}  // namespace sheaf::cuda
