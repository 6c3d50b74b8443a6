!> A weather model's spectral transform, to the grid and back, through HICBLAS and HICFFT.
!>
!>     sheaf-legendre [--all-latitudes] [TRUNCATION [FIELDS]]
!>     mpirun -n RANKS sheaf-legendre-mpi ...
program legendre
  use, intrinsic :: iso_fortran_env, only: error_unit
  use ec_parkind, only: jprd
  use hipfort, only: hipGetDeviceCount, hipInit, hipSetDevice
  use hipfort_check, only: hipCheck
  use ranks
  use sheaf, only: sheaf_backend, sheaf_threads
  use sphere
  use stages
  use transform_double, only: round_trip_double => round_trip
  use transform_single, only: round_trip_single => round_trip
  implicit none

  ! Past this truncation the recurrence for the Legendre functions starts from values that underflow.
  integer, parameter :: highest_truncation = 1279
  ! Below this one, what the reduced grid leaves out comes close to the limit for double precision, or exceeds it.
  integer, parameter :: lowest_reduced = 79
  integer :: truncation = 159, fields = 137, devices, rank_on_node, stage
  real(jprd) :: threads
  logical :: reduced = .true., passed = .true.
  type(gaussian_grid) :: grid
  type(outcome) :: double, single

  call start_ranks(rank_on_node)
  call read_arguments()
  if (truncation < lowest_reduced) reduced = .false.
  call hipCheck(hipInit(0))
  call hipCheck(hipGetDeviceCount(devices))
  call hipCheck(hipSetDevice(mod(rank_on_node, devices)))
  threads = total(real(sheaf_threads(), jprd))
  if (my_rank == 0) print '(a, i0, a, i0, 4a)', 'Spectral transform at T', truncation, ', ', fields, ' fields, ', &
    trim(merge('octahedral grid', 'all latitudes  ', reduced)), ', back end ', sheaf_backend()
  if (my_rank == 0 .and. rank_count > 1) print '(2x, 2(i0, a))', rank_count, ' ranks with ', nint(threads), ' threads'

  ! The reduced grid leaves out terms of about 1e-11; with all latitudes only rounding remains.
  grid = make_grid(truncation, reduced)
  double = round_trip_double(grid, fields)
  single = round_trip_single(grid, fields)
  if (my_rank == 0) then
    print '(2x, a, t28, 2a10)', 'milliseconds', 'double', 'single'
    print '(2x, a, t28, 2f10.2)', &
      (stage_names(stage), 1000 * double%seconds(stage), 1000 * single%seconds(stage), stage = 1, size(stage_names))
  end if
  call report('double', double, 1e-10_jprd)
  call report('single', single, 1e-4_jprd)
  call stop_ranks()
  if (.not. passed) stop 1, quiet=.true.

contains

  subroutine report(precision, found, limit)
    character(*), intent(in) :: precision
    type(outcome), intent(in) :: found
    real(jprd), intent(in) :: limit
    logical :: is_right

    is_right = found%harmonic_error <= limit .and. found%round_trip_error <= limit
    passed = passed .and. is_right
    if (my_rank /= 0) return
    print '(2x, a, 2(a, es8.2), a, es7.1, 2a)', precision, ': known harmonic''s error ', found%harmonic_error, &
      ', round-trip error ', found%round_trip_error, ' (limit ', limit, ')   ', trim(merge('ok    ', 'FAILED', is_right))
  end subroutine

  subroutine read_arguments()
    character(64) :: word
    integer :: i, numbers

    numbers = 0
    do i = 1, command_argument_count()
      call get_command_argument(i, word)
      if (word == '--all-latitudes') then
        reduced = .false.
        cycle
      end if
      numbers = numbers + 1
      if (numbers == 1) truncation = number(word, 'TRUNCATION', highest_truncation)
      if (numbers == 2) fields = number(word, 'FIELDS', 100000)
      if (numbers > 2) call refuse('there are too many arguments')
    end do
  end subroutine

  integer function number(word, name, highest)
    character(*), intent(in) :: word, name
    integer, intent(in) :: highest
    character(160) :: complaint

    number = 0
    if (verify(trim(word), '0123456789') == 0 .and. len_trim(word) < 10) read (word, '(i64)') number
    if (number >= 1 .and. number <= highest) return
    write (complaint, '(4a, i0)') name, ' is "', trim(word), '", but must be a whole number from 1 to ', highest
    call refuse(trim(complaint))
  end function

  subroutine refuse(complaint)
    character(*), intent(in) :: complaint

    if (my_rank == 0) write (error_unit, '(a)') 'sheaf-legendre: ' // complaint, &
      'usage: sheaf-legendre [--all-latitudes] [TRUNCATION [FIELDS]]'
    call stop_ranks()
    stop 2, quiet=.true.
  end subroutine

end program legendre
