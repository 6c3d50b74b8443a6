/* HIP's complex types, for host code. */
#ifndef SHEAF_HIP_HIP_COMPLEX_H
#define SHEAF_HIP_HIP_COMPLEX_H

#include "../sheaf/complex.h"

SHEAF_COMPLEX_TYPE(hipFloatComplex, float, 0);
SHEAF_COMPLEX_TYPE(hipDoubleComplex, double, 0);
typedef hipFloatComplex hipComplex;

static inline hipFloatComplex make_hipFloatComplex(float re, float im) {
  const hipFloatComplex z = {re, im};
  return z;
}

static inline hipDoubleComplex make_hipDoubleComplex(double re, double im) {
  const hipDoubleComplex z = {re, im};
  return z;
}

static inline hipComplex make_hipComplex(float re, float im) { return make_hipFloatComplex(re, im); }

static inline float hipCrealf(hipFloatComplex z) { return z.x; }
static inline float hipCimagf(hipFloatComplex z) { return z.y; }
static inline double hipCreal(hipDoubleComplex z) { return z.x; }
static inline double hipCimag(hipDoubleComplex z) { return z.y; }

#endif
