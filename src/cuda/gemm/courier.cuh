// Moves runs of 16-byte pieces between global and shared memory. On Hopper one thread hands a whole run to the copy
// engine, which leaves the warps' instructions for arithmetic. Elsewhere the threads share it out.
#pragma once

#include "cuda/gemm/barrier.cuh"

namespace sheaf::cuda {

/// Calls `visit` with this thread's share of the numbers below `count`.
template <class Visit>
__device__ void share_out(int count, Visit visit) {
#pragma unroll 2
  for (auto i = static_cast<int>(threadIdx.x); i < count; i += static_cast<int>(blockDim.x)) visit(i);
}

/// Serves one round of fetches and one store. The whole block must make each call.
class Courier {
 public:
#if __CUDA_ARCH__ >= 900
  __device__ Courier() {
    if (threadIdx.x != 0) return;
    landed().expect(1);
    flush_shared();
  }

  __device__ void fetch(int4* shared, const int4* global, int pieces) const {
    if (threadIdx.x == 0 && pieces > 0) landed().fetch(shared, global, pieces * sizeof(int4));
  }

  /// Also waits for the threads' own asynchronous copies.
  __device__ void await() const {
    if (threadIdx.x == 0) {
      landed().arrive();
      landed().await(0);
    }
    await_threads();
  }

  /// Starts with a barrier, so it stores what any thread has written.
  __device__ void store(int4* global, const int4* shared, int pieces) const {
    flush_shared();
    __syncthreads();
    if (threadIdx.x != 0 || pieces == 0) return;
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(global),
                 "r"(shared_address(shared)), "r"(pieces * int{sizeof(int4)})
                 : "memory");
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
  }

 private:
  static __device__ Barrier& landed() {
    __shared__ Barrier barrier;
    return barrier;
  }
#else
  __device__ void fetch(int4* shared, const int4* global, int pieces) const {
    share_out(pieces, [&](int i) { copy_async<16>(shared + i, global + i); });
  }

  __device__ void await() const { await_threads(); }

  __device__ void store(int4* global, const int4* shared, int pieces) const {
    __syncthreads();
    share_out(pieces, [&](int i) { global[i] = shared[i]; });
  }

 private:
#endif
  static __device__ void await_threads() {
    commit_copies();
    await_copies<0>();
    __syncthreads();
  }
};

}  // namespace sheaf::cuda
