// The light steps before and after a solver's kernel.
#pragma once

#include "core/problems/solver_steps.hpp"
#include "kernels/elements.hpp"

namespace sheaf::kernels {

template <class R>
inline constexpr R infinite = std::numeric_limits<R>::infinity();
template <class R>
inline constexpr R not_a_number = std::numeric_limits<R>::quiet_NaN();

SHEAF_PORTABLE void element(const CopyIntegers& problem, Position at) {
  const Integers& from = problem.from;
  const Integers& to = problem.to;
  const Index source = at.member * from.stride + at.row * from.inc;
  const Index target = at.member * to.stride + at.row * to.inc;
  const Index value = from.data == nullptr ? 0
                      : from.is_wide       ? static_cast<const Index*>(from.data)[source]
                                           : static_cast<const int*>(from.data)[source];
  if (to.is_wide) {
    static_cast<Index*>(to.data)[target] = value;
  } else {
    static_cast<int*>(to.data)[target] = value == static_cast<int>(value) ? static_cast<int>(value) : 0;
  }
}

SHEAF_PORTABLE void element(const MergeInfo& problem, Position at) {
  if (problem.from[at.row] != 0) problem.to[at.row] = problem.from[at.row] + problem.offset;
}

template <class T>
SHEAF_PORTABLE void element(const MeasureColumns<T>& problem, Position at) {
  using R = Real<T>;
  const Layout& layout = problem.a.layout;
  const T* column = problem.a.column(at.member, at.row);
  R size = 0;
  const auto add = [&](R part) {
    if (!(std::fabs(part) <= size)) size = std::isnan(part) ? infinite<R> : std::fabs(part);
  };
  // The imaginary parts of a triangle's diagonal are no part of its Hermitian matrix.
  const bool is_triangle = layout.below == 0 || layout.above == 0;
  for (Index i = layout.first_row(at.row); i < layout.end_row(at.row); ++i) {
    add(real_part(column[i]));
    if (!is_triangle || i != at.row) add(imaginary_part(column[i]));
  }
  problem.sizes[at.member * layout.columns + at.row] = size;
}

template <class T>
SHEAF_PORTABLE void element(const Normalise<T>& problem, Position at) {
  using R = Real<T>;
  if (at.row < problem.to.layout.first_row(at.column) || at.row >= problem.to.layout.end_row(at.column)) return;
  const T& from = problem.from.member(at.member)(at.row, at.column);
  T& to = problem.to.column(at.member, at.column)[at.row];
  const R size = problem.sizes(at.member, at.column);
  const bool is_finite = size <= largest_finite<R>;
  if (!is_finite && problem.info != nullptr) {
    to = from_real<T>(problem.undoes ? not_a_number<R> : 0);
    if (problem.undoes && at.row == 0 && at.column == 0) problem.info[at.member] = 1;
    return;
  }
  const int exponent = size == 0 ? 0 : std::ilogb(is_finite ? size : largest_finite<R>);
  if (is_harmless_exponent<R>(exponent)) {
    if (&to != &from) to = from;
    return;
  }
  const int shift = problem.undoes ? exponent : -exponent;
  if constexpr (is_complex<T>) {
    to = {std::ldexp(from.re, shift), std::ldexp(from.im, shift)};
  } else {
    to = std::ldexp(from, shift);
  }
}

template <class R>
SHEAF_PORTABLE void element(const FindSelection<R>& problem, Position at) {
  const Selection& wanted = problem.selection;
  const R* values = problem.values + at.row * problem.n;
  Index first = wanted.first;
  Index end = problem.info[at.row] == 0 ? wanted.end : first;
  if (wanted.has_bounds) {
    const auto precedes = [&](Index i, double bound) {
      return problem.is_falling ? values[i] >= bound : values[i] <= bound;
    };
    while (first < end && precedes(first, problem.is_falling ? wanted.upper : wanted.lower)) ++first;
    while (first < end && !precedes(end - 1, problem.is_falling ? wanted.lower : wanted.upper)) --end;
  }
  problem.starts[at.row] = static_cast<int>(first);
  problem.lengths[at.row] = static_cast<int>(end - first);
}

template <class T>
SHEAF_PORTABLE void element(const GatherColumns<T>& problem, Position at) {
  if (at.column >= problem.lengths[at.member]) return;
  const T value = problem.from.member(at.member)(at.row, problem.starts[at.member] + at.column);
  problem.to.member(at.member, problem.op)(at.row, at.column) =
      conjugate_if(problem.op == Op::conjugate_transpose, value);
}

}  // namespace sheaf::kernels
