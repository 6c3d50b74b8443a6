// The simpler kernels between sparse and dense operands. An alpha of zero leaves the operands of its term unread.
#pragma once

#include "core/problems/sparse_dense.hpp"
#include "kernels/sparse/kinds.hpp"

namespace sheaf::kernels {

template <class T>
SHEAF_PORTABLE void element(const SparseExchange<T>& problem, Position at) {
  T& x = problem.x[at.row];
  T& y = problem.y[problem.at[at.row]];
  const T factor = problem.factor.get();
  switch (problem.transfer) {
    case Transfer::gather:
      x = y;
      break;
    case Transfer::gather_conjugates:
      x = conjugate(y);
      break;
    case Transfer::gather_and_clear:
      x = y;
      y = T{};
      break;
    case Transfer::scatter:
      y = x;
      break;
    case Transfer::add_multiple:
      if (factor != T{}) y += scaled(factor, x);
      break;
    case Transfer::rotate: {
      const T sine = problem.sine.get();
      const T old_x = x;
      x = factor * old_x + sine * y;
      y = factor * y - sine * old_x;
    }
  }
}

template <class T>
SHEAF_PORTABLE T term(const SparseDot<T>& problem, Index i) {
  return conjugate_if(problem.conjugates_x, problem.x[i]) * problem.y[problem.at[i]];
}

template <class T>
SHEAF_PORTABLE void line(const SparseGemv<T>& problem, Index row, Lane /*lane*/) {
  const T alpha = problem.alpha.get();
  const Index n = alpha == T{} ? 0 : problem.n;
  T sum{};
  for (Index i = 0; i < n; ++i) sum += conjugate_if(problem.conjugates_a, problem.a(row, problem.at[i])) * problem.x[i];
  update(problem.y[row], scaled(alpha, sum), problem.beta.get());
}

template <class T>
SHEAF_PORTABLE void element(const Blend<T>& problem, Position at) {
  const T value = problem.in != nullptr ? scaled(problem.alpha.get(), problem.in[at.row]) : T{};
  update((&problem.out(at.row, at.column))[at.member * problem.out_stride], value, problem.beta.get());
}

template <class T>
SHEAF_PORTABLE void line(const SampleProduct<T>& problem, Index index, Lane lane) {
  const T alpha = problem.alpha.get();
  const Index k = alpha == T{} ? 0 : problem.k;
  problem.c.for_each(index, lane, [&](Index entry, Index row, Index column) {
    T sum{};
    for (Index i = 0; i < k; ++i) {
      sum += conjugate_if(problem.conjugates_a, problem.a(row, i)) *
             conjugate_if(problem.conjugates_b, problem.b(i, column));
    }
    update(problem.values[entry], scaled(alpha, sum), problem.beta.get());
  });
}

}  // namespace sheaf::kernels
