// The routines of sparse vectors.
#include "ops/sparse/operations.hpp"

namespace sheaf::sparse {
namespace {

void check(const SparseVector& x, const DenseVector& y) {
  require_type(x.values.type, y);
  require(x.size == y.size, Fault::bad_size, "vecX has size ", x.size, ", but vecY has size ", y.size);
}

}  // namespace

void exchange(const Context& context, Transfer transfer, const SparseVector& x, const DenseVector& y,
              const void* factor, const void* sine) {
  check(x, y);
  if (x.entries == 0) return;
  with_type(x.values.type, [&]<class T>(T) {
    context.run(SparseExchange<T>{transfer, x.entries, x.at, x.values.as<T>(), y.values.as<T>(),
                                  scalar<T>(context, factor), scalar<T>(context, sine)});
  });
}

void axpby(const Context& context, const void* alpha, const SparseVector& x, const void* beta, const DenseVector& y) {
  check(x, y);
  with_type(x.values.type, [&]<class T>(T) {
    const Scalar<T> factor = scalar<T>(context, beta);
    if (y.size == 0 || factor.known_to_be(1)) return;
    context.run(Blend<T>{{y.size, 1, 1}, {}, nullptr, factor, as_column(y).view<T>()});
  });
  exchange(context, Transfer::add_multiple, x, y, alpha);
}

void dot(const Context& context, Op op, const SparseVector& x, const DenseVector& y, Values result) {
  check(x, y);
  require_type(result.type, x);
  with_type(result.type, [&]<class T>(T) {
    if (x.entries == 0) return context.deliver_zeros(result.as<T>(), 1);
    context.deliver(result.as<T>(), 1, [&](T* out) {
      context.run(
          SparseDot<T>{x.entries, x.at, x.values.as<T>(), op == Op::conjugate_transpose, y.values.as<T>(), out});
    });
  });
}

void gemvi(const Context& context, Op op, const void* alpha, const DenseMatrix& a, const SparseVector& x,
           const void* beta, Values y) {
  const DenseMatrix matrix = a.after(op);
  require(x.entries <= matrix.columns, Fault::bad_size, "nnz is ", x.entries, ", but x has size ", matrix.columns);
  if (matrix.rows == 0) return;
  with_type(y.type, [&]<class T>(T) {
    context.run(SparseGemv<T>{matrix.rows, scalar<T>(context, alpha), matrix.view<const T>(),
                              op == Op::conjugate_transpose, x.entries, x.at, x.values.as<T>(),
                              scalar<T>(context, beta), y.as<T>()});
  });
}

void scatter_integers(const Context& context, Index n, Indices at, const int* in, int* out) {
  // A scatter only moves bits.
  exchange(context, Transfer::scatter, {0, n, at, {const_cast<int*>(in), ValueType::real32}},
           {0, {out, ValueType::real32}});
}

void invert_permutation(const Context& context, Index n, Indices permutation, int* inverse) {
  if (n == 0) return;
  const auto positions = context.scratch<int>(n);
  identity_permutation(context, n, indices(positions.data(), permutation.base));
  scatter_integers(context, n, permutation, positions.data(), inverse);
}

}  // namespace sheaf::sparse
