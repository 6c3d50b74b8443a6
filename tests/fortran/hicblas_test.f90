module free_listener
  use, intrinsic :: iso_c_binding
  implicit none
  integer :: calls = 0
  integer(c_size_t) :: freed = 0

contains

  subroutine on_free(ptr, sz) bind(c)
    integer(c_int8_t), target :: ptr(:)
    integer(c_size_t), value :: sz
    calls = calls + 1
    if (size(ptr, kind=c_size_t) == sz) freed = sz
  end subroutine

end module free_listener

!> HICBLAS_MOD's bindings and overloads, and the growing allocator.
program hicblas_test
  use checks
  use ec_parkind
  use free_listener
  use growing_allocator_mod
  use hicblas_mod
  implicit none
  integer, parameter :: mn(4) = [19, 43, 22, 50], two(3) = 2, k(3) = [2, 0, 2]
  integer(jpib), parameter :: offsets(3) = [0, 4, 8], same(3) = 0
  type(growing_allocation_type), pointer :: alloc

  allocate (alloc)
  call allocator()
  call double_precision()
  call single_precision()
  call clean_gemm(resol_id=1)
  call destroy_growing_allocator(alloc)

contains

  subroutine allocator()
    type(c_ptr) :: first
    type(hipPointerAttribute_t) :: attributes

    call destroy_growing_allocator(alloc)
    call reallocate_growing_allocation(alloc, 100_c_size_t)
    first = c_loc(alloc%ptr)
    call hipCheck(hipPointerGetAttributes(attributes, first))
    call expect(attributes%type == hipMemoryTypeDevice, 'the block is device memory')
    call register_free_function(alloc, on_free)
    call register_free_function(alloc=alloc, free_func=on_free)
    call reallocate_growing_allocation(alloc, 50_c_size_t)
    call expect(c_associated(first, c_loc(alloc%ptr)) .and. size(alloc%ptr) == 100 .and. calls == 0, 'it never shrinks')
    call reallocate_growing_allocation(alloc, sz=200_c_size_t)
    call expect(size(alloc%ptr) == 200 .and. calls == 1 .and. freed == 100, 'growing tells each listener once')
    call register_free_function(alloc, on_free)
    call destroy_growing_allocator(alloc)
    call expect(.not. associated(alloc%ptr) .and. calls == 2 .and. freed == 200, 'so does destroying')
    call reallocate_growing_allocation(alloc, 1000_c_size_t)
  end subroutine

  subroutine double_precision()
    real(jprd), pointer :: a(:), b(:, :), c(:), larger(:, :)

    call hipCheck(hipMalloc(a, source=real([1, 3, 2, 4, 2, 6, 4, 8], jprd)))
    call hipCheck(hipMalloc(b, source=reshape(real([5, 7, 6, 8], jprd), [2, 2])))
    call c_f_pointer(c_loc(alloc%ptr), c, [12])
    call hipCheck(hipMemcpy(c, spread(7.0_jprd, 1, 12), hipMemcpyHostToDevice))

    call hip_dgemm_grouped_overload(resol_id=1, blas_id=11, transa='N', transb='N', m=2, n=two, k=k, alpha=1.0_jprd, &
      aarray=a, lda=2, offseta=same, barray=b, ldb=k, offsetb=same, beta=0.0_jprd, carray=c, ldc=2, offsetc=offsets, &
      batchcount=3, stream=1_c_int, alloc=alloc)
    call expect_values(c, [mn, 7, 7, 7, 7, mn], 'the grouped overload, with an empty group')
    call hip_dgemm_grouped(resol_id=1, blas_id=11, cta='N', ctb='N', m=2, n=two, k=two, alpha=1.0_jprd, a=a, lda=2, &
      offseta=offsets, b=b, ldb=two, offsetb=same, beta=0.0_jprd, c=c, ldc=2, offsetc=offsets, batchcount=2, &
      stream=0_c_size_t, alloc=c_null_ptr)
    call expect_values(c, [mn, 2 * mn, -1], 'the grouped binding')
    call hip_dgemm_batched_overload(transa='N', transb='T', m=2, n=2, k=2, alpha=1.0_jprd, aarray=a, lda=2, stridea=4, &
      barray=b, ldb=2, strideb=0, beta=1.0_jprd, carray=c, ldc=2, stridec=4, batchcount=2, stream=1_c_int, alloc=alloc)
    call expect_values(c, [17, 39, 23, 53, 34, 78, 46, 106] - 1, 'the batched overload')
    call hip_dgemm_batched(cta='N', ctb='N', m=2, n=2, k=2, alpha=1.0_jprd, a=a, lda=2, tda=4, b=b, ldb=2, tdb=0, &
      beta=0.0_jprd, c=c, ldc=2, tdc=4, batchcount=2, stream=0_c_size_t, alloc=c_null_ptr)
    call expect_values(c, [mn, 2 * mn], 'the batched binding')
    call hip_dgemm_batched('N', 'N', 2, 2, 2, 1.0_jprd, a(5), 2, 0, b(1, 1), 2, 0, 0.0_jprd, c(3:), 2, 0, 1, &
                           0_c_size_t, c_null_ptr)
    call expect_values(c, [-1, -1, 2 * mn], 'the batched binding, from elements')
    call hip_dgemm_batched('N', 'N', 2, 2, 2, 1.0_jprd, c_loc(a), 2, 4, c_loc(b), 2, 0, 0.0_jprd, c_loc(c), 2, 4, 2, &
                           0_c_size_t, c_loc(alloc))
    call expect_values(c, [mn, 2 * mn], 'the batched binding, with addresses')
    call hip_dgemm_grouped(1, 11, 'N', 'N', 2, two, two, 1.0_jprd, c_loc(a), 2, offsets, c_loc(b), two, same, &
                           0.0_jprd, c_loc(c), 2, offsets, 2, 0_c_size_t, c_loc(alloc))
    call expect_values(c, [mn, 2 * mn, -1], 'the grouped binding, with addresses')
    call hip_dgemm_grouped(1, 11, 'N', 'N', 2, 2, k(::2), 1.0_jprd, a, 2, offsets(2), b, two, same, 0.0_jprd, c, 2, &
                           offsets(2:), 1, 0_c_size_t, c_null_ptr)
    call expect_values(c, [-1, -1, -1, -1, 2 * mn], 'the grouped binding, with sizes of any rank')
    call hipCheck(hipMalloc(larger, source=reshape(real([0, 5, 7, 0, 6, 8], jprd), [3, 2])))
    call hip_dgemm_batched_overload('N', 'N', 1, 2, 2, 1.0_jprd, a(::2), 2, 0, larger(2:, :), 3, 0, 0.0_jprd, c(::3), &
                                    3, 0, 1, 1_c_int, alloc)
    call expect_values(c, [19, -1, -1, 22], 'sections with their own steps')
  end subroutine

  subroutine single_precision()
    real(jprm), pointer :: a(:), b(:), c(:)
    real(jprm) :: host(12)

    call hipCheck(hipMalloc(a, source=real([1, 3, 2, 4], jprm)))
    call hipCheck(hipMalloc(b, source=real([5, 7, 6, 8], jprm)))
    call hipCheck(hipMalloc(c, 12))
    call hip_sgemm_batched_overload('N', 'N', 2, 2, 2, 2.0_jprm, a, 2, 0, b, 2, 0, 0.0_jprm, c, 2, 4, 3, 1_c_int, alloc)
    call hip_sgemm_grouped_overload(1, 11, 'N', 'N', 2, two, k, 1.0_jprm, a, 2, same, b, k, same, 1.0_jprm, c, 2, &
                                    offsets, 3, 1_c_int, alloc)
    call hipCheck(hipMemcpy(host, c, hipMemcpyDeviceToHost))
    call expect(all(nint(host) == [3 * mn, 2 * mn, 3 * mn]), 'the overloads in single precision')
    call hip_sgemm_batched('N', 'N', 2, 2, 2, 1.0_jprm, c_loc(a), 2, 0, c_loc(b), 2, 0, 0.0_jprm, c_loc(c), 2, 4, 3, &
                           0_c_size_t, c_null_ptr)
    call hip_sgemm_grouped(1, 11, 'N', 'N', 2, two, k, 1.0_jprm, c_loc(a), 2, same, c_loc(b), k, same, 1.0_jprm, &
                           c_loc(c), 2, offsets, 3, 0_c_size_t, c_null_ptr)
    call hipCheck(hipMemcpy(host, c, hipMemcpyDeviceToHost))
    call expect(all(nint(host) == [2 * mn, mn, 2 * mn]), 'the bindings in single precision')
  end subroutine

end program hicblas_test
