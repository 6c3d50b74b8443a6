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

  SHEAF_PORTABLE T* operator[](Index member) const {
    return pointers != nullptr ? pointers[member] : first + member * stride;
  }

  explicit operator bool() const { return first != nullptr || pointers != nullptr; }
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
};

template <class T>
struct Matrices {
  Batch<T> batch;
  Index ld;

  SHEAF_PORTABLE Matrix<T> member(Index index, Op op = Op::none) const { return column_major(batch[index], ld, op); }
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
