!> One call for each way in which the other BLAS families take their arguments.
program blas_families_test
  use checks
  use hipfort_hipblas
  use hipfort_rocblas
  implicit none
  integer, parameter :: none = rocblas_operation_none, upper = rocblas_fill_upper, left = rocblas_side_left
  integer, parameter :: stored = rocblas_diagonal_non_unit
  real(c_double), parameter :: m(4) = [1, 3, 2, 4]
  type(c_ptr) :: handle
  real(c_double), pointer :: a(:, :, :), c(:, :, :), ones(:, :)

  call rocblasCheck(rocblas_create_handle(handle))
  call hipCheck(hipMalloc(a, source=reshape([m, 2 * m], [2, 2, 2])))
  call hipCheck(hipMalloc(c, source=reshape([real(c_double) ::], [2, 2, 2], pad=[-1d0])))
  call hipCheck(hipMalloc(ones, source=reshape([1d0, 1d0, 1d0, 1d0], [2, 2])))

  call levels_1_and_2()
  call rotations()
  call both_forms_of_trmm()
  call transfers()
  call solvers()
  call untyped_and_grouped()
  call rocblasCheck(rocblas_destroy_handle(handle))

contains

  subroutine copy_a_to_c()
    call rocblasCheck(rocblas_dcopy(handle, 8, a, 1, c, 1))
  end subroutine

  subroutine levels_1_and_2()
    integer(c_int) :: positions(2)
    complex(c_float_complex), pointer :: z(:)
    complex(c_float_complex) :: product

    call rocblasCheck(rocblas_dgemv(handle, none, 2, 2, 1d0, a(:, :, 1), 2, ones(:, 1), 1, 0d0, c, 1))
    call expect_values(c, [3, 7], 'a matrix and a vector')
    call hipblasCheck(hipblasDgemvBatched(handle, HIPBLAS_OP_T, 2, 2, 1d0, a, 2, ones, 1, 0d0, c(:, 1, :), 1, 2))
    call expect_values(c, [4, 6, -1, -1, 8, 12], 'a batch of them')
    call copy_a_to_c()
    call rocblasCheck(rocblas_dscal(handle, n=4, alpha=2d0, x=c, incx=2))
    call expect_values(c, [2, 3, 4, 4], 'scal, with the argument list of C')
    call rocblasCheck(rocblas_idamax_batched(handle, 2, a(1, :, :), 2, 2, positions))
    call expect(all(positions == 2), 'iamax of rows')
    call hipblasCheck(hipblasDspmv(handle, HIPBLAS_FILL_MODE_UPPER, 2, 1d0, AP=a, x=ones, incx=1, beta=0d0, y=c, incy=1))
    call expect_values(c, [4, 5], 'packed storage')

    call hipCheck(hipMalloc(z, source=[(1.0, 2.0), (0.0, 1.0)]))
    call hipblasCheck(hipblasCdotc(handle, 2, z, 1, z, -1, product))
    call expect(abs(product - (4.0, 0.0)) <= 0, 'a complex result')
    call hipCheck(hipFree(z))
  end subroutine

  subroutine rotations()
    real(c_double) :: x(2), y(2), cosines(2), sines(2)
    real(c_double), pointer :: parameters(:, :)
    type(c_ptr) :: listed(2)

    x = [0, 2]
    y = [5, 0]
    call rocblasCheck(rocblas_drotg_batched(handle, x, y, cosines, sines, 2))
    call expect(all(abs([x, cosines, sines] - [5, 2, 0, 1, 1, 0]) <= 0), 'a batch of scalars')
    call copy_a_to_c()
    call rocblasCheck(rocblas_drot(handle, 4, c(:, :, 1), 1, c(:, :, 2), 1, cosines(1), sines(1)))
    call expect_values(c, nint([2 * m, -m]), 'a rotation by variables')

    call hipCheck(hipMalloc(parameters, source=reshape([-1d0, 2d0, 0d0, 0d0, 1d0, -2d0, 0d0, 0d0, 0d0, 0d0], [5, 2])))
    listed = [c_loc(parameters(1, 2)), c_loc(parameters(1, 1))]
    call rocblasCheck(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device))
    call copy_a_to_c()
    call rocblasCheck(rocblas_drotm_batched(handle, 2, c(:, 1, :), 1, c(:, 2, :), 1, parameters, 2))
    call expect_values(c, [2, 6, 2, 4, 2, 6, 4, 8], 'rotm with typed parameters')
    call copy_a_to_c()
    call rocblasCheck(rocblas_drotm_batched(handle, 2, c(:, 1, :), 1, c(:, 2, :), 1, listed, 2))
    call expect_values(c, [1, 3, 2, 4, 4, 12, 4, 8], 'rotm with a list of parameters')
    call rocblasCheck(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_host))
    call hipCheck(hipFree(parameters))
  end subroutine

  subroutine both_forms_of_trmm()
    integer, parameter :: once(4) = [7, 12, 10, 16]
    type(c_ptr) :: triangles(2), targets(2)

    call rocblasCheck(rocblas_dtrmm(handle, left, upper, none, stored, 2, 2, 1d0, a, 2, a, 2, c, 2))
    call expect_values(c, once, 'out of place')
    call rocblasCheck(rocblas_dtrmm_outofplace(handle, left, upper, none, stored, 2, 2, 1d0, a, 2, a, 2, c, 2))
    call expect_values(c, once, 'out of place, by that name')
    call copy_a_to_c()
    call hipblasCheck(hipblasDtrmm(handle, left, upper, none, stored, 2, 2, 1d0, c_loc(a), 2, B=c_loc(c), ldb=2))
    call expect_values(c, once, 'in place, by address')
    call copy_a_to_c()
    call rocblasCheck(rocblas_dtrmm_batched(handle, left, upper, none, stored, 2, 2, 1d0, a, 2, c, 2, 2))
    call expect_values(c, [once, 4 * once], 'in place, batched')
    triangles = c_loc(a)
    targets = [c_loc(c), c_loc(c(1, 1, 2))]
    call copy_a_to_c()
    call rocblasCheck(rocblas_dtrmm_batched(handle, left, upper, none, stored, 2, 2, 1d0, triangles, 2, targets, 2, 2))
    call expect_values(c, [once, 2 * once], 'in place, by lists')
    call copy_a_to_c()
    call rocblasCheck(rocblas_dtrmm_batched(handle, left, upper, none, stored, 2, 2, 1d0, triangles(1), 2, &
                                            targets(1), 2, 2))
    call expect_values(c, [once, 2 * once], 'in place, by the first pointers')
  end subroutine

  subroutine transfers()
    real(c_double), target :: host(3, 2)

    host = reshape([1, 2, 3, 4, 5, 6], [3, 2])
    call rocblasCheck(rocblas_set_matrix(2, 2, host(1:2, :), c(:, :, 1)))
    call expect_values(c, [1, 2, 4, 5], 'a section, without leading dimensions')
    call hipblasCheck(hipblasSetMatrix(1, 2, host, 3, c, 2))
    call expect_values(c, [1, -1, 4], 'leading dimensions')
    call hipblasCheck(hipblasSetVector(2, 8, c_loc(host), 2, c_loc(c), 1))
    call expect_values(c, [1, 3], 'addresses')
    call rocblasCheck(rocblas_get_vector_async(2, a, 4, host, 1, c_null_ptr))
    call hipCheck(hipDeviceSynchronize())
    call expect(all(abs(host(:, 1) - [1, 2, 3]) <= 0), 'a typed vector')
  end subroutine

  subroutine solvers()
    real(c_double), pointer :: lu(:, :, :)
    integer(c_int), pointer :: pivots(:, :), statuses(:)
    integer(c_int) :: info

    call hipCheck(hipMalloc(lu, source=reshape([0d0, 1d0, 1d0, 2d0, 1d0, 0d0, 3d0, 1d0], [2, 2, 2])))
    call hipCheck(hipMalloc(pivots, 2, 2))
    call hipCheck(hipMalloc(statuses, 2))
    call hipblasCheck(hipblasDgetrfBatched(handle, 2, lu, 2, c_loc(pivots), c_loc(statuses), 2))
    call hipblasCheck(hipblasDgetriBatched(handle, 2, lu, 2, pivots, c, 2, statuses, 2))
    call expect_values(c, [-2, 1, 1, 0, 1, 0, -3, 1], 'getri, which has no strided twin')
    call copy_a_to_c()
    call hipblasCheck(hipblasDgetrsBatched(handle, HIPBLAS_OP_N, 2, 1, lu, 2, pivots, c, 2, info, 2))
    call expect_values(c, [1, 1, 2, 4, -16, 6], 'getrs')
    call expect(info == 0, 'its info')
  end subroutine

  subroutine untyped_and_grouped()
    real(c_double), target :: one, zero
    type(c_ptr) :: from(2), to(2)
    integer, parameter :: twos(2) = 2, plain(2) = HIPBLAS_OP_N

    one = 1
    zero = 0
    from = [c_loc(a), c_loc(a(1, 1, 2))]
    to = [c_loc(c), c_loc(c(1, 1, 2))]
    call hipblasCheck(hipblasGemmBatchedEx(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, 2, 1, 2, c_loc(one), from, &
                                           HIPBLAS_R_64F, 2, from, HIPBLAS_R_64F, 2, c_loc(zero), to, HIPBLAS_R_64F, 2, &
                                           2, HIPBLAS_R_64F, HIPBLAS_GEMM_DEFAULT))
    call expect_values(c, [7, 15, -1, -1, 28, 60], 'types as arguments')
    call hipblasCheck(hipblasDgemmGroupedBatched(handle, plain, plain, twos, [1, 2], twos, [1d0, -1d0], from, twos, &
                                                 from, twos, [0d0, 0d0], to, twos, 2, [1, 1]))
    call expect_values(c, [7, 15, -1, -1, -28, -60, -40, -88], 'groups')
  end subroutine

end program blas_families_test
