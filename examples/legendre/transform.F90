! The two halves of the transform and the whole, once in each precision.

module legendre_single
  use ec_parkind, only: wp => jprm
  use hicblas_mod, only: grouped_gemm => hip_sgemm_grouped_overload
#include "legendre.inc"
end module legendre_single

module legendre_double
  use ec_parkind, only: wp => jprd
  use hicblas_mod, only: grouped_gemm => hip_dgemm_grouped_overload
#include "legendre.inc"
end module legendre_double

module fourier_single
  use ec_parkind, only: wp => jprm
#include "fourier.inc"
end module fourier_single

module fourier_double
  use ec_parkind, only: wp => jprd
#include "fourier.inc"
end module fourier_double

module transform_single
  use fourier_single
  use legendre_single
#include "transform.inc"
end module transform_single

module transform_double
  use fourier_double
  use legendre_double
#include "transform.inc"
end module transform_double
