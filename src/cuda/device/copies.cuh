// Asynchronous copies to shared memory.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cuda/ptx>

#include "cuda/device/launch.cuh"

namespace sheaf::cuda {

namespace ptx = ::cuda::ptx;

/// Starts a copy of `Bytes` to shared memory. Unless it `reads`, they become zero. CUDA's own
/// __pipeline_memcpy_async decides that by a branch, and not by the instruction's predicate.
template <int Bytes>
__device__ void copy_async(void* shared, const void* global, bool reads = true) {
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  if constexpr (Bytes == 16) {
    asm volatile("{.reg .pred p; setp.eq.b32 p, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, p;}" ::"r"(to),
                 "l"(global), "r"(int{reads}));
  } else {
    asm volatile("{.reg .pred p; setp.eq.b32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], %3, p;}" ::"r"(to),
                 "l"(global), "r"(int{reads}), "n"(Bytes));
  }
}

/// Hopper's bulk copies and tensor cores see what this thread has written to shared memory only after this.
__device__ inline void fence_async_proxy() { ptx::fence_proxy_async(ptx::space_shared); }

__device__ inline void await_phase(std::uint64_t* barrier, unsigned parity) {
  while (!ptx::mbarrier_try_wait_parity(barrier, parity)) {
  }
}

}  // namespace sheaf::cuda
