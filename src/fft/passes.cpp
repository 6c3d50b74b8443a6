#include "fft/passes.hpp"

#include <algorithm>

namespace sheaf::fft {
namespace {

/// Enough elements to dwarf the cost of handing a block to a thread, and few enough for its L2 cache.
constexpr Index block_elements = 8192;

Index volume(const std::vector<Axis>& axes) {
  Index elements = 1;
  for (const Axis& axis : axes) elements *= axis.size;
  return elements;
}

Pass with_blocks(Pass pass) {
  // Transforms that are interleaved share cache lines, which should then be one thread's.
  const bool interleaved = pass.whole.empty() && pass.cut.out_step < pass.transformed.back().out_step;
  pass.block_length =
      std::max<Index>(interleaved ? 16 : 1, block_elements / (volume(pass.whole) * volume(pass.transformed)));
  return pass;
}

/// The complex transforms along the slowest dimension, in place on one side.
Pass columns(const Shape& shape, std::vector<Axis> axes, Array side) {
  axes.back().size = shape.row_length(2);
  for (Axis& axis : axes) axis.in_step = axis.out_step = side == Array::input ? axis.in_step : axis.out_step;
  const Kind kind{Domain::complex, shape.kind.is_double};
  return with_blocks({kind, side, side, axes[0], axes[2], {axes.begin() + 3, axes.end()}, {axes[1]}});
}

}  // namespace

// A large member of several dimensions is itself a batch: of slices, and then of the columns through them.
std::vector<Pass> passes_of(const Shape& shape, bool in_place) {
  const std::vector<Axis> axes = shape.axes(in_place);
  const std::vector<Axis> member(axes.begin() + 1, axes.end());
  if (member.size() == 1 || volume(member) < 4 * block_elements) {
    return {with_blocks({shape.kind, Array::input, Array::output, {1, 0, 0}, axes[0], {}, member})};
  }
  const Pass slices =
      with_blocks({shape.kind, Array::input, Array::output, axes[0], axes[1], {}, {axes.begin() + 2, axes.end()}});
  if (shape.kind.domain == Domain::complex_to_real) return {columns(shape, axes, Array::input), slices};
  return {slices, columns(shape, axes, Array::output)};
}

}  // namespace sheaf::fft
