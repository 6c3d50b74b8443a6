// The problems of sparse products. Kernels see operands with at least one entry.
#pragma once

#include "core/csr.hpp"
#include "core/kernel_table.hpp"
#include "core/scalar.hpp"
#include "core/views.hpp"

namespace sheaf {

/// The row starts of A B. The pattern is structural: entries that cancel are counted.
struct CountProduct {
  CsrPattern a;
  CsrPattern b;
  int base;
  int* row_starts;  ///< Meaningless if the total exceeds most_entries(base).
  Index* total;
};

/// The columns, in rising order, and the values of A B, given its row starts.
template <class T>
struct FillProduct {
  Csr<T> a;
  Csr<T> b;
  int base;
  const int* row_starts;
  int* column_indices;
  T* values;
};

/// The zero-based pattern of a transpose. Entries of one column keep their order.
struct TransposePattern {
  CsrPattern source;
  int* row_starts;
  int* column_indices;
  int* origins;  ///< For each entry of the transpose, its position in the source.
};

/// out[i] = in[origins[i]], conjugated if asked.
template <class T>
struct GatherValues {
  Index n;
  const T* in;
  const int* origins;
  bool conjugated;
  T* out;

  Extents extents() const { return {n, 1, 1}; }
};

/// The row starts of a matrix with no entries.
struct EmptyRows {
  Index rows;
  int base;
  int* row_starts;

  Extents extents() const { return {rows + 1, 1, 1}; }
};

/// Stores a count in the interface's type, or -1 if it exceeds `limit`.
struct NarrowCount {
  const Index* total;
  Index limit;
  int* out;

  static Extents extents() { return {1, 1, 1}; }
};

struct SparseKernels : Joined<AllKernels<FillProduct, GatherValues>,
                              KernelsFor<CountProduct, TransposePattern, EmptyRows, NarrowCount>> {};

}  // namespace sheaf
