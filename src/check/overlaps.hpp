// Finds the outputs that share an element with another operand.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "check/region.hpp"

namespace sheaf::check {

/// A region whose members have been found.
struct Placed {
  Region region;
  Index bytes;  ///< From the start of a member to its end.
  std::vector<std::uintptr_t> starts;
};

/// Only elements count, so operands may be blocks of one matrix, or interleaved.
void refuse_overlaps(std::span<const Placed> operands);

}  // namespace sheaf::check
