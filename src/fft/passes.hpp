// How the CPU cuts a transform into blocks for its threads. The cuts depend on the shape alone, and so do the bits.
#pragma once

#include <vector>

#include "fft/shape.hpp"

namespace sheaf::fft {

enum class Array { input, output };

/// Transforms along some axes, one for each position on the others. Its blocks are independent of each other.
struct Pass {
  Kind kind;
  Array from;
  Array to;
  Axis outer;               ///< A block has one position on this axis,
  Axis cut;                 ///< `block_length` on this one,
  std::vector<Axis> whole;  ///< and all on these.
  std::vector<Axis> transformed;
  Index block_length = 0;
};

/// The passes that make up the transform, in order.
std::vector<Pass> passes_of(const Shape& shape, bool in_place);

}  // namespace sheaf::fft
