!> Solves the 3-D Poisson equation by conjugate gradients with a two-level preconditioner, all on the device.
!>
!> P gives each cube of 2 x 2 x 2 points the value of one coarse point, R is its transpose, and the coarse operator is
!> the Galerkin product R A P. The preconditioner is S(A) + P S(R A P) R, where S solves with an IC(0) factor.
program multigrid
  use hipfort
  use hipfort_check
  use hipfort_hipsparse
  implicit none
  integer, parameter :: side = 32, n = side**3, coarse_n = (side / 2)**3
  integer, parameter :: plain = HIPSPARSE_OPERATION_NON_TRANSPOSE, transposed = HIPSPARSE_OPERATION_TRANSPOSE
  integer, parameter :: policy = HIPSPARSE_SOLVE_POLICY_USE_LEVEL, base = HIPSPARSE_INDEX_BASE_ONE
  real(c_double), parameter :: tolerance = 1d-10

  type :: csr
    integer :: m, n, nnz
    integer, pointer :: starts(:), columns(:)
    real(c_double), pointer :: values(:)
  end type

  type :: factor
    type(csr) :: l
    type(c_ptr) :: info
  end type

  type(c_ptr) :: handle, descr, buffer
  type(csr) :: a, p, coarse
  type(factor) :: fine_factor, coarse_factor
  integer, pointer :: every(:)  ! 1 to n: as these indices make a dense vector sparse, hipSPARSE's level 1 serves.
  real(c_double), pointer :: b(:), x(:), r(:), z(:), d(:), q(:), coarse_r(:), spare(:)
  real(c_double) :: rz, previous, step, residual
  integer :: iteration, bytes, i

  call hipsparseCheck(hipsparseCreate(handle))
  call hipsparseCheck(hipsparseCreateMatDescr(descr))
  call hipsparseCheck(hipsparseSetMatIndexBase(descr, base))
  call make_poisson_level(a, p)

  coarse = matrix_product(transposed, p, matrix_product(plain, a, p))
  print '(a, i0, a, i0, a)', 'A     has ', a%m, ' rows and ', a%nnz, ' entries'
  print '(a, i0, a, i0, a)', 'R A P has ', coarse%m, ' rows and ', coarse%nnz, ' entries'
  fine_factor = incomplete_cholesky(a)
  coarse_factor = incomplete_cholesky(coarse)

  call hipCheck(hipMalloc(every, source=[(i, i=1, n)]))
  b => filled(n, 1d0)
  r => filled(n, 1d0)
  x => filled(n, 0d0)
  z => filled(n, 0d0)
  d => filled(n, 0d0)
  q => filled(n, 0d0)
  coarse_r => filled(coarse_n, 0d0)

  previous = 1
  do iteration = 1, 200
    call solve(fine_factor, r, z)
    call multiply(transposed, 1d0, p, r, 0d0, coarse_r)
    call solve(coarse_factor, coarse_r, coarse_r)
    call multiply(plain, 1d0, p, coarse_r, 1d0, z)
    rz = dot(r, z)
    call add(rz / previous, d, z)
    spare => d
    d => z
    z => spare
    call multiply(plain, 1d0, a, d, 0d0, q)
    step = rz / dot(d, q)
    call add(step, d, x)
    call add(-step, q, r)
    if (sqrt(dot(r, r) / n) < tolerance / 2) exit
    previous = rz
  end do

  call multiply(plain, -1d0, a, x, 1d0, b)
  residual = sqrt(dot(b, b) / n)
  print '(i0, a, es8.2)', iteration, ' iterations leave a relative residual of ', residual
  if (.not. residual < tolerance) error stop 'the solve has failed'
  call hipsparseCheck(hipsparseDestroyCsrsv2Info(fine_factor%info))
  call hipsparseCheck(hipsparseDestroyCsrsv2Info(coarse_factor%info))
  call hipsparseCheck(hipsparseDestroyMatDescr(descr))
  call hipsparseCheck(hipsparseDestroy(handle))
  call hipCheck(hipDeviceReset())  ! Frees all the arrays.

contains

  !> The seven-point stencil, with sorted rows, and the prolongation.
  subroutine make_poisson_level(stencil, prolongation)
    type(csr), intent(out) :: stencil, prolongation
    integer, parameter :: offsets(7) = [-side**2, -side, -1, 0, 1, side, side**2]
    integer, allocatable :: starts(:), columns(:), cubes(:)
    real(c_double), allocatable :: values(:)
    integer :: row, at(3)
    logical :: inside(7)

    allocate (starts(n + 1), columns(7 * n), values(7 * n), cubes(n))
    starts(1) = 1
    do row = 1, n
      at = mod((row - 1) / [1, side, side**2], side)
      inside = [at(3:1:-1) > 0, .true., at < side - 1]
      starts(row + 1) = starts(row) + count(inside)
      columns(starts(row):starts(row + 1) - 1) = pack(row + offsets, inside)
      values(starts(row):starts(row + 1) - 1) = pack(merge(6d0, -1d0, offsets == 0), inside)
      cubes(row) = 1 + sum(at / 2 * [1, side / 2, (side / 2)**2])
    end do
    stencil = on_device(n, starts, columns(:starts(n + 1) - 1), values(:starts(n + 1) - 1))
    prolongation = on_device(coarse_n, [(row, row=1, n + 1)], cubes, spread(1d0, 1, n))
  end subroutine

  type(csr) function on_device(width, starts, columns, values) result(c)
    integer, intent(in) :: width, starts(:), columns(:)
    real(c_double), intent(in) :: values(:)

    c = csr(size(starts) - 1, width, size(values), null(), null(), null())
    call hipCheck(hipMalloc(c%starts, source=starts))
    call hipCheck(hipMalloc(c%columns, source=columns))
    call hipCheck(hipMalloc(c%values, source=values))
  end function

  function filled(length, number) result(vector)
    integer, intent(in) :: length
    real(c_double), intent(in) :: number
    real(c_double), pointer :: vector(:)

    call hipCheck(hipMalloc(vector, source=spread(number, 1, length)))
  end function

  !> op(U) V. The first call says how large the result is, and the second fills it.
  type(csr) function matrix_product(op, u, v) result(c)
    integer, intent(in) :: op
    type(csr), intent(in) :: u, v

    c%m = merge(u%m, u%n, op == plain)
    c%n = v%n
    call hipCheck(hipMalloc(c%starts, c%m + 1))
    call hipsparseCheck(hipsparseXcsrgemmNnz(handle, op, plain, c%m, c%n, v%m, descr, u%nnz, u%starts, u%columns, &
                                             descr, v%nnz, v%starts, v%columns, descr, c%starts, c%nnz))
    call hipCheck(hipMalloc(c%columns, c%nnz))
    call hipCheck(hipMalloc(c%values, c%nnz))
    call hipsparseCheck(hipsparseDcsrgemm(handle, op, plain, c%m, c%n, v%m, descr, u%nnz, u%values, u%starts, &
                                          u%columns, descr, v%nnz, v%values, v%starts, v%columns, &
                                          descr, c%values, c%starts, c%columns))
  end function

  !> L, in the lower triangle of a copy of U's values, analysed for the solves with it and with its transpose.
  type(factor) function incomplete_cholesky(u) result(f)
    type(csr), intent(in) :: u
    type(c_ptr) :: info
    integer :: op, pivot

    f%l = u
    call hipCheck(hipMalloc(f%l%values, u%nnz))
    call hipCheck(hipMemcpy(f%l%values, u%values, hipMemcpyDeviceToDevice))
    call hipsparseCheck(hipsparseCreateCsric02Info(info))
    call hipsparseCheck(hipsparseCreateCsrsv2Info(f%info))
    associate (values => f%l%values, m => u%m, nnz => u%nnz, starts => u%starts, columns => u%columns)
      call hipsparseCheck(hipsparseDcsric02_bufferSize(handle, m, nnz, descr, values, starts, columns, info, bytes))
      call hipCheck(hipMalloc(buffer, int(bytes, c_size_t)))  ! Sheaf asks the same of each routine.
      call hipsparseCheck(hipsparseDcsric02_analysis(handle, m, nnz, descr, values, starts, columns, info, policy, buffer))
      call hipsparseCheck(hipsparseDcsric02(handle, m, nnz, descr, values, starts, columns, info, policy, buffer))
      call hipsparseCheck(hipsparseXcsric02_zeroPivot(handle, info, pivot))
      do op = plain, transposed
        call hipsparseCheck(hipsparseDcsrsv2_analysis(handle, op, m, nnz, descr, values, starts, columns, f%info, &
                                                      policy, buffer))
      end do
    end associate
    call hipsparseCheck(hipsparseDestroyCsric02Info(info))
  end function

  !> L L' v = u
  subroutine solve(f, u, v)
    type(factor), intent(in) :: f
    real(c_double), pointer, intent(in) :: u(:), v(:)

    call hipsparseCheck(hipsparseDcsrsv2_solve(handle, plain, f%l%m, f%l%nnz, 1d0, descr, f%l%values, f%l%starts, &
                                               f%l%columns, f%info, u, v, policy, buffer))
    call hipsparseCheck(hipsparseDcsrsv2_solve(handle, transposed, f%l%m, f%l%nnz, 1d0, descr, f%l%values, &
                                               f%l%starts, f%l%columns, f%info, v, v, policy, buffer))
  end subroutine

  !> v = alpha op(C) u + beta v
  subroutine multiply(op, alpha, c, u, beta, v)
    integer, intent(in) :: op
    real(c_double), intent(in) :: alpha, beta
    type(csr), intent(in) :: c
    real(c_double), pointer, intent(in) :: u(:), v(:)

    call hipsparseCheck(hipsparseDcsrmv(handle, op, c%m, c%n, c%nnz, alpha, descr, c%values, c%starts, c%columns, &
                                        u, beta, v))
  end subroutine

  !> v = v + alpha u
  subroutine add(alpha, u, v)
    real(c_double), intent(in) :: alpha
    real(c_double), pointer, intent(in) :: u(:), v(:)

    call hipsparseCheck(hipsparseDaxpyi(handle, n, alpha, u, every, v, base))
  end subroutine

  real(c_double) function dot(u, v)
    real(c_double), pointer, intent(in) :: u(:), v(:)

    call hipsparseCheck(hipsparseDdoti(handle, n, u, every, v, dot, base))
  end function

end program
