// The descriptors of the generic sparse routines, which are the same objects in both libraries.
#pragma once

#include <algorithm>
#include <tuple>

#include "abi/arguments.hpp"
#include "ops/sparse/operations.hpp"

namespace sheaf::abi {

enum class MatrixFormat { csr, csc, coo, coo_aos, ell, blocked_ell, bsr };
enum class Attribute { triangle, diagonal, type, storage };

/// Each library gives its enumerations an array of pairs: an enumerator, and what it stands for. That of an index type
/// is whether it has 64 bits, and that of a direction whether it is by rows.
template <class Outer>
inline constexpr auto meanings = nullptr;

/// Whether a value without a meaning is one that ROCm has.
template <class Outer>
constexpr bool is_unsupported(Outer /*value*/) {
  return false;
}

template <class Outer>
auto meaning(const char* name, Outer value) {
  for (const auto& [outer, inner] : meanings<Outer>) {
    if (outer == value) return inner;
  }
  require(!is_unsupported(value), Fault::not_supported, name, " is ", static_cast<int>(value),
          ", but indices must have 32 or 64 bits, and values must be real or complex floats or doubles");
  fail(Fault::bad_enumerator, name, " is ", static_cast<int>(value), ", which is not one of its enumerators");
}

template <class Out>
void store(Out* out, auto value) {
  if constexpr (std::is_enum_v<Out>) {
    const auto found = std::ranges::find_if(meanings<Out>, [&](const auto& pair) { return pair.second == value; });
    require(found != meanings<Out>.end(), Fault::not_supported, "this library has no name for the matrix's format");
    *out = found->first;
  } else {
    *out = static_cast<Out>(value);
  }
}

void unpack(const auto& fields, auto*... outs) {
  std::apply([&](auto... each) { (store(outs, each), ...); }, fields);
}

template <class Outer, class Object>
void adopt(Outer* outer, const Object& made) {
  *outer = reinterpret_cast<Outer>(new Object(made));
}

inline sparse::Values values(const void* data, sparse::ValueType type) { return {const_cast<void*>(data), type}; }
inline Indices any_indices(const void* data, bool wide, int base) { return {const_cast<void*>(data), base, wide}; }

sparse::SparseVector sparse_vector(Index size, Index entries, Indices at, sparse::Values values);
sparse::SparseMatrix sparse_matrix(const Sparsity& structure, sparse::Values values);
sparse::DenseMatrix dense_matrix(Index rows, Index columns, Index ld, sparse::Values values, sparse::Order order);
/// COO whose row and column indices alternate in one array.
Sparsity interleaved(Index rows, Index columns, Index entries, Indices pairs);
sparse::SparseMatrix ell_matrix(Index rows, Index columns, Index width, Indices column_indices, sparse::Values values);
/// Its sizes count elements.
sparse::SparseMatrix blocked_ell_matrix(Index rows, Index columns, Index width, Index side, bool by_rows,
                                        Indices column_indices, sparse::Values values);

/// In COO_AOS both kinds of index are at `rows`.
void set_pointers(sparse::SparseMatrix& matrix, MatrixFormat format, void* rows, void* columns, void* values);
void set_batch(sparse::DenseMatrix& matrix, Index count, Index stride);
void set_batch(sparse::SparseMatrix& matrix, Index count);
void set_batch(sparse::SparseMatrix& matrix, Index count, MatrixFormat format, Index start_stride, Index entry_stride);
void get_attribute(const sparse::SparseMatrix& matrix, Attribute which, void* data, std::size_t size);
void set_attribute(sparse::SparseMatrix& matrix, Attribute which, const void* data, std::size_t size);

MatrixFormat format_of(const sparse::SparseMatrix& matrix);
void require_format(const sparse::SparseMatrix& matrix, MatrixFormat format);

// A descriptor's fields, in the order in which its Get function reports them.

inline auto fields(const sparse::SparseVector& x) {
  return std::tuple(x.size, x.entries, x.at.data, x.values.data, x.at.wide, x.at.base, x.values.type);
}

inline auto fields(const sparse::DenseVector& x) { return std::tuple(x.size, x.values.data, x.values.type); }

inline auto fields(const sparse::DenseMatrix& a) {
  return std::tuple(a.rows, a.columns, a.ld, a.values.data, a.values.type, a.order);
}

/// BSR's count blocks, and blocked ELL's count elements.
inline auto sizes(const sparse::SparseMatrix& a) {
  const Sparsity& structure = a.structure;
  return a.is_padded() ? std::tuple(a.rows(), a.columns(), structure.entries * a.block.size())
                       : std::tuple(structure.rows, structure.columns, structure.entries);
}

auto matrix_fields(const sparse::SparseMatrix& a, MatrixFormat format, auto first, auto... index_types) {
  require_format(a, format);
  return std::tuple_cat(first, std::tuple(index_types.wide..., a.structure.row_indices.base, a.values.type));
}

auto sizes_and(const sparse::SparseMatrix& a, auto... others) {
  return std::tuple_cat(sizes(a), std::tuple(others..., a.values.data));
}

inline auto csr_fields(const sparse::SparseMatrix& a) {
  const auto [rows, columns] = std::pair(a.structure.row_indices, a.structure.column_indices);
  return matrix_fields(a, MatrixFormat::csr, sizes_and(a, rows.data, columns.data), rows, columns);
}

inline auto csc_fields(const sparse::SparseMatrix& a) {
  const auto [rows, columns] = std::pair(a.structure.row_indices, a.structure.column_indices);
  return matrix_fields(a, MatrixFormat::csc, sizes_and(a, columns.data, rows.data), columns, rows);
}

inline auto coo_fields(const sparse::SparseMatrix& a) {
  const Indices& rows = a.structure.row_indices;
  return matrix_fields(a, MatrixFormat::coo, sizes_and(a, rows.data, a.structure.column_indices.data), rows);
}

inline auto interleaved_fields(const sparse::SparseMatrix& a) {
  return matrix_fields(a, MatrixFormat::coo_aos, sizes_and(a, a.structure.row_indices.data), a.structure.row_indices);
}

inline auto bsr_fields(const sparse::SparseMatrix& a) {
  const auto [rows, columns] = std::pair(a.structure.row_indices, a.structure.column_indices);
  return matrix_fields(a, MatrixFormat::bsr, sizes_and(a, a.block.by_rows, a.block.rows, rows.data, columns.data), rows,
                       columns);
}

inline auto ell_fields(const sparse::SparseMatrix& a) {
  const Indices& columns = a.structure.column_indices;
  return matrix_fields(a, MatrixFormat::ell, std::tuple(a.rows(), a.columns(), columns.data, a.values.data, a.width),
                       columns);
}

/// rocSPARSE has a direction after the sizes.
auto blocked_ell_fields(const sparse::SparseMatrix& a, auto... direction) {
  const Indices& columns = a.structure.column_indices;
  const Index side = a.block.rows;
  return matrix_fields(
      a, MatrixFormat::blocked_ell,
      std::tuple(a.rows(), a.columns(), direction..., side, a.width * side, columns.data, a.values.data), columns);
}

}  // namespace sheaf::abi
