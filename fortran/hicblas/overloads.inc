  ! The arrays go by their first elements, so that the compiler never copies a section. gfortran's OpenACC takes no
  ! assumed-size array either.

  subroutine BATCHED_OVERLOAD(transa, transb, m, n, k, alpha, aarray, lda, stridea, barray, ldb, strideb, &
      beta, carray, ldc, stridec, batchcount, stream, alloc)
    character(kind=c_char), value :: transa, transb
    integer(jpim), intent(in) :: m, n, k, lda, stridea, ldb, strideb, ldc, stridec, batchcount
    real(REAL_KIND), intent(in) :: alpha, beta
    real(REAL_KIND), intent(in), target :: aarray(:), barray(BATCHED_B_SHAPE)
    real(REAL_KIND), intent(inout), target :: carray(:)
    integer(c_int), intent(in) :: stream
    type(growing_allocation_type), pointer, intent(in) :: alloc
    real(REAL_KIND), pointer, contiguous :: a(:), b(:), c(:)

    call check_array('HICBLAS', 'AARRAY', aarray, transa, m, k, 'LDA', lda, stridea, batchcount)
    call check_array('HICBLAS', 'BARRAY', barray, transb, k, n, 'LDB', ldb, strideb, batchcount)
    call check_array('HICBLAS', 'CARRAY', carray, 'N', m, n, 'LDC', ldc, stridec, batchcount)
    call c_f_pointer(c_loc(aarray), a, [1])
    call c_f_pointer(c_loc(barray), b, [1])
    call c_f_pointer(c_loc(carray), c, [1])
    !$acc host_data use_device(a, b, c) if_present
    call BATCHED(transa, transb, m, n, k, alpha, a, lda, stridea, b, ldb, strideb, beta, &
                 c, ldc, stridec, batchcount, int(acc_get_hip_stream(stream), c_size_t), address_of(alloc))
    !$acc end host_data
  end subroutine

  subroutine GROUPED_OVERLOAD(resol_id, blas_id, transa, transb, m, n, k, alpha, aarray, lda, offseta, &
      barray, ldb, offsetb, beta, carray, ldc, offsetc, batchcount, stream, alloc)
    integer(jpim), intent(in) :: resol_id, blas_id, m, n(:), k(:), lda, ldb(:), ldc, batchcount
    character(kind=c_char), value :: transa, transb
    integer(jpib), intent(in) :: offseta(:), offsetb(:), offsetc(:)
    real(REAL_KIND), intent(in) :: alpha, beta
    real(REAL_KIND), intent(in), target :: aarray(:), barray(*)
    real(REAL_KIND), intent(inout), target :: carray(:)
    integer(c_int), intent(in) :: stream
    type(growing_allocation_type), pointer, intent(in) :: alloc
    real(REAL_KIND), pointer, contiguous :: a(:), b(:), c(:)

    call check_groups([size(n), size(k), size(ldb), size(offseta), size(offsetb), size(offsetc)], batchcount)
    call check_array('HICBLAS', 'AARRAY', aarray)
    call check_array('HICBLAS', 'CARRAY', carray)
    call c_f_pointer(c_loc(aarray), a, [1])
    call c_f_pointer(c_loc(barray), b, [1])
    call c_f_pointer(c_loc(carray), c, [1])
    !$acc host_data use_device(a, b, c) if_present
    call GROUPED(resol_id, blas_id, transa, transb, m, n, k, alpha, a, lda, offseta, b, ldb, &
                 offsetb, beta, c, ldc, offsetc, batchcount, int(acc_get_hip_stream(stream), c_size_t), &
                 address_of(alloc))
    !$acc end host_data
  end subroutine
#undef REAL_KIND
#undef BATCHED
#undef GROUPED
#undef BATCHED_OVERLOAD
#undef GROUPED_OVERLOAD
#undef BATCHED_B_SHAPE
