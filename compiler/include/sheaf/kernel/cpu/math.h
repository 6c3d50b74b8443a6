// The mathematical functions that HIP has beyond the C library's.
#pragma once

#include <time.h>

#include <type_traits>

#include "qualifiers.h"

namespace sheaf {
namespace kernel {

template <class T>
using IsNumber = std::integral_constant<bool, std::is_arithmetic<T>::value || std::is_enum<T>::value>;

template <class A, class B>
using Promoted = typename std::enable_if<IsNumber<A>::value && IsNumber<B>::value, decltype(A() + B())>::type;

// The functions below compute in long double, and so lose nothing to overflow or to the rounding of a step.

constexpr long double pi = 3.141592653589793238462643383279502884L;

/// The argument is reduced exactly, so whole numbers give zeros.
inline long double sin_pi(long double x) {
  const long double turn = std::remainder(x, 2.0L);
  if (turn == 0 || std::fabs(turn) == 1) return std::copysign(0.0L, x);
  return std::sin(pi * (std::fabs(turn) > 0.5L ? std::copysign(1.0L, turn) - turn : turn));
}

inline long double cos_pi(long double x) { return sin_pi(0.5L - std::fabs(std::remainder(x, 2.0L))); }

/// The x for which erf(x) is `value` and erfc(x) is `complement`, where neither is negative. Whichever is smaller holds
/// the digits.
inline long double inverse_erf(long double value, long double complement) {
  if (!(complement > 0)) return complement == 0 ? INFINITY : NAN;
  const bool is_tail = complement < value;
  long double x = is_tail ? std::sqrt(-std::log(complement)) : value;
  // Newton's method. In the tail it works on the logarithm, which is nearly a parabola.
  for (int iteration = 0; iteration < 7; ++iteration) {
    const long double slope = 2 / std::sqrt(pi) * std::exp(-x * x);
    x += (is_tail ? std::log(std::erfc(x) / complement) * std::erfc(x) : value - std::erf(x)) / slope;
  }
  return x;
}

inline long double inverse_erfc(long double y) { return y > 1 ? -inverse_erf(y - 1, 2 - y) : inverse_erf(1 - y, y); }

inline long double scaled_erfc(long double x) {
  if (x < 10) return std::exp(x * x) * std::erfc(x);
  long double fraction = x;  // Laplace's continued fraction.
  for (int term = 20; term > 0; --term) fraction = x + term / (2 * fraction);
  return 1 / (std::sqrt(pi) * fraction);
}

template <class Real>
long double length(int count, const Real* components) {
  long double result = 0;
  for (int index = 0; index < count; ++index) result = std::hypot(result, static_cast<long double>(components[index]));
  return result;
}

}  // namespace kernel
}  // namespace sheaf

// Like fmin and fmax, these pass over a NaN.
template <class A, class B>
constexpr sheaf::kernel::Promoted<A, B> min(A a, B b) {
  return b < a || a != a ? b : a;
}

template <class A, class B>
constexpr sheaf::kernel::Promoted<A, B> max(A a, B b) {
  return b > a || a != a ? b : a;
}

// clang-format off
#define SHEAF_FUNCTIONS(Real, f)                                                                                       \
  template <int = 0> Real rsqrt##f(Real x) { return 1 / std::sqrt(x); }                                                \
  template <int = 0> Real rcbrt##f(Real x) { return 1 / std::cbrt(x); }                                                \
  template <int = 0> Real rhypot##f(Real x, Real y) { return 1 / hypotl(x, y); }                                       \
  template <int = 0> Real sinpi##f(Real x) { return sheaf::kernel::sin_pi(x); }                                        \
  template <int = 0> Real cospi##f(Real x) { return sheaf::kernel::cos_pi(x); }                                        \
  template <int = 0> void sincospi##f(Real x, Real* sine, Real* cosine) { *sine = sinpi##f(x), *cosine = cospi##f(x); } \
  template <int = 0> Real erfinv##f(Real y) { return copysignl(sheaf::kernel::inverse_erf(fabsl(y), 1 - fabsl(y)), y); } \
  template <int = 0> Real erfcinv##f(Real y) { return sheaf::kernel::inverse_erfc(y); }                                \
  template <int = 0> Real erfcx##f(Real x) { return sheaf::kernel::scaled_erfc(x); }                                   \
  template <int = 0> Real normcdf##f(Real x) { return erfcl(-x / sqrtl(2)) / 2; }                                      \
  template <int = 0> Real normcdfinv##f(Real p) { return -sqrtl(2) * sheaf::kernel::inverse_erfc(2.0L * p); }          \
  template <int = 0> Real norm3d##f(Real x, Real y, Real z) { return hypotl(hypotl(x, y), z); }                        \
  template <int = 0> Real rnorm3d##f(Real x, Real y, Real z) { return 1 / hypotl(hypotl(x, y), z); }                   \
  template <int = 0> Real norm4d##f(Real x, Real y, Real z, Real w) { return hypotl(hypotl(x, y), hypotl(z, w)); }     \
  template <int = 0> Real rnorm4d##f(Real x, Real y, Real z, Real w) { return 1 / hypotl(hypotl(x, y), hypotl(z, w)); } \
  template <int = 0> Real norm##f(int count, const Real* x) { return sheaf::kernel::length(count, x); }                \
  template <int = 0> Real rnorm##f(int count, const Real* x) { return 1 / sheaf::kernel::length(count, x); }

#define SHEAF_ROUNDED_OPERATIONS(Real, letter)                                   \
  SHEAF_INTRINSIC Real __##letter##add_rn(Real x, Real y) { return x + y; }      \
  SHEAF_INTRINSIC Real __##letter##sub_rn(Real x, Real y) { return x - y; }      \
  SHEAF_INTRINSIC Real __##letter##mul_rn(Real x, Real y) { return x * y; }      \
  SHEAF_INTRINSIC Real __##letter##div_rn(Real x, Real y) { return x / y; }      \
  SHEAF_INTRINSIC Real __##letter##rcp_rn(Real x) { return 1 / x; }              \
  SHEAF_INTRINSIC Real __##letter##sqrt_rn(Real x) { return std::sqrt(x); }
// clang-format on

SHEAF_FUNCTIONS(float, f)
SHEAF_FUNCTIONS(double, )
SHEAF_ROUNDED_OPERATIONS(float, f)
SHEAF_ROUNDED_OPERATIONS(double, d)
#undef SHEAF_FUNCTIONS
#undef SHEAF_ROUNDED_OPERATIONS

template <int = 0>
void sincos(float x, float* sine, float* cosine) {
  sincosf(x, sine, cosine);
}

template <int = 0>
float fdividef(float x, float y) {
  return x / y;
}

SHEAF_INTRINSIC float __fmaf_rn(float x, float y, float z) { return std::fma(x, y, z); }
SHEAF_INTRINSIC double __fma_rn(double x, double y, double z) { return std::fma(x, y, z); }
SHEAF_INTRINSIC float __frsqrt_rn(float x) { return 1 / std::sqrt(static_cast<double>(x)); }
SHEAF_INTRINSIC float __fdividef(float x, float y) { return x / y; }
SHEAF_INTRINSIC float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

// A GPU's quick forms are the exact ones here. They are macros, because glibc declares the names and defines none.
#define __cosf(...) cosf(__VA_ARGS__)
#define __exp10f(...) exp10f(__VA_ARGS__)
#define __expf(...) expf(__VA_ARGS__)
#define __log10f(...) log10f(__VA_ARGS__)
#define __log2f(...) log2f(__VA_ARGS__)
#define __logf(...) logf(__VA_ARGS__)
#define __powf(...) powf(__VA_ARGS__)
#define __sincosf(...) sincosf(__VA_ARGS__)
#define __sinf(...) sinf(__VA_ARGS__)
#define __tanf(...) tanf(__VA_ARGS__)

/// In nanoseconds.
template <int = 0>
long long clock64() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}
