// The constants of Fourier transforms, for the tables that the host makes.
#pragma once

#include <cmath>
#include <numbers>
#include <utility>

#include "core/scalar.hpp"

namespace sheaf::kernels {

/// exp(-2 pi i power / order), for a power that is not negative. The angle is brought into the first octant in
/// integers, so the error does not grow with the power, and the roots on the axes are exact.
inline Complex<double> root_of_unity(Index power, Index order) {
  Index eighths = 8 * (power < order ? power : power % order);
  const auto reflect = [&](Index about) {
    const bool is_beyond = eighths > about * order;
    if (is_beyond) eighths = 2 * about * order - eighths;
    return is_beyond;
  };
  const bool is_above = reflect(4);
  const bool is_left = reflect(2);
  const bool is_steep = reflect(1);
  const double angle = static_cast<double>(eighths) / static_cast<double>(order) * (std::numbers::pi / 4);
  double cosine = std::cos(angle);
  double sine = std::sin(angle);
  if (is_steep) std::swap(cosine, sine);
  return {is_left ? -cosine : cosine, is_above ? sine : -sine};
}

}  // namespace sheaf::kernels
