// What the generated steps of the sparse routines use to make their operands.
#pragma once

#include "abi/call/checked.hpp"
#include "ops/sparse/audit.hpp"
#include "ops/sparse/counts.hpp"
#include "ops/sparse/operations.hpp"

namespace sheaf::abi {

inline sparse::ValueType sparse_type(Datatype type) {
  using enum sparse::ValueType;
  return type == Datatype::f32   ? real32
         : type == Datatype::f64 ? real64
         : type == Datatype::c32 ? complex32
                                 : complex64;
}

inline sparse::Values values_at(const Call& call, int at) {
  return {call.pointer<void>(at), sparse_type(call.type(at))};
}

/// A null descriptor reads as a new one. Only a getter, which has no status, or an absent term gets here with one.
inline sparse::Descriptor descriptor(const void* outer) {
  return outer != nullptr ? *static_cast<const sparse::Descriptor*>(outer) : sparse::Descriptor{};
}

inline sparse::SparseMatrix csr(Index rows, Index columns, Index entries, const sparse::Descriptor& properties,
                                sparse::Values values, const int* row_starts, const int* column_indices) {
  const int base = properties.base;
  return {{Format::csr, rows, columns, entries, indices(row_starts, base), indices(column_indices, base)},
          values,
          properties};
}

inline sparse::SparseMatrix coo(Index rows, Index columns, Index entries, const sparse::Descriptor& properties,
                                sparse::Values values, const int* row_indices, const int* column_indices) {
  sparse::SparseMatrix matrix = csr(rows, columns, entries, properties, values, row_indices, column_indices);
  matrix.structure.format = Format::coo;
  return matrix;
}

/// The blocks that cover a length. A side of zero is refused where the matrix is made.
inline Index blocks_over(Index length, Index side) { return ceil_div(length, larger(side, 1)); }

inline Outcome pivot_outcome(bool is_zero) { return is_zero ? Outcome::zero_pivot : Outcome::done; }

/// Whether a call of rocSPARSE only asks for its buffer's size, which it then reports.
inline bool is_query(Index stage, std::size_t* bytes) {
  require(stage != 0, Fault::bad_enumerator, "stage is 0, which is not one of its enumerators");
  if (stage == 1) report_token_size(bytes);
  return stage == 1;
}

/// How each stage of spgemm, from the second on, uses C.
inline sparse::Uses uses_in_stage(Index stage) {
  using enum sparse::Use;
  return std::array<sparse::Uses, 4>{
      {{written, none, none}, {read, written, written}, {read, written, none}, {read, read, written}}}[stage - 2];
}

struct BufferOffer {
  std::size_t* bytes;
  const void* buffer;
};

/// Whether the call only asks for the sizes of its buffers, which it then reports.
inline bool is_query(std::initializer_list<BufferOffer> offers) {
  const auto missing = std::ranges::count(offers, nullptr, &BufferOffer::buffer);
  require(missing == 0 || missing == std::ssize(offers), Fault::null_pointer, "only some of the buffers are null");
  for (const BufferOffer& offer : offers) report_token_size(offer.bytes);
  return missing > 0;
}

}  // namespace sheaf::abi
