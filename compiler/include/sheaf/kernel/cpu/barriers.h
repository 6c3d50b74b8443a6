// A block's barriers, and the fences.
#pragma once

#include "indices.h"

namespace sheaf {
namespace kernel {

/// For a thread that may be waiting for another of its block to write something. Now and then it lets the others run.
inline void poll() {
  const unsigned int polls = static_cast<unsigned int>(sheaf_kernel_state.polls) + 1;
  sheaf_kernel_state.polls = PollCount(polls);
  if (polls % 1024 == 0) sheaf_kernel_yield(sheaf_kernel_state.scheduler);
}

}  // namespace kernel
}  // namespace sheaf

SHEAF_INTRINSIC void __syncthreads() { sheaf_kernel_barrier(sheaf::kernel::sheaf_kernel_state.scheduler); }

SHEAF_INTRINSIC int __syncthreads_count(int predicate) {
  return sheaf_kernel_counting_barrier(sheaf::kernel::sheaf_kernel_state.scheduler, predicate);
}

SHEAF_INTRINSIC int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
SHEAF_INTRINSIC int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }

// A block's threads share one thread of the system, so only the compiler could reorder their accesses.
SHEAF_INTRINSIC void __threadfence_block() {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  sheaf::kernel::poll();
}

SHEAF_INTRINSIC void __threadfence() {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  sheaf::kernel::poll();
}

SHEAF_INTRINSIC void __threadfence_system() { __threadfence(); }

#define __builtin_amdgcn_s_barrier() __syncthreads()
#define __builtin_amdgcn_s_sleep(time) sheaf::kernel::poll()
