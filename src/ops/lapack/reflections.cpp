// Products of Householder reflections. Many large ones are applied in blocks, as I - V T V^H.
#include "ops/blas/chunks.hpp"
#include "ops/blas/gemm.hpp"
#include "ops/lapack/operations.hpp"
#include "ops/lapack/steps.hpp"

namespace sheaf::lapack {
namespace {

/// Hands out packed matrices from a chunk's scratch memory.
template <class T>
struct Carver {
  T* next;
  Index members;

  Matrices<T> operator()(Index m, Index n) { return {strided(std::exchange(next, next + members * m * n), m * n), m}; }
};

/// With D = diag(tau), and U the part of V^H V above its diagonal, T is (I + D U)^-1 D.
template <class T>
void reflect_in_one_block(const Context& context, Side side, const Reflect<T>& problem) {
  const bool is_left = side == Side::left;
  const Index k = problem.k;
  const Index order = is_left ? problem.m : problem.n;
  const Index others = is_left ? problem.n : problem.m;
  const Op op = problem.is_adjoint ? adjoint<T> : Op::none;
  blas::in_chunks<T>(
      context, problem.count, k * (order + 2 * k + 2 * others), [&](Index first, Index members, T* storage) {
        const auto multiply = [&](Op op_a, Matrices<T> a, Op op_b, Matrices<T> b, Index m, Index n, Index depth,
                                  Matrices<T> c, bool subtracts = false) {
          blas::multiply<T>(context, {op_a, op_b, m, n, depth, Scalar<T>::real(subtracts ? -1 : 1), a.read_only(),
                                      b.read_only(), Scalar<T>::real(subtracts ? 1 : 0), c, members});
        };
        Carver<T> carve{storage, members};
        const Matrices<T> v = carve(order, k);
        const Matrices<T> gram = carve(k, k);
        const Matrices<T> t = carve(k, k);
        const Vectors<const T> tau{problem.tau.after(first), 1};
        blas::assign(context, order, k, v, blas::copy_of(problem.a.after(first)), members);
        set_identity(context, triangle_of(v, Triangle::upper, k), members);
        multiply(adjoint<T>, v, Op::none, v, k, k, order, gram);
        set_identity(context, whole(t, k, k), members);
        for (const Matrices<T>& each : {gram, t})
          context.run(Dgmm<T>{Side::left, k, k, each.read_only(), tau, each, members});
        Factor<T>{Triangle::upper, Diagonal::unit, k, gram.read_only()}.solve(context, Op::none, k, t, members);

        const Matrices<T> c = problem.c.after(first);
        const Matrices<T> w = is_left ? carve(k, others) : carve(others, k);
        const Matrices<T> y = is_left ? carve(k, others) : carve(others, k);
        if (is_left) {
          multiply(adjoint<T>, v, Op::none, c, k, others, order, w);
          multiply(op, t, Op::none, w, k, others, k, y);
          multiply(Op::none, v, Op::none, y, order, others, k, c, true);
        } else {
          multiply(Op::none, c, Op::none, v, others, k, order, w);
          multiply(Op::none, w, op, t, others, k, k, y);
          multiply(Op::none, y, adjoint<T>, v, others, order, k, c, true);
        }
      });
}

/// The reflections from `first` on, as far as a block goes, and the part of C that they change.
template <class T>
Reflect<T> block_of(const Reflect<T>& all, Side side, Index first) {
  const Index row = side == Side::left ? first : 0;
  const Index column = first - row;
  return {all.is_adjoint,           all.m - row,
          all.n - column,           smaller(reflection_block, all.k - first),
          all.a.from(first, first), all.tau.shifted(first),
          all.c.from(row, column),  all.count};
}

}  // namespace

template <class T>
void ormqr(const Context& context, Side side, const Reflect<T>& problem) {
  if (problem.m == 0 || problem.n == 0 || problem.k == 0 || problem.count == 0) return;
  constexpr Index least_columns = 16;  // Fewer do not repay forming T.
  const bool is_left = side == Side::left;
  if (is_left && (problem.m <= largest_small_order || problem.n < least_columns)) return context.run(problem);
  const Index blocks = ceil_div(problem.k, reflection_block);
  for (Index step = 0; step < blocks; ++step) {
    const Index block = is_left == problem.is_adjoint ? step : blocks - 1 - step;
    reflect_in_one_block(context, side, block_of(problem, side, block * reflection_block));
  }
}

template <class T>
void orgqr(const Context& context, Index m, Index n, Index k, Matrices<T> a, Batch<const T> tau, Index count) {
  if (n == 0) return;
  const Temporary<T> vectors(context, m, k, count);
  if (k > 0) blas::assign(context, m, k, *vectors, blas::copy_of(a.read_only()), count);
  set_identity(context, whole(a, m, n), count);
  const Reflect<T> all{false, m, n, k, vectors->read_only(), tau, a, count};
  // A block leaves the identity's columns before it alone.
  for (Index block = ceil_div(k, reflection_block) - 1; block >= 0; --block) {
    const Index first = block * reflection_block;
    Reflect<T> part = block_of(all, Side::left, first);
    part.n -= first;
    part.c = part.c.from(0, first);
    ormqr(context, Side::left, part);
  }
}

template <class T>
void larf(const Context& context, Side side, Index m, Index n, Vectors<const T> x, const T* alpha, Matrices<T> a) {
  if (m == 0 || n == 0) return;
  const bool is_left = side == Side::left;
  const Index order = is_left ? m : n;
  const Temporary<T> v(context, order, 1, 1);
  blas::assign<T>(context, 1, order, {v->batch, 1}, blas::copy_of<T>({x.at_first_element(order).batch, x.inc}), 1);
  const Temporary<T> w(context, is_left ? 1 : m, is_left ? n : 1, 1);
  const Scalar<T> zero = Scalar<T>::real(0);
  const Scalar<T> one = Scalar<T>::real(1);
  const Scalar<T> minus_one = Scalar<T>::real(-1);
  if (is_left) {
    blas::multiply<T>(context, {adjoint<T>, Op::none, 1, n, m, {alpha}, v->read_only(), a.read_only(), zero, *w, 1});
    blas::multiply<T>(context, {Op::none, Op::none, m, n, 1, minus_one, v->read_only(), w->read_only(), one, a, 1});
  } else {
    blas::multiply<T>(context, {Op::none, Op::none, m, 1, n, {alpha}, a.read_only(), v->read_only(), zero, *w, 1});
    blas::multiply<T>(context, {Op::none, adjoint<T>, m, n, 1, minus_one, w->read_only(), v->read_only(), one, a, 1});
  }
}

template <class T>
void lacgv(const Context& context, Index n, Vectors<T> x) {
  using R = Real<T>;
  if (n == 0) return;
  const Matrices<R> imaginary_parts{strided(&x.batch.first->im), 2 * std::abs(x.inc)};
  blas::assign<R>(context, 1, n, imaginary_parts, {Scalar<R>::real(-1), imaginary_parts.read_only()}, 1);
}

#define INSTANTIATE(T)                                                                          \
  template void ormqr(const Context&, Side, const Reflect<T>&);                                 \
  template void orgqr(const Context&, Index, Index, Index, Matrices<T>, Batch<const T>, Index); \
  template void larf(const Context&, Side, Index, Index, Vectors<const T>, const T*, Matrices<T>);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)
template void lacgv(const Context&, Index, Vectors<Complex<float>>);
template void lacgv(const Context&, Index, Vectors<Complex<double>>);

}  // namespace sheaf::lapack
