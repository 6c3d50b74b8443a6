!> The directions of a complex transform, which are the signs of its exponent.
module hipfort_hipfft_params
  use iso_c_binding
  implicit none

  integer(c_int), parameter :: HIPFFT_FORWARD = -1, HIPFFT_BACKWARD = 1, HIPFFT_INVERSE = HIPFFT_BACKWARD
end module hipfort_hipfft_params
