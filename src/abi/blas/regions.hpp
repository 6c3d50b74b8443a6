// The arrays of a BLAS call, for checked mode and the numerical checks.
#pragma once

#include "abi/blas/scalars.hpp"
#include "check/region.hpp"

namespace sheaf::abi {

/// The elements that the call may touch.
inline check::Region region_of(const Context& context, const Call& call, const catalogue::Operand& operand) {
  const catalogue::Family& family = call.routine.family;
  const Layout layout = operand.layout(call.words);
  const int diagonal = family.find("diag");
  const bool has_unit_diagonal = operand.name == "A" && diagonal >= 0 && call.diagonal(diagonal) == Diagonal::unit;
  return {.name = std::string(operand.name),
          .data = call.pointer<const void>(operand.data),
          .element_bytes = size_of(call.routine.type(operand.type, call.words)),
          .layout = has_unit_diagonal ? layout.without_diagonal() : layout,
          .is_written = operand.access != catalogue::Access::in,
          .reader = operand.follows_pointer_mode ? context.scalar_reader() : check::Reader::device,
          .count = call[family.find("batch_count")],
          .stride = operand.stride < 0 ? 1 : call[operand.stride],
          .is_listed = call.routine.lists(operand),
          .works_in_place = operand.works_in_place,
          .is_reversed = operand.step >= 0 && call[operand.step] < 0};
}

/// It may wait for the stream, to see whether a zero multiplies the array.
inline bool is_read(const Context& context, const Call& call, const catalogue::Operand& operand) {
  return operand.access != catalogue::Access::out &&
         (operand.factor < 0 || scalar_value(context, call, operand.factor) != 0.0);
}

}  // namespace sheaf::abi
