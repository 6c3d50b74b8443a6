// HIP's shuffles and votes. They name no mask: as on AMD's GPUs, the lanes that are active take part. hipcc
// compiles a source that asks for those lanes so that its warps run in lock step, with the instructions of Pascal.
#pragma once

#include <assert.h>
#include <stdint.h>

#include <type_traits>

__device__ __forceinline__ unsigned int __lane_id() {
  unsigned int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

// CUDA's own function would hide from hipcc who has asked.
#define __activemask sheaf_activemask

__device__ __forceinline__ unsigned int __activemask() {
  unsigned int mask;
  asm volatile("activemask.b32 %0;" : "=r"(mask));
  return mask;
}

namespace sheaf_cuda {

/// Like a failed assertion, this prints its message and fails the launch.
__device__ __forceinline__ void stop_if(bool needs_64_lanes) {
#ifdef __CUDA_ARCH__
  if (__builtin_expect(needs_64_lanes, false)) {
    __assert_fail("this shuffle needs a warp of 64 lanes, but NVIDIA's have 32; use warpSize", "hipcc", 0, "a kernel");
  }
#endif
}

/// A step of a whole warp or more leaves every lane its own value, where a warp of 64 would give it another's.
__device__ __forceinline__ void check_step(unsigned int step, int width) {
  stop_if(width > warpSize || (width == warpSize && step - warpSize < warpSize));
}

/// Lane numbers wrap round, and may be threads' numbers. Only if all of the lower half of a warp of 64 name lanes of
/// its upper half can the kernel not be meant for 32.
__device__ __forceinline__ void check_source(int lane, int width, unsigned int mask) {
  stop_if(width > warpSize);
  if (width != warpSize || static_cast<unsigned int>(lane - warpSize) >= warpSize) return;
  const unsigned int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  stop_if((thread & warpSize) == 0 && __activemask() == mask);
}

/// The lanes of a warp that a shuffle keeps to.
struct Segment {
  __device__ explicit Segment(int lanes) : width(lanes), self(__lane_id()), offset(self & (width - 1)) {}

  __device__ unsigned int at(int lane) const { return self - offset + (lane & (width - 1)); }
  __device__ unsigned int up(unsigned int delta) const { return delta <= offset ? self - delta : self; }
  __device__ unsigned int down(unsigned int delta) const { return delta < width - offset ? self + delta : self; }
  __device__ unsigned int flipped(int bits) const { return (self ^ bits) < self - offset + width ? self ^ bits : self; }

  unsigned int width;
  unsigned int self;
  unsigned int offset;
};

/// As on AMD's GPUs, a lane that takes no part gives zero. CUDA leaves that value undefined.
template <class T>
__device__ __forceinline__ T if_taking_part(unsigned int mask, unsigned int lane, T found) {
  return (mask >> lane & 1) != 0 ? found : T();
}

/// HIP's masks have 64 bits, and CUDA's have 32.
template <class Mask, class T>
using IfWideMask = typename std::enable_if<sizeof(Mask) == 8, T>::type;

}  // namespace sheaf_cuda

#define SHEAF_SHUFFLE(name, Lane, source, check)                                                                 \
  template <class Mask, class T>                                                                                 \
  __device__ __forceinline__ sheaf_cuda::IfWideMask<Mask, T> __##name##_sync(Mask wide_mask, T value, Lane lane, \
                                                                             int width = warpSize) {             \
    const auto mask = static_cast<unsigned int>(wide_mask);                                                      \
    sheaf_cuda::check;                                                                                           \
    return sheaf_cuda::if_taking_part(mask, sheaf_cuda::Segment(width).source(lane),                             \
                                      __##name##_sync(mask, value, lane, width));                                \
  }                                                                                                              \
  template <class T>                                                                                             \
  __device__ __forceinline__ T sheaf_##name(T value, Lane lane, int width = warpSize) {                          \
    return __##name##_sync<uint64_t, T>(__activemask(), value, lane, width);                                     \
  }

SHEAF_SHUFFLE(shfl, int, at, check_source(lane, width, mask))
SHEAF_SHUFFLE(shfl_up, unsigned int, up, check_step(lane, width))
SHEAF_SHUFFLE(shfl_down, unsigned int, down, check_step(lane, width))
SHEAF_SHUFFLE(shfl_xor, int, flipped, check_step(lane, width))
#undef SHEAF_SHUFFLE

// CUDA declares these too, but no longer supports them.
#define __shfl sheaf_shfl
#define __shfl_up sheaf_shfl_up
#define __shfl_down sheaf_shfl_down
#define __shfl_xor sheaf_shfl_xor
#define __all sheaf_all
#define __any sheaf_any
#define __ballot sheaf_ballot

__device__ __forceinline__ int __all(int predicate) { return __all_sync(__activemask(), predicate); }
__device__ __forceinline__ int __any(int predicate) { return __any_sync(__activemask(), predicate); }
__device__ __forceinline__ unsigned long long __ballot(int predicate) {
  return __ballot_sync(__activemask(), predicate);
}
__device__ __forceinline__ unsigned long long __ballot64(int predicate) { return __ballot(predicate); }

// Pascal has no instruction that matches values.
template <class Mask, class T>
__device__ __forceinline__ sheaf_cuda::IfWideMask<Mask, unsigned long long> __match_any_sync(Mask mask, T value) {
  using Bits = sheaf_cuda::Word<T>;
  const auto lanes = static_cast<unsigned int>(mask);
  const auto own = sheaf_cuda::bit_cast<Bits>(value);
  unsigned int found = 0;
  for (unsigned int left = lanes; left != 0;) {
    const bool is_equal = own == __shfl_sync(lanes, own, __ffs(left) - 1);
    const unsigned int equals = __ballot_sync(lanes, is_equal);
    if (is_equal) found = equals;
    left &= ~equals;
  }
  return found;
}

template <class Mask, class T>
__device__ __forceinline__ sheaf_cuda::IfWideMask<Mask, unsigned long long> __match_all_sync(Mask mask, T value,
                                                                                             int* are_equal) {
  const auto lanes = static_cast<unsigned int>(mask);
  *are_equal = __match_any_sync(mask, value) == lanes;
  return *are_equal ? lanes : 0;
}

template <class T>
__device__ __forceinline__ unsigned long long __match_any(T value) {
  return __match_any_sync(__ballot(1), +value);
}

template <class T>
__device__ __forceinline__ unsigned long long __match_all(T value, int* are_equal) {
  return __match_all_sync(__ballot(1), +value, are_equal);
}

// ROCm 6.2 has no __syncwarp, so programs define their own. That is a better match than this, but not than CUDA's.
template <class Mask = unsigned int>
__device__ __forceinline__ void sheaf_syncwarp(Mask mask = ~0U) {
  __syncwarp(static_cast<unsigned int>(mask));
}

#define __syncwarp sheaf_syncwarp
#define __builtin_amdgcn_wave_barrier() __syncwarp<>(__activemask())

__device__ __forceinline__ unsigned long long __lanemask_eq() { return 1U << __lane_id(); }
__device__ __forceinline__ unsigned long long __lanemask_lt() { return (1U << __lane_id()) - 1; }
__device__ __forceinline__ unsigned long long __lanemask_gt() { return ~1U << __lane_id(); }
