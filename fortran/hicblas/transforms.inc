  subroutine DIRECT(preel_real, preel_complex, resol_id, kfield, loens, offsets, alloc)
    real(REAL_KIND), pointer, intent(in) :: preel_real(:), preel_complex(:)
    integer(jpim), intent(in) :: resol_id, kfield, loens(:)
    integer(jpib), intent(in), target :: offsets(:)
    type(growing_allocation_type), pointer, intent(in) :: alloc

    call CHECKED_CALL(.false., preel_real, preel_complex, resol_id, kfield, loens, offsets, alloc)
  end subroutine

  subroutine INVERSE(preel_complex, preel_real, resol_id, kfield, loens, offsets, alloc)
    real(REAL_KIND), pointer, intent(in) :: preel_complex(:), preel_real(:)
    integer(jpim), intent(in) :: resol_id, kfield, loens(:)
    integer(jpib), intent(in), target :: offsets(:)
    type(growing_allocation_type), pointer, intent(in) :: alloc

    call CHECKED_CALL(.true., preel_real, preel_complex, resol_id, kfield, loens, offsets, alloc)
  end subroutine

  !> ecTrans passes a section of the offsets that lacks the last one, so they go by their address and are never copied.
  subroutine CHECKED_CALL(is_inverse, preel_real, preel_complex, resol_id, kfield, loens, offsets, alloc)
    logical, intent(in) :: is_inverse
    real(REAL_KIND), pointer, intent(in) :: preel_real(:), preel_complex(:)
    integer(jpim), intent(in) :: resol_id, kfield, loens(:)
    integer(jpib), intent(in), target :: offsets(:)
    type(growing_allocation_type), pointer, intent(in) :: alloc
    real(REAL_KIND), pointer, contiguous :: points(:), modes(:)

    if (kfield == 0 .or. size(loens) == 0) return
    if (size(offsets) < size(loens)) error stop 'HICFFT: OFFSETS must have an entry for each of LOENS'
    if (.not. (associated(preel_real) .and. associated(preel_complex))) then
      error stop 'HICFFT: PREEL_REAL and PREEL_COMPLEX must be associated'
    end if
    call check_array('HICFFT', 'PREEL_REAL', preel_real)
    call check_array('HICFFT', 'PREEL_COMPLEX', preel_complex)
    call check_array('HICFFT', 'OFFSETS', offsets)
    call c_f_pointer(c_loc(preel_real), points, [1])
    call c_f_pointer(c_loc(preel_complex), modes, [1])
    !$acc host_data use_device(points, modes) if_present
    if (is_inverse) then
      call C_INVERSE(c_loc(modes), c_loc(points), resol_id, kfield, loens, c_loc(offsets), size(loens), &
                     address_of(alloc))
    else
      call C_DIRECT(c_loc(points), c_loc(modes), resol_id, kfield, loens, c_loc(offsets), size(loens), &
                    address_of(alloc))
    end if
    !$acc end host_data
  end subroutine
#undef REAL_KIND
#undef DIRECT
#undef INVERSE
#undef C_DIRECT
#undef C_INVERSE
#undef CHECKED_CALL
