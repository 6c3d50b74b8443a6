!> Each way in which hipSPARSE's routines take an argument from Fortran, with hipfort's keywords.
program sparse_solvers_test
  use checks
  use hipfort_hipsparse
  implicit none
  integer, parameter :: plain = HIPSPARSE_OPERATION_NON_TRANSPOSE, base = HIPSPARSE_INDEX_BASE_ONE
  integer, parameter :: narrow = HIPSPARSE_INDEX_32I
  real(c_double), target :: one = 1, zero = 0
  type(c_ptr) :: handle, descr, s, buffer
  integer, pointer :: rows(:), columns(:)
  real(c_double), pointer :: values(:), x(:), y(:)

  call hipsparseCheck(hipsparseCreate(handle))
  call hipsparseCheck(hipsparseCreateMatDescr(descr))
  call hipsparseCheck(hipsparseSetMatIndexBase(descr, base))
  call hipCheck(hipMalloc(rows, source=[1, 3, 4]))
  call hipCheck(hipMalloc(columns, source=[1, 2, 2]))
  call hipCheck(hipMalloc(values, source=[1d0, 2d0, 3d0]))
  call hipCheck(hipMalloc(x, source=[7d0, 9d0]))
  call hipCheck(hipMalloc(y, 2))
  call hipCheck(hipMalloc(buffer, 4096_c_size_t))
  call hipsparseCheck(hipsparseCreateCsr(s, 2_c_int64_t, 2_c_int64_t, 3_c_int64_t, c_loc(rows), c_loc(columns), &
                                         c_loc(values), narrow, narrow, base, HIP_R_64F))
  call with_arrays()
  call with_descriptors()
  call reused_product()

contains

  subroutine with_arrays()
    real(c_double), pointer :: sides(:, :), lower(:), middle(:), upper(:)
    complex(c_double_complex), pointer :: z(:)
    real(c_double), target :: total
    integer, pointer :: counts(:)
    integer(c_size_t) :: bytes
    type(c_ptr) :: info
    integer :: position, kept

    call hipsparseCheck(hipsparseDdoti(handle, 2, values, columns, x, myResult=total, idxBase=base))
    call expect(abs(total - 25) <= 0, 'a result in a variable')
    call hipsparseCheck(hipsparseDdoti(handle, 1, c_loc(values), c_loc(columns), c_loc(x), c_loc(total), base))
    call expect(abs(total - 7) <= 0, 'a result at an address')

    call hipsparseCheck(hipsparseSetMatFillMode(descr, HIPSPARSE_FILL_MODE_UPPER))
    call hipsparseCheck(hipsparseCreateCsrsv2Info(myInfo=info))
    call hipsparseCheck(hipsparseDcsrsv2_bufferSizeExt(handle, plain, 2, 3, descr, values, rows, columns, myInfo=info, &
                                                       pBufferSize=bytes))
    call hipsparseCheck(hipsparseDcsrsv2_solve(handle, plain, 2, 3, 2d0, descr, values, rows, columns, info, x, y, &
                                               HIPSPARSE_SOLVE_POLICY_USE_LEVEL, buffer))
    call hipsparseCheck(hipsparseXcsrsv2_zeroPivot(handle, info, position))
    call expect(bytes > 0 .and. position == -1, 'a size and a position')
    call expect_values(y, [2, 6], 'a triangular solve')
    call hipsparseCheck(hipsparseDestroyCsrsv2Info(info))

    call hipCheck(hipMalloc(sides, source=reshape([4d0, 5d0, 2d0, 1d0], [2, 2])))
    call hipCheck(hipMalloc(lower, source=[0d0, 1d0]))
    call hipCheck(hipMalloc(middle, source=[2d0, 2d0]))
    call hipCheck(hipMalloc(upper, source=[1d0, 0d0]))
    call hipsparseCheck(hipsparseDgtsv2(handle, 2, 1, c_loc(lower), c_loc(middle), c_loc(upper), sides, 2, buffer))
    call hipsparseCheck(hipsparseDgtsv2(handle, 2, 1, lower, middle, upper, sides(1, 2), 2, buffer))
    call expect_values(sides, [1, 2, 1, 0], 'diagonals as addresses and as arrays')

    call hipCheck(hipMalloc(z, source=[(0d0, 1d0), (0d0, 2d0), (3d0, 0d0)]))
    call hipCheck(hipMalloc(counts, 2))
    call hipsparseCheck(hipsparseZnnz_compress(handle, 2, descr, z, rows, counts, kept, tol=(1.5d0, 0d0)))
    call expect(kept == 2, 'a complex number by value')
  end subroutine

  subroutine with_descriptors()
    integer(c_int), target :: upper = HIPSPARSE_FILL_MODE_UPPER
    integer(c_size_t), target :: bytes
    type(c_ptr) :: from, to, plan, address
    real(c_double), pointer :: seen(:)
    integer :: layout

    call hipsparseCheck(hipsparseCreateDnVec(from, mySize=2_c_int64_t, values=c_loc(x), valueType=HIP_R_64F))
    call hipsparseCheck(hipsparseCreateDnVec(to, 2_c_int64_t, c_loc(y), HIP_R_64F))
    call hipsparseCheck(hipsparseDnVecGetValues(to, address))
    call c_f_pointer(address, seen, [2])
    call hipsparseCheck(hipsparseSpMatGetFormat(s, myFormat=layout))
    call expect(associated(seen, y) .and. layout == HIPSPARSE_FORMAT_CSR, 'what descriptors report')
    call hipsparseCheck(hipsparseSpMV_bufferSize(handle, plain, c_loc(one), s, from, c_loc(zero), to, HIP_R_64F, &
                                                 HIPSPARSE_SPMV_ALG_DEFAULT, c_loc(bytes)))
    call hipsparseCheck(hipsparseSpMV(handle, plain, c_loc(one), s, from, c_loc(zero), to, HIP_R_64F, &
                                      HIPSPARSE_SPMV_ALG_DEFAULT, buffer))
    call expect_values(y, [25, 27], 'SpMV')

    call hipsparseCheck(hipsparseSpMatSetAttribute(s, HIPSPARSE_SPMAT_FILL_MODE, myData=c_loc(upper), &
                                                   dataSize=c_sizeof(upper)))
    call hipsparseCheck(hipsparseSpSV_createDescr(plan))
    call hipsparseCheck(hipsparseSpSV_solve(handle, plain, c_loc(one), s, from, to, HIP_R_64F, 0, plan, buffer))
    call expect_values(y, [1, 3], 'SpSV with the argument list of hipfort')
    call hipsparseCheck(hipsparseSpSV_solve(handle, plain, c_loc(one), s, from, to, HIP_R_64F, 0, plan))
    call expect_values(y, [1, 3], 'SpSV with the argument list of C')
  end subroutine

  subroutine reused_product()
    integer, pointer :: c_rows(:), c_columns(:)
    real(c_double), pointer :: c_values(:)
    integer(c_size_t) :: bytes(3)
    integer(c_int64_t) :: m, n, nnz
    type(c_ptr) :: c, plan

    call hipsparseCheck(hipsparseCreateCsr(c, 2_c_int64_t, 2_c_int64_t, 0_c_int64_t, c_null_ptr, c_null_ptr, &
                                           c_null_ptr, narrow, narrow, base, HIP_R_64F))
    call hipsparseCheck(hipsparseSpGEMM_createDescr(plan))
    call hipsparseCheck(hipsparseSpGEMMreuse_workEstimation(handle, plain, plain, s, s, c, 0, plan, bytes(1), buffer))
    call hipsparseCheck(hipsparseSpGEMMreuse_nnz(handle, plain, plain, s, s, c, 0, plan, bytes(1), buffer, &
                                                 bytes(2), buffer, bytes(3), buffer))
    call hipsparseCheck(hipsparseSpMatGetSize(c, m, n, nnz))
    call hipCheck(hipMalloc(c_rows, m + 1))
    call hipCheck(hipMalloc(c_columns, nnz))
    call hipCheck(hipMalloc(c_values, nnz))
    call hipsparseCheck(hipsparseCsrSetPointers(c, c_loc(c_rows), c_loc(c_columns), c_loc(c_values)))
    call hipsparseCheck(hipsparseSpGEMMreuse_copy(handle, plain, plain, s, s, c, 0, plan, bytes(1), buffer))
    call hipsparseCheck(hipsparseSpGEMMreuse_compute(handle, plain, plain, c_loc(one), s, s, c_loc(zero), c, &
                                                     HIP_R_64F, 0, plan))
    call expect_values(c_values, [1, 8, 9], 'SpGEMMreuse')
    call hipsparseCheck(hipsparseSpGEMM_destroyDescr(plan))
  end subroutine

end program sparse_solvers_test
