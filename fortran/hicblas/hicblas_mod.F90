!> ecTrans's batched and grouped GEMM: the five C functions, and their overloads in Fortran's terms.
!> The included files hold what the two precisions share.
module hicblas_mod
  use, intrinsic :: iso_c_binding
  use ec_parkind, only: jpib, jpim, jprd, jprm
  use growing_allocator_mod, only: growing_allocation_type
  use openacc_lib, only: acc_get_hip_stream
  use sheaf_hic_arguments, only: address_of, check_array
  implicit none
  private :: address_of, check_array, check_groups

#define REAL_KIND c_float
#define BATCHED hip_sgemm_batched
#define GROUPED hip_sgemm_grouped
#define BATCHED_ON_ARRAYS sgemm_batched_on_arrays
#define GROUPED_ON_ARRAYS sgemm_grouped_on_arrays
#define SYMBOL 'hipblas_sgemm_wrapper'
#include "bindings.inc"

#define REAL_KIND c_double
#define BATCHED hip_dgemm_batched
#define GROUPED hip_dgemm_grouped
#define BATCHED_ON_ARRAYS dgemm_batched_on_arrays
#define GROUPED_ON_ARRAYS dgemm_grouped_on_arrays
#define SYMBOL 'hipblas_dgemm_wrapper'
#include "bindings.inc"

  interface
    !> Forgets the plans that grouped calls made for this resolution.
    subroutine clean_gemm(resol_id) bind(c, name='clean_gemm')
      import
      integer(c_int), value :: resol_id
    end subroutine
  end interface

contains

#define REAL_KIND jprm
#define BATCHED hip_sgemm_batched
#define GROUPED hip_sgemm_grouped
#define BATCHED_ON_ARRAYS sgemm_batched_on_arrays
#define GROUPED_ON_ARRAYS sgemm_grouped_on_arrays
#define BATCHED_OVERLOAD hip_sgemm_batched_overload
#define GROUPED_OVERLOAD hip_sgemm_grouped_overload
#define BATCHED_B_SHAPE *
#include "array_forms.inc"
#include "overloads.inc"

#define REAL_KIND jprd
#define BATCHED hip_dgemm_batched
#define GROUPED hip_dgemm_grouped
#define BATCHED_ON_ARRAYS dgemm_batched_on_arrays
#define GROUPED_ON_ARRAYS dgemm_grouped_on_arrays
#define BATCHED_OVERLOAD hip_dgemm_batched_overload
#define GROUPED_OVERLOAD hip_dgemm_grouped_overload
#define BATCHED_B_SHAPE :, :
#include "array_forms.inc"
#include "overloads.inc"

  subroutine check_groups(lengths, batchcount)
    integer, intent(in) :: lengths(:)
    integer(jpim), intent(in) :: batchcount

    if (any(lengths < batchcount)) error stop 'HICBLAS: N, K, LDB and the offsets must have BATCHCOUNT entries'
  end subroutine

end module hicblas_mod
