// The rules for the arrays of a transform.
#pragma once

#include "ops/fft/footprint.hpp"
#include "runtime/context.hpp"

namespace sheaf::fft {

struct Operand {
  const char* name;
  const void* data;
  const Footprint& footprint;
  bool is_written;
  Index offset = 0;  ///< The reals before its footprint.
};

/// Refuses an array that is null or not aligned like a real. Checked mode also sees that the device can reach it all.
void check_operand(const runtime::Context& context, const Operand& operand, Index real_bytes);

/// Refuses two arrays that share an element, if either is written.
void check_apart(const Operand& first, const Operand& second, Index real_bytes);

}  // namespace sheaf::fft
