!> The typed allocations and copies of hipfort, and the rest of the runtime from Fortran.
program memory_test
  use checks
  implicit none

  call allocations()
  call copies()
  call sections()
  call other_types()
  call streams_and_graphs()
  call registrations()
  call boxes()

contains

  subroutine boxes()
    type(hipExtent), parameter :: extent = hipExtent(2 * 4, 3, 2)
    type(hipPitchedPtr) :: array
    integer(c_int), target :: host(3, 4, 2)

    host = 1
    call hipCheck(hipMalloc3D(array, extent))
    call hipCheck(hipMemset3D(array, 0, extent))
    call hipCheck(hipMemcpy3D(hipMemcpy3DParms(c_null_ptr, hipPos(0, 0, 0), array, c_null_ptr, hipPos(4, 1, 0), &
                                               hipPitchedPtr(c_loc(host), 3 * 4, 3, 4), extent, hipMemcpyDeviceToHost)))
    call expect(all(host(2:, 2:, :) == 0) .and. sum(host) == 12, 'a box of an array')
    call hipCheck(hipFree(array%ptr))
  end subroutine

  subroutine registrations()
    use hipfort_hiphostregister
    real(c_double), pointer :: host(:, :), mapped(:, :)
    integer(c_size_t) :: bytes
    integer :: flags

    allocate (host(3, 400))
    call hipCheck(hipHostRegister(host, hipHostRegisterMapped))
    call hipCheck(hipMemPtrGetInfo(c_loc(host), bytes))
    call hipCheck(hipHostGetFlags(flags, host))
    call expect(bytes == 9600 .and. flags == hipHostRegisterMapped, 'a whole array is registered')
    call hipCheck(hipHostGetDevicePointer(mapped, host, 0))
    call expect(all(shape(mapped) == [3, 400]), 'the shape on the device')
    host(:, 1) = [1, 2, 3]
    call expect_values(mapped, [1, 2, 3], 'the values on the device')
    call hipCheck(hipHostUnregister(host))

    call hipCheck(hipHostRegister(host, 3, 100, hipHostRegisterDefault))
    call hipCheck(hipMemPtrGetInfo(c_loc(host), bytes))
    call expect(bytes == 2400, 'lengths are registered')
    call hipCheck(hipHostUnregister(c_loc(host)))
    call expect(hipHostRegister(host(1, :), 0) == hipErrorInvalidValue, 'a section is not registered')
    call expect_refusal(hipHostRegister(host(:2, :), 2, 400, 0), hipErrorInvalidValue, &
                        'hipHostRegister: hostPtr must be contiguous')
    deallocate (host)
  end subroutine

  subroutine allocations()
    real(c_double), pointer :: v(:), x(:, :), y(:, :), seven(:, :, :, :, :, :, :)
    real(c_double) :: host(3, 2)
    integer :: i

    host = reshape([(i, i = 1, 6)], shape(host))
    call hipCheck(hipMalloc(seven, 1, 2, 1, 2, 1, 2, 3))
    call expect(all(shape(seven) == [1, 2, 1, 2, 1, 2, 3]), 'lengths')
    call hipCheck(hipFree(seven))
    call expect(.not. associated(seven), 'hipFree nullifies')
    call hipCheck(hipFree(seven, only_if_allocated=.true.))
    call hipCheck(hipMalloc(x, 2_c_size_t, 5_c_size_t))
    call expect(all(shape(x) == [2, 5]), 'wide lengths')
    call hipCheck(hipMalloc(x, dims=[2, 3], lbounds=[0, -1]))
    call expect(all(lbound(x) == [0, -1]) .and. all(ubound(x) == [1, 1]), 'dims and lbounds')
    call hipCheck(hipMalloc(v, dims8=[4_c_int64_t], lbounds8=[5_c_int64_t]))
    call expect(lbound(v, 1) == 5 .and. ubound(v, 1) == 8, 'dims8 and lbounds8')
    call hipCheck(hipMalloc(v, 0))
    call expect(size(v) == 0, 'an empty array')
    call hipCheck(hipFree(v))

    call hipCheck(hipMalloc(x, source=host(::2, :)))
    call hipCheck(hipMalloc(y, dsource=x))
    call expect(all(shape(y) == [2, 2]), 'the shape of dsource')
    call expect_values(y, [1, 3, 4, 6], 'a section as source, then dsource')
    call expect(hipMalloc(y, dsource=x(1:1, :)) == hipErrorInvalidValue, 'a section as dsource')
    call expect(hipMalloc(seven, 9999, 9999, 9999, 9999, 9999, 9999, 9999) == hipErrorOutOfMemory, 'a huge size')

    call hipCheck(hipHostMalloc(v, source=host(:, 2), flags=hipHostMallocDefault))
    call expect(all(nint(v) == [4, 5, 6]), 'pinned memory')
    call hipCheck(hipHostFree(v))
    call hipCheck(hipMallocManaged(v, 3, hipMemAttachGlobal))
    v = [7, 8, 9]
    call expect_values(v, [7, 8, 9], 'managed memory')
  end subroutine

  subroutine copies()
    real(c_double), pointer :: x(:, :)
    real(c_double), target :: host(3, 2)
    integer :: i

    host = reshape([(i, i = 1, 6)], shape(host))
    call hipCheck(hipMalloc(x, mold=host))
    call hipCheck(hipMemcpy(x, host, hipMemcpyHostToDevice))
    call expect_values(x, [1, 2, 3, 4, 5, 6], 'a whole array')
    call hipCheck(hipMemcpy(dest=x(2, 1), src=host(1, 2), length=2_c_size_t, myKind=hipMemcpyHostToDevice))
    call expect_values(x, [-1, 4, 5, -1], 'a length counts elements')
    call hipCheck(hipMemcpy(c_loc(x), c_loc(host), sizeBytes=16_c_size_t, myKind=hipMemcpyHostToDevice))
    call expect_values(x, [1, 2, -1], 'addresses count bytes')
    call hipCheck(hipMemcpyAsync(x(:, 2), host(:, 1), hipMemcpyHostToDevice, c_null_ptr))
    call hipCheck(hipMemcpyAsync(x, host, 1, hipMemcpyHostToDevice, c_null_ptr))
    call expect_values(x, [1, -1, -1, 1, 2, 3], 'copies on a stream')
    call hipCheck(hipMemcpy2D(x, 2, host, 3, 2, 2, hipMemcpyHostToDevice))
    call expect_values(x, [1, 2, 4, 5, -1], 'pitches count elements')

    call expect(hipMemcpy(x(:2, :), host(:2, :), hipMemcpyHostToDevice) == hipErrorInvalidValue, 'a section')
    call expect(hipMemcpy(x, host, -1, hipMemcpyHostToDevice) == hipErrorInvalidValue, 'a negative length')
    call expect(hipMemcpy(x, host(:, :1), hipMemcpyHostToDevice) == hipErrorInvalidValue, 'a short source')
    call expect(sheaf_last_error() == 'hipMemcpy: src is smaller than dest', 'its message')
  end subroutine

  subroutine sections()
    type :: particle
      real(c_double) :: mass, speed
    end type
    type(particle), target :: particles(2)
    real(c_double), pointer :: x(:, :), copy(:), speeds(:)
    real(c_double), allocatable :: nothing(:)
    real(c_double) :: host(3, 2)
    integer, parameter :: bad = hipErrorInvalidValue, up = hipMemcpyHostToDevice
    integer :: i

    host = reshape([(i, i = 1, 6)], shape(host))
    particles = [particle(1, 2), particle(3, 4)]
    call hipCheck(hipMalloc(x, source=-host))
    call expect_refusal(hipMemcpy(x, host(1, :), 2, up), bad, 'hipMemcpy: src must be contiguous')
    call expect_refusal(hipMemcpy(x(3:1:-1, 1), host, 3, up), bad, 'hipMemcpy: dest must be contiguous')
    call expect_refusal(hipMemcpy(x(:0, 1), host, 1, up), bad, 'hipMemcpy: dest is empty')
    call expect_refusal(hipMemcpyAsync(x, host(:2, :), 2, up, c_null_ptr), bad, &
                        'hipMemcpyAsync: src must be contiguous')
    call expect_refusal(hipMemcpy2D(x(:2, :), 2, host, 3, 2, 2, up), bad, &
                        'hipMemcpy2D: dpitch steps by 2, but dest is a section whose step in memory is 3')
    call expect_refusal(hipMemcpy2DAsync(x, 3, host(:2, :), 3, 3, 2, up, c_null_ptr), bad, &
                        'hipMemcpy2DAsync: the call reaches outside src')
    call expect_refusal(hipMalloc(copy, dsource=x), bad, 'hipMalloc: dsource must have the rank of ptr')
    speeds => particles%speed
    call through_a_pointer(speeds, x)
    allocate (nothing(5:1))
    call hipCheck(hipMemcpy(nothing, x(:0, 1), hipMemcpyDeviceToHost))
    call expect_values(x, [-1, -2, -3, -4, -5, -6], 'refused and empty copies change nothing')

    call hipCheck(hipMemcpy2D(x(2:, :), 3, host(:2, :), 3, 2, 2, up))
    call expect_values(x, [-1, 1, 2, -1, 4, 5], 'blocks with their pitches')
    call hipCheck(hipMemcpy(x, host([3, 1], 2), 2, up))
    call expect_values(x, [6, 4], 'a vector subscript')
    ! Whether components reach hipMemcpy as a temporary or as a section is up to the compiler.
    call expect_values(x, merge([1, 3], [-1, -1], hipMemcpy(x, particles%mass, 2, up) == hipSuccess), 'components')
  end subroutine

  !> Here no compiler knows that the pointer's elements are apart.
  subroutine through_a_pointer(speeds, x)
    real(c_double), pointer, intent(in) :: speeds(:), x(:, :)
    real(c_double), pointer :: copy(:)

    call expect_refusal(hipMemcpy(x, speeds, 2, hipMemcpyHostToDevice), hipErrorInvalidValue, &
                        'hipMemcpy: src must be contiguous')
    call expect_refusal(hipMalloc(copy, dsource=speeds), hipErrorInvalidValue, 'hipMalloc: dsource must be contiguous')
    call hipCheck(hipMalloc(copy, source=speeds))
    call expect_values(copy, [2, 4], 'components as source')
  end subroutine

  subroutine other_types()
    logical(c_bool), pointer :: flags(:)
    integer(c_int64_t), pointer :: wide(:)
    complex(c_float_complex), pointer :: z
    logical(c_bool) :: host_flags(3)
    integer(c_int64_t) :: host_wide(2)
    complex(c_float_complex) :: host_z

    call hipCheck(hipMalloc(flags, source=logical([.true., .false., .true.], c_bool)))
    call hipCheck(hipMalloc(wide, source=[1_c_int64_t, huge(1_c_int64_t)]))
    call hipCheck(hipMalloc(z, source=(1., 2.)))
    call hipCheck(hipMemcpy(host_flags, flags, hipMemcpyDeviceToHost))
    call hipCheck(hipMemcpy(host_wide, wide, hipMemcpyDeviceToHost))
    call hipCheck(hipMemcpy(host_z, z, hipMemcpyDeviceToHost))
    call expect(all(logical(host_flags) .eqv. [.true., .false., .true.]), 'logicals')
    call expect(host_wide(2) == huge(host_wide), 'wide integers')
    call expect(nint(host_z%im) == 2, 'a complex scalar')
    call hipCheck(hipFree(z))
  end subroutine

  subroutine streams_and_graphs()
    type(c_ptr) :: stream, start, finish, graph, executable
    type(hipDeviceProp_t) :: facts
    real(c_double), pointer :: x(:)
    real(c_float), target :: typed, by_address
    integer(c_size_t) :: bytes

    call hipCheck(hipGetDeviceProperties(facts, 0))
    call hipCheck(hipDeviceTotalMem(bytes, 0))
    call expect(c_sizeof(facts) == 792 .and. facts%totalGlobalMem == bytes .and. facts%managedMemory == 1, 'properties')

    call hipCheck(hipMalloc(x, source=[1d0, 2d0]))
    call hipCheck(hipStreamCreate(stream))
    call hipCheck(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal))
    call hipCheck(hipMemcpyAsync(x(2), x(1), hipMemcpyDeviceToDevice, stream))
    call hipCheck(hipStreamEndCapture(stream, graph))
    call hipCheck(hipGraphInstantiateWithFlags(executable, graph, 0_c_int64_t))
    call hipCheck(hipEventCreate(start))
    call hipCheck(hipEventCreate(finish))
    call hipCheck(hipEventRecord(start, stream))
    call hipCheck(hipGraphLaunch(executable, stream))
    call hipCheck(hipEventRecord(finish, stream))
    call expect_values(x, [1, 1], 'a replayed copy')
    call hipCheck(hipEventElapsedTime(c_loc(by_address), start, myStop=finish))
    call hipCheck(hipEventElapsedTime(typed, start, finish))
    call expect(typed >= 0 .and. abs(typed - by_address) <= 0, 'a result by address or as a variable')
  end subroutine

end program memory_test
