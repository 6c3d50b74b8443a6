// The operands of the sparse operations. The generic routines' descriptors are these objects, and the older routines
// make them from their arguments, so that both reach the same operation.
#pragma once

#include <memory>

#include "core/block_rows.hpp"
#include "runtime/context.hpp"

namespace sheaf::sparse {

using runtime::Context;

enum class ValueType { real32, real64, complex32, complex64 };

/// Calls `work(T{})` for the type that is named.
template <class Work>
void with_type(ValueType type, Work work) {
  switch (type) {
    case ValueType::real32:
      return work(float{});
    case ValueType::real64:
      return work(double{});
    case ValueType::complex32:
      return work(Complex<float>{});
    case ValueType::complex64:
      return work(Complex<double>{});
  }
}

inline Index size_of(ValueType type) { return type == ValueType::real32 ? 4 : type == ValueType::complex64 ? 16 : 8; }

struct Values {
  void* data = nullptr;
  ValueType type = ValueType::real32;

  template <class T>
  T* as() const {
    return static_cast<T*>(data);
  }
};

/// A scalar argument, resolved by the pointer mode. A null address stands for `otherwise`.
template <class T>
Scalar<T> scalar(const Context& context, const void* address, Real<T> otherwise = 1) {
  if (address == nullptr) return Scalar<T>::of(from_real<T>(otherwise));
  Scalar<T> result{static_cast<const T*>(address)};
  context.resolve("a scalar", result);
  return result;
}

enum class MatrixType { general, symmetric, hermitian, triangular };
enum class Triangle { lower, upper };
enum class Diagonal { non_unit, unit };

struct Descriptor {
  MatrixType type = MatrixType::general;
  Triangle triangle = Triangle::lower;
  Diagonal diagonal = Diagonal::non_unit;
  int base = 0;
  bool is_unsorted = false;  ///< As rocSPARSE lets a program declare. No operation relies on it.
};

struct SparseVector {
  Index size;
  Index entries;
  Indices at;
  Values values;
};

struct DenseVector {
  Index size;
  Values values;
};

class Analysis;

/// What the structure of a matrix locates.
enum class Packing {
  entries,
  blocks,       ///< BSR, whose blocks need not be square.
  slots,        ///< ELL. The structure is CSR without row starts, and its entries include the padding.
  block_slots,  ///< Blocked ELL, likewise.
};

struct SparseMatrix {
  Sparsity structure;
  Values values;
  Descriptor properties{};
  Index count = 1;
  SparseStrides strides{};
  /// As in ROCm, a generic solve's analysis is kept with the matrix.
  mutable std::shared_ptr<Analysis> analysis{};
  Packing packing = Packing::entries;
  BlockShape block{};
  Index width = 0;  ///< The slots of a row.

  // In elements.
  Index rows() const { return structure.rows * block.rows; }
  Index columns() const { return structure.columns * block.columns; }

  bool is_padded() const { return packing == Packing::slots || packing == Packing::block_slots; }
  /// Whether it can be read as CSR, CSC or COO.
  bool is_plain() const { return !is_padded() && block.size() == 1; }
  bool has_arrays() const { return structure.column_indices && values.data != nullptr; }

  Sparsity after(Op op) const { return op == Op::none ? structure : structure.transposed(); }
  /// What makes rows of the lines that it stores, which in CSC are columns.
  Op to_lines() const { return structure.format == Format::csc ? Op::transpose : Op::none; }
};

enum class Order { by_columns, by_rows };

struct DenseMatrix {
  Index rows;
  Index columns;
  Index ld;
  Values values;
  Order order = Order::by_columns;
  Index count = 1;
  Index stride = 0;

  /// The same memory, seen through `op`. Conjugation is left to the kernel.
  DenseMatrix after(Op op) const {
    if (op == Op::none) return *this;
    return {columns, rows, ld, values, order == Order::by_rows ? Order::by_columns : Order::by_rows, count, stride};
  }

  template <class T>
  Matrix<T> view() const {
    return column_major(values.as<T>(), ld, order == Order::by_columns ? Op::none : Op::transpose);
  }
};

inline DenseMatrix as_column(const DenseVector& x) { return {x.size, 1, x.size, x.values}; }

/// Only a matrix that is still to be computed may lack its arrays when it is made, so they are checked at each use.
void check_indices(const char* name, const Sparsity& structure);
void check_arrays(const char* name, const SparseMatrix& matrix);

void check_shape(const char* name, Index rows, Index columns, Index wanted_rows, Index wanted_columns);
void require_general(const char* name, const SparseMatrix& matrix);
void require_plain(const char* name, const SparseMatrix& matrix);

/// The matrix that has a block where `pattern`, which is CSR, has an entry.
SparseMatrix blocked(SparseMatrix pattern, const BlockShape& shape);
/// The same matrix in ELL, whose `pattern` has no row starts.
SparseMatrix slotted(SparseMatrix pattern, Index width);

template <class... Operands>
void require_type(ValueType type, const Operands&... operands) {
  require(((operands.values.type == type) && ...), Fault::not_supported,
          "the operands and the computation must all have one value type");
}

}  // namespace sheaf::sparse
