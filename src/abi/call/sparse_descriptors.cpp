#include "abi/call/sparse_descriptors.hpp"

#include <array>
#include <cstring>

namespace sheaf::abi {
namespace {

using sparse::SparseMatrix;

void check_batch_count(Index count) {
  require(count > 0, Fault::bad_value, "batchCount is ", count, ", but must be positive");
}

void check_attribute_size(std::size_t size) {
  require(size == sizeof(int), Fault::bad_size, "dataSize is ", size, ", but the attribute has ", sizeof(int),
          " bytes");
}

}  // namespace

sparse::SparseVector sparse_vector(Index size, Index entries, Indices at, sparse::Values values) {
  require(entries <= size, Fault::bad_size, "nnz is ", entries, ", but the size is ", size);
  return {size, entries, at, values};
}

SparseMatrix sparse_matrix(const Sparsity& structure, sparse::Values values) {
  const auto check_fits = [](const char* name, Index largest, Indices indices) {
    require(largest <= indices.largest(), Fault::bad_size, name, " is too large for 32-bit indices");
  };
  const auto& [format, rows, columns, entries, row_indices, column_indices] = structure;
  check_fits(format == Format::csr ? "nnz" : "rows", format == Format::csr ? entries : rows - 1, row_indices);
  check_fits(format == Format::csc ? "nnz" : "cols", format == Format::csc ? entries : columns - 1, column_indices);
  require(entries == 0 || (rows > 0 && columns > 0), Fault::bad_size, "nnz is ", entries, ", but the matrix is ", rows,
          " by ", columns);
  return {structure, values};
}

sparse::DenseMatrix dense_matrix(Index rows, Index columns, Index ld, sparse::Values values, sparse::Order order) {
  const bool by_rows = order == sparse::Order::by_rows;
  const Index length = by_rows ? columns : rows;
  require(ld >= length, Fault::bad_size, "ld is ", ld, ", but a ", by_rows ? "row" : "column", " has ", length,
          " elements");
  return {rows, columns, ld, values, order};
}

Sparsity interleaved(Index rows, Index columns, Index entries, Indices pairs) {
  Sparsity structure{Format::coo, rows, columns, entries, pairs, pairs ? pairs.from(1) : pairs};
  structure.row_indices.shift = structure.column_indices.shift = pairs.shift + 1;
  return structure;
}

SparseMatrix ell_matrix(Index rows, Index columns, Index width, Indices column_indices, sparse::Values values) {
  require(width <= columns, Fault::bad_size, "a row has ", width, " slots, but the matrix has ", columns, " columns");
  const Indices no_starts{nullptr, column_indices.base, column_indices.wide};
  const SparseMatrix matrix =
      slotted(sparse_matrix({Format::csr, rows, columns, 0, no_starts, column_indices}, values), width);
  sparse::check_arrays("the matrix", matrix);
  return matrix;
}

SparseMatrix blocked_ell_matrix(Index rows, Index columns, Index width, Index side, bool by_rows,
                                Indices column_indices, sparse::Values values) {
  require(side > 0 && rows % side == 0 && columns % side == 0 && width % side == 0, Fault::bad_size,
          "the blocks' size is ", side, ", but must divide the rows, the columns and the columns in ELL");
  return blocked(ell_matrix(rows / side, columns / side, width / side, column_indices, values), {side, side, by_rows});
}

MatrixFormat format_of(const SparseMatrix& matrix) {
  using enum MatrixFormat;
  const Indices& rows = matrix.structure.row_indices;
  if (matrix.packing != sparse::Packing::entries)
    return std::array{bsr, ell, blocked_ell}[static_cast<int>(matrix.packing) - 1];
  return rows.shift != (rows.wide ? 3 : 2) ? coo_aos : static_cast<MatrixFormat>(matrix.structure.format);
}

void require_format(const SparseMatrix& matrix, MatrixFormat format) {
  constexpr std::array names{"CSR", "CSC", "COO", "COO_AOS", "ELL", "blocked ELL", "BSR"};
  require(format_of(matrix) == format, Fault::bad_value, "the matrix is ", names[static_cast<int>(format_of(matrix))],
          ", not ", names[static_cast<int>(format)]);
}

void set_pointers(SparseMatrix& matrix, MatrixFormat format, void* rows, void* columns, void* values) {
  require_format(matrix, format);
  SparseMatrix changed = matrix;
  Sparsity& structure = changed.structure;
  structure.row_indices.data = rows;
  structure.column_indices.data = columns;
  if (format == MatrixFormat::coo_aos) {
    const Indices pairs = any_indices(rows, structure.row_indices.wide, structure.row_indices.base);
    structure = interleaved(structure.rows, structure.columns, structure.entries, pairs);
  }
  changed.values.data = values;
  changed.analysis.reset();
  sparse::check_arrays("the matrix", changed);
  matrix = changed;
}

void set_batch(sparse::DenseMatrix& matrix, Index count, Index stride) {
  check_batch_count(count);
  const Index size = matrix.ld * (matrix.order == sparse::Order::by_rows ? matrix.rows : matrix.columns);
  require(count == 1 || stride == 0 || stride >= size, Fault::bad_value, "batchStride is ", stride,
          ", but a matrix takes ", size, " elements");
  matrix.count = count;
  matrix.stride = stride;
}

void set_batch(SparseMatrix& matrix, Index count) {
  check_batch_count(count);
  matrix.count = count;
}

void set_batch(SparseMatrix& matrix, Index count, MatrixFormat format, Index start_stride, Index entry_stride) {
  require_format(matrix, format);
  set_batch(matrix, count);
  matrix.strides = {start_stride, entry_stride, entry_stride};
  if (format == MatrixFormat::csc) std::swap(matrix.strides.row_indices, matrix.strides.column_indices);
}

void get_attribute(const SparseMatrix& matrix, Attribute which, void* data, std::size_t size) {
  check_attribute_size(size);
  const auto& [type, triangle, diagonal, base, is_unsorted] = matrix.properties;
  const std::array all{static_cast<int>(triangle), static_cast<int>(diagonal), static_cast<int>(type),
                       is_unsorted ? 1 : 0};
  std::memcpy(data, &all[static_cast<int>(which)], size);
}

void set_attribute(SparseMatrix& matrix, Attribute which, const void* data, std::size_t size) {
  check_attribute_size(size);
  int value = 0;
  std::memcpy(&value, data, size);
  const auto set = [&]<class Property>(Property& property, int last) {
    property = decode_range<Property>("data", value, 0, last);
  };
  switch (which) {
    case Attribute::triangle:
      return set(matrix.properties.triangle, 1);
    case Attribute::diagonal:
      return set(matrix.properties.diagonal, 1);
    case Attribute::type:
      return set(matrix.properties.type, 3);
    case Attribute::storage:
      return set(matrix.properties.is_unsorted, 1);
  }
}

}  // namespace sheaf::abi
