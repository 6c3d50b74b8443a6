!> Squares the sparse matrix [1 2; 0 3], with indices that count from one.
program sparse_product
  use hipfort
  use hipfort_check
  use hipfort_hipsparse
  implicit none
  integer, parameter :: n = 2, nnz = 3, plain = HIPSPARSE_OPERATION_NON_TRANSPOSE
  type(c_ptr) :: handle, descr
  integer, pointer :: rows(:), columns(:), c_rows(:), c_columns(:)
  real(c_double), pointer :: values(:), c_values(:)
  real(c_double), allocatable :: square(:)
  integer :: c_nnz

  call hipsparseCheck(hipsparseCreate(handle))
  call hipsparseCheck(hipsparseCreateMatDescr(descr))
  call hipsparseCheck(hipsparseSetMatIndexBase(descr, HIPSPARSE_INDEX_BASE_ONE))
  call hipCheck(hipMalloc(rows, source=[1, 3, 4]))
  call hipCheck(hipMalloc(columns, source=[1, 2, 2]))
  call hipCheck(hipMalloc(values, source=[1d0, 2d0, 3d0]))

  ! The first call says how large the result is, and the second fills it.
  call hipCheck(hipMalloc(c_rows, n + 1))
  call hipsparseCheck(hipsparseXcsrgemmNnz(handle, plain, plain, n, n, n, descr, nnz, rows, columns, &
                                           descr, nnz, rows, columns, descr, c_rows, c_nnz))
  call hipCheck(hipMalloc(c_columns, c_nnz))
  call hipCheck(hipMalloc(c_values, c_nnz))
  call hipsparseCheck(hipsparseDcsrgemm(handle, plain, plain, n, n, n, descr, nnz, values, rows, columns, &
                                        descr, nnz, values, rows, columns, descr, c_values, c_rows, c_columns))

  allocate (square(c_nnz))
  call hipCheck(hipMemcpy(square, c_values, hipMemcpyDeviceToHost))
  print '(a, *(1x, i0))', 'entries of the square:', nint(square)
  deallocate (square)
  call hipsparseCheck(hipsparseDestroyMatDescr(descr))
  call hipsparseCheck(hipsparseDestroy(handle))
  call hipCheck(hipDeviceReset())  ! Frees all the arrays.
end program
