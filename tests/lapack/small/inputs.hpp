// Matrices that are easy and hard for the solvers.
#pragma once

#include "matrix.hpp"
#include "routines.hpp"
#include "support/device.hpp"

namespace sheaf::test::small {

enum class Family {
  random,
  well_conditioned,  ///< Its 2-norm is 1.
  ill_conditioned,   ///< Its singular values fall evenly in the exponent, as far as a factorisation can bear.
  clustered,         ///< They are in two groups, within which they differ by rounding errors.
  repeated,          ///< All are 1.
  graded,            ///< Its columns, and a Hermitian matrix's rows, are scaled across much of the range.
  weakly_coupled,    ///< Off the diagonal, its first row and column have subnormal squares.
  diagonal,
  tridiagonal,  ///< Wilkinson's, whose eigenvalues come in close pairs.
  // The rest are singular.
  half_rank,
  ones,
  zero
};

inline constexpr int regular_families = static_cast<int>(Family::half_rank);
inline constexpr int all_families = static_cast<int>(Family::zero) + 1;

/// Its real and imaginary parts are between -1 and 1.
Matrix random_matrix(Precision precision, Index m, Index n, Random& random);

Matrix draw(Family family, Input input, Precision precision, Index m, Index n, Random& random);

}  // namespace sheaf::test::small
