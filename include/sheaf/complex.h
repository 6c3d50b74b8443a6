/* The one definition behind the complex types of rocBLAS and hipBLAS: a struct {x, y} in C, and in C++ a class of
   the same layout with arithmetic. */
#ifndef SHEAF_SHEAF_COMPLEX_H
#define SHEAF_SHEAF_COMPLEX_H

#include "host_device.h"

#ifdef __cplusplus
extern "C++" {

/* Library only tells the libraries' types apart, since programs overload on them. */
template <class Real, int Library>
struct sheaf_complex {
  Real x, y;

  sheaf_complex() = default;
  SHEAF_ANYWHERE constexpr sheaf_complex(Real re, Real im = 0) : x(re), y(im) {}

  SHEAF_ANYWHERE constexpr Real real() const { return x; }
  SHEAF_ANYWHERE constexpr Real imag() const { return y; }
  SHEAF_ANYWHERE void real(Real re) { x = re; }
  SHEAF_ANYWHERE void imag(Real im) { y = im; }

  friend SHEAF_ANYWHERE constexpr sheaf_complex operator-(sheaf_complex a) { return {-a.x, -a.y}; }
  friend SHEAF_ANYWHERE constexpr sheaf_complex operator+(sheaf_complex a, sheaf_complex b) {
    return {a.x + b.x, a.y + b.y};
  }
  friend SHEAF_ANYWHERE constexpr sheaf_complex operator-(sheaf_complex a, sheaf_complex b) {
    return {a.x - b.x, a.y - b.y};
  }
  friend SHEAF_ANYWHERE constexpr sheaf_complex operator*(sheaf_complex a, sheaf_complex b) {
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
  }
  /* Smith's method, which never squares the divisor. */
  friend SHEAF_ANYWHERE sheaf_complex operator/(sheaf_complex a, sheaf_complex b) {
    if ((b.x < 0 ? -b.x : b.x) < (b.y < 0 ? -b.y : b.y)) return sheaf_complex(a.y, -a.x) / sheaf_complex(b.y, -b.x);
    const Real ratio = b.y / b.x;
    const Real scale = b.x + b.y * ratio;
    return {(a.x + a.y * ratio) / scale, (a.y - a.x * ratio) / scale};
  }
  friend SHEAF_ANYWHERE constexpr bool operator==(sheaf_complex a, sheaf_complex b) { return a.x == b.x && a.y == b.y; }
  friend SHEAF_ANYWHERE constexpr bool operator!=(sheaf_complex a, sheaf_complex b) { return !(a == b); }

  SHEAF_ANYWHERE sheaf_complex& operator+=(sheaf_complex b) { return *this = *this + b; }
  SHEAF_ANYWHERE sheaf_complex& operator-=(sheaf_complex b) { return *this = *this - b; }
  SHEAF_ANYWHERE sheaf_complex& operator*=(sheaf_complex b) { return *this = *this * b; }
  SHEAF_ANYWHERE sheaf_complex& operator/=(sheaf_complex b) { return *this = *this / b; }
};
}

#define SHEAF_COMPLEX_TYPE(name, real, library) typedef sheaf_complex<real, library> name
#else
#define SHEAF_COMPLEX_TYPE(name, real, library) \
  typedef struct {                              \
    real x, y;                                  \
  } name
#endif

#endif
