// Gaussian elimination with partial pivoting on one banded system.
#pragma once

#include "core/problems/sparse_solvers.hpp"

namespace sheaf::kernels {

/// An equation's coefficients from the column being eliminated on. Exchanging rows widens U to the whole band.
template <class T, int HalfWidth>
struct BandEquation {
  static constexpr int width = 2 * HalfWidth + 1;

  T coefficients[width];
  T right;

  /// What lies outside the matrix is zero, and is not read.
  SHEAF_PORTABLE static BandEquation load(const SolveBands<T>& problem, Index system, Index row, int skipped) {
    BandEquation equation{};
    if (row >= problem.order) return equation;
    const Index at = row * problem.x.row_step + system * problem.diagonal_stride;
    for (int i = 0; i < width; ++i) {
      const int diagonal = i + skipped;
      if (diagonal < width && row + diagonal - HalfWidth < problem.order) {
        equation.coefficients[i] = problem.diagonals[diagonal][at];
      }
    }
    equation.right = problem.x(row, system);
    return equation;
  }

  /// This equation less a multiple of `pivot`, from the next column on.
  SHEAF_PORTABLE BandEquation eliminated(const BandEquation& pivot) const {
    const T factor = coefficients[0] / pivot.coefficients[0];
    BandEquation rest{};
    for (int i = 1; i < width; ++i) rest.coefficients[i - 1] = coefficients[i] - factor * pivot.coefficients[i];
    rest.right = right - factor * pivot.right;
    return rest;
  }
};

/// `upper` has a row for each equation, and 2 HalfWidth + 1 columns.
template <int HalfWidth, class T>
SHEAF_PORTABLE void solve_band(const SolveBands<T>& problem, Index system, Matrix<T> upper) {
  using Equation = BandEquation<T, HalfWidth>;
  Equation window[HalfWidth + 1];
  for (int i = 0; i < HalfWidth; ++i) window[i] = Equation::load(problem, system, i, HalfWidth - i);
  for (Index row = 0; row < problem.order; ++row) {
    window[HalfWidth] = Equation::load(problem, system, row + HalfWidth, 0);
    Equation pivot = window[0];
    for (int i = 1; i <= HalfWidth; ++i) {
      if (magnitude(window[i].coefficients[0]) <= magnitude(pivot.coefficients[0])) continue;
      const Equation larger = window[i];
      window[i] = pivot;
      pivot = larger;
    }
    for (int i = 1; i <= HalfWidth; ++i) window[i - 1] = window[i].eliminated(pivot);
    for (int i = 0; i < Equation::width; ++i) upper(row, i) = pivot.coefficients[i];
    problem.x(row, system) = pivot.right;
  }

  T solved[Equation::width] = {};  // Those of this row and the next ones.
  for (Index row = problem.order - 1; row >= 0; --row) {
    T rest = problem.x(row, system);
    for (int i = Equation::width - 1; i > 0; --i) {
      solved[i] = solved[i - 1];
      rest -= upper(row, i) * solved[i];
    }
    problem.x(row, system) = solved[0] = rest / upper(row, 0);
  }
}

}  // namespace sheaf::kernels
