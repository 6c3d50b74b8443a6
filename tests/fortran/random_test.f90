! rocRAND and hipRAND, with addresses and with arrays.
program random_test
  use checks
  use hipfort
  use hipfort_check
  use hipfort_hiprand
  use hipfort_rocrand
  implicit none

  type(c_ptr) :: generator
  integer(c_int), pointer :: words(:)
  integer(c_int) :: first(2)
  real(c_double), target :: points(4, 2)

  call hipCheck(hipMalloc(words, 2))
  call rocrandCheck(rocrand_create_generator(generator, ROCRAND_RNG_PSEUDO_DEFAULT))
  call rocrandCheck(rocrand_set_offset(generator, 2_c_int64_t))
  call rocrandCheck(rocrand_generate(generator, c_loc(words), 1_c_size_t))
  call rocrandCheck(rocrand_set_offset(generator, 0_c_int64_t))
  call rocrandCheck(rocrand_generate(generator, words(2:), 1_c_size_t))
  call hipCheck(hipMemcpy(first, words, hipMemcpyDeviceToHost))
  call expect(all(first == [int(z'3f139bca'), int(z'62d407df')]), 'the first words of XORWOW')
  call rocrandCheck(rocrand_destroy_generator(generator))
  call hipCheck(hipFree(words))

  call hiprandCheck(hiprandCreateGeneratorHost(generator, HIPRAND_RNG_QUASI_SOBOL64))
  call hiprandCheck(hiprandSetQuasiRandomGeneratorDimensions(generator, 2))
  call hiprandCheck(hiprandGenerateUniformDouble(generator, points, 8_c_size_t))
  call expect(all(nint(4*points) == reshape([0, 2, 3, 1, 0, 2, 1, 3], [4, 2])), 'a column for each dimension')
  call expect(hiprandGenerateUniformDouble(generator, points(1, :), 2_c_size_t) == HIPRAND_STATUS_OUT_OF_RANGE, &
              'a row is refused')
  call hiprandCheck(hiprandDestroyGenerator(generator))
end program
