// The intrinsics that convert between numbers, or take one's bits as another's. Their suffixes say how they round: rn
// to nearest, rz towards zero, ru up and rd down.
#pragma once

#include <limits>

#include "qualifiers.h"

namespace sheaf {
namespace kernel {

template <class To, class From>
SHEAF_INTRINSIC To bit_cast(From from) {
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

/// As on a GPU, a whole number out of range becomes the nearest in range, and NaN becomes 0.
template <class Integer>
Integer saturated(double whole) {
  using Limits = std::numeric_limits<Integer>;
  if (whole != whole) return 0;
  if (whole <= static_cast<double>(Limits::min())) return Limits::min();
  return whole >= static_cast<double>(Limits::max()) ? Limits::max() : static_cast<Integer>(whole);
}

/// `exact` holds any double and any 64-bit integer.
template <class Real>
Real rounded_towards(long double exact, Real target) {
  const Real nearest = static_cast<Real>(exact);
  const bool is_beyond = exact < target ? nearest < exact : nearest > exact;
  return is_beyond ? std::nextafter(nearest, target) : nearest;
}

}  // namespace kernel
}  // namespace sheaf

#define SHEAF_TO_INTEGER(name, Real, Integer)                                                       \
  inline Integer name##_rn(Real x) { return sheaf::kernel::saturated<Integer>(std::nearbyint(x)); } \
  inline Integer name##_rz(Real x) { return sheaf::kernel::saturated<Integer>(std::trunc(x)); }     \
  inline Integer name##_ru(Real x) { return sheaf::kernel::saturated<Integer>(std::ceil(x)); }      \
  inline Integer name##_rd(Real x) { return sheaf::kernel::saturated<Integer>(std::floor(x)); }

#define SHEAF_TO_REAL(name, From, Real)                                                       \
  inline Real name##_rn(From x) { return static_cast<Real>(x); }                              \
  inline Real name##_rz(From x) { return sheaf::kernel::rounded_towards<Real>(x, 0); }        \
  inline Real name##_ru(From x) { return sheaf::kernel::rounded_towards<Real>(x, INFINITY); } \
  inline Real name##_rd(From x) { return sheaf::kernel::rounded_towards<Real>(x, -INFINITY); }

#define SHEAF_CONVERSIONS(integer, Integer)             \
  SHEAF_TO_INTEGER(__float2##integer, float, Integer)   \
  SHEAF_TO_INTEGER(__double2##integer, double, Integer) \
  SHEAF_TO_REAL(__##integer##2float, Integer, float)    \
  SHEAF_TO_REAL(__##integer##2double, Integer, double)

SHEAF_CONVERSIONS(int, int)
SHEAF_CONVERSIONS(uint, unsigned int)
SHEAF_CONVERSIONS(ll, long long)
SHEAF_CONVERSIONS(ull, unsigned long long)
SHEAF_TO_REAL(__double2float, double, float)
#undef SHEAF_CONVERSIONS
#undef SHEAF_TO_REAL
#undef SHEAF_TO_INTEGER

SHEAF_INTRINSIC int __float_as_int(float x) { return sheaf::kernel::bit_cast<int>(x); }
SHEAF_INTRINSIC unsigned int __float_as_uint(float x) { return sheaf::kernel::bit_cast<unsigned int>(x); }
SHEAF_INTRINSIC float __int_as_float(int x) { return sheaf::kernel::bit_cast<float>(x); }
SHEAF_INTRINSIC float __uint_as_float(unsigned int x) { return sheaf::kernel::bit_cast<float>(x); }
SHEAF_INTRINSIC long long __double_as_longlong(double x) { return sheaf::kernel::bit_cast<long long>(x); }
SHEAF_INTRINSIC double __longlong_as_double(long long x) { return sheaf::kernel::bit_cast<double>(x); }
SHEAF_INTRINSIC int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
SHEAF_INTRINSIC int __double2loint(double x) { return __double_as_longlong(x); }

SHEAF_INTRINSIC double __hiloint2double(int high, int low) {
  return sheaf::kernel::bit_cast<double>(static_cast<unsigned long long>(high) << 32 | static_cast<unsigned int>(low));
}
