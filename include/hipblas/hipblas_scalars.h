/* hipBLAS's scalar types. Include hipblas.h, not this header. */
#ifndef SHEAF_HIPBLAS_HIPBLAS_SCALARS_H
#define SHEAF_HIPBLAS_HIPBLAS_SCALARS_H

#include <stdint.h>

#include "../sheaf/bfloat16.h"
#include "../sheaf/complex.h"

typedef int64_t hipblasStride;
typedef int8_t hipblasInt8;
typedef uint16_t hipblasHalf; /* The bits of an IEEE binary16 number. */

SHEAF_BFLOAT16_TYPE(hipblasBfloat16, 2);
SHEAF_COMPLEX_TYPE(hipblasComplex, float, 2);
SHEAF_COMPLEX_TYPE(hipblasDoubleComplex, double, 2);

#endif
