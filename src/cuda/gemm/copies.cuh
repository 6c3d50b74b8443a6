// Asynchronous copies to shared memory.
#pragma once

#include "cuda/launch.cuh"

namespace sheaf::cuda {

__device__ inline unsigned shared_address(const void* shared) {
  return static_cast<unsigned>(__cvta_generic_to_shared(shared));
}

/// Starts a copy of `Bytes` to shared memory. Unless it `reads`, they become zero.
template <int Bytes>
__device__ void copy_async(void* shared, const void* global, bool reads = true) {
  const unsigned to = shared_address(shared);
  if constexpr (Bytes == 16) {
    asm volatile("{.reg .pred p; setp.eq.b32 p, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, p;}" ::"r"(to),
                 "l"(global), "r"(int{reads}));
  } else {
    asm volatile("{.reg .pred p; setp.eq.b32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], %3, p;}" ::"r"(to),
                 "l"(global), "r"(int{reads}), "n"(Bytes));
  }
}

__device__ inline void commit_copies() { asm volatile("cp.async.commit_group;"); }

/// Waits until at most the last `Pending` of this thread's committed groups are unfinished.
template <int Pending>
__device__ void await_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

/// Hopper's copy engine and matrix instructions see what this thread has written to shared memory only after this.
__device__ inline void flush_shared() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

}  // namespace sheaf::cuda
