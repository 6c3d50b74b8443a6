/* hipFFT's scalar types. Include hipfft.h, not this header. */
#ifndef SHEAF_HIPFFT_HIPFFT_SCALARS_H
#define SHEAF_HIPFFT_HIPFFT_SCALARS_H

#include "../hip/hip_complex.h"

typedef float hipfftReal;
typedef double hipfftDoubleReal;
typedef hipComplex hipfftComplex;
typedef hipDoubleComplex hipfftDoubleComplex;

#endif
