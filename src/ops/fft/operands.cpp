#include "ops/fft/operands.hpp"

#include "check/audit.hpp"

namespace sheaf::fft {
namespace {

/// Where the footprint starts, in reals from address 0.
Index place_of(const Operand& operand, Index real_bytes) {
  return static_cast<Index>(reinterpret_cast<std::uintptr_t>(operand.data) / real_bytes) + operand.offset;
}

}  // namespace

void check_operand(const runtime::Context& context, const Operand& operand, Index real_bytes) {
  check_pointer(operand.name, operand.data);
  require(reinterpret_cast<std::uintptr_t>(operand.data) % real_bytes == 0, Fault::bad_pointer,
          ArgumentName{operand.name}, " is ", operand.data, ", which is not aligned to ", real_bytes, " bytes");
  if (!context.backend.is_checked) return;
  const Index span = operand.footprint.span();
  check::audit(context.backend, context.stream,
               {.name = operand.name,
                .data = operand.data,
                .element_bytes = real_bytes,
                .layout = Layout::general(span, 1, span),
                .offset = operand.offset});
}

void check_apart(const Operand& first, const Operand& second, Index real_bytes) {
  if (!first.is_written && !second.is_written) return;
  const Operand& written = second.is_written ? second : first;
  const Operand& other = second.is_written ? first : second;
  require(!first.footprint.overlaps(second.footprint, place_of(second, real_bytes) - place_of(first, real_bytes)),
          Fault::bad_pointer, ArgumentName{written.name}, " is written, but overlaps ", other.name);
}

}  // namespace sheaf::fft
