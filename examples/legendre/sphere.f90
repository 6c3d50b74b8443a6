!> The mathematics of a spectral model's grid: Gaussian latitudes, and the Legendre functions on them.
module sphere
  use ec_parkind, only: jprd
  implicit none
  private
  public :: antisymmetric, gaussian_grid, known_coefficient, known_harmonic, legendre_functions, make_grid, symmetric

  !> The two parts of a field, about the equator.
  integer, parameter :: symmetric = 0, antisymmetric = 1

  !> The northern half of a cubic grid, from the pole to the equator.
  type :: gaussian_grid
    integer :: truncation
    real(jprd), allocatable :: mu(:)      !< The sine of each latitude.
    real(jprd), allocatable :: weight(:)  !< Gauss's weights, which sum to 1 over both halves.
    integer, allocatable :: points(:)     !< The number of them around each latitude.
    integer, allocatable :: reach(:)      !< The highest zonal wavenumber that each latitude carries.
  end type

contains

  !> The reduced grid is octahedral, and its short circles near the poles leave out the waves that they cannot resolve.
  !> Otherwise every circle has as many points as the equator needs.
  function make_grid(truncation, reduced) result(grid)
    integer, intent(in) :: truncation
    logical, intent(in) :: reduced
    type(gaussian_grid) :: grid
    integer :: j, latitudes, reach

    latitudes = truncation + 1
    grid%truncation = truncation
    allocate (grid%mu(latitudes), grid%weight(latitudes), grid%points(latitudes), grid%reach(latitudes))
    reach = 0
    do j = 1, latitudes
      call gauss_point(2 * latitudes, j, grid%mu(j), grid%weight(j))
      reach = min(truncation, max(reach, int((15 + 4 * j) / (3 - grid%mu(j)**2)) - 1))
      grid%points(j) = merge(16 + 4 * j, 4 * latitudes, reduced)
      grid%reach(j) = merge(reach, truncation, reduced)
    end do
  end function

  !> The j-th largest root of the Legendre polynomial of degree n, by Newton's method, and its weight.
  subroutine gauss_point(n, j, mu, weight)
    integer, intent(in) :: n, j
    real(jprd), intent(out) :: mu, weight
    real(jprd) :: p(0:n), slope
    integer :: l, step

    mu = cos(acos(-1.0_jprd) * (j - 0.25_jprd) / (n + 0.5_jprd))
    do step = 1, 6  ! The guess is good to a few digits, and each step doubles them.
      p(0:1) = [1.0_jprd, mu]
      do l = 2, n
        p(l) = ((2 * l - 1) * mu * p(l - 1) - (l - 1) * p(l - 2)) / l
      end do
      slope = n * (p(n - 1) - mu * p(n)) / ((1 - mu) * (1 + mu))
      mu = mu - p(n) / slope
    end do
    weight = 1 / ((1 - mu) * (1 + mu) * slope**2)
  end subroutine

  !> The associated Legendre functions of zonal wavenumber w and degrees w to last, at each mu.
  !> They are normalised: the mean of a square over the sphere is 1.
  function legendre_functions(w, last, mu) result(p)
    integer, intent(in) :: w, last
    real(jprd), intent(in) :: mu(:)
    real(jprd) :: p(size(mu), w:last)
    integer :: l

    p(:, w) = 1
    do l = 1, w
      p(:, w) = p(:, w) * sqrt((1 - mu) * (1 + mu) * (2 * l + 1) / (2 * l))
    end do
    p(:, w + 1) = mu * p(:, w) / coupling(w + 1)
    do l = w + 2, last
      p(:, l) = (mu * p(:, l - 1) - coupling(l - 1) * p(:, l - 2)) / coupling(l)
    end do

  contains

    real(jprd) function coupling(degree)
      integer, intent(in) :: degree
      coupling = sqrt(real(degree**2 - w**2, jprd) / (4 * degree**2 - 1))
    end function

  end function

  !> The spherical harmonic of degree 2 and wavenumber 1 around a latitude, from its formula.
  function known_harmonic(mu, points) result(values)
    real(jprd), intent(in) :: mu
    integer, intent(in) :: points
    complex(jprd) :: values(points)
    integer :: i

    values = sqrt(7.5_jprd * (1 - mu) * (1 + mu)) * mu * &
      exp(cmplx(0, [(2 * acos(-1.0_jprd) * i / points, i = 0, points - 1)], jprd))
  end function

  !> A coefficient of that harmonic which differs from field to field.
  complex(jprd) function known_coefficient(field)
    integer, intent(in) :: field
    known_coefficient = cmplx(1, -1.0_jprd / field, jprd)
  end function

end module sphere
