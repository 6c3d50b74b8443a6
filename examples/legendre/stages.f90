!> The stages of a transform there and back, and what a run finds out about them.
module stages
  use ec_parkind, only: jpib, jprd
  use ranks, only: total
  implicit none
  private :: jpib, jprd, total

  integer, parameter :: inverse_legendre = 1, to_latitudes = 2, inverse_fourier = 3
  integer, parameter :: direct_fourier = 4, to_wavenumbers = 5, direct_legendre = 6
  character(*), parameter :: stage_names(6) = [character(24) :: &
    'inverse Legendre', 'transposition (on host)', 'inverse Fourier', &
    'direct Fourier', 'transposition (on host)', 'direct Legendre']

  type :: outcome
    real(jprd) :: harmonic_error, round_trip_error  !< Both are relative.
    real(jprd) :: seconds(size(stage_names))
  end type

contains

  !> The time in seconds, once every rank has asked for it.
  real(jprd) function shared_clock()
    integer(jpib) :: ticks, ticks_per_second

    shared_clock = total(0.0_jprd)
    call system_clock(ticks, ticks_per_second)
    shared_clock = real(ticks, jprd) / real(ticks_per_second, jprd)
  end function

end module stages
