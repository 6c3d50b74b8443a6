// Asynchronous copies to shared memory.
#pragma once

#include "cuda/launch.cuh"

namespace sheaf::cuda {

/// Starts a copy of `Bytes` to shared memory. Only the first `valid` are read, and the rest become zero.
template <int Bytes>
__device__ void copy_async(void* shared, const void* global, int valid) {
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  if constexpr (Bytes == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(global), "r"(valid));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(to), "l"(global), "n"(Bytes), "r"(valid));
  }
}

__device__ inline void commit_copies() { asm volatile("cp.async.commit_group;"); }

/// Waits until at most the last `Pending` of this thread's committed groups are unfinished.
template <int Pending>
__device__ void await_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

}  // namespace sheaf::cuda
