// Rank updates and triangular solves, column by column.
#include "cpu/kernels.hpp"
#include "cpu/vectors/lines.hpp"

namespace sheaf::cpu {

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
  parallel_ranges(problem.count, ceil_div(line_grain, n * (layout.height() + 16)), [&](Index first, Index last) {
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

#define INSTANTIATE(T)                     \
  template void run(const RankUpdate<T>&); \
  template void run(const SolveVector<T>&);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::cpu
