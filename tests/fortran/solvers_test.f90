!> rocSOLVER and hipSOLVER. [4 2; 2 10] has the Cholesky factor [2 0; 1 3], and [1 2; 2 1] the eigenvalues -1 and 3.
program solvers_test
  use checks
  use hipfort_hipsolver
  use hipfort_rocblas
  use hipfort_rocsolver
  implicit none
  real(c_double), parameter :: given(2, 2, 2) = reshape([4, 2, 2, 10, 1, 2, 2, 1], [2, 2, 2])
  real(c_double), pointer :: a(:, :, :), work(:), w(:, :), e(:, :), u(:, :)
  integer(c_int), pointer :: info(:), pivots(:, :)
  type(c_ptr) :: handle
  integer(c_int) :: bytes, found_pivots(3, 2)

  call hipCheck(hipMalloc(a, source=given))
  call hipCheck(hipMalloc(info, 2))
  call hipCheck(hipMalloc(pivots, source=reshape([0, 0, 0, 0, 0, 0], [3, 2])))
  call hipCheck(hipMalloc(w, 2, 2))
  call hipCheck(hipMalloc(e, 2, 2))
  call hipCheck(hipMalloc(u, 2, 2))

  call rocblasCheck(rocblas_create_handle(handle))
  call rocsolverCheck(rocsolver_dpotrf(handle, rocblas_fill_lower, 2, a(:, :, 1), 2, info(1)))
  call expect_factor([2, 1, 2, 3], [0], 'rocsolver_dpotrf')
  call rocsolverCheck(rocsolver_dpotrf_batched(handle, rocblas_fill_upper, 2, a, 2, info(1), 2))
  call expect_factor([2, 2, 1, 3], [0, 2], 'rocsolver_dpotrf_batched')
  call expect(rocsolver_dpotrf(handle, rocblas_fill_lower, 2, a(:, 1, :), 2, info(1)) == rocblas_status_invalid_size, &
              'a section with another leading dimension')

  ! A batch of listed matrices keeps the strides of its other arrays.
  call rocsolverCheck(rocsolver_dgetrf_batched(handle, 2, 2, a, 2, pivots, 3_c_int64_t, info(1), 2))
  call hipCheck(hipMemcpy(found_pivots, pivots, hipMemcpyDeviceToHost))
  call expect(all(found_pivots == reshape([1, 2, 0, 2, 2, 0], [3, 2])), 'the pivots of rocsolver_dgetrf_batched')
  call hipCheck(hipMemcpy(a, given, hipMemcpyHostToDevice))
  call rocsolverCheck(rocsolver_dsyevd_batched(handle, rocblas_evect_none, rocblas_fill_upper, 2, a, 2, w, 2_c_int64_t, &
                                               e, 2_c_int64_t, info(1), 2))
  call expect_pair(w(:, 2), [-1, 3], 'rocsolver_dsyevd_batched')
  call expect(rocsolver_dsyev(handle, rocblas_evect_none, rocblas_fill_upper, 2, a, 2, w(1, :), e, info(1)) &
              == rocblas_status_invalid_size, 'values that are not adjacent')
  call rocblasCheck(rocblas_destroy_handle(handle))

  call hipsolverCheck(hipsolverCreate(handle))
  call hipsolverCheck(hipsolverDpotrf_bufferSize(handle, HIPSOLVER_FILL_MODE_LOWER, 2, a(:, :, 1), 2, bytes))
  call hipCheck(hipMalloc(work, bytes))
  call hipsolverCheck(hipsolverDpotrf(handle, HIPSOLVER_FILL_MODE_LOWER, 2, a(:, :, 1), 2, c_loc(work), bytes, info(1)))
  call expect_factor([2, 1, 2, 3], [0], 'hipsolverDpotrf')
  call hipsolverCheck(hipsolverDpotrfBatched(handle, HIPSOLVER_FILL_MODE_UPPER, 2, a, 2, c_null_ptr, 0, info(1), 2))
  call expect_factor([2, 2, 1, 3], [0, 2], 'hipsolverDpotrfBatched')

  ! The job says whether a section is touched.
  call expect(hipsolverDgesvd(handle, 'A', 'N', 2, 2, a(:, :, 2), 2, w, u(1:1, :), 2, u(1:1, :), 1, c_null_ptr, 0, e, &
                              info(1)) == HIPSOLVER_STATUS_INVALID_VALUE, 'vectors that do not fit their section')
  call hipsolverCheck(hipsolverDgesvd(handle, 'A', 'N', 2, 2, a(:, :, 2), 2, w, u, 2, u(1:1, :), 1, c_null_ptr, 0, e, info(1)))
  call expect_pair(w(:, 1), [3, 1], 'hipsolverDgesvd')
  call hipsolverCheck(hipsolverDestroy(handle))

contains

  subroutine expect_pair(values, wanted, what)
    real(c_double), target :: values(:)
    integer, intent(in) :: wanted(2)
    character(*), intent(in) :: what
    real(c_double) :: found(2)

    call hipCheck(hipMemcpy(found, values, hipMemcpyDeviceToHost))
    call expect(all(abs(found - wanted) < 1d-14), what)
  end subroutine

  !> Checks the first member and the infos, and restores the matrices.
  subroutine expect_factor(factor, infos, what)
    integer, intent(in) :: factor(:), infos(:)
    character(*), intent(in) :: what
    integer(c_int) :: found(size(infos))

    call hipCheck(hipMemcpy(found, info, size(found), hipMemcpyDeviceToHost))
    call expect(all(found == infos), what)
    call expect_values(a, factor, what)
    call hipCheck(hipMemcpy(a, given, hipMemcpyHostToDevice))
  end subroutine

end program
