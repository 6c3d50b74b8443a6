!> The kinds that ecTrans's code names.
module ec_parkind
  use, intrinsic :: iso_c_binding, only: c_double, c_float, c_int32_t, c_int64_t
  implicit none
  private

  integer, parameter, public :: jpim = c_int32_t, jpib = c_int64_t
  integer, parameter, public :: jprm = c_float, jprd = c_double
end module ec_parkind
