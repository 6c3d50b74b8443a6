// The sparse operations. Like those of BLAS, each checks, returns early, and dispatches.
#pragma once

#include "runtime/context.hpp"

namespace sheaf::sparse {

using runtime::Context;

enum class MatrixType { general, symmetric, hermitian, triangular };
enum class Triangle { lower, upper };
enum class Diagonal { non_unit, unit };
enum class IndexBase { zero, one };

struct Descriptor {
  MatrixType type = MatrixType::general;
  Triangle triangle = Triangle::lower;
  Diagonal diagonal = Diagonal::non_unit;
  IndexBase index_base = IndexBase::zero;

  int base() const { return static_cast<int>(index_base); }
};

/// A CSR operand as the caller passes it.
struct PatternArgument {
  const Descriptor* descriptor;
  Index entries;
  const int* row_starts;
  const int* column_indices;
};

/// The patterns of C = op(A) op(B), where C is m by n.
struct ProductArguments {
  Op op_a;
  Op op_b;
  Index m;
  Index n;
  Index k;
  PatternArgument a;
  PatternArgument b;
  const Descriptor* c;
};

/// Writes C's row starts, and its number of entries to where the pointer mode says.
void csrgemm_count(const Context& context, const ProductArguments& product, int* row_starts, int* entries);

template <class T>
struct ProductValues {
  const T* a;
  const T* b;
  T* c;
};

/// Writes C's columns, sorted within each row, and its values.
template <class T>
void csrgemm(const Context& context, const ProductArguments& product, ProductValues<T> values, const int* row_starts,
             int* column_indices);

}  // namespace sheaf::sparse
