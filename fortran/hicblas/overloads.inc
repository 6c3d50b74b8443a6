  ! B goes by its first element, because gfortran's OpenACC takes no assumed-size array.

  subroutine BATCHED_OVERLOAD(transa, transb, m, n, k, alpha, aarray, lda, stridea, barray, ldb, strideb, &
      beta, carray, ldc, stridec, batchcount, stream, alloc)
    character(kind=c_char), value :: transa, transb
    integer(jpim), intent(in) :: m, n, k, lda, stridea, ldb, strideb, ldc, stridec, batchcount
    real(REAL_KIND), intent(in) :: alpha, beta, aarray(:)
    real(REAL_KIND), intent(in), target :: barray(BATCHED_B_SHAPE)
    real(REAL_KIND), intent(inout) :: carray(:)
    integer(c_int), intent(in) :: stream
    type(growing_allocation_type), pointer, intent(in) :: alloc
    real(REAL_KIND), pointer, contiguous :: b(:)

    call c_f_pointer(c_loc(barray), b, [1])
    !$acc host_data use_device(aarray, b, carray) if_present
    call BATCHED(transa, transb, m, n, k, alpha, aarray, lda, stridea, b, ldb, strideb, beta, &
                 carray, ldc, stridec, batchcount, int(acc_get_hip_stream(stream), c_size_t), address_of(alloc))
    !$acc end host_data
  end subroutine

  subroutine GROUPED_OVERLOAD(resol_id, blas_id, transa, transb, m, n, k, alpha, aarray, lda, offseta, &
      barray, ldb, offsetb, beta, carray, ldc, offsetc, batchcount, stream, alloc)
    integer(jpim), intent(in) :: resol_id, blas_id, m, n(:), k(:), lda, ldb(:), ldc, batchcount
    character(kind=c_char), value :: transa, transb
    integer(jpib), intent(in) :: offseta(:), offsetb(:), offsetc(:)
    real(REAL_KIND), intent(in) :: alpha, beta, aarray(:)
    real(REAL_KIND), intent(in), target :: barray(*)
    real(REAL_KIND), intent(inout) :: carray(:)
    integer(c_int), intent(in) :: stream
    type(growing_allocation_type), pointer, intent(in) :: alloc
    real(REAL_KIND), pointer, contiguous :: b(:)

    call check_groups([size(n), size(k), size(ldb), size(offseta), size(offsetb), size(offsetc)], batchcount)
    call c_f_pointer(c_loc(barray), b, [1])
    !$acc host_data use_device(aarray, b, carray) if_present
    call GROUPED(resol_id, blas_id, transa, transb, m, n, k, alpha, aarray, lda, offseta, b, ldb, &
                 offsetb, beta, carray, ldc, offsetc, batchcount, int(acc_get_hip_stream(stream), c_size_t), &
                 address_of(alloc))
    !$acc end host_data
  end subroutine
#undef REAL_KIND
#undef BATCHED
#undef GROUPED
#undef BATCHED_OVERLOAD
#undef GROUPED_OVERLOAD
#undef BATCHED_B_SHAPE
