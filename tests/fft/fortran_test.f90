!> The three interfaces from Fortran. hipFFT lists its sizes in reverse.
program fft_test
  use checks
  use hipfort_hipfft
  implicit none
  real(c_double), pointer :: x(:, :)
  complex(c_double), pointer :: y(:, :)
  complex(c_double) :: host(3, 2)
  integer(c_int), target :: n(1) = 4, sizes(2) = [3, 2]
  integer(c_size_t) :: bytes
  type(c_ptr) :: plan

  call hipCheck(hipMalloc(x, source=reshape(real([1, 2, 3, 4, 0, 1, 0, 0], c_double), [4, 2])))
  call hipCheck(hipMalloc(y, 3, 2))

  call hipfftCheck(hipfftPlanMany(plan, 1, c_loc(n), c_null_ptr, 1, 0, c_null_ptr, 1, 0, HIPFFT_D2Z, 2))
  call expect_refusal(hipfftExecD2Z(plan, x(::2, :), y), HIPFFT_INVALID_VALUE, &
                      'hipfftExecD2Z: idata must be contiguous')
  call expect_refusal(hipfftExecD2Z(plan, x, y(:2, :)), HIPFFT_INVALID_VALUE, &
                      'hipfftExecD2Z: odata must be contiguous')
  call expect(hipfftExecD2Z(plan, x, y(:, :0)) /= HIPFFT_SUCCESS, 'an empty array')
  call hipfftCheck(hipfftExecD2Z(plan, x, y))
  call hipCheck(hipMemcpy(host, y, hipMemcpyDeviceToHost))
  call expect(all(abs(host(:, 1) - [(10, 0), (-2, 2), (-2, 0)]) <= 0), 'the first column')
  call expect(all(abs(host(:, 2) - [(1, 0), (0, -1), (-1, 0)]) <= 0), 'the second column')
  call hipfftCheck(hipfftDestroy(plan))

  call hipfftCheck(hipfftCreate(plan))
  call expect_refusal(hipfftMakePlanMany(plan, 2, sizes(2:1:-1), sizes, 1, 0, sizes, 1, 0, HIPFFT_Z2Z, 1, bytes), &
                      HIPFFT_INVALID_VALUE, 'hipfftMakePlanMany: n must be contiguous')
  call hipfftCheck(hipfftExtPlanScaleFactor(plan, 0.25_c_double))
  call hipfftCheck(hipfftMakePlanMany(plan, 1, n, [3], 1, 3, n, 1, 4, myType=HIPFFT_Z2D, batch=2, workSize=bytes))
  call hipfftCheck(hipfftExecZ2D(plan, c_loc(y), c_loc(x)))
  call expect_values(x, [1, 2, 3, 4, 0, 1, 0, 0], 'the way back')
  call hipfftCheck(hipfftDestroy(plan))

  call hipfftCheck(hipfftPlan2d(plan, 2, 3, HIPFFT_Z2Z))
  host = 1
  call hipCheck(hipMemcpy(y, host, hipMemcpyHostToDevice))
  call hipfftCheck(hipfftExecZ2Z(plan, y, y(1, 1), direction=HIPFFT_INVERSE))
  call hipCheck(hipMemcpy(host, y, hipMemcpyDeviceToHost))
  call expect(abs(host(1, 1) - 6) + sum(abs(host(2:, :))) + abs(host(1, 2)) < 1e-14_c_double, 'in place')
  call hipfftCheck(hipfftDestroy(plan))

  call with_rocfft()
  call with_hicfft()

contains

  subroutine with_rocfft()
    use hipfort_rocfft
    integer(c_size_t), target :: lengths(1) = 4, none(2) = 0
    integer(c_size_t), parameter :: one = 1, two = 2
    real(c_double), pointer :: re(:), im(:)
    type(c_ptr) :: description, info, planes(2)

    call hipCheck(hipMalloc(re, 6))
    call hipCheck(hipMalloc(im, 6))
    call hipCheck(hipMemcpy(x, reshape(real([1, 2, 3, 4, 0, 1, 0, 0], c_double), [4, 2]), hipMemcpyHostToDevice))
    planes = [c_loc(re), c_loc(im)]
    call rocfftCheck(rocfft_setup())
    call rocfftCheck(rocfft_plan_description_create(description))
    call rocfftCheck(rocfft_plan_description_set_data_layout(description, rocfft_array_type_real, &
      rocfft_array_type_hermitian_planar, none, none, one, [one], 4 * one, one, [two], one))
    call rocfftCheck(rocfft_plan_create(plan, rocfft_placement_notinplace, rocfft_transform_type_real_forward, &
      myPrecision=rocfft_precision_double, dimensions=one, lengths=lengths, number_of_transforms=two, &
      description=description))
    call rocfftCheck(rocfft_plan_get_work_buffer_size(plan, bytes))
    call rocfftCheck(rocfft_execution_info_create(info))
    call rocfftCheck(rocfft_execute(plan, c_loc(x), planes(1), myInfo=info))
    call expect_values(re, [10, 1, -2, 0, -2, -1], 'the real parts, from the first of a list')
    call expect_values(im, [0, 0, 2, -1, 0, 0], 'the imaginary parts')
    call rocfftCheck(rocfft_execute(plan, [c_loc(x)], planes, c_null_ptr))
    call expect_values(im, [0, 0, 2, -1, 0, 0], 'whole lists of buffers')
    call rocfftCheck(rocfft_execution_info_destroy(info))
    call rocfftCheck(rocfft_plan_destroy(plan))
    call rocfftCheck(rocfft_plan_description_destroy(description))
    call rocfftCheck(rocfft_cleanup())
  end subroutine

  subroutine with_hicfft()
    use growing_allocator_mod
    use tpm_hicfft
    real(c_double), parameter :: values(10) = [1, 2, 3, 4, 0, 0, 5, 2, 0, 0]
    real(c_double), parameter :: expected(10) = [10, 0, -2, 2, -2, 0, 7, 0, 3, 0]
    integer(c_int64_t) :: offsets(3) = [0, 6, 10]
    integer :: lengths(3) = [4, 0, 2]
    type(growing_allocation_type), pointer :: alloc => null()
    real(c_double), pointer :: points(:), modes(:)
    real(c_float), pointer :: both(:)
    real(c_double) :: found(10)
    real(c_float) :: single(10)

    call hipCheck(hipMalloc(points, source=values))
    call hipCheck(hipMalloc(modes, 10))
    call execute_dir_fft(points, modes, 1, 1, loens=lengths(::2), offsets=offsets, alloc=alloc)
    call hipCheck(hipMemcpy(found, modes, hipMemcpyDeviceToHost))
    call expect(all(abs(found - expected) < 1e-14_c_double), 'the direct transform')
    call execute_inv_fft(preel_complex=modes, preel_real=points, resol_id=1, kfield=1, loens=lengths(::2), &
                         offsets=offsets(1:2), alloc=alloc)
    call hipCheck(hipMemcpy(found, points, hipMemcpyDeviceToHost))
    call expect(all(abs(found - [4 * values(:6), 2 * values(7:)]) < 1e-13_c_double), 'offsets that are one short')

    call hipCheck(hipMalloc(both, source=real(values, c_float)))
    call execute_dir_fft(both, both, 1, 1, [4, 2], offsets, alloc)
    call execute_inv_fft(both, both, 1, 1, [4, 2], offsets, alloc)
    call hipCheck(hipMemcpy(single, both, hipMemcpyDeviceToHost))
    call expect(all(abs(single([1, 2, 3, 4, 7, 8]) - [4, 8, 12, 16, 10, 4]) < 1e-5), 'in place, in single precision')
    call clean_fft(resol_id=1)
  end subroutine

end program
