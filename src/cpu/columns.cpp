// Runs the column-wise kernels.
#include <utility>

#include "cpu/conversions.hpp"
#include "cpu/kernels.hpp"

namespace sheaf::cpu {
namespace {

constexpr Index few_rows = 4;

/// Does all of a few rows. Knowing that, the compiler makes plain loops, which start sooner than its vector loops.
template <class Problem>
void run_low(const Problem& problem, Index member, Index left, Index right, Index rows) {
  for (Index j = left; j < right; ++j) column(problem, kernels::Column{j, member}, kernels::Rows{0, rows, 1});
}

template <class T>
kernels::TermColumn<T> row_of(Term<T> term, Index row, Index member) {
  const Op op = std::exchange(term.op, term.op == Op::none ? Op::transpose : Op::none);
  kernels::TermColumn<T> line(term, {row, member});
  line.conjugates = op == Op::conjugate_transpose;
  return line;
}

/// Looking up the terms takes longer than a short column of their sum, so a wide matrix goes by rows.
template <class T>
void run_low(const Combine<T>& problem, Index member, Index left, Index right, Index rows) {
  constexpr Index width = 256;  // The rows share their cache lines.
  const Layout& layout = problem.c.layout;
  if (layout.columns <= few_rows) return run_low<Combine<T>>(problem, member, left, right, rows);
  // Triangles are square, so C is full.
  for (Index begin = left; begin < right; begin += width) {
    const kernels::Rows along{begin, smaller(right, begin + width), 1};
    for (Index i = 0; i < rows; ++i) {
      const auto first = row_of(problem.first, i, member);
      const auto second = row_of(problem.second, i, member);
      T* c = problem.c.column(member, 0) + i;
      if (first.data != nullptr && second.data != nullptr) {
        along([&](Index j) { c[j * layout.step] = first(j) + second(j); });
      } else {
        const auto& only = first.data != nullptr ? first : second;
        along([&](Index j) { c[j * layout.step] = only.data != nullptr ? only(j) : T{}; });
      }
    }
  }
}

template <class Problem>
void run_column(const Problem& problem, kernels::Column at, Index top, Index bottom) {
  column(problem, at, kernels::Rows{top, bottom, 1});
}

template <class T>
requires(sizeof(T) == 2) void run_column(const Convert<T, float>& problem, kernels::Column at, Index top,
                                         Index bottom) {
  conversions<T>().widen(bottom - top, &problem.from.member(at.member)(top, at.index),
                         problem.to + (at.member * problem.n + at.index) * problem.m + top);
}

/// The kernel for float, between conversions of a few rows at a time.
template <class T>
requires(sizeof(T) == 2) void run_column(const Finish<T, float>& problem, kernels::Column at, Index top, Index bottom) {
  constexpr Index height = 512;
  float c[height];
  float d[height];
  Finish<float, float> wide{0, 1, problem.alpha, nullptr, problem.beta, {strided<const float>(c), 0}, {strided(d), 0},
                            1};
  for (; top < bottom; top += height) {
    const Index rows = smaller(height, bottom - top);
    if (problem.alpha.get() != 0) wide.sums = problem.sums + (at.member * problem.n + at.index) * problem.m + top;
    if (problem.beta.get() != 0) conversions<T>().widen(rows, &problem.c.member(at.member)(top, at.index), c);
    run_column(wide, {0, 0}, 0, rows);
    conversions<T>().narrow(rows, d, &problem.d.member(at.member)(top, at.index));
  }
}

/// The same rows of columns `left` to `right`. The problem is a copy, so its fields can stay in registers.
template <class Problem>
[[gnu::flatten]] void run_block(const Problem problem, Index member, Index left, Index right, Index top, Index bottom) {
  if (top == 0 && bottom <= few_rows) return run_low(problem, member, left, right, bottom);
  for (Index j = left; j < right; ++j) run_column(problem, {j, member}, top, bottom);
}

/// A conversion takes columns that lie end to end as one, and then members likewise.
template <class Problem, class... T>
Problem join(Problem problem, const Matrices<T>&... operands) {
  if (((operands.ld != problem.m) || ...)) return problem;
  problem.m *= std::exchange(problem.n, 1);
  if (((operands.batch.pointers != nullptr || operands.batch.stride != problem.m) || ...)) return problem;
  problem.m *= std::exchange(problem.count, 1);
  return problem;
}

template <class Problem>
Problem joined(const Problem& problem) {
  return problem;
}

template <class From, class To>
Convert<From, To> joined(const Convert<From, To>& problem) {
  return problem.interleaves ? problem : join(problem, problem.from);
}

template <class T, class Sum>
Finish<T, Sum> joined(const Finish<T, Sum>& problem) {
  return join(problem, problem.c, problem.d);
}

}  // namespace

template <kernels::ColumnWise Problem>
void run(const Problem& problem) {
  constexpr Index grain = 1 << 15;
  const Problem whole = joined(problem);
  const Extents extents = whole.extents();
  const Index rows = extents.rows;
  const Index columns = extents.columns;
  if (rows == 0 || columns == 0) return;
  // A few long columns are cut up, so that every thread has some.
  const Index height = even_piece(rows, grain, 16);
  const Index pieces = ceil_div(rows, height);
  parallel_parts(extents.members * pieces, columns, ceil_div(grain, height), [&](Index block, Index left, Index right) {
    const Index top = block % pieces * height;
    run_block(whole, block / pieces, left, right, top, smaller(rows, top + height));
  });
}

#define INSTANTIATE(...) template void run(const __VA_ARGS__&);
SHEAF_FOR_COLUMN_WISE_PROBLEMS(INSTANTIATE)

}  // namespace sheaf::cpu
