!> A thousand small products in one call: C(:,:,i) = A(:,:,i) B, where A(:,:,i) is i times the identity.
program batched_gemm
  use hipfort
  use hipfort_check
  use hipfort_hipblas
  implicit none
  integer, parameter :: count = 1000
  real, parameter :: identity(4) = [1, 0, 0, 1]
  type(c_ptr) :: handle
  real, pointer :: a(:, :, :), b(:, :), c(:, :, :)
  real :: last(2, 2)
  integer :: i

  call hipblasCheck(hipblasCreate(handle))
  call hipCheck(hipMalloc(a, source=reshape([(i * identity, i = 1, count)], [2, 2, count])))
  call hipCheck(hipMalloc(b, source=reshape([5., 7., 6., 8.], [2, 2])))
  call hipCheck(hipMalloc(c, mold=a))

  ! A stride of 0 uses the same B for every member.
  call hipblasCheck(hipblasSgemmStridedBatched(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, 2, 2, 2, 1., a, 2, 4_c_int64_t, &
                                               b, 2, 0_c_int64_t, 0., c, 2, 4_c_int64_t, count))

  call hipCheck(hipMemcpy(last, c(:, :, count), hipMemcpyDeviceToHost))
  print '(a, 4(1x, i0))', 'last product, by rows:', nint(transpose(last))
  call hipCheck(hipFree(a))
  call hipCheck(hipFree(b))
  call hipCheck(hipFree(c))
  call hipblasCheck(hipblasDestroy(handle))
end program
