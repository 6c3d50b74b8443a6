! The transform of transform.inc, once in each precision.

module transform_single
  use ec_parkind, only: wp => jprm
  use hicblas_mod, only: grouped_gemm => hip_sgemm_grouped_overload
#include "transform.inc"
end module transform_single

module transform_double
  use ec_parkind, only: wp => jprd
  use hicblas_mod, only: grouped_gemm => hip_dgemm_grouped_overload
#include "transform.inc"
end module transform_double
