// The column-wise steps of levels 2 and 3.
#pragma once

#include "core/problems/level2.hpp"
#include "core/problems/level3.hpp"
#include "kernels/columns.hpp"

namespace sheaf::kernels {

template <class T>
SHEAF_PORTABLE void column(const RankUpdate<T>& problem, Column at, Rows rows) {
  if (problem.alpha.get() == T{}) return;
  const Index j = at.index;
  T* a = problem.a.column(at.member, j);
  const T for_x = problem.factor_of_x(at.member, j);
  const T for_y = problem.has_two_terms() ? problem.factor_of_y(at.member, j) : T{};
  rows(problem.a.layout.first_row(j), problem.a.layout.end_row(j), [&](Index i) {
    T sum = a[i] + problem.x(at.member, i) * for_x;
    if (problem.has_two_terms()) sum += problem.y(at.member, i) * for_y;
    a[i] = i == j && problem.is_hermitian() ? from_real<T>(real_part(sum)) : sum;
  });
}

/// One column of a Term, as a function of the row.
template <class T>
struct TermColumn {
  T factor;
  const T* data = nullptr;
  Index step = 0;
  bool conjugates;

  SHEAF_PORTABLE TermColumn(const Term<T>& term, Column at)
      : factor(term.factor.get()), conjugates(term.op == Op::conjugate_transpose) {
    if (factor == T{}) return;
    const Matrix<const T> matrix = term.matrix.member(at.member, term.op);
    data = &matrix(0, at.index);
    step = matrix.row_step;
  }

  SHEAF_PORTABLE T operator()(Index row) const { return scaled(factor, conjugate_if(conjugates, data[row * step])); }
};

template <class T>
SHEAF_PORTABLE void column(const Combine<T>& problem, Column at, Rows rows) {
  const TermColumn<T> first(problem.first, at);
  const TermColumn<T> second(problem.second, at);
  T* c = problem.c.column(at.member, at.index);
  const Index begin = problem.c.layout.first_row(at.index);
  const Index end = problem.c.layout.end_row(at.index);
  if (first.data != nullptr && second.data != nullptr) {
    rows(begin, end, [&](Index i) { c[i] = first(i) + second(i); });
  } else if (const TermColumn<T> only = first.data != nullptr ? first : second; only.data != nullptr) {
    rows(begin, end, [&](Index i) { c[i] = only(i); });
  } else {
    rows(begin, end, [&](Index i) { c[i] = T{}; });
  }
  const bool is_kept = first.data == nullptr && second.factor == from_real<T>(1);
  if (problem.has_real_diagonal && !is_kept)
    rows(at.index, at.index + 1, [&](Index i) { c[i] = from_real<T>(real_part(c[i])); });
}

template <class T>
SHEAF_PORTABLE void column(const SetDiagonal<T>& problem, Column at, Rows rows) {
  T* c = problem.c.column(at.member, at.index);
  const Index end = problem.c.layout.end_row(at.index);
  const Index begin = problem.c.layout.first_row(at.index);
  rows(begin, end, [&](Index i) { c[i] = T{}; });
  rows(larger(begin, at.index), smaller(end, at.index + 1), [&](Index i) { c[i] = problem.diagonal; });
}

template <class T>
SHEAF_PORTABLE void column(const Mirror<T>& problem, Column at, Rows rows) {
  const Layout& layout = problem.a.layout;
  const Index n = layout.rows;
  const Index j = at.index;
  const Matrix<const T> a = column_major(problem.a.batch[at.member], layout.step);
  T* whole = problem.whole + (at.member * n + j) * n;
  const bool is_hermitian = problem.structure == Structure::hermitian;
  const auto reflected = [&](Index i) { whole[i] = conjugate_if(is_hermitian, a(j, i)); };
  rows(0, layout.first_row(j), reflected);
  rows(layout.first_row(j), layout.end_row(j), [&](Index i) { whole[i] = a(i, j); });
  rows(layout.end_row(j), n, reflected);
  if (is_hermitian) rows(j, j + 1, [&](Index i) { whole[i] = from_real<T>(real_part(a(i, j))); });
}

template <class T>
SHEAF_PORTABLE void column(const Dgmm<T>& problem, Column at, Rows rows) {
  const T* a = &problem.a.member(at.member)(0, at.index);
  T* c = &problem.c.member(at.member)(0, at.index);
  const T* x = problem.x.batch[at.member];
  const Index inc = problem.x.inc;
  if (problem.side == Side::left) return rows([&](Index i) { c[i] = x[i * inc] * a[i]; });
  const T factor = x[at.index * inc];
  rows([&](Index i) { c[i] = a[i] * factor; });
}

}  // namespace sheaf::kernels
