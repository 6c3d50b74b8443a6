#include "abi/rocfft/description.hpp"

#include <algorithm>
#include <cmath>

#include "abi/arguments.hpp"
#include "ops/fft/uniform.hpp"

namespace sheaf::abi::rocfft {
namespace {

using Side = rocfft_plan_description_t::Side;

bool is_planar(rocfft_array_type type) {
  return type == rocfft_array_type_complex_planar || type == rocfft_array_type_hermitian_planar;
}

Side copy_of(const GivenSide& given) {
  Side side{.type = given.type, .distance = given.distance};
  if (given.offsets != nullptr) {
    side.has_offset = given.offsets[0] != 0 || (is_planar(given.type) && given.offsets[1] != 0);
  }
  if (given.strides != nullptr) side.stride_count = std::min(given.stride_count, side.strides.size());
  std::copy_n(given.strides, side.stride_count, side.strides.begin());
  return side;
}

/// A larger one is refused as soon as it is used.
Index to_index(std::size_t size) { return static_cast<Index>(std::min(size, std::size_t{1} << 60)); }

FftDomain domain_of(rocfft_transform_type type) {
  decode_range<int>("transform_type", type, rocfft_transform_type_complex_forward, rocfft_transform_type_real_inverse);
  if (type == rocfft_transform_type_real_forward) return FftDomain::real_to_complex;
  return type == rocfft_transform_type_real_inverse ? FftDomain::complex_to_real : FftDomain::complex;
}

void check_type(const char* name, const FftSide& side, rocfft_array_type type) {
  const auto among = [&](const char* words, auto... suitable) {
    require(type == rocfft_array_type_unset || ((type == suitable) || ...), Fault::bad_enumerator, ArgumentName{name},
            " is ", static_cast<int>(type), ", but this side of the transform is ", words);
  };
  if (side.is_real) return among("real", rocfft_array_type_real);
  if (!side.is_hermitian) {
    return among("complex", rocfft_array_type_complex_interleaved, rocfft_array_type_complex_planar);
  }
  among("hermitian", rocfft_array_type_hermitian_interleaved, rocfft_array_type_hermitian_planar);
}

/// Replaces the steps of packed data with those that the description has.
void apply(const char* name, const Side& given, const FftSide& side, bool in_place, FftAxes& axes) {
  const std::size_t rank = axes.size() - 1;
  if (given.stride_count > 0) {
    require(given.stride_count >= rank, Fault::bad_size, name, " has ", given.stride_count, " of the ", rank,
            " strides");
    for (std::size_t i = 0; i < rank; ++i) axes[rank - i].*side.step = to_index(given.strides[i]);
    const bool is_padded_row = in_place && side.is_real && rank == 1;
    if (!is_padded_row && given.distance == 0) {
      axes[0].*side.step = fft::checked_product(side.extent(axes, 1), axes[1].*side.step);
    }
  }
  if (given.distance != 0) axes[0].*side.step = to_index(given.distance);
}

}  // namespace

void set_layout(rocfft_plan_description description, const GivenSide& in, const GivenSide& out) {
  check_pointer("description", description);
  description->in = copy_of(in);
  description->out = copy_of(out);
}

void set_scale(rocfft_plan_description description, double scale) {
  require(std::isfinite(scale), Fault::bad_value, "scale_factor is ", scale, ", but must be finite");
  pointee("description", description).scale = scale;
}

FftLayout layout_of(const Shape& shape, const rocfft_plan_description_t& description) {
  require(shape.dimensions >= 1 && shape.dimensions <= 3, Fault::bad_size, ArgumentName{"dimensions"}, " is ",
          shape.dimensions, ", but must be 1, 2 or 3");
  decode_range<int>("placement", shape.placement, rocfft_placement_inplace, rocfft_placement_notinplace);
  const bool in_place = shape.placement == rocfft_placement_inplace;
  FftLayout layout{domain_of(shape.type), {}, {}, is_planar(description.in.type), is_planar(description.out.type)};
  const FftSide in = FftSide::input(layout);
  const FftSide out = FftSide::output(layout);
  check_type("in_array_type", in, description.in.type);
  check_type("out_array_type", out, description.out.type);
  require(!in_place || in.is_planar == out.is_planar, Fault::bad_enumerator,
          ArgumentName{in.is_planar ? "in_array_type" : "out_array_type"},
          " is planar, so in place the other side must be too");
  require(!description.in.has_offset && !description.out.has_offset, Fault::bad_value, ArgumentName{"an offset"},
          " is not 0; add it to the buffer's address instead");

  check_pointer("lengths", shape.lengths);
  FftAxes axes{{to_index(shape.batch), 0, 0}};
  for (std::size_t i = shape.dimensions; i-- > 0;) axes.push_back({to_index(shape.lengths[i]), 0, 0});
  fft::check_sizes(axes);
  axes = packed(layout, axes, in_place);
  apply("in_strides", description.in, in, in_place, axes);
  apply("out_strides", description.out, out, in_place, axes);
  require(!fft::Footprint(out, axes).overlaps_itself(), Fault::bad_size,
          "with these strides and this distance the results would overlap");
  require(!in_place || fft::works_in_place(layout, axes), Fault::bad_size,
          "the transform is in place, but its two layouts do not have their rows in the same places");
  (in_place ? layout.in_place : layout.out_of_place) = std::move(axes);
  return layout;
}

}  // namespace sheaf::abi::rocfft
