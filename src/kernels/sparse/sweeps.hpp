// One row of an analysis, a triangular solve or an incomplete factorisation. A row belongs to one thread, which takes
// its entries in order, so the bits do not depend on the schedule.
#pragma once

#include "core/problems/sparse_solvers.hpp"
#include "kernels/sparse/kinds.hpp"
#include "kernels/sparse/scaling.hpp"

namespace sheaf::kernels {

template <class Await>
SHEAF_PORTABLE void step(const FindLevels& problem, Index row, Index /*column*/, Await await) {
  const Sweep& sweep = problem.sweep;
  const EntryRange entries = sweep.a.row(row);
  bool has_diagonal = sweep.has_unit_diagonal;
  bool is_sorted = true;
  int level = 0;
  EntryRange span{entries.end, entries.end};
  for (int i = entries.begin; i < entries.end; ++i) {
    const int other = sweep.a.column(i);
    has_diagonal |= other == row;
    is_sorted &= i == entries.begin || other > sweep.a.column(i - 1);
    if (other == row || sweep.needs(row, other)) span = {span.begin < i ? span.begin : i, i + 1};
    if (!sweep.needs(row, other)) continue;
    await(other);
    if (problem.levels[other] >= level) level = problem.levels[other] + 1;
  }
  problem.levels[row] = level;
  problem.spans[row] = span;
  raise_atomically(problem.extremes->last_level, level);
  raise_atomically(problem.extremes->longest_span, span.size());
  if (!has_diagonal) lower_atomically(sweep.report->zero_pivot, row);
  if (!is_sorted) lower_atomically(sweep.report->unsorted, row);
}

template <class Await>
SHEAF_PORTABLE void step(const FindColours& problem, Index row, Index /*column*/, Await await) {
  constexpr int window = 64;
  const EntryRange entries = problem.sweep.a.row(row);
  for (int colour = 0;;) {
    std::uint64_t taken = 0;
    for (int i = entries.begin; i < entries.end; ++i) {
      const int other = problem.sweep.a.column(i);
      if (!problem.sweep.needs(row, other)) continue;
      await(other);
      const int bit = problem.colours[other] - colour;
      if (bit >= 0 && bit < window) taken |= std::uint64_t{1} << bit;
    }
    const bool is_full = ~taken == 0;
    for (; taken % 2 == 1; taken /= 2) ++colour;
    if (is_full) continue;
    problem.colours[row] = colour;
    return raise_atomically(*problem.count, colour + 1);
  }
}

template <class T>
SHEAF_PORTABLE T value_of(const SparseSolve<T>& problem, int entry) {
  return conjugate_if(problem.conjugates_a,
                      problem.values[problem.origins != nullptr ? problem.origins[entry] : entry]);
}

template <class T>
SHEAF_PORTABLE T right_side(const SparseSolve<T>& problem, Index row, Index column) {
  return scaled(problem.alpha.get(), conjugate_if(problem.conjugates_b, problem.b(row, column)));
}

/// A row's unknown, summed on the scale of its pivot. `known(other)` gives an unknown that the row needs.
template <class T, class Known>
[[gnu::cold]] SHEAF_PORTABLE T rescaled_unknown(const SparseSolve<T>& problem, Index row, Index column, T pivot,
                                                Known known) {
  const Sweep& sweep = problem.sweep;
  const int exponent = -exponent_of(pivot);
  T rest = times_two_to(exponent, problem.alpha.get(), conjugate_if(problem.conjugates_b, problem.b(row, column)));
  const EntryRange entries = sweep.a.row(row);
  for (int i = entries.begin; i < entries.end; ++i) {
    const int other = sweep.a.column(i);
    if (sweep.needs(row, other)) rest -= times_two_to(exponent, value_of(problem, i), known(other));
  }
  return rest / times_two_to(exponent, pivot);
}

/// A row's unknown, from what is left of its right-hand side, unless that has overflowed, or has underflowed beside a
/// small pivot.
template <class T, class Known>
SHEAF_PORTABLE T unknown_of(const SparseSolve<T>& problem, Index row, Index column, T rest, T pivot, Known known) {
  if (problem.sweep.has_unit_diagonal) return rest;
  bool is_in_range = is_well_within_range(rest);
  if (magnitude(pivot) < Range<T>::precision) {
    if (pivot == T{}) lower_atomically(problem.sweep.report->zero_pivot, row);
    is_in_range &= magnitude(rest) >= Range<T>::tiny;
  }
  return is_in_range ? rest / pivot : rescaled_unknown(problem, row, column, pivot, known);
}

/// The GPU has a kernel of its own for this.
template <class T, class Await>
void step(const SparseSolve<T>& problem, Index row, Index column, Await await) {
  const Sweep& sweep = problem.sweep;
  const EntryRange entries = sweep.spans[row];
  T rest = right_side(problem, row, column);
  T pivot{};
  for (int i = entries.begin; i < entries.end; ++i) {
    const int other = sweep.a.column(i);
    if (other == row) pivot += value_of(problem, i);
    if (!sweep.needs(row, other)) continue;
    await(other);
    rest -= value_of(problem, i) * problem.x(other, column);
  }
  problem.x(row, column) =
      unknown_of(problem, row, column, rest, pivot, [&](int other) { return problem.x(other, column); });
}

/// The first of some sorted entries whose column is at least `column`, or their end.
SHEAF_PORTABLE int first_from(const CsrPattern& a, EntryRange entries, Index column) {
  const Indices columns = indices(a.column_indices + entries.begin, a.base);
  return entries.begin + static_cast<int>(columns.count_below(entries.size(), column));
}

/// A sorted row, cut at its diagonal. The entry there may be missing.
struct SplitRow {
  EntryRange lower;
  EntryRange upper;

  SHEAF_PORTABLE SplitRow(const CsrPattern& a, Index row) : lower(a.row(row)), upper(lower) {
    lower.end = first_from(a, lower, row);
    upper.begin = lower.end + (lower.end < upper.end && a.column(lower.end) == row);
  }

  SHEAF_PORTABLE bool has_diagonal() const { return lower.end != upper.begin; }

  template <class T>
  SHEAF_PORTABLE T diagonal(const T* values) const {
    return has_diagonal() ? values[lower.end] : T{};
  }
};

/// Calls `visit(i, j)` for the entries of two sorted ranges that share a column. Searching the longer range keeps a
/// dense row from costing its length for each row that meets it.
template <class Visit>
SHEAF_PORTABLE void for_common_columns(const CsrPattern& a, EntryRange first, EntryRange second, Visit visit) {
  const bool swapped = first.size() > second.size();
  const EntryRange shorter = swapped ? second : first;
  EntryRange longer = swapped ? first : second;
  for (int i = shorter.begin; i < shorter.end; ++i) {
    longer.begin = first_from(a, longer, a.column(i));
    if (longer.size() == 0) return;
    if (a.column(longer.begin) == a.column(i)) visit(swapped ? longer.begin : i, swapped ? i : longer.begin);
  }
}

template <class T, class Await>
SHEAF_PORTABLE void step(const IncompleteLu<T>& problem, Index row, Index /*column*/, Await await) {
  const CsrPattern& a = problem.sweep.a;
  T* const values = problem.values;
  const SplitRow mine(a, row);
  for (int entry = mine.lower.begin; entry < mine.lower.end; ++entry) {
    const SplitRow other(a, a.column(entry));
    await(a.column(entry));
    const T factor = values[entry] = values[entry] / other.diagonal(values);
    for_common_columns(a, {entry + 1, mine.upper.end}, other.upper,
                       [&](int i, int j) { values[i] = less_product(values[i], factor, values[j]); });
  }
  const double tolerance = problem.tolerance.get() + problem.float_tolerance.get();
  if (problem.boosts && mine.has_diagonal() && modulus(mine.diagonal(values)) <= tolerance) {
    values[mine.lower.end] = problem.boost.get();
  }
  if (mine.diagonal(values) == T{}) lower_atomically(problem.sweep.report->zero_pivot, row);
  if (modulus(mine.diagonal(values)) <= problem.small_pivot) lower_atomically(problem.sweep.report->small_pivot, row);
}

template <class T, class Await>
SHEAF_PORTABLE void step(const IncompleteCholesky<T>& problem, Index row, Index /*column*/, Await await) {
  const CsrPattern& a = problem.sweep.a;
  T* const values = problem.values;
  const SplitRow mine(a, row);
  // Products of the row's entries are of the size of its diagonal, so a tiny one has the row lifted on the way.
  const Real<T> diagonal = real_part(mine.diagonal(values));
  const Real<T> scale = std::fabs(diagonal) < Range<T>::tiny ? Range<T>::lift : 1;
  const Real<T> unscale = scale == 1 ? 1 : 1 / Range<T>::lift;
  Real<T> square = scale * (scale * diagonal);
  for (int entry = mine.lower.begin; entry < mine.lower.end; ++entry) {
    const SplitRow other(a, a.column(entry));
    await(a.column(entry));
    T rest = scale * values[entry];
    for_common_columns(a, {mine.lower.begin, entry}, other.lower,
                       [&](int i, int j) { rest -= (scale * values[i]) * conjugate(values[j]); });
    const T lifted = rest / real_part(other.diagonal(values));
    square -= real_part(lifted * conjugate(lifted));
    values[entry] = unscale * lifted;
  }
  if (mine.has_diagonal()) values[mine.lower.end] = from_real<T>(unscale * std::sqrt(std::fabs(square)));
  if (!(square > 0)) lower_atomically(problem.sweep.report->zero_pivot, row);
  if (modulus(mine.diagonal(values)) <= problem.small_pivot) lower_atomically(problem.sweep.report->small_pivot, row);
}

}  // namespace sheaf::kernels
