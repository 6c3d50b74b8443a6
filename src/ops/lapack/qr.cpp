#include "ops/blas/chunks.hpp"
#include "ops/blas/level3.hpp"
#include "ops/lapack/operations.hpp"
#include "ops/lapack/steps.hpp"

namespace sheaf::lapack {
namespace {

template <class T>
void factorise(const Context& context, Index m, Index n, Matrices<T> a, Batch<T> tau, Index count) {
  for (Index first = 0, width = 0; first < smaller(m, n); first += width) {
    const bool fits = n - first <= widest<T>(context, SmallKernel::qr, m - first, count);
    width = fits ? n - first : panel_width;
    const QrPanel<T> panel{m - first, width, a.from(first, first), tau.shifted(first), count};
    context.run(panel);
    if (first + width == n) return;
    context.run(Reflect<T>{true, panel.m, n - first - width, smaller(panel.m, width), panel.a.read_only(),
                           panel.tau.read_only(), a.from(first, first + width), count});
  }
}

/// For m >= n > 0 and nrhs > 0. It leaves anything in the B of a singular member.
template <class T>
void solve_tall(const Context& context, const Gels<T>& problem, Batch<T> tau) {
  const auto& [op, m, n, nrhs, a, b, info, count] = problem;
  factorise(context, m, n, a, tau, count);
  context.run(FindZeroPivot<T>{n, a.read_only(), info, count});

  const Reflect<T> q{op == Op::none, m, nrhs, n, a.read_only(), tau.read_only(), b, count};
  if (op == Op::none) context.run(q);
  blas::apply_triangle<T>(context, {TriangularTask::solve, Side::left, Triangle::upper, op, Diagonal::stored, n, nrhs,
                                    Scalar<T>::real(1), a.read_only(), b, count});
  if (op == Op::none) return;
  if (m > n) blas::assign<T>(context, m - n, nrhs, b.from(n, 0), {}, count);
  context.run(q);
}

/// The elements of scratch memory that solve_scaled needs for each member.
Index scaled_storage(Index m, Index n, Index nrhs) { return m * nrhs + n + (n + 1 + nrhs); }

/// The same, with A and each column of B brought into the safe range. It works on a copy of B, so that a singular
/// member keeps its own.
template <class T>
void solve_scaled(const Context& context, const Gels<T>& problem, T* storage) {
  using R = Real<T>;
  const auto& [op, m, n, nrhs, a, b, info, count] = problem;
  const Matrices<T> x{strided(storage, m * nrhs), m};
  T* tau = storage + count * m * nrhs;
  R* a_columns = reinterpret_cast<R*>(tau + count * n);
  R* a_whole = a_columns + count * n;
  R* b_columns = a_whole + count;
  const Index equations = op == Op::none ? m : n;
  const Index unknowns = op == Op::none ? n : m;

  context.run(ColumnSizes<T>{Op::none, m, n, a.read_only(), a_columns, count});
  context.run(ColumnSizes<R>{Op::none, n, count, {strided<const R>(a_columns), n}, a_whole, 1});
  context.run(ColumnSizes<T>{Op::none, equations, nrhs, b.read_only(), b_columns, count});
  const Vectors<const R> size_of_a{strided<const R>(a_whole, 1), 0};
  const Vectors<const R> size_of_b{strided<const R>(b_columns, nrhs), 1};
  const auto rows_of = [&](Matrices<T> matrix, Index rows) {
    return Stored<T>{matrix.batch, Layout::general(rows, problem.nrhs, matrix.ld)};
  };
  context.run(Rescale<T>{a.read_only(), {a.batch, Layout::general(m, n, a.ld)}, size_of_a, {}, count});
  context.run(Rescale<T>{b.read_only(), rows_of(x, equations), size_of_b, {}, count});

  solve_tall<T>(context, {op, m, n, nrhs, a, x, info, count}, strided(tau, n));

  // R has the scale of A, the solution that of B over that of A, and the residual below it that of B.
  context.run(Rescale<T>{a.read_only(), {a.batch, Layout::triangle(Triangle::upper, n, a.ld)}, {}, size_of_a, count});
  context.run(Rescale<T>{x.read_only(), rows_of(b, unknowns), size_of_a, size_of_b, count, info});
  if (unknowns == m) return;
  context.run(Rescale<T>{x.from(n, 0).read_only(), rows_of(b.from(n, 0), m - n), {}, size_of_b, count, info});
}

}  // namespace

template <class T>
void geqrf(const Context& context, Index m, Index n, Matrices<T> a, Batch<T> tau, Index count) {
  if (count > 0) factorise(context, m, n, a, tau, count);
}

template <class T>
void gels(const Context& context, Gels<T> problem) {
  const Index m = problem.m;
  const Index n = problem.n;
  const Index nrhs = problem.nrhs;
  if (problem.count == 0) return;
  if (m == 0 || n == 0 || nrhs == 0) {
    if (larger(m, n) > 0 && nrhs > 0) blas::assign<T>(context, larger(m, n), nrhs, problem.b, {}, problem.count);
    return context.run(FindZeroPivot<T>{0, {}, problem.info, problem.count});
  }

  // The LQ factorisation of a wide matrix is the adjoint of its adjoint's QR factorisation.
  const Index copied = m < n ? m * n : 0;
  const Index size = copied + scaled_storage(larger(m, n), smaller(m, n), nrhs);
  blas::in_chunks<T>(context, problem.count, size, [&](Index first, Index members, T* storage) {
    const Gels<T> chunk{problem.op,           m,      n, nrhs, problem.a.after(first), problem.b.after(first),
                        problem.info + first, members};
    if (m >= n) return solve_scaled(context, chunk, storage);
    const Matrices<T> tall{strided(storage, copied), n};
    blas::assign(context, n, m, tall, blas::copy_of(chunk.a.read_only(), adjoint<T>), members);
    solve_scaled<T>(context,
                    {chunk.op == Op::none ? adjoint<T> : Op::none, n, m, nrhs, tall, chunk.b, chunk.info, members},
                    storage + copied * members);
    blas::assign(context, m, n, chunk.a, blas::copy_of(tall.read_only(), adjoint<T>), members);
  });
}

#define INSTANTIATE(T)                                                             \
  template void geqrf(const Context&, Index, Index, Matrices<T>, Batch<T>, Index); \
  template void gels(const Context&, Gels<T>);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::lapack
