! Solves -u'' = 2 with u(0) = u(1) = 0 by conjugate gradients. The matrix is a kernel of the program's own, in
! kernels.cpp, and rocBLAS does the rest:  hipfc main.f90 kernels.cpp
program poisson
  use iso_c_binding
  use hipfort
  use hipfort_check
  use hipfort_rocblas
  implicit none

  interface
    integer(c_int) function apply_second_difference(n, x, y) bind(c)
      import :: c_int, c_ptr
      integer(c_int), value :: n
      type(c_ptr), value :: x, y
    end function
  end interface

  integer, parameter :: n = 599
  real(c_double), parameter :: h = 1d0 / (n + 1)
  real(c_double), pointer :: u(:), residual(:), direction(:), image(:)
  real(c_double) :: host(n), square, last_square, step, error
  type(c_ptr) :: handle
  integer :: i

  call rocblasCheck(rocblas_create_handle(handle))
  host = 0
  call hipCheck(hipMalloc(u, source=host))
  call hipCheck(hipMalloc(image, n))
  host = 2 * h**2
  call hipCheck(hipMalloc(residual, source=host))
  call hipCheck(hipMalloc(direction, source=host))

  square = dot(residual, residual)
  do i = 1, n
    call hipCheck(apply_second_difference(n, c_loc(direction), c_loc(image)))
    step = square / dot(direction, image)
    call rocblasCheck(rocblas_daxpy(handle, n, step, direction, 1, u, 1))
    call rocblasCheck(rocblas_daxpy(handle, n, -step, image, 1, residual, 1))
    last_square = square
    square = dot(residual, residual)
    if (square < 1d-28) exit
    call rocblasCheck(rocblas_dscal(handle, n, square / last_square, direction, 1))
    call rocblasCheck(rocblas_daxpy(handle, n, 1d0, residual, 1, direction, 1))
  end do

  call hipCheck(hipMemcpy(host, u, hipMemcpyDeviceToHost))
  error = maxval(abs(host - [(i * h * (1 - i * h), i = 1, n)]))
  print '(a, f8.6, a, es8.1)', 'u(1/2) = ', host((n + 1) / 2), ', and the largest error is', error
  if (.not. error < 1d-10) error stop 'wrong'

  call hipCheck(hipFree(u))
  call hipCheck(hipFree(residual))
  call hipCheck(hipFree(direction))
  call hipCheck(hipFree(image))
  call rocblasCheck(rocblas_destroy_handle(handle))

contains

  real(c_double) function dot(x, y)
    real(c_double), target :: x(:), y(:)
    real(c_double), target :: total
    call rocblasCheck(rocblas_ddot(handle, n, x, 1, y, 1, c_loc(total)))
    dot = total
  end function

end program
