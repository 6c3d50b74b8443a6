// The other device functions that HIP has and CUDA lacks.
#pragma once

#include <stdint.h>
#include <stdlib.h>

// As on ROCm, a kernel may call these. They fail its launch.
#ifdef __CUDA_ARCH__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 20040  // The C library has declared it for the host alone.
extern "C" __host__ __device__ inline void abort() noexcept { __trap(); }
#pragma nv_diagnostic pop
#define __builtin_trap() abort()
#endif

#define __builtin_amdgcn_s_barrier() __syncthreads()
#ifdef SHEAF_PASCAL
#define __builtin_amdgcn_s_sleep(time) static_cast<void>(time)
#else
#define __builtin_amdgcn_s_sleep(time) __nanosleep(32 * (time))  // AMD's unit is 64 cycles.
#endif

namespace sheaf_cuda {

/// As on AMD's GPUs, only as many bits of an offset or a width count as can number the word's bits.
template <class Word>
__device__ __forceinline__ unsigned int bit_number(unsigned int given) {
  return given % (8 * sizeof(Word));
}

template <class Word>
__device__ __forceinline__ Word extract_bits(Word from, unsigned int offset, unsigned int width) {
  return from >> bit_number<Word>(offset) & ((Word{1} << bit_number<Word>(width)) - 1);
}

template <class Word>
__device__ __forceinline__ Word insert_bits(Word into, Word field, unsigned int offset, unsigned int width) {
  const Word mask = ((Word{1} << bit_number<Word>(width)) - 1) << bit_number<Word>(offset);
  return (into & ~mask) | (field << bit_number<Word>(offset) & mask);
}

}  // namespace sheaf_cuda

__device__ __forceinline__ uint32_t __bitextract_u32(uint32_t from, unsigned int offset, unsigned int width) {
  return sheaf_cuda::extract_bits(from, offset, width);
}

__device__ __forceinline__ uint64_t __bitextract_u64(uint64_t from, unsigned int offset, unsigned int width) {
  return sheaf_cuda::extract_bits(from, offset, width);
}

__device__ __forceinline__ uint32_t __bitinsert_u32(uint32_t into, uint32_t field, unsigned int offset,
                                                    unsigned int width) {
  return sheaf_cuda::insert_bits(into, field, offset, width);
}

__device__ __forceinline__ uint64_t __bitinsert_u64(uint64_t into, uint64_t field, unsigned int offset,
                                                    unsigned int width) {
  return sheaf_cuda::insert_bits(into, field, offset, width);
}

/// CUDA's overloads are for its own vectors.
template <class T, unsigned int N>
__device__ __forceinline__ HIP_vector_type<T, N> __ldg(const HIP_vector_type<T, N>* address) {
  return *address;
}
