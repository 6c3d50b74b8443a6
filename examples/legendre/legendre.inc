  ! The Legendre half of a spectral transform, laid out as ecTrans does it.
  !
  ! For each zonal wavenumber w, the inverse transform multiplies the spectral coefficients of all fields (fields by
  ! degrees) with the Legendre functions (degrees by latitudes), and the direct one goes back. Both counts shrink as
  ! w grows, so the products form a ragged batch: one grouped GEMM. The functions are symmetric or antisymmetric about
  ! the equator, so there are two such parts, and each needs the northern latitudes only. Wavenumber 0 holds the
  ! global means, and is always done in double precision. Of R ranks, each has every R-th wavenumber.
  use, intrinsic :: iso_c_binding, only: c_int
  use ec_parkind, only: jpib, jpim, jprd
  use growing_allocator_mod, only: growing_allocation_type
  use hicblas_mod, only: clean_gemm, hip_dgemm_batched_overload
  use hipfort, only: hipDeviceSynchronize, hipFree, hipMalloc, hipMemcpy, hipMemcpyDefault
  use hipfort_check, only: hipCheck
  use ranks, only: my_rank, rank_count
  use sphere
  use transposition, only: message_layout
  implicit none
  private
  public :: coefficients, get_columns, legendre_transform, part, put_columns, set_known_harmonic, set_random_fields
  public :: set_up_part, tear_down_part

  integer(jpim), parameter :: resolution = 1
  integer(c_int), parameter :: queue = 1
  type(growing_allocation_type), pointer :: no_allocator => null()

  !> One part of the transform. Its groups are this rank's wavenumbers but 0, one after another in device memory.
  type :: part
    integer :: parity
    integer(jpim) :: rows, ld  ! A real and an imaginary row for each field, and that number padded.
    integer(jpim), allocatable :: wavenumbers(:), degrees(:), latitudes(:), table_ld(:)
    integer(jpib), allocatable :: spectral_at(:), table_at(:), fourier_at(:)
    real(wp), pointer :: spectral(:), table(:), fourier(:)
    real(jprd), pointer :: zonal_spectral(:), zonal_table(:, :), zonal_fourier(:)  ! Empty but on rank 0.
  end type

contains

  subroutine legendre_transform(parts, inverse)
    type(part), intent(inout) :: parts(:)
    logical, intent(in) :: inverse
    integer(jpim) :: i, fields, all_latitudes, all_degrees

    do i = 1, size(parts)
      associate (p => parts(i))
        fields = p%rows / 2
        all_latitudes = size(p%zonal_table, 1)
        all_degrees = size(p%zonal_table, 2)
        if (inverse) then
          call hip_dgemm_batched_overload('N', 'T', fields, all_latitudes, all_degrees, 1.0_jprd, &
            p%zonal_spectral, fields, 0, p%zonal_table, all_latitudes, 0, 0.0_jprd, p%zonal_fourier, fields, 0, &
            1, queue, no_allocator)
          call grouped_gemm(resolution, 10 + i, 'N', 'T', p%rows, p%latitudes, p%degrees, 1.0_wp, &
            p%spectral, p%ld, p%spectral_at, p%table, p%table_ld, p%table_at, 0.0_wp, p%fourier, p%ld, p%fourier_at, &
            size(p%degrees), queue, no_allocator)
        else
          call hip_dgemm_batched_overload('N', 'N', fields, all_degrees, all_latitudes, 1.0_jprd, &
            p%zonal_fourier, fields, 0, p%zonal_table, all_latitudes, 0, 0.0_jprd, p%zonal_spectral, fields, 0, &
            1, queue, no_allocator)
          call grouped_gemm(resolution, 20 + i, 'N', 'N', p%rows, p%degrees, p%latitudes, 1.0_wp, &
            p%fourier, p%ld, p%fourier_at, p%table, p%table_ld, p%table_at, 0.0_wp, p%spectral, p%ld, p%spectral_at, &
            size(p%degrees), queue, no_allocator)
        end if
      end associate
    end do
    call hipCheck(hipDeviceSynchronize())
  end subroutine

  !> Copies the part's Fourier coefficients to the host, in the order in which they are sent.
  subroutine get_columns(p, grid, home, columns)
    type(part), intent(in) :: p
    type(gaussian_grid), intent(in) :: grid
    type(message_layout), intent(in) :: home
    real(jprd), intent(out) :: columns(:, :)
    real(wp), allocatable, target :: fourier(:)
    real(jprd), allocatable, target :: zonal(:, :)
    integer(jpib) :: at
    integer :: i

    allocate (fourier(size(p%fourier, kind=jpib)), zonal(p%rows / 2, size(p%zonal_table, 1)))
    call hipCheck(hipMemcpy(fourier, p%fourier, hipMemcpyDefault))
    call hipCheck(hipMemcpy(zonal, p%zonal_fourier, hipMemcpyDefault))
    do i = 1, size(home%latitude)
      if (home%wavenumber(i) == 0) then
        columns(1::2, i) = zonal(:, home%latitude(i))
        columns(2::2, i) = 0
      else
        at = column_at(p, grid, home%wavenumber(i), home%latitude(i))
        columns(:, i) = fourier(at + 1:at + p%rows)
      end if
    end do
  end subroutine

  subroutine put_columns(p, grid, home, columns)
    type(part), intent(inout) :: p
    type(gaussian_grid), intent(in) :: grid
    type(message_layout), intent(in) :: home
    real(jprd), intent(in) :: columns(:, :)
    real(wp), allocatable, target :: fourier(:)
    real(jprd), allocatable, target :: zonal(:, :)
    integer(jpib) :: at
    integer :: i

    allocate (fourier(size(p%fourier, kind=jpib)), zonal(p%rows / 2, size(p%zonal_table, 1)))
    do i = 1, size(home%latitude)
      if (home%wavenumber(i) == 0) then
        zonal(:, home%latitude(i)) = columns(1::2, i)
      else
        at = column_at(p, grid, home%wavenumber(i), home%latitude(i))
        fourier(at + 1:at + p%rows) = real(columns(:, i), wp)
      end if
    end do
    call hipCheck(hipMemcpy(p%fourier, fourier, hipMemcpyDefault))
    call hipCheck(hipMemcpy(p%zonal_fourier, zonal, hipMemcpyDefault))
  end subroutine

  !> A group holds the latitudes that are nearest to the equator.
  integer(jpib) function column_at(p, grid, wavenumber, latitude)
    type(part), intent(in) :: p
    type(gaussian_grid), intent(in) :: grid
    integer, intent(in) :: wavenumber, latitude
    integer :: g

    g = 1 + (wavenumber - p%wavenumbers(1)) / rank_count
    column_at = p%fourier_at(g) + int(latitude - 1 - (size(grid%mu) - p%latitudes(g)), jpib) * p%ld
  end function

  !> Lays out one part, and computes its Legendre functions. Degrees run up to T + 1.
  subroutine set_up_part(p, grid, fields, parity)
    type(part), intent(out) :: p
    type(gaussian_grid), intent(in) :: grid
    integer, intent(in) :: fields, parity
    real(wp), allocatable, target :: table(:)
    real(wp), pointer :: group(:, :)
    integer :: g, groups, t, w

    t = grid%truncation
    p%parity = parity
    p%rows = 2 * fields
    p%ld = padded(p%rows)
    p%wavenumbers = [(w, w = merge(rank_count, my_rank, my_rank == 0), t, rank_count)]
    groups = size(p%wavenumbers)
    p%degrees = (t - p%wavenumbers + 3 - parity) / 2
    p%latitudes = [(count(grid%reach >= p%wavenumbers(g)), g = 1, groups)]
    p%table_ld = padded(p%latitudes)
    p%spectral_at = running_total(p%ld * int(padded(p%degrees), jpib))
    p%fourier_at = running_total(p%ld * int(p%table_ld, jpib))
    p%table_at = running_total(p%table_ld * int(padded(p%degrees), jpib))

    allocate (table(p%table_at(groups + 1)), source=0.0_wp)
    do g = 1, groups
      w = p%wavenumbers(g)
      group(1:p%table_ld(g), 1:p%degrees(g)) => table(p%table_at(g) + 1:)
      group(:p%latitudes(g), :) = real(functions_of_part(w, grid%mu(t + 2 - p%latitudes(g):)), wp)
    end do
    call hipCheck(hipMalloc(p%table, source=table))
    call hipCheck(hipMalloc(p%spectral, dims8=[p%spectral_at(groups + 1)]))
    call hipCheck(hipMalloc(p%fourier, dims8=[p%fourier_at(groups + 1)]))

    if (my_rank == 0) call hipCheck(hipMalloc(p%zonal_table, source=functions_of_part(0, grid%mu)))
    if (my_rank /= 0) call hipCheck(hipMalloc(p%zonal_table, 0, 0))
    call hipCheck(hipMalloc(p%zonal_spectral, fields * size(p%zonal_table, 2)))
    call hipCheck(hipMalloc(p%zonal_fourier, fields * size(p%zonal_table, 1)))

  contains

    function functions_of_part(wavenumber, mu) result(chosen)
      integer, intent(in) :: wavenumber
      real(jprd), intent(in) :: mu(:)
      real(jprd), allocatable :: chosen(:, :)

      associate (every => legendre_functions(wavenumber, t + 1, mu))
        chosen = every(:, 1 + parity::2)
      end associate
    end function

  end subroutine

  !> Makes every field a multiple of the known harmonic, which is the first antisymmetric one of wavenumber 1.
  subroutine set_known_harmonic(p)
    type(part), intent(inout) :: p
    real(wp), allocatable, target :: spectral(:)
    integer :: f

    allocate (spectral(size(p%spectral, kind=jpib)), source=0.0_wp)
    if (p%parity == antisymmetric .and. any(p%wavenumbers == 1)) then
      spectral(:p%rows) = real([(real(known_coefficient(f)), aimag(known_coefficient(f)), f = 1, p%rows / 2)], wp)
    end if
    call hipCheck(hipMemcpy(p%spectral, spectral, hipMemcpyDefault))
    call hipCheck(hipMemcpy(p%zonal_spectral, spread(0.0_jprd, 1, size(p%zonal_spectral)), hipMemcpyDefault))
  end subroutine

  subroutine set_random_fields(p)
    type(part), intent(inout) :: p
    real(wp), allocatable, target :: spectral(:)
    real(wp), pointer :: group(:, :)
    integer :: g

    allocate (spectral(size(p%spectral, kind=jpib)), source=0.0_wp)
    do g = 1, size(p%wavenumbers)
      group(1:p%ld, 1:p%degrees(g)) => spectral(p%spectral_at(g) + 1:)
      group(:p%rows, :) = &
        real(reshape(noise(2 * p%wavenumbers(g) + p%parity, p%rows * p%degrees(g)), [p%rows, p%degrees(g)]), wp)
    end do
    call hipCheck(hipMemcpy(p%spectral, spectral, hipMemcpyDefault))
    call hipCheck(hipMemcpy(p%zonal_spectral, noise(p%parity, size(p%zonal_spectral)), hipMemcpyDefault))
  end subroutine

  !> Numbers between -1 and 1 that depend on the seed alone, so that the fields are the same on any number of ranks.
  function noise(seed, length)
    integer, intent(in) :: seed, length
    real(jprd), allocatable :: noise(:)
    integer(jpib), parameter :: modulus = 2147483647, multiplier = 48271  ! Lehmer's generator.
    integer(jpib) :: state
    integer :: i

    allocate (noise(length))
    state = 1 + seed * 700001_jpib
    do i = 1, length
      state = mod(state * multiplier, modulus)
      noise(i) = 2 * real(state, jprd) / modulus - 1
    end do
  end function

  subroutine tear_down_part(p)
    type(part), intent(inout) :: p

    call hipCheck(hipFree(p%spectral))
    call hipCheck(hipFree(p%table))
    call hipCheck(hipFree(p%fourier))
    call hipCheck(hipFree(p%zonal_spectral))
    call hipCheck(hipFree(p%zonal_table))
    call hipCheck(hipFree(p%zonal_fourier))
    call clean_gemm(resolution)
  end subroutine

  !> A copy on the host of all the spectral coefficients of a part.
  function coefficients(p)
    type(part), intent(in) :: p
    real(jprd), allocatable :: coefficients(:)
    real(wp), allocatable, target :: waves(:)
    real(jprd), allocatable, target :: zonal(:)

    allocate (waves(size(p%spectral, kind=jpib)), zonal(size(p%zonal_spectral)))
    call hipCheck(hipMemcpy(waves, p%spectral, hipMemcpyDefault))
    call hipCheck(hipMemcpy(zonal, p%zonal_spectral, hipMemcpyDefault))
    coefficients = [zonal, real(waves, jprd)]
  end function

  elemental integer(jpim) function padded(extent)
    integer(jpim), intent(in) :: extent
    padded = (extent + 7) / 8 * 8
  end function

  !> Where each of the blocks starts if they lie one after another, and then where the last one ends.
  function running_total(sizes) result(starts)
    integer(jpib), intent(in) :: sizes(:)
    integer(jpib) :: starts(size(sizes) + 1)
    integer :: i

    starts(1) = 0
    do i = 1, size(sizes)
      starts(i + 1) = starts(i) + sizes(i)
    end do
  end function
