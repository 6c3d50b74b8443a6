! Marks and ranges for a profiler. A message ends with c_null_char.
module hipfort_roctx
  use iso_c_binding, only: c_char, c_int, c_size_t
  implicit none
  private :: c_char, c_int, c_size_t

  interface
    subroutine roctxMark(message) bind(c, name='roctxMarkA')
      import
      character(kind=c_char), intent(in) :: message(*)
    end subroutine

    integer(c_int) function roctxRangePush(message) bind(c, name='roctxRangePushA')
      import
      character(kind=c_char), intent(in) :: message(*)
    end function

    integer(c_int) function roctxRangePop() bind(c, name='roctxRangePop')
      import
    end function

    integer(c_size_t) function roctxRangeStart(message) bind(c, name='roctxRangeStartA')
      import
      character(kind=c_char), intent(in) :: message(*)
    end function

    subroutine roctxRangeStop(range_id) bind(c, name='roctxRangeStop')
      import
      integer(c_size_t), value :: range_id
    end subroutine
  end interface
end module hipfort_roctx
