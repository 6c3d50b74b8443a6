// The sparse operations. Their entry points have checked that no size is negative and that no argument which is needed
// is null. Each operation checks how its operands fit together, returns early, and dispatches.
//
// Scalars are the caller's addresses, of the operands' type. Counts and positions go where the pointer mode says.
#pragma once

#include "ops/sparse/blocks.hpp"
#include "ops/sparse/generic_product.hpp"
#include "ops/sparse/hybrid.hpp"
#include "ops/sparse/info.hpp"

namespace sheaf::sparse {

// vectors.cpp

/// `factor` and `sine` are null where the transfer has no use for them.
void exchange(const Context& context, Transfer transfer, const SparseVector& x, const DenseVector& y,
              const void* factor = nullptr, const void* sine = nullptr);
void axpby(const Context& context, const void* alpha, const SparseVector& x, const void* beta, const DenseVector& y);
void dot(const Context& context, Op op, const SparseVector& x, const DenseVector& y, Values result);
void gemvi(const Context& context, Op op, const void* alpha, const DenseMatrix& a, const SparseVector& x,
           const void* beta, Values y);
/// out[at[i]] = in[i]
void scatter_integers(const Context& context, Index n, Indices at, const int* in, int* out);
void invert_permutation(const Context& context, Index n, Indices permutation, int* inverse);

// multiply.cpp

/// C = alpha op(A) op(B) + beta C. A symmetric or Hermitian A stores one triangle.
void multiply(const Context& context, Op op_a, Op op_b, const void* alpha, const SparseMatrix& a, const DenseMatrix& b,
              const void* beta, const DenseMatrix& c, ValueType type);
/// The same for a vector, in the `count` block rows of the mask, which end where `ends` says. No mask means all.
void multiply_masked(const Context& context, Op op, const void* alpha, const SparseMatrix& a, Indices ends,
                     Indices mask, Index count, const DenseVector& x, const void* beta, const DenseVector& y);
/// The same for dense A and B, at the entries of a sparse C.
void sample(const Context& context, Op op_a, Op op_b, const void* alpha, const DenseMatrix& a, const DenseMatrix& b,
            const void* beta, const SparseMatrix& c, ValueType type);

// bands.cpp

/// How the systems of a banded solve lie in memory.
enum class Systems { one_matrix, strided, interleaved };

/// `diagonals` are three or five. `distance` is from system to system or, if they are interleaved, from row to row.
void solve_bands(const Context& context, Systems systems, Index order, Index count,
                 std::initializer_list<Values> diagonals, Values x, Index distance, bool must_pivot);

// conversions.cpp

/// The values that a conversion keeps: a dense matrix's that are not zero, or a CSR matrix's above a tolerance.
struct Kept {
  Index rows;
  Index columns;
  Values values;
  Index row_step;
  Index column_step;
  Indices row_starts{};
  Indices column_indices{};
  double tolerance = 0;
  const void* device_tolerance = nullptr;  ///< In its place, of the values' real type.
};

Kept nonzeros(const DenseMatrix& a);
Kept above(double tolerance, const SparseMatrix& a);

void count_kept(const Context& context, const Kept& kept, int* counts, int* total);
/// `c` is CSR, which gets its row starts from the counts, or COO.
void copy_kept(const Context& context, const Kept& kept, const int* counts, const SparseMatrix& c);
/// `c` is CSR, and has its row starts.
void copy_kept(const Context& context, const Kept& kept, const SparseMatrix& c);

/// Sets the number of entries of `b`, and its row or column starts if it has memory for them yet.
void count_nonzeros(const Context& context, const DenseMatrix& a, SparseMatrix& b);
void to_sparse(const Context& context, const DenseMatrix& a, const SparseMatrix& b);
void to_dense(const Context& context, const SparseMatrix& a, const DenseMatrix& b);

/// From CSR to CSR or COO, with any base and index types.
void copy_entries(const Context& context, const SparseMatrix& a, const SparseMatrix& c);
/// Both are CSR, so that `b` is also `a` in CSC. Blocks move as they are.
void transpose(const Context& context, const SparseMatrix& a, const SparseMatrix& b, bool with_values);
void csr_to_coo(const Context& context, Index rows, Index entries, Indices row_starts, Indices row_indices);
void coo_to_csr(const Context& context, Index rows, Index entries, Indices row_indices, Indices row_starts);
void identity_permutation(const Context& context, Index n, Indices permutation);

// any_format.cpp

/// Sets the number of entries or blocks of `c`, or its width.
void measure_conversion(const Context& context, const SparseMatrix& a, SparseMatrix& c);
void convert(const Context& context, const SparseMatrix& a, const SparseMatrix& c);

// pruning.cpp

/// The real values of a matrix above a threshold or, if that is null, above a percentage of them all.
struct Pruning {
  Kept source;
  DenseMatrix all;
  const void* threshold;
  double percentage;
};

Pruning pruning(const DenseMatrix& a, const void* threshold, double percentage);
Pruning pruning(const SparseMatrix& a, const void* threshold, double percentage);
void count_pruned(const Context& context, const Pruning& pruning, const SparseMatrix& c, int* total);
void fill_pruned(const Context& context, const Pruning& pruning, const SparseMatrix& c);

// colouring.cpp

/// Colours count from zero, and their number goes to the host. `order`, if it is not null, gets the rows by colour.
void colour(const Context& context, const SparseMatrix& a, int* count, int* colours, int* order);

// sort.cpp

/// Sorts CSR or COO by row and then by column, stably, and moves the entries of `permutation`, if any, alike.
void sort_entries(const Context& context, const Sparsity& a, int* permutation);

/// How to undo the sort of a CSR matrix.
struct Unsorting {
  std::optional<Storage> storage;
  Index entries = 0;
  int* origins = nullptr;
  int* column_indices = nullptr;
};

void sort_rows(const Context& context, const SparseMatrix& a, Unsorting& unsorting);
void unsort_rows(const Context& context, const SparseMatrix& a, const Unsorting& unsorting);

}  // namespace sheaf::sparse
