/* hipBLAS's scalar types. Include hipblas.h, not this header. */
#ifndef SHEAF_HIPBLAS_HIPBLAS_SCALARS_H
#define SHEAF_HIPBLAS_HIPBLAS_SCALARS_H

#include <stdint.h>

#include "../sheaf/complex.h"

typedef int64_t hipblasStride;

SHEAF_COMPLEX_TYPE(hipblasComplex, float, 2);
SHEAF_COMPLEX_TYPE(hipblasDoubleComplex, double, 2);

#endif
