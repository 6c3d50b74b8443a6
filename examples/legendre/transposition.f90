!> Who holds what. For the Legendre transform a rank needs every latitude of a wavenumber, and for the Fourier
!> transform every wavenumber of a latitude. Both are dealt out in turn, which evens out the work.
module transposition
  use ranks, only: my_rank, rank_count
  use sphere, only: gaussian_grid
  implicit none
  private
  public :: message_layout, messages

  !> The columns of Fourier coefficients that a rank exchanges with all ranks, in the order of those ranks.
  type :: message_layout
    integer, allocatable :: counts(:), wavenumber(:), latitude(:)
  end type

contains

  !> The columns of this rank's wavenumbers, or with by_latitude those of its latitudes.
  function messages(grid, by_latitude) result(layout)
    type(gaussian_grid), intent(in) :: grid
    logical, intent(in) :: by_latitude
    type(message_layout) :: layout
    integer, allocatable :: wavenumber(:), latitude(:)
    integer :: columns, j, peer, w

    allocate (layout%counts(0:rank_count - 1), wavenumber(sum(grid%reach + 1)), latitude(sum(grid%reach + 1)))
    columns = 0
    do peer = 0, rank_count - 1
      layout%counts(peer) = 0
      do w = merge(peer, my_rank, by_latitude), grid%truncation, rank_count
        do j = 1 + merge(my_rank, peer, by_latitude), size(grid%reach), rank_count
          if (grid%reach(j) < w) cycle
          layout%counts(peer) = layout%counts(peer) + 1
          columns = columns + 1
          wavenumber(columns) = w
          latitude(columns) = j
        end do
      end do
    end do
    layout%wavenumber = wavenumber(:columns)
    layout%latitude = latitude(:columns)
  end function

end module transposition
