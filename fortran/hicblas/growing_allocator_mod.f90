!> One block of device memory that grows to the largest size asked of it.
module growing_allocator_mod
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_int8_t, c_loc, c_ptr, c_size_t
  use hipfort_check, only: hipCheck
  use hipfort_hipmalloc, only: hipFree, hipMalloc
  implicit none
  private
  public :: growing_allocation_type, reallocate_growing_allocation, register_free_function, destroy_growing_allocator

  abstract interface
    subroutine free_function(ptr, sz) bind(c)
      import
      integer(c_int8_t), target :: ptr(:)
      integer(c_size_t), value :: sz
    end subroutine
  end interface

  type :: listener
    procedure(free_function), pointer, nopass :: notify => null()
  end type

  type :: growing_allocation_type
    integer(c_int8_t), pointer :: ptr(:) => null()
    type(listener), allocatable, private :: listeners(:)
  end type

contains

  !> Sees that alloc%ptr has at least sz bytes. If it has to grow, it moves and loses its contents.
  subroutine reallocate_growing_allocation(alloc, sz)
    type(growing_allocation_type), intent(inout) :: alloc
    integer(c_size_t), intent(in) :: sz
    type(c_ptr) :: block

    if (associated(alloc%ptr)) then
      if (size(alloc%ptr, kind=c_size_t) >= sz) return
      call destroy_growing_allocator(alloc)
    end if
    call hipCheck(hipMalloc(block, max(sz, 1_c_size_t)))
    call c_f_pointer(block, alloc%ptr, [max(sz, 1_c_size_t)])
  end subroutine

  !> Has free_func called once, with the block and its size, before the block is next freed.
  subroutine register_free_function(alloc, free_func)
    type(growing_allocation_type), intent(inout) :: alloc
    procedure(free_function) :: free_func
    type(listener) :: added
    integer :: i

    if (.not. allocated(alloc%listeners)) allocate (alloc%listeners(0))
    do i = 1, size(alloc%listeners)
      if (associated(alloc%listeners(i)%notify, free_func)) return
    end do
    added%notify => free_func
    alloc%listeners = [alloc%listeners, added]
  end subroutine

  subroutine destroy_growing_allocator(alloc)
    type(growing_allocation_type), intent(inout) :: alloc
    type(listener), allocatable :: listeners(:)
    procedure(free_function), pointer :: notify
    integer :: i

    call move_alloc(alloc%listeners, listeners)
    if (.not. associated(alloc%ptr)) return
    if (allocated(listeners)) then
      do i = 1, size(listeners)
        notify => listeners(i)%notify  ! Called through the component, gfortran 12 passes a wrong descriptor.
        call notify(alloc%ptr, size(alloc%ptr, kind=c_size_t))
      end do
    end if
    call hipCheck(hipFree(c_loc(alloc%ptr)))
    nullify (alloc%ptr)
  end subroutine

end module growing_allocator_mod
