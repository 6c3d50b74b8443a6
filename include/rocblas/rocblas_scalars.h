/* rocBLAS's scalar types. Include rocblas.h, not this header. */
#ifndef SHEAF_ROCBLAS_ROCBLAS_SCALARS_H
#define SHEAF_ROCBLAS_ROCBLAS_SCALARS_H

#include <stdbool.h>
#include <stdint.h>

#include "../sheaf/bfloat16.h"
#include "../sheaf/complex.h"

typedef int32_t rocblas_int;
typedef int64_t rocblas_stride;

/* The bits of an IEEE binary16 number. */
typedef struct rocblas_half {
  uint16_t data;
} rocblas_half;

SHEAF_BFLOAT16_TYPE(rocblas_bfloat16, 1);
SHEAF_COMPLEX_TYPE(rocblas_float_complex, float, 1);
SHEAF_COMPLEX_TYPE(rocblas_double_complex, double, 1);

#endif
