// The arithmetic of half precision. Each operation is done in a wider type and rounded once, which gives IEEE's result.
// Include hip/hip_fp16.h, not this.
#pragma once

#include "atomics.h"
#include "conversions.h"
#include "math.h"

inline __half2 __halves2half2(__half low, __half high) { return __half2(low, high); }
inline __half2 make_half2(__half low, __half high) { return __half2(low, high); }
inline __half2 __half2half2(__half x) { return __half2(x, x); }
inline __half2 __low2half2(__half2 x) { return __half2(x.x, x.x); }
inline __half2 __high2half2(__half2 x) { return __half2(x.y, x.y); }
inline __half2 __lowhigh2highlow(__half2 x) { return __half2(x.y, x.x); }
inline __half2 __lows2half2(__half2 a, __half2 b) { return __half2(a.x, b.x); }
inline __half2 __highs2half2(__half2 a, __half2 b) { return __half2(a.y, b.y); }
inline __half __low2half(__half2 x) { return x.x; }
inline __half __high2half(__half2 x) { return x.y; }
inline float2 __half22float2(__half2 x) { return make_float2(x.x, x.y); }
inline __half2 __float22half2_rn(float2 x) { return __floats2half2_rn(x.x, x.y); }
inline short __half_as_short(__half x) { return __half_as_ushort(x); }
inline __half __short_as_half(short bits) { return __ushort_as_half(bits); }

namespace sheaf {
namespace kernel {

/// To the nearest half if that lies on the side of `target`, and otherwise to the next one towards it.
inline __half half_towards(double exact, double target) {
  const __half nearest(exact);
  const double value = static_cast<float>(nearest);
  if (!(exact < target ? value < exact : value > exact)) return nearest;
  return __ushort_as_half(__half_as_ushort(nearest) + (std::fabs(value) < std::fabs(exact) ? 1 : -1));
}

}  // namespace kernel
}  // namespace sheaf

#define SHEAF_TO_HALF(name, From)                                                      \
  inline __half name##_rz(From x) { return sheaf::kernel::half_towards(x, 0); }        \
  inline __half name##_ru(From x) { return sheaf::kernel::half_towards(x, INFINITY); } \
  inline __half name##_rd(From x) { return sheaf::kernel::half_towards(x, -INFINITY); }

#define SHEAF_CONVERSIONS(integer, Integer)                                                                   \
  SHEAF_TO_HALF(__##integer##2half, Integer)                                                                  \
  inline __half __##integer##2half_rn(Integer x) { return static_cast<double>(x); }                           \
  inline Integer __half2##integer##_rn(__half x) { return sheaf::kernel::saturated<Integer>(nearbyintf(x)); } \
  inline Integer __half2##integer##_rz(__half x) { return sheaf::kernel::saturated<Integer>(truncf(x)); }     \
  inline Integer __half2##integer##_ru(__half x) { return sheaf::kernel::saturated<Integer>(ceilf(x)); }      \
  inline Integer __half2##integer##_rd(__half x) { return sheaf::kernel::saturated<Integer>(floorf(x)); }

SHEAF_TO_HALF(__float2half, float)
SHEAF_CONVERSIONS(short, short)
SHEAF_CONVERSIONS(ushort, unsigned short)
SHEAF_CONVERSIONS(int, int)
SHEAF_CONVERSIONS(uint, unsigned int)
SHEAF_CONVERSIONS(ll, long long)
SHEAF_CONVERSIONS(ull, unsigned long long)

/// A function of the float x, for one half and for a pair.
#define SHEAF_UNARY(one, pair, expression) \
  inline __half one(__half operand) {      \
    const float x = operand;               \
    return expression;                     \
  }                                        \
  inline __half2 pair(__half2 x) { return __half2(one(x.x), one(x.y)); }

SHEAF_UNARY(__hneg, __hneg2, -x)
SHEAF_UNARY(__habs, __habs2, fabsf(x))
SHEAF_UNARY(hceil, h2ceil, ceilf(x))
SHEAF_UNARY(hcos, h2cos, cosf(x))
SHEAF_UNARY(hexp, h2exp, expf(x))
SHEAF_UNARY(hexp10, h2exp10, exp10f(x))
SHEAF_UNARY(hexp2, h2exp2, exp2f(x))
SHEAF_UNARY(hfloor, h2floor, floorf(x))
SHEAF_UNARY(hlog, h2log, logf(x))
SHEAF_UNARY(hlog10, h2log10, log10f(x))
SHEAF_UNARY(hlog2, h2log2, log2f(x))
SHEAF_UNARY(hrcp, h2rcp, 1 / x)
SHEAF_UNARY(hrint, h2rint, nearbyintf(x))
SHEAF_UNARY(hrsqrt, h2rsqrt, 1 / sqrtf(x))
SHEAF_UNARY(hsin, h2sin, sinf(x))
SHEAF_UNARY(hsqrt, h2sqrt, sqrtf(x))
SHEAF_UNARY(htrunc, h2trunc, truncf(x))

#define SHEAF_ARITHMETIC(one, pair, op)                                                            \
  inline __half one(__half a, __half b) { return static_cast<float>(a) op static_cast<float>(b); } \
  inline __half2 pair(__half2 a, __half2 b) { return __half2(one(a.x, b.x), one(a.y, b.y)); }      \
  inline __half2 operator op(__half2 a, __half2 b) { return pair(a, b); }                          \
  inline __half2& operator op##=(__half2& a, __half2 b) { return a = pair(a, b); }                 \
  /* Two halves give a half. Anything else goes through float. */                                  \
  template <class T>                                                                               \
  typename std::enable_if<std::is_same<T, __half>::value, T>::type operator op(T a, T b) {         \
    return one(a, b);                                                                              \
  }

SHEAF_ARITHMETIC(__hadd, __hadd2, +)
SHEAF_ARITHMETIC(__hsub, __hsub2, -)
SHEAF_ARITHMETIC(__hmul, __hmul2, *)
SHEAF_ARITHMETIC(__hdiv, __h2div, /)

inline __half2 operator-(__half2 x) { return __hneg2(x); }

// The product has 22 bits, so a double holds the sum closely enough that it rounds as the exact one does.
inline __half __hfma(__half a, __half b, __half c) { return static_cast<double>(a) * static_cast<double>(b) + c; }
inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
  return __half2(__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y));
}

#define SHEAF_SATURATING(name)                                      \
  template <class... Halves>                                        \
  __half name##_sat(Halves... x) {                                  \
    return __saturatef(name(__half(x)...));                         \
  }                                                                 \
  template <class... Pairs>                                         \
  __half2 name##2_sat(Pairs... pairs) {                             \
    return __half2(name##_sat(pairs.x...), name##_sat(pairs.y...)); \
  }

SHEAF_SATURATING(__hadd)
SHEAF_SATURATING(__hsub)
SHEAF_SATURATING(__hmul)
SHEAF_SATURATING(__hfma)

/// A comparison of the floats a and b: of two halves, of each side of two pairs, and of both sides.
#define SHEAF_COMPARISON(name, expression)                                                                        \
  inline bool __h##name(__half left, __half right) {                                                              \
    const float a = left, b = right;                                                                              \
    return expression;                                                                                            \
  }                                                                                                               \
  inline __half2 __h##name##2(__half2 a, __half2 b) { return __half2(__h##name(a.x, b.x), __h##name(a.y, b.y)); } \
  inline bool __hb##name##2(__half2 a, __half2 b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }

SHEAF_COMPARISON(eq, a == b)
SHEAF_COMPARISON(ne, a<b || a> b)
SHEAF_COMPARISON(lt, a < b)
SHEAF_COMPARISON(le, a <= b)
SHEAF_COMPARISON(gt, a > b)
SHEAF_COMPARISON(ge, a >= b)
// These are also true if either is NaN.
SHEAF_COMPARISON(equ, !(a < b || a > b))
SHEAF_COMPARISON(neu, a != b)
SHEAF_COMPARISON(ltu, !(a >= b))
SHEAF_COMPARISON(leu, !(a > b))
SHEAF_COMPARISON(gtu, !(a <= b))
SHEAF_COMPARISON(geu, !(a < b))

inline bool operator==(__half2 a, __half2 b) { return __hbeq2(a, b); }
inline bool operator!=(__half2 a, __half2 b) { return !(a == b); }
inline bool __hisnan(__half x) { return std::isnan(static_cast<float>(x)); }
inline bool __hisinf(__half x) { return std::isinf(static_cast<float>(x)); }
inline __half2 __hisnan2(__half2 x) { return __half2(__hisnan(x.x), __hisnan(x.y)); }
inline __half __hmin(__half a, __half b) { return fminf(a, b); }
inline __half __hmax(__half a, __half b) { return fmaxf(a, b); }

template <int = 0>
__half atomicAdd(__half* address, __half value) {
  const auto add = [=](unsigned short bits) { return __half_as_ushort(__hadd(__ushort_as_half(bits), value)); };
  return __ushort_as_half(sheaf::kernel::atomic_change(&address->x, add));
}

/// As on NVIDIA's GPUs, each side is atomic on its own.
template <int = 0>
__half2 atomicAdd(__half2* address, __half2 value) {
  return __half2(atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y));
}

#undef SHEAF_COMPARISON
#undef SHEAF_SATURATING
#undef SHEAF_ARITHMETIC
#undef SHEAF_UNARY
#undef SHEAF_CONVERSIONS
#undef SHEAF_TO_HALF
