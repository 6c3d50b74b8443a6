!> Each routine returns if its status is success. Otherwise it prints the code and Sheaf's message, and ends the
!> program with that code.
module hipfort_check
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none
  private :: c_int, check

contains

  subroutine hipCheck(hipError_t)
    integer(c_int), intent(in) :: hipError_t
    call check('HIP', hipError_t)
  end subroutine

  subroutine hipblasCheck(hipblasError_t)
    integer(c_int), intent(in) :: hipblasError_t
    call check('HIPBLAS', hipblasError_t)
  end subroutine

  subroutine hipfftCheck(hipfft_status)
    integer(c_int), intent(in) :: hipfft_status
    call check('HIPFFT', hipfft_status)
  end subroutine

  subroutine hiprandCheck(hiprandError_t)
    integer(c_int), intent(in) :: hiprandError_t
    call check('HIPRAND', hiprandError_t)
  end subroutine

  subroutine hipsolverCheck(hipsolverError_t)
    integer(c_int), intent(in) :: hipsolverError_t
    call check('HIPSOLVER', hipsolverError_t)
  end subroutine

  subroutine hipsparseCheck(hipsparseError_t)
    integer(c_int), intent(in) :: hipsparseError_t
    call check('HIPSPARSE', hipsparseError_t)
  end subroutine

  subroutine rocblasCheck(rocblasError_t)
    integer(c_int), intent(in) :: rocblasError_t
    call check('ROCBLAS', rocblasError_t)
  end subroutine

  subroutine rocfftCheck(rocfft_status)
    integer(c_int), intent(in) :: rocfft_status
    call check('ROCFFT', rocfft_status)
  end subroutine

  subroutine rocrandCheck(rocrandError_t)
    integer(c_int), intent(in) :: rocrandError_t
    call check('ROCRAND', rocrandError_t)
  end subroutine

  subroutine rocsolverCheck(rocsolverError_t)
    integer(c_int), intent(in) :: rocsolverError_t
    call check('ROCSOLVER', rocsolverError_t)
  end subroutine

  subroutine rocsparseCheck(rocsparseError_t)
    integer(c_int), intent(in) :: rocsparseError_t
    call check('ROCSPARSE', rocsparseError_t)
  end subroutine

  subroutine check(library, status)
    use sheaf, only: sheaf_last_error
    character(*), intent(in) :: library
    integer(c_int), intent(in) :: status

    if (status == 0) return
    print *, library // ' ERROR: Error code = ', status
    print '(1x, a)', sheaf_last_error()
    stop status, quiet=.true.
  end subroutine

end module hipfort_check
