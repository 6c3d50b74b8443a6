!> A sparse product from Fortran, with addresses and with complex arrays.
program sparse_test
  use checks
  use hipfort_hipsparse
  implicit none
  integer, parameter :: plain = HIPSPARSE_OPERATION_NON_TRANSPOSE
  type(c_ptr) :: handle, descr
  integer, pointer :: rows(:), columns(:), c_rows(:), c_columns(:)
  real(c_double), pointer :: values(:), c_values(:)
  complex(c_float_complex), pointer :: z(:), c_z(:)
  complex(c_float_complex) :: host_z(3)
  integer :: nnz, host(3)

  call hipsparseCheck(hipsparseCreate(handle))
  call hipsparseCheck(hipsparseCreateMatDescr(descr))
  call hipsparseCheck(hipsparseSetMatType(descr, myType=HIPSPARSE_MATRIX_TYPE_GENERAL))
  call hipsparseCheck(hipsparseSetMatIndexBase(descr, HIPSPARSE_INDEX_BASE_ONE))
  call hipCheck(hipMalloc(rows, source=[1, 3, 4]))
  call hipCheck(hipMalloc(columns, source=[2, 1, 2]))
  call hipCheck(hipMalloc(values, source=[2d0, 1d0, 3d0]))
  call hipCheck(hipMalloc(z, source=[(0., 2.), (0., 1.), (0., 3.)]))
  call hipCheck(hipMalloc(c_rows, 3))

  call hipsparseCheck(hipsparseXcsrgemmNnz(handle, plain, plain, 2, 2, 2, descr, 3, c_loc(rows), c_loc(columns), &
                                           descr, 3, c_loc(rows), c_loc(columns), descr, c_loc(c_rows), &
                                           nnzTotalDevHostPtr=nnz))
  call hipCheck(hipMemcpy(host, c_rows, hipMemcpyDeviceToHost))
  call expect(nnz == 3 .and. all(host == [1, 3, 4]), 'the row pointers')

  call hipCheck(hipMalloc(c_columns, nnz))
  call hipCheck(hipMalloc(c_values, nnz))
  call hipCheck(hipMalloc(c_z, nnz))
  call hipsparseCheck(hipsparseDcsrgemm(handle, plain, plain, 2, 2, 2, descr, 3, values(1), rows, columns, &
                                        descr, 3, values, rows(1), columns, descr, c_values, c_rows, c_columns))
  call hipCheck(hipMemcpy(host, c_columns, hipMemcpyDeviceToHost))
  call expect(all(host == [1, 2, 2]), 'the columns')
  call expect_values(c_values, [1, 8, 9], 'the values')

  call hipsparseCheck(hipsparseCcsrgemm_rank_1(handle, plain, plain, 2, 2, 2, descr, 3, z, rows, columns, &
                                               descr, 3, z, rows, columns, descr, c_z, c_rows, c_columns))
  call hipCheck(hipMemcpy(host_z, c_z, hipMemcpyDeviceToHost))
  call expect(all(abs(host_z - [-1, -8, -9]) <= 0), 'complex values')
end program sparse_test
