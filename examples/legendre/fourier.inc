  ! The Fourier half of a spectral transform, laid out as ecTrans does it.
  !
  ! Each latitude has its own number of points, so the transforms of all fields on all of them form a ragged batch: one
  ! call of HICFFT. Of R ranks, each has every R-th northern latitude, and after each its mirror image in the south.
  use ec_parkind, only: jpib, jpim, jprd
  use growing_allocator_mod, only: growing_allocation_type
  use hipfort, only: hipFree, hipMalloc, hipMemcpy, hipMemcpyDefault
  use hipfort_check, only: hipCheck
  use ranks, only: my_rank, rank_count, total
  use sphere
  use tpm_hicfft, only: clean_fft, execute_dir_fft, execute_inv_fft
  use transposition, only: message_layout
  implicit none
  private
  public :: circles, error_from_harmonic, fourier_transform, join_hemispheres, set_up_circles, split_hemispheres
  public :: tear_down_circles

  integer(jpim), parameter :: resolution = 1
  type(growing_allocation_type), pointer :: no_allocator => null()

  !> This rank's latitudes. In device memory each has a row for every field, with room for its modes.
  type :: circles
    integer(jpim) :: fields
    integer(jpim), allocatable :: lengths(:)
    integer(jpib), allocatable :: offsets(:)
    real(jprd), allocatable :: mu(:)
    real(wp), pointer :: modes(:), points(:)
  end type

contains

  subroutine set_up_circles(c, grid, fields)
    type(circles), intent(out) :: c
    type(gaussian_grid), intent(in) :: grid
    integer, intent(in) :: fields
    integer :: i, j

    c%fields = fields
    c%lengths = [(grid%points(j), grid%points(j), j = 1 + my_rank, size(grid%mu), rank_count)]
    c%mu = [(grid%mu(j), -grid%mu(j), j = 1 + my_rank, size(grid%mu), rank_count)]
    c%offsets = [(sum(c%lengths(:i) + 2_jpib), i = 0, size(c%lengths))]
    call hipCheck(hipMalloc(c%modes, dims8=[fields * c%offsets(size(c%offsets))]))
    call hipCheck(hipMalloc(c%points, dims8=[fields * c%offsets(size(c%offsets))]))
  end subroutine

  subroutine tear_down_circles(c)
    type(circles), intent(inout) :: c

    call hipCheck(hipFree(c%modes))
    call hipCheck(hipFree(c%points))
    call clean_fft(resolution)
  end subroutine

  subroutine fourier_transform(c, inverse)
    type(circles), intent(inout) :: c
    logical, intent(in) :: inverse

    if (inverse) then
      call execute_inv_fft(c%modes, c%points, resolution, c%fields, c%lengths, c%offsets, no_allocator)
    else
      call execute_dir_fft(c%points, c%modes, resolution, c%fields, c%lengths, c%offsets, no_allocator)
    end if
  end subroutine

  !> Makes the modes from the columns of the two parts: their sum in the north, and their difference in the south.
  subroutine join_hemispheres(c, away, columns)
    type(circles), intent(inout) :: c
    type(message_layout), intent(in) :: away
    real(jprd), intent(in) :: columns(:, :, symmetric:)
    real(wp), allocatable, target :: modes(:)
    integer(jpib) :: north, south
    integer :: f, i

    allocate (modes(size(c%modes, kind=jpib)), source=0.0_wp)
    do i = 1, size(away%latitude)
      do f = 1, c%fields
        call find_mode(c, away%latitude(i), away%wavenumber(i), f, north, south)
        associate (even => columns(2 * f - 1:2 * f, i, symmetric), odd => columns(2 * f - 1:2 * f, i, antisymmetric))
          modes(north + 1:north + 2) = real(even + odd, wp)
          modes(south + 1:south + 2) = real(even - odd, wp)
        end associate
      end do
    end do
    call hipCheck(hipMemcpy(c%modes, modes, hipMemcpyDefault))
  end subroutine

  !> The way back. It also applies the quadrature's weights, in latitude and in longitude.
  subroutine split_hemispheres(c, grid, away, columns)
    type(circles), intent(in) :: c
    type(gaussian_grid), intent(in) :: grid
    type(message_layout), intent(in) :: away
    real(jprd), intent(out) :: columns(:, :, symmetric:)
    real(wp), allocatable, target :: modes(:)
    real(jprd) :: weight
    integer(jpib) :: north, south
    integer :: f, i

    allocate (modes(size(c%modes, kind=jpib)))
    call hipCheck(hipMemcpy(modes, c%modes, hipMemcpyDefault))
    do i = 1, size(away%latitude)
      weight = grid%weight(away%latitude(i)) / grid%points(away%latitude(i))
      do f = 1, c%fields
        call find_mode(c, away%latitude(i), away%wavenumber(i), f, north, south)
        columns(2 * f - 1:2 * f, i, symmetric) = weight * (modes(north + 1:north + 2) + modes(south + 1:south + 2))
        columns(2 * f - 1:2 * f, i, antisymmetric) = weight * (modes(north + 1:north + 2) - modes(south + 1:south + 2))
      end do
    end do
  end subroutine

  !> The reals before a field's mode, on one of the grid's northern latitudes and on its mirror image.
  subroutine find_mode(c, latitude, wavenumber, field, north, south)
    type(circles), intent(in) :: c
    integer, intent(in) :: latitude, wavenumber, field
    integer(jpib), intent(out) :: north, south

    north = row_at(c, 2 * ((latitude - 1) / rank_count) + 1, field) + 2 * wavenumber
    south = row_at(c, 2 * ((latitude - 1) / rank_count) + 2, field) + 2 * wavenumber
  end subroutine

  integer(jpib) function row_at(c, circle, field)
    type(circles), intent(in) :: c
    integer, intent(in) :: circle, field
    row_at = c%fields * c%offsets(circle) + (field - 1) * (c%offsets(circle + 1) - c%offsets(circle))
  end function

  !> How far the points of all ranks are from those of the known harmonic.
  real(jprd) function error_from_harmonic(c) result(error)
    type(circles), intent(in) :: c
    real(wp), allocatable, target :: points(:)
    complex(jprd), allocatable :: wave(:)
    real(jprd), allocatable :: known(:)
    real(jprd) :: norm
    integer :: f, i

    allocate (points(size(c%points, kind=jpib)))
    call hipCheck(hipMemcpy(points, c%points, hipMemcpyDefault))
    error = 0
    norm = 0
    do i = 1, size(c%lengths)
      wave = known_harmonic(c%mu(i), c%lengths(i))
      do f = 1, c%fields
        known = 2 * real(known_coefficient(f) * wave)
        error = error + sum((points(row_at(c, i, f) + 1:row_at(c, i, f) + c%lengths(i)) - known)**2)
        norm = norm + sum(known**2)
      end do
    end do
    error = total(error)
    error = sqrt(error / total(norm))
  end function
