// A block's barriers, and the fences.
#pragma once

#include "indices.h"

namespace sheaf {
namespace kernel {

/// Lives while the block's other threads may run. Clang assumes that no call changes what a __restrict__ pointer
/// reaches, but moves nothing past a fence, as for a GPU.
struct Suspension {
  SHEAF_INTRINSIC Suspension() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
  Suspension(const Suspension&) = delete;
  Suspension& operator=(const Suspension&) = delete;
  SHEAF_INTRINSIC ~Suspension() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

  SHEAF_INTRINSIC Scheduler* scheduler() const { return sheaf_kernel_state.scheduler; }
};

SHEAF_INTRINSIC const Exchange& exchange(Lanes mask, unsigned long long value) {
  return *sheaf_kernel_exchange(Suspension().scheduler(), mask, value);
}

/// For a thread that may be waiting for another of its block to write something. Now and then it lets the others run.
inline void poll() {
  const unsigned int polls = static_cast<unsigned int>(sheaf_kernel_state.polls) + 1;
  sheaf_kernel_state.polls = PollCount(polls);
  if (polls % 1024 == 0) sheaf_kernel_yield(Suspension().scheduler());
}

/// As the mask of a warp operation, it stands for the lanes that would be active on a GPU.
constexpr Lanes active_lanes = 0;

/// Waits for those lanes. It does nothing on the host, where a __host__ __device__ function may come to it.
SHEAF_INTRINSIC void converge() {
  if (is_in_kernel()) exchange(active_lanes, 0);
}

}  // namespace kernel
}  // namespace sheaf

SHEAF_INTRINSIC void __syncthreads() { sheaf_kernel_barrier(sheaf::kernel::Suspension().scheduler()); }

SHEAF_INTRINSIC int __syncthreads_count(int predicate) {
  return sheaf_kernel_counting_barrier(sheaf::kernel::Suspension().scheduler(), predicate);
}

SHEAF_INTRINSIC int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
SHEAF_INTRINSIC int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }

// A block's threads share one thread of the system, so they need no fence. But AMD's lanes run in lock step, so that
// programs use this as a warp's barrier.
SHEAF_INTRINSIC void __threadfence_block() {
  sheaf::kernel::converge();
  sheaf::kernel::poll();
}

SHEAF_INTRINSIC void __threadfence() {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  sheaf::kernel::poll();
}

SHEAF_INTRINSIC void __threadfence_system() { __threadfence(); }

#define __builtin_amdgcn_s_barrier() __syncthreads()
#define __builtin_amdgcn_s_sleep(time) sheaf::kernel::poll()
