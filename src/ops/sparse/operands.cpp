#include "ops/sparse/operands.hpp"

#include <algorithm>

namespace sheaf::sparse {

void check_indices(const char* name, const Sparsity& structure) {
  require(structure.entries == 0 || (structure.row_indices && structure.column_indices), Fault::null_pointer, name,
          " has entries, but an array of its indices is null");
}

void check_arrays(const char* name, const SparseMatrix& matrix) {
  Sparsity structure = matrix.structure;
  if (matrix.is_padded()) structure.row_indices = structure.column_indices;
  check_indices(name, structure);
  require(matrix.structure.entries == 0 || matrix.values.data != nullptr, Fault::null_pointer, name,
          " has entries, but its values are null");
}

void check_shape(const char* name, Index rows, Index columns, Index wanted_rows, Index wanted_columns) {
  require(rows == wanted_rows && columns == wanted_columns, Fault::bad_size, name, " is ", rows, " by ", columns,
          ", but must be ", wanted_rows, " by ", wanted_columns);
}

void require_general(const char* name, const SparseMatrix& matrix) {
  require(matrix.properties.type == MatrixType::general, Fault::not_supported, name,
          " does not describe a general matrix, and this routine takes no other type");
}

void require_plain(const char* name, const SparseMatrix& matrix) {
  require(matrix.is_plain(), Fault::not_supported, name, " has blocks or is ELL, but must be CSR, CSC or COO");
}

SparseMatrix blocked(SparseMatrix pattern, const BlockShape& shape) {
  constexpr Index largest_side = 1 << 15;  // Any count of elements then fits 64 bits.
  const auto [least, most] = std::minmax(shape.rows, shape.columns);
  require(least > 0 && most <= largest_side, Fault::bad_size, "a block is ", shape.rows, " by ", shape.columns,
          ", but each side must be from 1 to ", largest_side);
  const Sparsity& structure = pattern.structure;
  require(std::max({structure.rows, structure.columns, structure.entries}) <=
              std::numeric_limits<Index>::max() / 16 / shape.size(),
          Fault::bad_size, "the blocks have more elements than memory can hold");
  pattern.packing = pattern.is_padded() ? Packing::block_slots : Packing::blocks;
  pattern.block = shape;
  return pattern;
}

SparseMatrix slotted(SparseMatrix pattern, Index width) {
  require(!__builtin_mul_overflow(pattern.structure.rows, width, &pattern.structure.entries), Fault::bad_size,
          "the matrix has more slots than memory can hold");
  pattern.packing = Packing::slots;
  pattern.width = width;
  return pattern;
}

}  // namespace sheaf::sparse
