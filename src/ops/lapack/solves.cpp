// Solves and inverses, from the factors of getrf and potrf.
#include "ops/lapack/operations.hpp"
#include "ops/lapack/steps.hpp"

namespace sheaf::lapack {
namespace {

/// X, which holds the identity, gets the inverse. Its block beside two inverted ones comes from two solves.
template <class T>
void invert(const Context& context, const Factor<T>& factor, Matrices<T> x, Index count) {
  const auto& [part, diagonal, n, a] = factor;
  if (n <= largest_small_order) return factor.solve(context, Op::none, n, x, count);
  const Index half = first_half(n);
  const Factor<T> early{part, diagonal, half, a};
  const Factor<T> late{part, diagonal, n - half, a.from(half, half)};
  invert(context, early, x, count);
  invert(context, late, x.from(half, half), count);

  const bool is_lower = part == Triangle::lower;
  const Factor<T>& left = is_lower ? late : early;
  const Factor<T>& right = is_lower ? early : late;
  const Index row = is_lower ? half : 0;
  const Matrices<T> block = x.from(row, half - row);
  blas::assign(context, left.order, right.order, block, blas::copy_of(a.from(row, half - row)), count);
  right.apply(context, TriangularTask::solve, Side::right, Op::none, left.order, block, count, -1);
  left.solve(context, Op::none, right.order, block, count);
}

/// One triangle of U U^H or L^H L. The other triangle of the factor holds zeros.
template <class T>
void square(const Context& context, Triangle part, Index n, Matrices<const T> factor, Matrices<T> product,
            Index count) {
  const bool is_lower = part == Triangle::lower;
  blas::multiply_triangle<T>(context,
                             {is_lower ? adjoint<T> : Op::none, is_lower ? Op::none : adjoint<T>, n, n, n,
                              Scalar<T>::real(1), factor, factor, Scalar<T>::real(0), product, count},
                             part, is_complex<T>);
}

/// Solves with X in place of the problem's B.
template <class T>
void substitute(const Context& context, const SolveFactored<T>& problem, Matrices<T> x) {
  const auto& [is_cholesky, part, op, n, nrhs, a, pivots, b, inverts, info, count] = problem;
  if (is_cholesky) {
    const Factor<T> factor{part, Diagonal::stored, n, a};
    factor.solve(context, part == Triangle::lower ? Op::none : adjoint<T>, nrhs, x, count);
    return factor.solve(context, part == Triangle::lower ? adjoint<T> : Op::none, nrhs, x, count);
  }
  const bool is_transposed = op != Op::none;
  const Factor<T> lower{Triangle::lower, Diagonal::unit, n, a};
  const Factor<T> upper{Triangle::upper, Diagonal::stored, n, a};
  const SwapRows<T> swaps{n, nrhs, x, pivots, 0, n, is_transposed, count};
  if (pivots && !is_transposed) context.run(swaps);
  (is_transposed ? upper : lower).solve(context, op, nrhs, x, count);
  (is_transposed ? lower : upper).solve(context, op, nrhs, x, count);
  if (pivots && is_transposed) context.run(swaps);
}

template <class T>
void solve(const Context& context, const SolveFactored<T>& problem) {
  const auto& [is_cholesky, part, op, n, nrhs, a, pivots, b, inverts, info, count] = problem;
  if (n == 0 || nrhs == 0 || count == 0) return;
  if (n <= widest<T>(context, SmallKernel::solve, n, count) && nrhs <= largest_small_order) return context.run(problem);
  if (info == nullptr) {
    if (inverts) set_identity(context, whole(b, n, n), count);
    return substitute(context, problem, b);
  }

  const Temporary<T> x(context, n, nrhs, count);
  if (inverts) {
    set_identity(context, whole(*x, n, n), count);
  } else {
    blas::assign(context, n, nrhs, *x, blas::copy_of(b.read_only()), count);
  }
  if (is_cholesky && inverts) {
    const Temporary<T> product(context, n, n, count);
    invert<T>(context, {part, Diagonal::stored, n, a}, *x, count);
    square(context, part, n, x->read_only(), *product, count);
    return copy_unless_failed(context, *product, triangle_of(b, part, n), info, count);
  }
  substitute(context, problem, *x);
  copy_unless_failed(context, *x, whole(b, n, nrhs), info, count);
}

template <class T>
void find_zero_pivot(const Context& context, Index n, Matrices<const T> a, int* info, Index count) {
  if (n == 0 || count == 0) return clear(context, info, count);
  context.run(FindZeroPivot<T>{n, a, info, count});
}

}  // namespace

template <class T>
void getrs(const Context& context, Op op, Index n, Index nrhs, Matrices<const T> a, Batch<const int> pivots,
           Matrices<T> b, Index count) {
  solve<T>(context, {false, {}, op, n, nrhs, a, pivots, b, false, nullptr, count});
}

template <class T>
void getrs(const Context& context, Op op, Index n, Index nrhs, Matrices<const T> a, Integers pivots, Matrices<T> b,
           Index count) {
  if (!pivots.is_wide) {
    return getrs(context, op, n, nrhs, a, strided(static_cast<const int*>(pivots.data), pivots.stride), b, count);
  }
  if (n == 0 || nrhs == 0 || count == 0) return;
  const auto narrow = context.scratch<int>(n * count);
  context.run(CopyIntegers{n, pivots, {narrow.data(), n}, count});
  getrs(context, op, n, nrhs, a, strided<const int>(narrow.data(), n), b, count);
}

template <class T>
void gesv(const Context& context, Index n, Index nrhs, Matrices<T> a, Batch<int> pivots, Matrices<const T> b,
          Matrices<T> x, int* info, Index count) {
  if (n == 0 || nrhs == 0 || count == 0) return clear(context, info, count);
  const bool is_in_place = blas::are_aliases(b.batch, x.batch);
  require(!is_in_place || b.ld == x.ld, Fault::bad_value, "ldb is ", b.ld, " and ldx is ", x.ld,
          ", but B and X are one array");
  if (!is_in_place) blas::assign(context, n, nrhs, x, blas::copy_of(b), count);
  getrf(context, n, n, a, pivots, info, count);
  solve<T>(context, {false, {}, Op::none, n, nrhs, a.read_only(), pivots.read_only(), x, false, info, count});
}

template <class T>
void getri(const Context& context, Index n, Matrices<T> a, Batch<const int> pivots, int* info, Index count) {
  find_zero_pivot(context, n, a.read_only(), info, count);
  solve<T>(context, {false, {}, Op::none, n, n, a.read_only(), pivots, a, true, info, count});
}

template <class T>
void getri(const Context& context, Index n, Matrices<const T> a, Batch<const int> pivots, Matrices<T> c, int* info,
           Index count) {
  require(n == 0 || count == 0 || !blas::are_aliases(a.batch, c.batch), Fault::bad_value, ArgumentName{"C"},
          " is A, but the inverse cannot be formed in place");
  find_zero_pivot(context, n, a, info, count);
  solve<T>(context, {false, {}, Op::none, n, n, a, pivots, c, true, nullptr, count});
}

template <class T>
void potrs(const Context& context, Triangle part, Index n, Index nrhs, Matrices<const T> a, Matrices<T> b,
           Index count) {
  solve<T>(context, {true, part, Op::none, n, nrhs, a, {}, b, false, nullptr, count});
}

template <class T>
void posv(const Context& context, Triangle part, Index n, Index nrhs, Matrices<T> a, Matrices<T> b, int* info,
          Index count) {
  if (nrhs == 0) return clear(context, info, count);
  potrf(context, part, n, a, info, count);
  solve<T>(context, {true, part, Op::none, n, nrhs, a.read_only(), {}, b, false, info, count});
}

template <class T>
void potri(const Context& context, Triangle part, Index n, Matrices<T> a, int* info, Index count) {
  find_zero_pivot(context, n, a.read_only(), info, count);
  solve<T>(context, {true, part, Op::none, n, n, a.read_only(), {}, a, true, info, count});
}

template <class T>
void trtri(const Context& context, Triangle part, Diagonal diagonal, Index n, Matrices<T> a, int* info, Index count) {
  const bool is_unit = diagonal == Diagonal::unit;
  find_zero_pivot(context, is_unit ? 0 : n, a.read_only(), info, count);
  if (n == 0 || count == 0) return;
  const Temporary<T> x(context, n, n, count);
  set_identity(context, whole(*x, n, n), count);
  invert<T>(context, {part, diagonal, n, a.read_only()}, *x, count);
  const Layout stored = Layout::triangle(part, n, a.ld);
  copy_unless_failed(context, *x, {a.batch, is_unit ? stored.without_diagonal() : stored}, info, count);
}

template <class T>
void lauum(const Context& context, Triangle part, Index n, Matrices<T> a, Index count) {
  if (n == 0) return;
  const Temporary<T> factor(context, n, n, count);
  blas::assign<T>(context, n, n, *factor, {}, count);
  copy_unless_failed(context, a, triangle_of(*factor, part, n), nullptr, count);
  square(context, part, n, factor->read_only(), a, count);
}

#define INSTANTIATE(T)                                                                                            \
  template void getrs(const Context&, Op, Index, Index, Matrices<const T>, Batch<const int>, Matrices<T>, Index); \
  template void getrs(const Context&, Op, Index, Index, Matrices<const T>, Integers, Matrices<T>, Index);         \
  template void gesv(const Context&, Index, Index, Matrices<T>, Batch<int>, Matrices<const T>, Matrices<T>, int*, \
                     Index);                                                                                      \
  template void getri(const Context&, Index, Matrices<T>, Batch<const int>, int*, Index);                         \
  template void getri(const Context&, Index, Matrices<const T>, Batch<const int>, Matrices<T>, int*, Index);      \
  template void potrs(const Context&, Triangle, Index, Index, Matrices<const T>, Matrices<T>, Index);             \
  template void posv(const Context&, Triangle, Index, Index, Matrices<T>, Matrices<T>, int*, Index);              \
  template void potri(const Context&, Triangle, Index, Matrices<T>, int*, Index);                                 \
  template void trtri(const Context&, Triangle, Diagonal, Index, Matrices<T>, int*, Index);                       \
  template void lauum(const Context&, Triangle, Index, Matrices<T>, Index);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::lapack
