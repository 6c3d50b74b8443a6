!> One sum of magnitudes for each column of a matrix.
program batched_asum
  use hipfort; use hipfort_check; use hipfort_rocblas
  type(c_ptr) :: handle
  real, pointer :: x(:, :)
  real :: sums(3)

  call rocblasCheck(rocblas_create_handle(handle))
  call hipCheck(hipMalloc(x, source=reshape([1., -2., 3., -4., 5., -6.], [2, 3])))
  call rocblasCheck(rocblas_sasum_batched(handle, 2, x, 1, 3, sums))
  print '(a, 3f5.1)', 'sums:', sums
  call hipCheck(hipFree(x))
  call rocblasCheck(rocblas_destroy_handle(handle))
end program
