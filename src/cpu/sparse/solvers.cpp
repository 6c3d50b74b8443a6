// Sweeps and banded systems.
#include <memory>
#include <thread>
#include <vector>

#include "cpu/sparse/kernels.hpp"
#include "kernels/sparse/bands.hpp"
#include "kernels/sparse/sweeps.hpp"

namespace sheaf::cpu {
namespace {

/// The entries that repay waking a thread.
constexpr double entries_per_thread = 6000;

/// The levels of its stretch that a thread has finished, and with them those of all earlier stretches.
struct alignas(64) Progress {
  std::atomic<int> levels = 0;

  int await(int wanted) const {
    for (int spins = 0;; ++spins) {
      if (const int found = levels.load(std::memory_order_acquire); found >= wanted) return found;
      if (spins > 1000) std::this_thread::yield();
    }
  }
};

/// Threads draw the stretches in order, and go through each by levels, a little behind the stretch before. So they
/// wait only for threads that are running, and each keeps to one part of memory.
template <class Row>
void in_stretches(const Sweep& sweep, int team, const Row& solve_row) {
  constexpr int rows_per_report = 128;  // Each report moves a cache line to the next thread.
  constexpr int all_levels = std::numeric_limits<int>::max();
  std::vector<Progress> progress(ceil_div(sweep.a.rows, sweep.stretch));
  parallel_jobs(team, std::ssize(progress), [&](Index stretch) {
    const Row own = solve_row;
    const int* const end = sweep.order + smaller((stretch + 1) * sweep.stretch, sweep.a.rows);
    int known = stretch == 0 ? all_levels : 0;
    int unreported = 0;
    for (const int* row = sweep.order + stretch * sweep.stretch; row != end; ++row) {
      own.prefetch(row, end);
      const int level = sweep.row_levels[row - sweep.order];
      if (++unreported > rows_per_report || level > known) {
        progress[stretch].levels.store(std::min(level, known), std::memory_order_release);
        if (level > known) known = progress[stretch - 1].await(level);
        unreported = 0;
      }
      own(*row);
    }
    while (known != all_levels) {
      progress[stretch].levels.store(known, std::memory_order_release);
      known = progress[stretch - 1].await(known + 1);
    }
    progress[stretch].levels.store(all_levels, std::memory_order_release);
  });
}

/// Going by levels scatters the memory accesses, which takes several threads to make up for. A solve does little else.
template <class Problem>
int team_for_stretches(const Problem& problem, int team) {
  constexpr Index least_team = requires { problem.x; }
  ? 6 : 3;
  const Sweep& sweep = problem.sweep;
  const Index busy = sweep.stretch > 0 ? smaller(team, ceil_div(sweep.a.rows, sweep.stretch)) : 1;
  return busy < least_team ? 1 : static_cast<int>(busy);
}

/// One row of some columns of any sweep.
template <class Problem>
struct AnyRow {
  Problem problem;
  Index first_column;
  Index end_column;

  void operator()(Index row) const {
    for (Index column = first_column; column < end_column; ++column) kernels::step(problem, row, column, [](int) {});
  }

  /// The rows of a level are apart, so the hardware does not see the next ones coming.
  void prefetch(const int* row, const int* end) const {
    constexpr int distance = 8;
    if (end - row <= 2 * distance) return;
    const Sweep& sweep = problem.sweep;
    __builtin_prefetch(sweep.spans + row[2 * distance]);
    const int entry = sweep.spans[row[distance]].begin;
    __builtin_prefetch(sweep.a.column_indices + entry);
    if constexpr (requires { problem.values; }) __builtin_prefetch(problem.values + entry);
    if constexpr (requires { problem.x; }) {
      __builtin_prefetch(&problem.b(row[distance], first_column));
      __builtin_prefetch(&problem.x(row[distance], first_column));
    }
  }
};

/// A row of the commonest solve: sorted CSR as it is stored, and one column of adjacent elements. Its diagonal entry
/// ends its span, and the reciprocal of that is ready before the unknowns are.
template <class T, bool IsUpper>
struct SortedRow : AnyRow<SparseSolve<T>> {
  T alpha = this->problem.alpha.get();
  const T* b = &this->problem.b(0, this->first_column);
  T* x = &this->problem.x(0, this->first_column);

  [[gnu::always_inline]] void operator()(Index row) const {
    const Sweep& sweep = this->problem.sweep;
    const T* const values = this->problem.values;
    const int* const columns = sweep.a.column_indices;
    const T* const known = x - sweep.a.base;
    auto [begin, end] = sweep.spans[row];
    const int diagonal = IsUpper ? begin : end - 1;
    const bool has_diagonal = begin < end && sweep.a.column(diagonal) == row;
    const T pivot = sweep.has_unit_diagonal ? from_real<T>(1) : has_diagonal ? values[diagonal] : T{};
    const T reciprocal = from_real<T>(1) / pivot;
    (IsUpper ? begin : end) += has_diagonal ? (IsUpper ? 1 : -1) : 0;
    // The nearest unknown is the last to be found, so it comes last.
    T rest = alpha * b[row];
    const auto term = [&](int i) {
      const int entry = IsUpper ? end - 1 - i : begin + i;
      return values[entry] * known[columns[entry]];
    };
    int i = 0;
    for (; i + 2 < end - begin; i += 2) rest -= term(i) + term(i + 1);
    if (i + 1 < end - begin) rest -= term(i++);
    if (i < end - begin) rest -= term(i);
    const bool is_ordinary = magnitude(pivot) >= kernels::Range<T>::precision &&
                             magnitude(reciprocal) >= kernels::Range<T>::precision &&
                             kernels::is_well_within_range(rest);
    if (!is_ordinary) [[unlikely]]
      return slowly(row);
    x[row] = rest * reciprocal;
  }

  [[gnu::noinline, gnu::cold]] void slowly(Index row) const { AnyRow<SparseSolve<T>>::operator()(row); }
};

/// Threads share the right-hand sides, or else the stretches.
template <class Row, class Problem>
void sweep_with(const Problem& problem) {
  const Sweep& sweep = problem.sweep;
  const Index columns = problem.columns;
  const double work = static_cast<double>(sweep.a.entries + sweep.a.rows) * static_cast<double>(columns);
  const int team = team_for(work, entries_per_thread);
  if (const int width = team_for_stretches(problem, team); width >= 3 * columns) {
    for (Index column = 0; column < columns; ++column) in_stretches(sweep, width, Row{{problem, column, column + 1}});
    return;
  }
  parallel_jobs(static_cast<int>(smaller(team, columns)), columns, [&](Index column) {
    const Row solve_row{{problem, column, column + 1}};
    for (Index i = 0; i < sweep.a.rows; ++i) solve_row(solve_row.problem.sweep.natural_row(i));
  });
}

template <class Problem>
void sweep_rows(const Problem& problem) {
  struct Row : AnyRow<Problem> {};
  sweep_with<Row>(problem);
}

template <class T>
void sweep_rows(const SparseSolve<T>& problem) {
  struct Row : AnyRow<SparseSolve<T>> {};
  const bool is_plain =
      problem.sweep.is_sorted && problem.origins == nullptr && problem.b.row_step == 1 && problem.x.row_step == 1;
  if constexpr (!is_complex<T>) {
    if (is_plain)
      return (problem.sweep.is_upper ? sweep_with<SortedRow<T, true>, SparseSolve<T>>
                                     : sweep_with<SortedRow<T, false>, SparseSolve<T>>)(problem);
  }
  sweep_with<Row>(problem);
}

template <class T>
void copy_matrix(Index rows, Index columns, Matrix<T> from, Matrix<T> to) {
  constexpr Index grain = 1 << 15;
  parallel_parts(columns, rows, grain, [&](Index column, Index first, Index last) {
    for (Index row = first; row < last; ++row) to(row, column) = from(row, column);
  });
}

/// Saving X costs less than a pass over the matrix in search of a zero pivot would.
template <class T>
void solve_or_restore(const SparseSolve<T>& problem) {
  const bool by_columns = problem.x.row_step == 1;
  const Matrix<T> x = by_columns ? problem.x : problem.x.transposed();
  const Index length = by_columns ? problem.sweep.a.rows : problem.columns;
  const Index lines = by_columns ? problem.columns : problem.sweep.a.rows;
  const auto saved = std::make_unique_for_overwrite<T[]>(length * lines);
  copy_matrix(length, lines, x, {saved.get(), 1, length});
  sweep_rows(problem);
  if (problem.sweep.report->zero_pivot != SweepReport::none) copy_matrix(length, lines, {saved.get(), 1, length}, x);
}

}  // namespace

template <kernels::Sweeping Problem>
void run(const Problem& problem) {
  if constexpr (requires { problem.keeps_x_if_singular; }) {
    if (problem.keeps_x_if_singular) return solve_or_restore(problem);
  }
  sweep_rows(problem);
}

template <class T>
void run(const SolveBands<T>& problem) {
  constexpr Index grain = 1 << 11;  // Equations.
  const Index width = kernels::band_workspace(problem.half_width);
  parallel_ranges(problem.count, ceil_div(grain, problem.order), [&](Index first, Index last) {
    std::vector<T> storage(static_cast<std::size_t>(problem.order * width));
    const auto solve = problem.half_width == 1 ? kernels::solve_band<1, T> : kernels::solve_band<2, T>;
    for (Index system = first; system < last; ++system) solve(problem, system, {storage.data(), width, 1});
  });
}

template void run(const FindLevels&);
template void run(const FindColours&);
SHEAF_SPARSE_RUNS(SparseSolve);
SHEAF_SPARSE_RUNS(IncompleteLu);
SHEAF_SPARSE_RUNS(IncompleteCholesky);
SHEAF_SPARSE_RUNS(SolveBands);

}  // namespace sheaf::cpu
