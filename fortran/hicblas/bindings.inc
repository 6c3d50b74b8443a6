  ! A, B and C are arrays, or since ecTrans 1.7 their addresses. gfortran 12 may let c_loc match any type, and takes the
  ! last match, so the addresses come last.

  interface BATCHED
    module procedure BATCHED_ON_ARRAYS
    subroutine BATCHED(cta, ctb, m, n, k, alpha, a, lda, tda, b, ldb, tdb, beta, c, ldc, tdc, batchcount, &
        stream, alloc) bind(c, name=SYMBOL)
      import :: c_char, c_int, c_ptr, c_size_t, REAL_KIND
      character(kind=c_char), value :: cta, ctb
      integer(c_int), value :: m, n, k, lda, tda, ldb, tdb, ldc, tdc, batchcount
      real(REAL_KIND), value :: alpha, beta
      type(c_ptr), value :: a, b, c, alloc
      integer(c_size_t), intent(in) :: stream
    end subroutine
  end interface

  interface GROUPED
    module procedure GROUPED_ON_ARRAYS
    subroutine GROUPED(resol_id, blas_id, cta, ctb, m, n, k, alpha, a, lda, offseta, b, ldb, offsetb, beta, &
        c, ldc, offsetc, batchcount, stream, alloc) bind(c, name=SYMBOL // '_grouped')
      import :: c_char, c_int, c_int64_t, c_ptr, c_size_t, REAL_KIND
      integer(c_int), value :: resol_id, blas_id, m, lda, ldc, batchcount
      character(kind=c_char), value :: cta, ctb
      integer(c_int), intent(in) :: n(*), k(*), ldb(*)
      integer(c_int64_t), intent(in) :: offseta(*), offsetb(*), offsetc(*)
      real(REAL_KIND), value :: alpha, beta
      type(c_ptr), value :: a, b, c, alloc
      integer(c_size_t), intent(in) :: stream
    end subroutine
  end interface

  private :: BATCHED_ON_ARRAYS, GROUPED_ON_ARRAYS
#undef REAL_KIND
#undef BATCHED
#undef GROUPED
#undef BATCHED_ON_ARRAYS
#undef GROUPED_ON_ARRAYS
#undef SYMBOL
