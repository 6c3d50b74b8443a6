// Products of a sparse matrix and a dense one, and of two dense ones at a sparse one's entries.
#include "ops/sparse/operations.hpp"

namespace sheaf::sparse {
namespace {

void check_batch(const char* name, Index count, Index results) {
  require(count == 1 || count == results, Fault::bad_value, name, " is a batch of ", count,
          ", but the result is a batch of ", results);
}

void multiply_block_rows(const Context& context, const BlockRows& pattern, Indices mask, Index count, Op op_b,
                         const void* alpha, Values values, const DenseMatrix& b, const void* beta,
                         const DenseMatrix& c) {
  with_type(values.type, [&]<class T>(T) {
    context.run(BlockMultiply<T>{{pattern, values.as<T>()},
                                 mask,
                                 count,
                                 c.columns,
                                 scalar<T>(context, alpha),
                                 b.after(op_b).view<const T>(),
                                 is_complex<T> && op_b == Op::conjugate_transpose,
                                 scalar<T>(context, beta),
                                 c.view<T>()});
  });
}

/// The operands have been checked, and C is not empty. A transpose goes by way of CSR.
void multiply_blocks(const Context& context, Op op_a, Op op_b, const void* alpha, const SparseMatrix& a,
                     const DenseMatrix& b, const void* beta, const DenseMatrix& c) {
  const ValueType type = c.values.type;
  require_general("descr", a);
  require(c.count == 1, Fault::not_supported, "a matrix of blocks, or ELL, cannot be part of a batch");
  if (op_a == Op::none && a.structure.entries > 0) {
    return multiply_block_rows(context, block_rows(a), {}, a.structure.rows, op_b, alpha, a.values, b, beta, c);
  }
  Storage storage(context);
  if (!a.is_padded() || a.structure.entries == 0) {
    return multiply(context, op_a, op_b, alpha, expanded(context, storage, a), b, beta, c, type);
  }
  // The padding's products go to one more row, which C lacks.
  const SparseMatrix padded = expanded(context, storage, a, true, Padding::kept);
  const DenseMatrix sums{c.rows + 1, c.columns, c.rows + 1, storage.values(type, (c.rows + 1) * c.columns)};
  Complex<double> zero_on_host{};
  void* zero = &zero_on_host;
  if (context.pointer_mode == runtime::PointerMode::device) {
    zero = storage.values(type, 1).data;
    fill_bytes(context, zero, 0, size_of(type));
  }
  multiply(context, op_a, op_b, alpha, padded, b, zero, sums, type);
  with_type(type, [&]<class T>(T) {
    for (Index j = 0; j < c.columns; ++j) {
      Matrix<T> column = c.view<T>();
      column.data += j * column.column_step;
      context.run(Blend<T>{{c.rows, 1, 1},
                           scalar<T>(context, nullptr),
                           sums.values.as<T>() + j * sums.ld,
                           scalar<T>(context, beta),
                           column});
    }
  });
}

}  // namespace

void multiply(const Context& context, Op op_a, Op op_b, const void* alpha, const SparseMatrix& a, const DenseMatrix& b,
              const void* beta, const DenseMatrix& c, ValueType type) {
  const Sparsity left = a.after(op_a);
  const DenseMatrix right = b.after(op_b);
  const bool is_hermitian = a.properties.type == MatrixType::hermitian;
  const bool is_mirrored = is_hermitian || a.properties.type == MatrixType::symmetric;
  require_type(type, a, b, c);
  check_arrays("matA", a);
  check_shape("the dense operand", right.rows, right.columns, stored_rows(op_a, a.columns(), a.rows()), c.columns);
  check_shape("the result", c.rows, c.columns, stored_rows(op_a, a.rows(), a.columns()), right.columns);
  if (is_mirrored) check_shape("a symmetric or Hermitian matrix", left.rows, left.columns, left.rows, left.rows);
  check_batch("matA", a.count, c.count);
  check_batch("matB", b.count, c.count);
  require(c.count == 1 || c.stride > 0, Fault::bad_value, "the members of matC overlap, since its stride is 0");
  if (c.rows == 0 || c.columns == 0) return;
  if (!a.is_plain()) return multiply_blocks(context, op_a, op_b, alpha, a, b, beta, c);

  with_type(type, [&]<class T>(T) {
    SparseMultiply<T> problem{.a = left,
                              .values = a.values.as<T>(),
                              .conjugates_a = is_complex<T> && op_a == Op::conjugate_transpose,
                              .skips_diagonal = false,
                              .n = c.columns,
                              .alpha = scalar<T>(context, alpha),
                              .b = right.view<const T>(),
                              .conjugates_b = is_complex<T> && op_b == Op::conjugate_transpose,
                              .beta = scalar<T>(context, beta),
                              .c = c.view<T>(),
                              .count = c.count,
                              .a_strides = a.count == 1 ? SparseStrides{} : a.strides,
                              .b_stride = b.count == 1 ? 0 : b.stride,
                              .c_stride = c.stride};
    if (op_a != Op::none) std::swap(problem.a_strides.row_indices, problem.a_strides.column_indices);
    if (left.entries == 0 || problem.alpha.known_to_be(0)) return context.run(problem.scaling());
    if (!is_mirrored) return context.run(problem);

    // The stored triangle, and then its mirror image. Transposing a Hermitian matrix conjugates it.
    problem.a = a.structure;
    problem.conjugates_a = is_complex<T> && op_a == (is_hermitian ? Op::transpose : Op::conjugate_transpose);
    context.run(problem);
    problem.a = a.structure.transposed();
    problem.conjugates_a ^= is_complex<T> && is_hermitian;
    problem.skips_diagonal = true;
    problem.beta = Scalar<T>::of(from_real<T>(1));
    context.run(problem);
  });
}

void multiply_masked(const Context& context, Op op, const void* alpha, const SparseMatrix& a, Indices ends,
                     Indices mask, Index count, const DenseVector& x, const void* beta, const DenseVector& y) {
  require(op == Op::none, Fault::not_supported, "a masked product cannot be transposed");
  require_general("descr", a);
  if (!mask) count = a.structure.rows;
  if (count == 0 || a.structure.rows == 0) return;
  BlockRows pattern = block_rows(a);
  pattern.ends = ends;
  multiply_block_rows(context, pattern, mask, count, Op::none, alpha, a.values, as_column(x), beta, as_column(y));
}

void sample(const Context& context, Op op_a, Op op_b, const void* alpha, const DenseMatrix& a, const DenseMatrix& b,
            const void* beta, const SparseMatrix& c, ValueType type) {
  const DenseMatrix left = a.after(op_a);
  const DenseMatrix right = b.after(op_b);
  require_type(type, a, b, c);
  check_arrays("C", c);
  check_shape("op(A)", left.rows, left.columns, c.rows(), left.columns);
  check_shape("op(B)", right.rows, right.columns, left.columns, c.columns());
  require(a.count == 1 && b.count == 1 && c.count == 1, Fault::not_supported, "the operands must not be batches");
  if (c.structure.entries == 0) return;
  if (!c.is_plain()) {
    Storage storage(context);
    const SparseMatrix plain = expanded(context, storage, c);
    sample(context, op_a, op_b, alpha, a, b, beta, plain, type);
    return store_expanded(context, plain, c);
  }
  with_type(type, [&]<class T>(T) {
    context.run(SampleProduct<T>{c.structure, c.values.as<T>(), left.columns, scalar<T>(context, alpha),
                                 left.view<const T>(), op_a == Op::conjugate_transpose, right.view<const T>(),
                                 op_b == Op::conjugate_transpose, scalar<T>(context, beta)});
  });
}

}  // namespace sheaf::sparse
