!> How the generated BLAS wrappers find the members of a batch in a Fortran array.
!> Nothing here reads an array's data, which may be on a GPU.
module sheaf_array_arguments
  use, intrinsic :: iso_c_binding
  use sheaf, only: sheaf_set_last_error
  implicit none
  private
  public :: lacks_members, leading_dimension, member_stride, member_list, release_list

  !> The distance in elements between members of rank `member_rank`. An array of no higher rank holds them back to
  !> back, `packed` apart.
  interface member_stride
    procedure :: stride_r4, stride_r8, stride_c4, stride_c8
  end interface

  interface
    integer(c_int) function get_stream(handle, stream) bind(c, name='hipblasGetStream')
      import
      type(c_ptr), value :: handle
      type(c_ptr) :: stream
    end function

    integer(c_int) function is_capturing(stream, status) bind(c, name='hipStreamIsCapturing')
      import
      type(c_ptr), value :: stream
      integer(c_int) :: status
    end function
  end interface

contains

  !> That of a matrix, which may be a section, given where its first two columns start. One column has both the same.
  integer(c_int) function leading_dimension(first, second, rows, element_bytes)
    type(c_ptr), intent(in) :: first, second
    integer, intent(in) :: rows, element_bytes
    leading_dimension = int(distance(first, second, 8 * element_bytes), c_int)
    if (leading_dimension == 0) leading_dimension = rows
  end function

  !> The pointer array of `count` members that are `stride` elements apart. It must go to release_list.
  function member_list(first, stride, element_bits, count) result(list)
    type(c_ptr), intent(in) :: first
    integer(c_int64_t), intent(in) :: stride
    integer, intent(in) :: element_bits
    integer(c_int), intent(in) :: count
    type(c_ptr), pointer :: list(:)
    integer :: i

    allocate (list(max(count, 1)))
    do i = 1, size(list)
      list(i) = transfer(transfer(first, 0_c_intptr_t) + (i - 1) * stride * (element_bits / 8), first)
    end do
  end function

  !> A graph that the CPU back end captures reads the list whenever it is launched, so that list is never freed.
  subroutine release_list(handle, list)
    type(c_ptr), intent(in) :: handle
    type(c_ptr), pointer, intent(inout) :: list(:)
    type(c_ptr) :: stream
    integer(c_int) :: status

    if (c_associated(handle)) then
      if (get_stream(handle, stream) /= 0) return
      if (is_capturing(stream, status) /= 0) return
      if (status /= 0) return
    end if
    deallocate (list)
  end subroutine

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
