// The steps of LU and QR, written once for both back ends.
//
// A task is done by a crew: one thread on the CPU, and a block on the GPU. A Crew offers
//   each(n, work)              work(i) for each i below n, spread over all of the crew
//   columns(begin, end, work)  work(j) for each j in the range, spread over its gangs: on the GPU, the warps
//   sync()                     makes what any of the crew has written visible to all
// and, for a gang to call together, on contiguous elements:
//   add_scaled(n, alpha, x, y), dot(n, x, y) with x conjugated, norm(n, x), position_of_largest(n, x) from 0
//   once(work)                 work() in one of the gang, after the others' reads and before their next ones
#pragma once

#include "core/problems/factors.hpp"
#include "kernels/elements.hpp"

namespace sheaf::kernels {

template <class Problem>
concept ForCrews = requires(const Problem& problem) {
  problem.tasks();
};

/// Divides n elements by a number that is not zero. A reciprocal is much faster, where it does not overflow.
template <class T, class Crew>
SHEAF_PORTABLE void divide(Index n, T* x, T divisor, const Crew& crew) {
  constexpr auto limit = static_cast<Real<T>>(sizeof(Real<T>) == 4 ? 0x1p120 : 0x1p1000);
  if (magnitude(divisor) > 1 / limit && magnitude(divisor) < limit) {
    const T reciprocal = from_real<T>(1) / divisor;
    crew.each(n, [&](Index i) { x[i] = x[i] * reciprocal; });
  } else {
    crew.each(n, [&](Index i) { x[i] = x[i] / divisor; });
  }
}

template <class T>
SHEAF_PORTABLE void swap_elements(T& a, T& b) {
  const T old = a;
  a = b;
  b = old;
}

template <class T, class Crew>
SHEAF_PORTABLE void work(const LuPanel<T>& problem, Index member, const Crew& crew) {
  const Matrix<T> a = problem.a.member(member);
  int* pivots = problem.pivots.first != nullptr ? problem.pivots[member] + problem.first : nullptr;
  int info = problem.first == 0 ? 0 : problem.info[member];
  for (Index j = 0; j < problem.n; ++j) {
    const Index row = pivots != nullptr ? j + crew.position_of_largest(problem.m - j, &a(j, j)) : j;
    const T pivot = a(row, j);
    if (pivot == T{} && info == 0) info = static_cast<int>(problem.first + j + 1);
    if (pivots != nullptr) crew.each(1, [&](Index) { pivots[j] = static_cast<int>(problem.first + row + 1); });
    crew.sync();
    if (row != j) crew.each(problem.n, [&](Index column) { swap_elements(a(j, column), a(row, column)); });
    crew.sync();
    const Index rest = problem.m - j - 1;
    if (pivot != T{}) divide(rest, &a(j + 1, j), pivot, crew);
    crew.sync();
    crew.columns(j + 1, problem.n, [&](Index c) { crew.add_scaled(rest, -a(j, c), &a(j + 1, j), &a(j + 1, c)); });
    crew.sync();
  }
  crew.each(1, [&](Index) { problem.info[member] = info; });
}

/// c -= tau v v' c for a vector v whose first element is 1, whatever is stored there.
template <class T, class Crew>
SHEAF_PORTABLE void reflect(Index n, const T* v, T tau, T* c, const Crew& crew) {
  if (tau == T{}) return;
  const T factor = -(tau * (c[0] + crew.dot(n - 1, v + 1, c + 1)));
  crew.add_scaled(n - 1, factor, v + 1, c + 1);
  crew.once([&] { c[0] += factor; });
}

template <class T, class Crew>
SHEAF_PORTABLE void work(const QrPanel<T>& problem, Index member, const Crew& crew) {
  const Matrix<T> a = problem.a.member(member);
  for (Index j = 0; j < smaller(problem.m, problem.n); ++j) {
    const Index height = problem.m - j;
    const T head = a(j, j);
    const Real<T> tail = crew.norm(height - 1, &a(j + 1, j));
    const bool is_done = tail == 0 && imaginary_part(head) == 0;
    const Real<T> beta = -std::copysign(std::hypot(modulus(head), tail), real_part(head));
    const T tau = is_done ? T{} : (from_real<T>(beta) - head) / beta;
    crew.sync();
    if (!is_done) divide(height - 1, &a(j + 1, j), head - from_real<T>(beta), crew);
    crew.each(1, [&](Index) {
      problem.tau[member][j] = tau;
      if (!is_done) a(j, j) = from_real<T>(beta);
    });
    crew.sync();
    crew.columns(j + 1, problem.n, [&](Index c) { reflect(height, &a(j, j), conjugate(tau), &a(j, c), crew); });
    crew.sync();
  }
}

template <class T, class Crew>
SHEAF_PORTABLE void work(const Reflect<T>& problem, Index task, const Crew& crew) {
  const Index per_member = ceil_div(problem.n, problem.columns_per_task);
  const Index member = task / per_member;
  const Index left = task % per_member * problem.columns_per_task;
  const Matrix<const T> a = problem.a.member(member);
  const Matrix<T> c = problem.c.member(member);
  for (Index step = 0; step < problem.k; ++step) {
    const Index j = problem.is_adjoint ? step : problem.k - 1 - step;
    const T tau = conjugate_if(problem.is_adjoint, problem.tau[member][j]);
    crew.columns(left, smaller(problem.n, left + problem.columns_per_task),
                 [&](Index column) { reflect(problem.m - j, &a(j, j), tau, &c(j, column), crew); });
  }
}

template <class T>
SHEAF_PORTABLE void element(const SwapRows<T>& problem, Position at) {
  T* column = &problem.a.member(at.member)(0, at.row);
  const int* pivots = problem.pivots[at.member];
  for (Index step = problem.first; step < problem.end; ++step) {
    const Index row = problem.backwards ? problem.end - 1 - (step - problem.first) : step;
    const Index other = Index{pivots[row]} - 1;
    if (other != row && other >= 0 && other < problem.m) swap_elements(column[row], column[other]);
  }
}

template <class T>
SHEAF_PORTABLE void element(const FindZeroPivot<T>& problem, Position at) {
  int found = 0;
  for (Index i = problem.n; i > 0; --i) {
    if (problem.a.member(at.row)(i - 1, i - 1) == T{}) found = static_cast<int>(i);
  }
  problem.info[at.row] = found;
}

}  // namespace sheaf::kernels
