  ! A generic name matches ranks, so these take any: a program passes whatever it would to an assumed-size dummy.

  subroutine BATCHED_ON_ARRAYS(cta, ctb, m, n, k, alpha, a, lda, tda, b, ldb, tdb, beta, c, ldc, tdc, batchcount, &
      stream, alloc)
    character(kind=c_char), value :: cta, ctb
    integer(c_int), intent(in) :: m, n, k, lda, tda, ldb, tdb, ldc, tdc, batchcount
    real(REAL_KIND), intent(in) :: alpha, beta
    real(REAL_KIND), intent(in), target, contiguous :: a(..), b(..)
    real(REAL_KIND), intent(inout), target, contiguous :: c(..)
    integer(c_size_t), intent(in) :: stream
    type(c_ptr), intent(in) :: alloc

    call BATCHED(cta, ctb, m, n, k, alpha, c_loc(a), lda, tda, c_loc(b), ldb, tdb, beta, &
                 c_loc(c), ldc, tdc, batchcount, stream, alloc)
  end subroutine

  subroutine GROUPED_ON_ARRAYS(resol_id, blas_id, cta, ctb, m, n, k, alpha, a, lda, offseta, b, ldb, offsetb, beta, &
      c, ldc, offsetc, batchcount, stream, alloc)
    integer(c_int), intent(in) :: resol_id, blas_id, m, lda, ldc, batchcount
    character(kind=c_char), value :: cta, ctb
    integer(c_int), intent(in), target, contiguous :: n(..), k(..), ldb(..)
    integer(c_int64_t), intent(in), target, contiguous :: offseta(..), offsetb(..), offsetc(..)
    real(REAL_KIND), intent(in) :: alpha, beta
    real(REAL_KIND), intent(in), target, contiguous :: a(..), b(..)
    real(REAL_KIND), intent(inout), target, contiguous :: c(..)
    integer(c_size_t), intent(in) :: stream
    type(c_ptr), intent(in) :: alloc

    call GROUPED(resol_id, blas_id, cta, ctb, m, sizes(n), sizes(k), alpha, c_loc(a), lda, places(offseta), &
                 c_loc(b), sizes(ldb), places(offsetb), beta, c_loc(c), ldc, places(offsetc), batchcount, stream, alloc)

  contains

    function sizes(first)
      integer(c_int), intent(in), target :: first(..)
      integer(c_int), pointer, contiguous :: sizes(:)
      call c_f_pointer(c_loc(first), sizes, [max(batchcount, 0)])
    end function

    function places(first)
      integer(c_int64_t), intent(in), target :: first(..)
      integer(c_int64_t), pointer, contiguous :: places(:)
      call c_f_pointer(c_loc(first), places, [max(batchcount, 0)])
    end function

  end subroutine
#undef BATCHED_ON_ARRAYS
#undef GROUPED_ON_ARRAYS
