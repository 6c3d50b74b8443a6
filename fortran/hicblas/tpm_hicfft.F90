!> ecTrans's ragged Fourier transform. The included file holds what the two precisions share.
module tpm_hicfft
  use, intrinsic :: iso_c_binding
  use ec_parkind, only: jpib, jpim
  use growing_allocator_mod, only: growing_allocation_type
  use sheaf_hic_arguments, only: address_of, check_array
  implicit none
  private
  public :: clean_fft, execute_dir_fft, execute_inv_fft

  interface execute_dir_fft
    module procedure direct_float, direct_double
  end interface

  interface execute_inv_fft
    module procedure inverse_float, inverse_double
  end interface

  interface
    !> Forgets the plans of this resolution.
    subroutine clean_fft(resol_id) bind(c, name='clean_fft')
      import
      integer(c_int), value :: resol_id
    end subroutine
  end interface

  abstract interface
    subroutine c_transform(from, to, resol_id, fields, lengths, offsets, count, alloc) bind(c)
      import
      type(c_ptr), value :: from, to, offsets, alloc
      integer(c_int), value :: resol_id, fields, count
      integer(c_int), intent(in) :: lengths(*)
    end subroutine
  end interface

  procedure(c_transform), bind(c) :: execute_dir_fft_float, execute_dir_fft_double
  procedure(c_transform), bind(c) :: execute_inv_fft_float, execute_inv_fft_double

contains

#define REAL_KIND c_float
#define DIRECT direct_float
#define INVERSE inverse_float
#define C_DIRECT execute_dir_fft_float
#define C_INVERSE execute_inv_fft_float
#define CHECKED_CALL call_float
#include "transforms.inc"

#define REAL_KIND c_double
#define DIRECT direct_double
#define INVERSE inverse_double
#define C_DIRECT execute_dir_fft_double
#define C_INVERSE execute_inv_fft_double
#define CHECKED_CALL call_double
#include "transforms.inc"

end module tpm_hicfft
