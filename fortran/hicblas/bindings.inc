    subroutine BATCHED(cta, ctb, m, n, k, alpha, a, lda, tda, b, ldb, tdb, beta, c, ldc, tdc, batchcount, &
        stream, alloc) bind(c, name=SYMBOL)
      import
      character(kind=c_char), value :: cta, ctb
      integer(c_int), value :: m, n, k, lda, tda, ldb, tdb, ldc, tdc, batchcount
      real(REAL_KIND), value :: alpha, beta
      real(REAL_KIND), intent(in) :: a(lda, *), b(ldb, *)
      real(REAL_KIND), intent(inout) :: c(ldc, *)
      integer(c_size_t), intent(in) :: stream
      type(c_ptr), value :: alloc
    end subroutine

    subroutine GROUPED(resol_id, blas_id, cta, ctb, m, n, k, alpha, a, lda, offseta, b, ldb, offsetb, beta, &
        c, ldc, offsetc, batchcount, stream, alloc) bind(c, name=SYMBOL // '_grouped')
      import
      integer(c_int), value :: resol_id, blas_id, m, lda, ldc, batchcount
      character(kind=c_char), value :: cta, ctb
      integer(c_int), intent(in) :: n(*), k(*), ldb(*)
      integer(c_int64_t), intent(in) :: offseta(*), offsetb(*), offsetc(*)
      real(REAL_KIND), value :: alpha, beta
      real(REAL_KIND), intent(in) :: a(*), b(*)
      real(REAL_KIND), intent(inout) :: c(*)
      integer(c_size_t), intent(in) :: stream
      type(c_ptr), value :: alloc
    end subroutine
#undef REAL_KIND
#undef BATCHED
#undef GROUPED
#undef SYMBOL
