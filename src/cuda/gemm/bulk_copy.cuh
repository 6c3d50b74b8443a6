// Moves runs of 16-byte pieces between global and shared memory. On Hopper one thread hands a whole run to the TMA
// unit, which leaves the warps' instructions for arithmetic. Elsewhere the threads share it out.
#pragma once

#include "cuda/device/copies.cuh"

namespace sheaf::cuda {

/// Calls `visit` with this thread's share of the numbers below `count`.
template <class Visit>
__device__ void share_out(int count, Visit visit) {
#pragma unroll 2
  for (auto i = static_cast<int>(threadIdx.x); i < count; i += static_cast<int>(blockDim.x)) visit(i);
}

/// Serves one round of fetches and one store. The whole block must make each call.
class BulkCopy {
 public:
#if __CUDA_ARCH__ >= 900
  __device__ BulkCopy() {
    if (threadIdx.x != 0) return;
    ptx::mbarrier_init(landed(), 1);
    fence_async_proxy();
  }

  __device__ void fetch(int4* shared, const int4* global, int pieces) {
    if (threadIdx.x != 0 || pieces == 0) return;
    const unsigned bytes = pieces * sizeof(int4);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, shared, global, bytes, landed());
    expected_bytes_ += bytes;
  }

  /// Also waits for the threads' own asynchronous copies.
  __device__ void await() const {
    if (threadIdx.x == 0) {
      ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, landed(), expected_bytes_);
      await_phase(landed(), 0);
    }
    await_threads();
  }

  /// Starts with a barrier, so it stores what any thread has written.
  __device__ void store(int4* global, const int4* shared, int pieces) const {
    fence_async_proxy();
    __syncthreads();
    if (threadIdx.x != 0 || pieces == 0) return;
    ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, global, shared, pieces * unsigned{sizeof(int4)});
    ptx::cp_async_bulk_commit_group();
    ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>{});
  }

 private:
  static __device__ std::uint64_t* landed() {
    __shared__ std::uint64_t barrier;
    return &barrier;
  }

  unsigned expected_bytes_ = 0;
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
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
  }
};

}  // namespace sheaf::cuda
