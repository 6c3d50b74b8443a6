// The scalar arithmetic of the small factorisations. Every fused operation is spelt out.
#pragma once

#include "core/datatypes.hpp"
#include "core/scalar.hpp"

namespace sheaf::cuda {

template <class R>
inline constexpr R infinity = std::numeric_limits<R>::infinity();
template <class R>
inline constexpr R not_a_number = std::numeric_limits<R>::quiet_NaN();

/// A sum of squares above this has lost nothing that matters to underflow.
template <class R>
inline constexpr R least_safe_square = least_normal<R> / (machine_epsilon<R> * machine_epsilon<R>);

/// a b + c
template <class R>
__device__ __forceinline__ R multiply_add(R a, R b, R c) {
  return fma(a, b, c);
}

template <class R>
__device__ __forceinline__ Complex<R> multiply_add(R a, Complex<R> b, Complex<R> c) {
  return {fma(a, b.re, c.re), fma(a, b.im, c.im)};
}

template <class R>
__device__ __forceinline__ Complex<R> multiply_add(Complex<R> a, Complex<R> b, Complex<R> c) {
  return multiply_add(a.im, Complex<R>{-b.im, b.re}, multiply_add(a.re, b, c));
}

/// sum + |x|^2
template <class T>
__device__ __forceinline__ Real<T> plus_square(Real<T> sum, T x) {
  if constexpr (is_complex<T>) sum = fma(x.im, x.im, sum);
  return fma(real_part(x), real_part(x), sum);
}

/// The larger of a size and the parts of x. A NaN counts as infinite.
template <class T>
__device__ __forceinline__ Real<T> enlarged(Real<T> size, T x) {
  if constexpr (is_complex<T>) {
    return enlarged(enlarged(size, x.re), x.im);
  } else {
    return fmax(size, isnan(x) ? infinity<T> : fabs(x));
  }
}

/// The power of two that brings a size to between 1 and 2, or as near as a factor can whose reciprocal is normal too.
__device__ __forceinline__ float unit_scale(float size) {
  return __int_as_float((254 - min(max(__float_as_int(size) >> 23, 1), 253)) << 23);
}

__device__ __forceinline__ double unit_scale(double size) {
  return __hiloint2double((2046 - min(max(__double2hiint(size) >> 20, 1), 2045)) << 20, 0);
}

/// To within an ulp. The hardware's estimate in float has twice that error, so it gets a Newton step.
template <class R>
__device__ __forceinline__ R reciprocal_root(R x) {
  const R estimate = rsqrt(x);
  if constexpr (std::is_same_v<R, float>) return fma(fma(-x * estimate, estimate, R{1}), estimate / 2, estimate);
  return estimate;
}

/// Divides by multiplying. The divisor is brought into the safe range first, so its reciprocal is a normal number.
template <class T>
class Reciprocal {
 public:
  __device__ Reciprocal() : scale_(1), value_(from_real<T>(1)) {}

  __device__ explicit Reciprocal(T divisor)
      : scale_(safe_scale(magnitude(divisor))), value_(from_real<T>(1) / (scale_ * divisor)) {}

  __device__ T times(T x) const { return scale_ * (x * value_); }

 private:
  Real<T> scale_;
  T value_;
};

}  // namespace sheaf::cuda
