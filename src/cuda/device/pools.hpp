// The program's memory pools.
#pragma once

#include <cuda_runtime_api.h>

#include "core/counting_pools.hpp"

namespace sheaf::cuda {

/// What stands in for CUDA's pools if some GPU has none, and otherwise null.
CountingPools* counting_pools();
Pools& pools();

inline cudaMemPool_t native(Pool pool) { return reinterpret_cast<cudaMemPool_t>(pool); }

}  // namespace sheaf::cuda
