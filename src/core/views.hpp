// Views of dense operands. They own nothing, and are cheap to copy into a kernel or a graph.
#pragma once

#include "core/base.hpp"

namespace sheaf {

enum class Op { none, transpose, conjugate_transpose };

/// Where the members of a batch start: a stride apart, or wherever an array of pointers says.
/// The operand of a plain call is a batch of one.
template <class T>
struct Batch {
  T* first = nullptr;
  Index stride = 0;
  T* const* pointers = nullptr;
  Index offset = 0;  ///< From where a pointer says.

  SHEAF_PORTABLE T* operator[](Index member) const {
    return pointers != nullptr ? pointers[member] + offset : first + member * stride;
  }

  explicit operator bool() const { return first != nullptr || pointers != nullptr; }

  /// The same members, each starting `elements` further on.
  Batch shifted(Index elements) const {
    if (pointers != nullptr) return {nullptr, 0, pointers, offset + elements};
    return {first != nullptr ? first + elements : nullptr, stride};
  }

  /// Without the members before `member`.
  Batch after(Index member) const {
    return pointers != nullptr ? Batch{nullptr, 0, pointers + member, offset} : shifted(member * stride);
  }

  Batch<const T> read_only() const { return {first, stride, pointers, offset}; }
};

template <class T>
Batch<T> strided(T* first, Index stride = 0) {
  return {.first = first, .stride = stride};
}

template <class T>
Batch<T> scattered(T* const* pointers) {
  return {.pointers = pointers};
}

/// One matrix with a step in each direction, so that a transpose costs nothing.
template <class T>
struct Matrix {
  T* data;
  Index row_step;
  Index column_step;

  SHEAF_PORTABLE T& operator()(Index row, Index column) const { return data[row * row_step + column * column_step]; }

  /// The submatrix that starts at the given element.
  SHEAF_PORTABLE Matrix from(Index row, Index column) const { return {&(*this)(row, column), row_step, column_step}; }

  SHEAF_PORTABLE Matrix transposed() const { return {data, column_step, row_step}; }
};

/// A column-major matrix as seen through `op`. Conjugation is left to the kernel.
template <class T>
SHEAF_PORTABLE Matrix<T> column_major(T* data, Index ld, Op op = Op::none) {
  return op == Op::none ? Matrix<T>{data, 1, ld} : Matrix<T>{data, ld, 1};
}

template <class T>
struct Vectors {
  Batch<T> batch;
  Index inc;

  SHEAF_PORTABLE T& operator()(Index member, Index i) const { return batch[member][i * inc]; }

  Vectors from(Index i) const { return {batch.shifted(i * inc), inc}; }

  /// BLAS passes the lowest address of a vector, which for a negative increment is that of its last element.
  Vectors at_first_element(Index n) const { return inc < 0 ? from(1 - n) : *this; }

  Vectors<const T> read_only() const { return {batch.read_only(), inc}; }
};

template <class T>
struct Matrices {
  Batch<T> batch;
  Index ld;

  SHEAF_PORTABLE Matrix<T> member(Index index, Op op = Op::none) const { return column_major(batch[index], ld, op); }

  /// The submatrices that start at the given element of op(matrix).
  Matrices from(Index row, Index column, Op op = Op::none) const {
    return {batch.shifted(op == Op::none ? row + column * ld : column + row * ld), ld};
  }

  Matrices after(Index index) const { return {batch.after(index), ld}; }
  Matrices<const T> read_only() const { return {batch.read_only(), ld}; }
};

/// The number of rows in memory of a matrix that is `rows` by `columns` after `op`.
constexpr Index stored_rows(Op op, Index rows, Index columns) { return op == Op::none ? rows : columns; }

/// The index space of an element-wise kernel.
struct Extents {
  Index rows;
  Index columns;
  Index members;
};

}  // namespace sheaf
