// Half precision is CUDA's own, whose types have the names and the layout of HIP's.
#pragma once

// CUDA's header has shuffles without a mask, which it no longer supports. They must not join those of warp.h.
#pragma push_macro("__shfl")
#pragma push_macro("__shfl_up")
#pragma push_macro("__shfl_down")
#pragma push_macro("__shfl_xor")
#undef __shfl
#undef __shfl_up
#undef __shfl_down
#undef __shfl_xor
#include <cuda_fp16.h>
#pragma pop_macro("__shfl")
#pragma pop_macro("__shfl_up")
#pragma pop_macro("__shfl_down")
#pragma pop_macro("__shfl_xor")

#if defined(SHEAF_PASCAL) && defined(__CUDA_ARCH__)
/// Pascal has no atomic instruction for less than a word.
__device__ __forceinline__ __half atomicAdd(__half* address, __half value) {
  const unsigned int shift = 8 * (reinterpret_cast<uintptr_t>(address) % 4);
  unsigned int* const word = reinterpret_cast<unsigned int*>(address - shift / 16);
  for (unsigned int seen = *word;;) {
    const unsigned int expected = seen;
    const __half old = __ushort_as_half(static_cast<unsigned short>(seen >> shift));
    const unsigned int sum = __half_as_ushort(__hadd(old, value));
    seen = atomicCAS(word, expected, (expected & ~(0xffffU << shift)) | sum << shift);
    if (seen == expected) return old;
  }
}
#endif
