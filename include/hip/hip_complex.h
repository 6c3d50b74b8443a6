/* HIP's complex types. */
#ifndef SHEAF_HIP_HIP_COMPLEX_H
#define SHEAF_HIP_HIP_COMPLEX_H

#include <math.h>

#include "../sheaf/host_device.h"
#include "hip_vector_types.h"

/* They are float2 and double2, so * and / work on each component; hipCmul and hipCdiv are the complex ones. In C++ they
   stay HIP's class even where those two names are CUDA's. */
#ifdef __cplusplus
typedef HIP_vector_type<float, 2> hipFloatComplex;
typedef HIP_vector_type<double, 2> hipDoubleComplex;
#else
typedef float2 hipFloatComplex;
typedef double2 hipDoubleComplex;
#endif
typedef hipFloatComplex hipComplex;

/* The functions of one precision. `f` is their suffix, which is math.h's too. */
#define SHEAF_HIP_COMPLEX_FUNCTIONS(Complex, Real, f)                                                    \
  static inline SHEAF_ANYWHERE Complex make_##Complex(Real re, Real im) {                                \
    const Complex z = {re, im};                                                                          \
    return z;                                                                                            \
  }                                                                                                      \
  static inline SHEAF_ANYWHERE Real hipCreal##f(Complex z) { return z.x; }                               \
  static inline SHEAF_ANYWHERE Real hipCimag##f(Complex z) { return z.y; }                               \
  static inline SHEAF_ANYWHERE Real hipCsqabs##f(Complex z) { return z.x * z.x + z.y * z.y; }            \
  static inline SHEAF_ANYWHERE Real hipCabs##f(Complex z) { return hypot##f(z.x, z.y); }                 \
  static inline SHEAF_ANYWHERE Complex hipConj##f(Complex z) { return make_##Complex(z.x, -z.y); }       \
  static inline SHEAF_ANYWHERE Complex hipCadd##f(Complex p, Complex q) {                                \
    return make_##Complex(p.x + q.x, p.y + q.y);                                                         \
  }                                                                                                      \
  static inline SHEAF_ANYWHERE Complex hipCsub##f(Complex p, Complex q) {                                \
    return make_##Complex(p.x - q.x, p.y - q.y);                                                         \
  }                                                                                                      \
  static inline SHEAF_ANYWHERE Complex hipCmul##f(Complex p, Complex q) {                                \
    return make_##Complex(p.x * q.x - p.y * q.y, p.x * q.y + p.y * q.x);                                 \
  }                                                                                                      \
  static inline SHEAF_ANYWHERE Complex hipCfma##f(Complex p, Complex q, Complex r) {                     \
    return hipCadd##f(hipCmul##f(p, q), r);                                                              \
  }                                                                                                      \
  static inline SHEAF_ANYWHERE Complex hipCdiv##f(Complex p, Complex q) {                                \
    const Real size = fmax##f(fabs##f(q.x), fabs##f(q.y)); /* Taken out, so that no square overflows. */ \
    const Complex unit = make_##Complex(q.x / size, q.y / size);                                         \
    const Complex z = hipCmul##f(make_##Complex(p.x / size, p.y / size), hipConj##f(unit));              \
    return make_##Complex(z.x / hipCsqabs##f(unit), z.y / hipCsqabs##f(unit));                           \
  }

SHEAF_HIP_COMPLEX_FUNCTIONS(hipFloatComplex, float, f)
SHEAF_HIP_COMPLEX_FUNCTIONS(hipDoubleComplex, double, )
#undef SHEAF_HIP_COMPLEX_FUNCTIONS

static inline SHEAF_ANYWHERE hipComplex make_hipComplex(float re, float im) { return make_hipFloatComplex(re, im); }

static inline SHEAF_ANYWHERE hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex z) {
  return make_hipFloatComplex((float)z.x, (float)z.y);
}

static inline SHEAF_ANYWHERE hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex z) {
  return make_hipDoubleComplex(z.x, z.y);
}

#endif
