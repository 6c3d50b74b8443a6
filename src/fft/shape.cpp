#include "fft/shape.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace sheaf::fft {
namespace {

/// In place, packed real rows are padded to the length of the complex ones.
Embedding packed(const Shape& shape, Index width, bool in_place) {
  Embedding side{shape.sizes, 1, 1};
  side.extents.back() = in_place && width == 1 ? 2 * shape.row_length(2) : shape.row_length(width);
  for (const Index extent : side.extents) side.distance *= extent;
  return side;
}

void check_side(const Shape& shape, const Embedding& side, const char* name, Index width) {
  auto span = static_cast<double>(side.stride) * static_cast<double>(shape.sizes.front());
  for (std::size_t axis = 1; axis < shape.sizes.size(); ++axis) {
    const Index needed = axis + 1 == shape.sizes.size() ? shape.row_length(width) : shape.sizes[axis];
    require(side.extents[axis] >= needed, Fault::bad_size, name, "[", axis, "] is ", side.extents[axis],
            ", but that dimension has ", needed, " elements");
    span *= static_cast<double>(side.extents[axis]);
  }
  span += static_cast<double>(side.distance) * static_cast<double>(shape.batch);
  require(span < 0x1p56, Fault::bad_size, "the data is larger than any machine's memory");
}

}  // namespace

std::vector<Axis> Shape::axes(bool in_place) const {
  const Embedding from = in ? *in : packed(*this, kind.in_width(), in_place);
  const Embedding to = out ? *out : packed(*this, kind.out_width(), in_place);
  std::vector<Axis> all(sizes.size() + 1, {batch, from.distance, to.distance});
  all.back() = {sizes.back(), from.stride, to.stride};
  for (std::size_t axis = sizes.size() - 1; axis > 0; --axis) {
    const Axis& faster = all[axis + 1];
    all[axis] = {sizes[axis - 1], faster.in_step * from.extents[axis], faster.out_step * to.extents[axis]};
  }
  return all;
}

void check(const Shape& shape) {
  auto elements = static_cast<double>(std::max<Index>(shape.batch, 1));
  for (const Index size : shape.sizes) {
    require(size > 0, Fault::bad_size, "a size is 0");
    elements *= static_cast<double>(size);
  }
  require(elements < 0x1p56, Fault::bad_size, "the data is larger than any machine's memory");
  if (!shape.in || !shape.out) return;
  require(shape.in->stride > 0 && shape.out->stride > 0, Fault::bad_value, "a stride is 0");
  require(shape.batch <= 1 || shape.out->distance > 0, Fault::bad_value, "odist is 0, so the results would overlap");
  check_side(shape, *shape.in, "inembed", shape.kind.in_width());
  check_side(shape, *shape.out, "onembed", shape.kind.out_width());
}

bool works_in_place(const Shape& shape) {
  std::vector<Axis> axes = shape.axes(true);
  if (shape.kind.domain != Domain::complex) {
    if (axes.back().in_step != 1 || axes.back().out_step != 1) return false;
    axes.pop_back();
  }
  return std::ranges::all_of(axes, [&](const Axis& axis) {
    return axis.size <= 1 || axis.in_step * shape.kind.in_width() == axis.out_step * shape.kind.out_width();
  });
}

}  // namespace sheaf::fft
