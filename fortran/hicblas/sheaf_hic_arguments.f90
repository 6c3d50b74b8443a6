!> What HICBLAS_MOD and TPM_HICFFT do with their arguments before they call C.
module sheaf_hic_arguments
  use, intrinsic :: iso_c_binding, only: c_int64_t, c_loc, c_null_ptr, c_ptr
  use ec_parkind, only: jpim
  use growing_allocator_mod, only: growing_allocation_type
  implicit none
  private
  public :: address_of, check_array

contains

  type(c_ptr) function address_of(alloc)
    type(growing_allocation_type), pointer, intent(in) :: alloc

    address_of = c_null_ptr
    if (associated(alloc)) address_of = c_loc(alloc)
  end function

  !> Prints a message and aborts, as the C functions do, if a call would misread a section. A batch of matrices that are
  !> `rows` by `columns` after `trans` has all the optional arguments; any other array must be contiguous.
  subroutine check_array(library, name, x, trans, rows, columns, ld_name, ld, stride, count)
    use, intrinsic :: iso_fortran_env, only: error_unit
    use sheaf, only: sheaf_last_error
    use sheaf_array_arguments, only: footprint, general, operand, refuses
    character(*), intent(in) :: library, name
    type(*), target :: x(..)
    character(*), intent(in), optional :: trans, ld_name
    integer(jpim), intent(in), optional :: rows, columns, ld, stride, count
    type(operand) :: found
    type(footprint) :: reach
    interface
      subroutine c_abort() bind(c, name='abort')
      end subroutine
    end interface

    if (present(trans)) then
      reach = merge(general(rows, columns, ld), general(columns, rows, ld), verify(trans, 'Nn') == 0)
      if (.not. refuses(found, library, name, x, reach, ld_name, count, int(stride, c_int64_t))) return
    else
      if (.not. refuses(found, library, name, x)) return
    end if
    write (error_unit, '(a)') sheaf_last_error()
    flush (error_unit)
    call c_abort()
  end subroutine

end module sheaf_hic_arguments
