  ! A whole spectral transform, from the coefficients to the grid and back.
  !
  ! A rank has every latitude of its wavenumbers for the Legendre half, and every wavenumber of its latitudes for the
  ! Fourier half. In between the data is transposed. This example does that on the host, where a model has kernels.
  use ec_parkind, only: jprd
  use ranks, only: exchange, total
  use sphere
  use stages
  use transposition
  implicit none
  private
  public :: round_trip

contains

  !> Takes a known harmonic to the grid, which also makes the plans. Then it takes random fields there and back.
  type(outcome) function round_trip(grid, fields) result(found)
    type(gaussian_grid), intent(in) :: grid
    integer, intent(in) :: fields
    type(part) :: parts(symmetric:antisymmetric)
    type(circles) :: band
    type(message_layout) :: home, away
    real(jprd), allocatable :: original(:), change(:), columns(:, :, :)
    integer :: i, stage

    home = messages(grid, by_latitude=.false.)
    away = messages(grid, by_latitude=.true.)
    allocate (columns(2 * fields, size(away%latitude), symmetric:antisymmetric))
    call set_up_circles(band, grid, fields)
    do i = symmetric, antisymmetric
      call set_up_part(parts(i), grid, fields, i)
      call set_known_harmonic(parts(i))
    end do
    do stage = inverse_legendre, inverse_fourier
      call run(stage)
    end do
    found%harmonic_error = error_from_harmonic(band)

    do i = symmetric, antisymmetric
      call set_random_fields(parts(i))
    end do
    allocate (original, source=[coefficients(parts(symmetric)), coefficients(parts(antisymmetric))])
    do stage = inverse_legendre, direct_legendre
      found%seconds(stage) = best_time(stage)
    end do
    allocate (change, source=[coefficients(parts(symmetric)), coefficients(parts(antisymmetric))] - original)
    found%round_trip_error = sqrt(total(sum(change**2)))
    found%round_trip_error = found%round_trip_error / sqrt(total(sum(original**2)))

    do i = symmetric, antisymmetric
      call tear_down_part(parts(i))
    end do
    call tear_down_circles(band)

  contains

    !> Every stage keeps its input, so it can be repeated. Only the library's are worth that.
    real(jprd) function best_time(timed)
      integer, intent(in) :: timed
      real(jprd) :: start
      integer :: repeat

      best_time = huge(best_time)
      do repeat = 1, merge(1, 3, timed == to_latitudes .or. timed == to_wavenumbers)
        start = shared_clock()
        call run(timed)
        best_time = min(best_time, shared_clock() - start)
      end do
    end function

    subroutine run(which)
      integer, intent(in) :: which
      real(jprd), allocatable :: at_home(:, :)
      integer :: parity

      select case (which)
      case (inverse_legendre, direct_legendre)
        call legendre_transform(parts, inverse=which == inverse_legendre)
      case (inverse_fourier, direct_fourier)
        call fourier_transform(band, inverse=which == inverse_fourier)
      case (to_latitudes)
        allocate (at_home(2 * fields, size(home%latitude)))
        do parity = symmetric, antisymmetric
          call get_columns(parts(parity), grid, home, at_home)
          call exchange(at_home, home%counts, columns(:, :, parity), away%counts)
        end do
        call join_hemispheres(band, away, columns)
      case (to_wavenumbers)
        allocate (at_home(2 * fields, size(home%latitude)))
        call split_hemispheres(band, grid, away, columns)
        do parity = symmetric, antisymmetric
          call exchange(columns(:, :, parity), away%counts, at_home, home%counts)
          call put_columns(parts(parity), grid, home, at_home)
        end do
      end select
    end subroutine

  end function
