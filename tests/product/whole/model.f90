! Solves a circulant system for a random right-hand side, and checks each Fourier mode of the solution. The matrix comes
! from a kernel of the program's own.
program model
  use hipfort
  use hipfort_check
  use hipfort_hipfft
  use hipfort_hiprand
  use hipfort_rocblas
  use hipfort_rocsolver
  use hipfort_roctx
  implicit none

  interface
    integer(c_int) function fill_matrix(n, a) bind(c)
      import
      integer(c_int), value :: n
      type(c_ptr), value :: a
    end function
  end interface

  integer, parameter :: n = 60
  real(c_double), pointer :: a(:, :), x(:)
  complex(c_double_complex), pointer :: modes(:, :)
  complex(c_double_complex) :: found(n/2 + 1, 2)
  integer(c_int), pointer :: info(:)
  type(c_ptr) :: generator, plan, handle
  integer(c_size_t) :: range
  integer :: k

  call hipCheck(hipMalloc(a, n, n))
  call hipCheck(hipMalloc(x, n))
  call hipCheck(hipMalloc(modes, mold=found))
  call hipCheck(hipMalloc(info, 1))
  call hiprandCheck(hiprandCreateGenerator(generator, HIPRAND_RNG_PSEUDO_PHILOX4_32_10))
  call hipfftCheck(hipfftPlan1d(plan, n, HIPFFT_D2Z, 1))
  call rocblasCheck(rocblas_create_handle(handle))

  range = roctxRangeStart('model'//c_null_char)
  call hipCheck(fill_matrix(n, c_loc(a)))
  call hiprandCheck(hiprandGenerateNormalDouble(generator, x, int(n, c_size_t), 0d0, 1d0))
  call hipfftCheck(hipfftExecD2Z(plan, x, modes(:, 1)))
  if (roctxRangePush('solve'//c_null_char) /= 0) error stop 'the first range is not at depth 0'
  call rocsolverCheck(rocsolver_dposv(handle, rocblas_fill_lower, n, 1, a, n, x, n, info(1)))
  call roctxMark('solved'//c_null_char)
  if (roctxRangePop() /= 0) error stop 'the range was not at depth 0'
  if (roctxRangePop() >= 0) error stop 'a range was left to pop'
  call hipfftCheck(hipfftExecD2Z(plan, x, modes(:, 2)))
  call hipCheck(hipMemcpy(found, modes, hipMemcpyDeviceToHost))
  call roctxRangeStop(range)

  found(:, 2) = found(:, 2)*[(3 - 2*cos(2*acos(-1d0)*k/n), k=0, n/2)]
  if (.not. maxval(abs(found(:, 2) - found(:, 1))) < 1d-13*maxval(abs(found(:, 1)))) error stop 'wrong modes'
  print '(a)', 'ok'
end program
