// The integer intrinsics.
#pragma once

#include <stdint.h>

#include "qualifiers.h"

SHEAF_INTRINSIC unsigned int __popc(unsigned int x) { return __builtin_popcount(x); }
SHEAF_INTRINSIC unsigned int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
SHEAF_INTRINSIC int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
SHEAF_INTRINSIC int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
SHEAF_INTRINSIC unsigned int __ffs(int x) { return __builtin_ffs(x); }
SHEAF_INTRINSIC unsigned int __ffsll(long long x) { return __builtin_ffsll(x); }

inline unsigned long long __brevll(unsigned long long x) {
  x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
  x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
  return __builtin_bswap64((x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f));
}

inline unsigned int __brev(unsigned int x) { return __brevll(x) >> 32; }

inline int __mulhi(int x, int y) { return int64_t(x) * y >> 32; }
inline unsigned int __umulhi(unsigned int x, unsigned int y) { return uint64_t(x) * y >> 32; }
inline long long __mul64hi(long long x, long long y) { return __int128_t(x) * y >> 64; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __uint128_t(x) * y >> 64; }
inline unsigned int __umul24(unsigned int x, unsigned int y) { return (x & 0xffffff) * (y & 0xffffff); }

inline int __mul24(int x, int y) {
  const auto low_bits = [](unsigned int word) { return int64_t((word & 0xffffff) ^ 0x800000) - 0x800000; };
  return low_bits(x) * low_bits(y);
}

inline int __hadd(int x, int y) { return (int64_t(x) + y) >> 1; }
inline int __rhadd(int x, int y) { return (int64_t(x) + y + 1) >> 1; }
inline unsigned int __uhadd(unsigned int x, unsigned int y) { return (uint64_t(x) + y) >> 1; }
inline unsigned int __urhadd(unsigned int x, unsigned int y) { return (uint64_t(x) + y + 1) >> 1; }
inline unsigned int __usad(unsigned int x, unsigned int y, unsigned int z) { return (x > y ? x - y : y - x) + z; }
inline unsigned int __sad(int x, int y, unsigned int z) { return (x > y ? int64_t(x) - y : int64_t(y) - x) + z; }

inline unsigned int __byte_perm(unsigned int x, unsigned int y, unsigned int selector) {
  const uint64_t bytes = uint64_t(y) << 32 | x;
  unsigned int result = 0;
  for (int byte = 0; byte < 4; ++byte) result |= (bytes >> 8 * (selector >> 4 * byte & 7) & 0xff) << 8 * byte;
  return result;
}

inline unsigned int __funnelshift_lc(unsigned int low, unsigned int high, unsigned int shift) {
  return (uint64_t(high) << 32 | low) << (shift < 32 ? shift : 32) >> 32;
}

inline unsigned int __funnelshift_rc(unsigned int low, unsigned int high, unsigned int shift) {
  return (uint64_t(high) << 32 | low) >> (shift < 32 ? shift : 32);
}

inline unsigned int __funnelshift_l(unsigned int low, unsigned int high, unsigned int shift) {
  return __funnelshift_lc(low, high, shift % 32);
}

inline unsigned int __funnelshift_r(unsigned int low, unsigned int high, unsigned int shift) {
  return __funnelshift_rc(low, high, shift % 32);
}

// As on AMD's GPUs, an offset and a width count modulo the bits of the word.
#define SHEAF_BIT_FIELDS(bits)                                                                               \
  inline uint##bits##_t __bitextract_u##bits(uint##bits##_t from, unsigned int offset, unsigned int width) { \
    return from >> offset % bits & ((uint##bits##_t(1) << width % bits) - 1);                                \
  }                                                                                                          \
  inline uint##bits##_t __bitinsert_u##bits(uint##bits##_t into, uint##bits##_t field, unsigned int offset,  \
                                            unsigned int width) {                                            \
    const uint##bits##_t mask = ((uint##bits##_t(1) << width % bits) - 1) << offset % bits;                  \
    return (into & ~mask) | (field << offset % bits & mask);                                                 \
  }

SHEAF_BIT_FIELDS(32)
SHEAF_BIT_FIELDS(64)
#undef SHEAF_BIT_FIELDS

template <class T>
SHEAF_INTRINSIC T __ldg(const T* address) {
  return *address;
}
