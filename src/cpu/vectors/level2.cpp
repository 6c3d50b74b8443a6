// Level 2 goes column by column through the vector loops. An element's bits do not depend on the range that it is in.
#include <array>

#include "cpu/kernels.hpp"
#include "cpu/vectors/loops.hpp"
#include "cpu/workspace.hpp"

namespace sheaf::cpu {
namespace {

constexpr Index grain = 1 << 15;  // Elements of A that repay waking a thread.

/// A member's vector as an array, copied if it has gaps.
template <class T>
T* contiguous(const Vectors<T>& x, Index member, Index n, Workspace& space) {
  if (x.inc == 1) return x.batch[member];
  auto* copy = space.reserve<std::remove_const_t<T>>(n);
  for (Index i = 0; i < n; ++i) copy[i] = x(member, i);
  return copy;
}

/// Calls `work(member, begin, end)` for ranges that cover `length` lines of each member, at `cost` elements a line.
/// Ranges start on multiples of 4.
template <class Work>
void parallel_lines(Index length, Index cost, Index count, Work work) {
  const Index fours = ceil_div(length, 4);
  parallel_ranges(fours * count, ceil_div(grain, 4 * (cost + 8)), [&](Index first, Index last) {
    for (Index member = first / fours; member * fours < last; ++member) {
      work(member, 4 * larger(0, first - member * fours), smaller(length, 4 * (last - member * fours)));
    }
  });
}

/// Adds rows `top` to `bottom` of A x to `sums`, which starts at the first of them.
template <class T>
void add_rows(const Layout& layout, const T* a, const T* x, Index top, Index bottom, T* sums) {
  const Loops<T>& loop = loops<T>();
  const Index end = layout.end_column(bottom - 1);
  for (Index j = layout.first_column(top); j < end;) {
    const Index first = larger(top, layout.first_row(j));
    const Index last = smaller(bottom, layout.end_row(j));
    const T* column = a + layout.start(j) + first;
    const bool is_rectangle = j + 4 <= end && layout.growth == 0 && layout.first_row(j + 3) <= first &&
                              smaller(bottom, layout.end_row(j + 3)) == last;
    if (is_rectangle) {
      loop.add_four_scaled(last - first, x + j, column, layout.step, sums + (first - top));
    } else {
      loop.add_scaled(last - first, x[j], column, sums + (first - top));
    }
    j += is_rectangle ? 4 : 1;
  }
}

template <class T>
T column_dot(const Loops<T>& loop, const Layout& layout, const T* a, Index j, const T* x, bool conjugates) {
  const Index first = layout.first_row(j);
  return loop.dot(layout.end_row(j) - first, a + layout.start(j) + first, x + first, conjugates);
}

/// Adds the products of x with columns `left` to `right` of A to `sums`. `left` is a multiple of 4.
template <class T>
void add_columns(const Layout& layout, const T* a, const T* x, bool conjugates, Index left, Index right, T* sums) {
  const Loops<T>& loop = loops<T>();
  Index j = left;
  for (; j + 4 <= right && layout.growth == 0 && layout.height() >= 16; j += 4) {
    // Four columns at once over the rows that they share, and element by element over the few others.
    const Index first = layout.first_row(j + 3);
    const Index last = larger(first, layout.end_row(j));
    loop.add_four_dots(last - first, a + layout.start(j) + first, layout.step, x + first, conjugates,
                       sums + (j - left));
    for (Index c = j; c < j + 4; ++c) {
      const auto add = [&](Index i) { sums[c - left] += conjugate_if(conjugates, a[layout.start(c) + i]) * x[i]; };
      for (Index i = layout.first_row(c); i < smaller(first, layout.end_row(c)); ++i) add(i);
      for (Index i = last; i < layout.end_row(c); ++i) add(i);
    }
  }
  for (; j < right; ++j) sums[j - left] += column_dot(loop, layout, a, j, x, conjugates);
}

/// A small matrix is over before the hardware has learnt to fetch it ahead.
template <class T>
void prefetch(const Stored<T>& a, Index member, Index count) {
  constexpr Index line = 64 / sizeof(T);
  const Layout& layout = a.layout;
  if (member >= count || layout.height() * layout.columns > 256 * line) return;
  for (Index j = 0; j < layout.columns; ++j) {
    const T* column = a.column(member, j);
    const Index end = layout.end_row(j);
    for (Index i = layout.first_row(j); i < end; i += line) __builtin_prefetch(column + i, 0, 2);
    __builtin_prefetch(column + end - 1, 0, 2);
  }
}

}  // namespace

template <class T>
void run(const MatrixVector<T>& problem) {
  const T alpha = problem.alpha.get();
  const T beta = problem.beta.get();
  const Layout layout = problem.summed();
  const Index length = problem.y_length();
  const auto multiply = [&](Index member, Index begin, Index end) {
    if (alpha == T{}) {
      for (Index i = begin; i < end; ++i) update(problem.y(member, i), T{}, beta);
      return;
    }
    prefetch(problem.a, member + 1, problem.count);
    thread_local Workspace space;
    const T* x = contiguous(problem.x, member, problem.x_length(), space);
    const T* a = problem.a.batch[member];
    std::array<T, (16 << 10) / sizeof(T)> sums;  // They stay in L1.
    for (Index top = begin; top < end; top += std::ssize(sums)) {
      const Index bottom = smaller(end, top + std::ssize(sums));
      for (Index i = top; i < bottom; ++i) sums[i - top] = problem.diagonal_term(member, i);
      if (problem.sums_rows()) add_rows(layout, a, x, top, bottom, sums.data());
      if (problem.sums_columns()) add_columns(layout, a, x, problem.conjugates(), top, bottom, sums.data());
      for (Index i = top; i < bottom; ++i) update(problem.y(member, i), scaled(alpha, sums[i - top]), beta);
    }
  };
  const Index cost = problem.sums_rows() ? problem.a.layout.width() : problem.a.layout.height();
  const int team = team_for(static_cast<double>(length) * static_cast<double>(cost), grain);
  if (problem.count > 1 || !problem.sums_rows()) return parallel_lines(length, cost, problem.count, multiply);
  // One range for each thread keeps the pieces of the columns as long as they can be.
  const Index share = round_up(ceil_div(length, team), 16);
  parallel_jobs(team, ceil_div(length, share),
                [&](Index job) { multiply(0, job * share, smaller(length, (job + 1) * share)); });
}

template <class T>
void run(const RankUpdate<T>& problem) {
  if (problem.alpha.get() == T{}) return;
  const Layout& layout = problem.a.layout;
  const auto add_scaled = loops<T>().add_scaled;
  parallel_lines(layout.columns, layout.height(), problem.count, [&](Index member, Index begin, Index end) {
    prefetch(problem.a, member + 1, problem.count);
    thread_local Workspace x_space;
    thread_local Workspace y_space;
    const T* x = contiguous(problem.x, member, layout.rows, x_space);
    const T* y = problem.has_two_terms() ? contiguous(problem.y, member, layout.rows, y_space) : nullptr;
    for (Index j = begin; j < end; ++j) {
      T* column = problem.a.column(member, j);
      const Index first = layout.first_row(j);
      const Index size = layout.end_row(j) - first;
      add_scaled(size, problem.factor_of_x(member, j), x + first, column + first);
      if (y != nullptr) add_scaled(size, problem.factor_of_y(member, j), y + first, column + first);
      if (problem.is_hermitian()) column[j] = from_real<T>(real_part(column[j]));
    }
  });
}

template <class T>
void run(const SolveVector<T>& problem) {
  const Layout layout = problem.a.layout.without_diagonal();
  const Loops<T>& loop = loops<T>();
  const Index n = layout.rows;
  const bool conjugates = problem.op == Op::conjugate_transpose;
  const bool goes_forward = problem.goes_forward();
  parallel_ranges(problem.count, ceil_div(grain, n * (layout.height() + 16)), [&](Index first, Index last) {
    thread_local Workspace space;
    for (Index member = first; member < last; ++member) {
      prefetch(problem.a, member + 1, problem.count);
      const T* a = problem.a.batch[member];
      T* x = contiguous(problem.x, member, n, space);
      for (Index step = 0; step < n; ++step) {
        const Index j = goes_forward ? step : n - 1 - step;
        const T* column = a + layout.start(j);
        if (problem.op != Op::none) x[j] -= column_dot<T>(loop, layout, a, j, x, conjugates);
        if (problem.diagonal == Diagonal::stored) x[j] = x[j] / conjugate_if(conjugates, column[j]);
        const Index top = layout.first_row(j);
        if (problem.op == Op::none) loop.add_scaled(layout.end_row(j) - top, -x[j], column + top, x + top);
      }
      for (Index i = 0; i < n && problem.x.inc != 1; ++i) problem.x(member, i) = x[i];
    }
  });
}

#define INSTANTIATE(T)                       \
  template void run(const MatrixVector<T>&); \
  template void run(const RankUpdate<T>&);   \
  template void run(const SolveVector<T>&);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::cpu
