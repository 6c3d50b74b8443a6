#include "ops/blas/gemm.hpp"
#include "ops/blas/level3.hpp"
#include "ops/lapack/operations.hpp"
#include "ops/lapack/steps.hpp"

namespace sheaf::lapack {
namespace {

template <class T>
void solve_triangle(const Context& context, Triangle part, Op op, Index n, Index nrhs, Matrices<const T> a,
                    Matrices<T> b, Index count) {
  const Diagonal diagonal = part == Triangle::lower ? Diagonal::unit : Diagonal::stored;
  blas::apply_triangle<T>(
      context, {TriangularTask::solve, Side::left, part, op, diagonal, n, nrhs, Scalar<T>::real(1), a, b, count});
}

/// Factorises `width` columns from diagonal element `first` on: the left half, and then what that leaves of the right.
template <class T>
void factorise(const Context& context, const LuPanel<T>& whole, Index first, Index width) {
  const Matrices<T>& a = whole.a;
  const Index m = whole.m;
  if (width <= widest<T>(context, SmallKernel::lu, m - first, whole.count)) {
    return context.run(
        LuPanel<T>{m - first, width, first, a.from(first, first), whole.pivots, whole.info, whole.count});
  }
  const Index left = first_half(width);
  const Index right = width - left;
  const Index middle = first + left;
  const auto swap_rows = [&](Index column, Index columns, Index begin, Index end) {
    if (!whole.pivots) return;
    context.run(SwapRows<T>{m, columns, a.from(0, column), whole.pivots.read_only(), begin, end, false, whole.count});
  };
  factorise(context, whole, first, left);
  swap_rows(middle, right, first, middle);
  solve_triangle(context, Triangle::lower, Op::none, left, right, a.from(first, first).read_only(),
                 a.from(first, middle), whole.count);
  blas::multiply<T>(
      context, {Op::none, Op::none, m - middle, right, left, Scalar<T>::real(-1), a.from(middle, first).read_only(),
                a.from(first, middle).read_only(), Scalar<T>::real(1), a.from(middle, middle), whole.count});
  factorise(context, whole, middle, right);
  swap_rows(first, left, middle, middle + right);
}

template <class T>
void solve(const Context& context, Op op, Index n, Index nrhs, Matrices<const T> a, Batch<const int> pivots,
           Matrices<T> b, Index count) {
  if (n <= widest<T>(context, SmallKernel::solve, n, count)) {
    return context.run(SolveFactored<T>{false, {}, op, n, nrhs, a, pivots, b, false, nullptr, count});
  }
  const bool is_transposed = op != Op::none;
  const SwapRows<T> swaps{n, nrhs, b, pivots, 0, n, is_transposed, count};
  if (pivots && !is_transposed) context.run(swaps);
  solve_triangle(context, is_transposed ? Triangle::upper : Triangle::lower, op, n, nrhs, a, b, count);
  solve_triangle(context, is_transposed ? Triangle::lower : Triangle::upper, op, n, nrhs, a, b, count);
  if (pivots && is_transposed) context.run(swaps);
}

}  // namespace

template <class T>
void getrf(const Context& context, Index m, Index n, Matrices<T> a, Batch<int> pivots, int* info, Index count) {
  if (count == 0) return;
  if (m == 0 || n == 0) return context.run(FindZeroPivot<T>{0, {}, info, count});
  factorise<T>(context, {m, n, 0, a, pivots, info, count}, 0, smaller(m, n));
  if (n <= m) return;
  if (pivots) context.run(SwapRows<T>{m, n - m, a.from(0, m), pivots.read_only(), 0, m, false, count});
  solve_triangle(context, Triangle::lower, Op::none, m, n - m, a.read_only(), a.from(0, m), count);
}

template <class T>
void getrs(const Context& context, Op op, Index n, Index nrhs, Matrices<const T> a, Batch<const int> pivots,
           Matrices<T> b, Index count) {
  if (n > 0 && nrhs > 0 && count > 0) solve(context, op, n, nrhs, a, pivots, b, count);
}

template <class T>
void getri(const Context& context, Index n, Matrices<const T> a, Batch<const int> pivots, Matrices<T> c, int* info,
           Index count) {
  if (count == 0) return;
  if (n == 0) return context.run(FindZeroPivot<T>{0, {}, info, count});
  require(!blas::are_aliases(a.batch, c.batch), Fault::bad_value, ArgumentName{"C"},
          " is A, but the inverse cannot be formed in place");
  context.run(FindZeroPivot<T>{n, a, info, count});
  if (n <= widest<T>(context, SmallKernel::solve, n, count)) {
    return context.run(SolveFactored<T>{false, {}, Op::none, n, n, a, pivots, c, true, nullptr, count});
  }
  context.run(SetDiagonal<T>{from_real<T>(1), {c.batch, Layout::general(n, n, c.ld)}, count});
  solve(context, Op::none, n, n, a, pivots, c, count);
}

#define INSTANTIATE(T)                                                                                            \
  template void getrf(const Context&, Index, Index, Matrices<T>, Batch<int>, int*, Index);                        \
  template void getrs(const Context&, Op, Index, Index, Matrices<const T>, Batch<const int>, Matrices<T>, Index); \
  template void getri(const Context&, Index, Matrices<const T>, Batch<const int>, Matrices<T>, int*, Index);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::lapack
