/* IEEE half precision: the types and their conversions, which round to nearest even. hipcc adds the arithmetic. */
#ifndef SHEAF_HIP_HIP_FP16_H
#define SHEAF_HIP_HIP_FP16_H

#ifdef SHEAF_TARGET_CUDA
#include "../sheaf/kernel/cuda/half.h"
#else

#include <math.h>

#include "../sheaf/narrow_floats.h"

/* A float that rounds to the same half as `value` does: if it is inexact, its last bit is set. */
static inline float sheaf_rounded_to_odd(double value) {
  const float nearest = (float)value;
  const uint32_t towards_zero = sheaf_float_bits(nearest) - (fabs((double)nearest) > fabs(value) ? 1U : 0U);
  return sheaf_float_value(towards_zero | ((double)nearest != value ? 1U : 0U));
}

typedef struct {
  unsigned short x;
} __half_raw;

typedef struct {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
/* Arithmetic and comparisons go through float. */
struct __half {
  unsigned short x;

  __half() = default;
  __half(__half_raw raw) : x(raw.x) {}
  __half(double value) : x(sheaf_half_bits(sheaf_rounded_to_odd(value))) {}
  operator float() const { return sheaf_half_value(x); }
  operator __half_raw() const { return {x}; }

  __half& operator+=(float b) { return *this = *this + b; }
  __half& operator-=(float b) { return *this = *this - b; }
  __half& operator*=(float b) { return *this = *this * b; }
  __half& operator/=(float b) { return *this = *this / b; }
};

struct __half2 {
  __half x, y;

  __half2() = default;
  __half2(__half low, __half high) : x(low), y(high) {}
  __half2(__half2_raw raw) : x(__half_raw{raw.x}), y(__half_raw{raw.y}) {}
  operator __half2_raw() const { return {x.x, y.x}; }
};
#else
typedef __half_raw __half;
typedef struct {
  __half x, y;
} __half2;
#endif
typedef __half half;
typedef __half2 half2;

static inline __half __ushort_as_half(unsigned short bits) {
  const __half_raw raw = {bits};
  return raw;
}

static inline unsigned short __half_as_ushort(__half value) { return value.x; }
static inline __half __float2half(float value) { return __ushort_as_half(sheaf_half_bits(value)); }
static inline __half __float2half_rn(float value) { return __float2half(value); }
static inline float __half2float(__half value) { return sheaf_half_value(value.x); }

static inline __half2 __floats2half2_rn(float low, float high) {
  const __half2 pair = {__float2half(low), __float2half(high)};
  return pair;
}

static inline __half2 __float2half2_rn(float value) { return __floats2half2_rn(value, value); }
static inline float __low2float(__half2 pair) { return __half2float(pair.x); }
static inline float __high2float(__half2 pair) { return __half2float(pair.y); }

#ifdef SHEAF_TARGET_CPU
#include "../sheaf/kernel/cpu/half.h"
#endif

#endif
#endif
