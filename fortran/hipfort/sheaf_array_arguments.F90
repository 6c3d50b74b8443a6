!> How the generated BLAS wrappers find the members of a batch in a Fortran array.
!> Nothing here reads an array's data, which may be on a GPU.
module sheaf_array_arguments
  use, intrinsic :: iso_c_binding
  use sheaf, only: sheaf_set_last_error
  implicit none
  private
  public :: lacks_members, member_stride

  !> The distance in elements between members of rank `member_rank`. An array of no higher rank holds them back to
  !> back, `packed` apart.
  interface member_stride
    procedure :: stride_r4, stride_r8, stride_c4, stride_c8
  end interface

contains

  !> True, with a sentence, if `x` does not hold `count` evenly spaced members.
  logical function lacks_members(routine, name, x, member_rank, count)
    character(*), intent(in) :: routine, name
    type(*) :: x(..)
    integer, intent(in) :: member_rank
    integer(c_int), intent(in) :: count
    integer(c_int64_t) :: extents(rank(x)), members
    character(120) :: sentence

    lacks_members = .false.
    if (rank(x) <= member_rank) return
    extents = shape(x, c_int64_t)
    if (extents(rank(x)) < 0) return  ! An assumed-size array does not know its last extent.
    members = product(extents(member_rank + 1:))
    if (members < count) then
      write (sentence, '(a, i0, 3a, i0)') 'the batch has ', count, ' members, but ', name, ' holds ', members
    else if (rank(x) > member_rank + 1 .and. .not. is_contiguous(x)) then
      sentence = name // ' counts its members in several dimensions, so it must be contiguous'
    else
      return
    end if
    call sheaf_set_last_error(routine, sentence)
    lacks_members = .true.
  end function

  integer(c_int64_t) function distance(from, to, element_bits)
    type(c_ptr), intent(in) :: from, to
    integer, intent(in) :: element_bits
    distance = (transfer(to, 0_c_intptr_t) - transfer(from, 0_c_intptr_t)) / (element_bits / 8)
  end function

  integer(c_int64_t) function stride_r4(x, member_rank, packed) result(stride)
    real(c_float), target :: x(..)
#include "member_stride.inc"
  end function

  integer(c_int64_t) function stride_r8(x, member_rank, packed) result(stride)
    real(c_double), target :: x(..)
#include "member_stride.inc"
  end function

  integer(c_int64_t) function stride_c4(x, member_rank, packed) result(stride)
    complex(c_float_complex), target :: x(..)
#include "member_stride.inc"
  end function

  integer(c_int64_t) function stride_c8(x, member_rank, packed) result(stride)
    complex(c_double_complex), target :: x(..)
#include "member_stride.inc"
  end function

end module sheaf_array_arguments
