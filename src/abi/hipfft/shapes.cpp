#include "abi/hipfft/shapes.hpp"

#include <algorithm>
#include <span>

namespace sheaf::abi {
namespace {

FftShape packed_shape(hipfftType type, const auto& sizes, Index batch) {
  FftShape shape = decode_type(type);
  FftAxes axes{{batch, 0, 0}};
  for (const Index size : sizes) axes.push_back({size, 0, 0});
  fft::check_sizes(axes);
  shape.layout.out_of_place = packed(shape.layout, axes, false);
  shape.layout.in_place = packed(shape.layout, axes, true);
  return shape;
}

void embed(FftAxes& axes, const FftSide& side, const char* name, const auto& given) {
  axes.front().*side.step = given.distance;
  axes.back().*side.step = given.stride;
  for (std::size_t axis = axes.size() - 1; axis > 1; --axis) {
    const Index extent = given.embed[axis - 1];
    require(extent >= side.extent(axes, axis), Fault::bad_size, name, "[", axis - 1, "] is ", extent,
            ", but that dimension has ", side.extent(axes, axis), " elements");
    axes[axis - 1].*side.step = fft::checked_product(axes[axis].*side.step, extent);
  }
}

}  // namespace

// clang-format off
FftShape decode_type(hipfftType type) {
  using enum FftDomain;
  using enum fft::Precision;
  switch (type) {
    case HIPFFT_C2C: return {{complex, {}, {}}, in_float};
    case HIPFFT_Z2Z: return {{complex, {}, {}}, in_double};
    case HIPFFT_R2C: return {{real_to_complex, {}, {}}, in_float};
    case HIPFFT_D2Z: return {{real_to_complex, {}, {}}, in_double};
    case HIPFFT_C2R: return {{complex_to_real, {}, {}}, in_float};
    case HIPFFT_Z2D: return {{complex_to_real, {}, {}}, in_double};
  }
  fail(Fault::not_supported, "type is ", static_cast<int>(type), ", which is not one of its enumerators");
}
// clang-format on

FftShape fft_shape(std::initializer_list<Index> sizes, hipfftType type, Index batch) {
  for (const Index size : sizes) check_size("a size", size);
  check_size("batch", batch);
  return packed_shape(type, sizes, batch);
}

template <class Int>
FftShape fft_shape(const ManyTransforms<Int>& many) {
  const auto& [rank, sizes, in, out, type, batch] = many;
  const auto entries = [&](const Int* array) { return std::span(array, static_cast<std::size_t>(many.rank)); };
  decode_type(type);
  require((in.embed == nullptr) == (out.embed == nullptr), Fault::bad_value, "only one of inembed and onembed is null");
  require(rank >= 1 && rank <= 3, Fault::bad_value, "rank is ", rank, ", but must be 1, 2 or 3");
  check_pointer("n", sizes);
  require(std::min({in.stride, in.distance, out.stride, out.distance, std::ranges::min(entries(sizes))}) >= 0,
          Fault::bad_value, "a size, a stride or a distance is negative");
  if (in.embed != nullptr) {
    check_size("an entry of inembed", std::ranges::min(entries(in.embed)));
    check_size("an entry of onembed", std::ranges::min(entries(out.embed)));
  }
  check_size("batch", batch);
  FftShape shape = packed_shape(type, entries(sizes), batch);
  if (in.embed == nullptr) return shape;

  require(in.stride > 0 && out.stride > 0, Fault::bad_value, "a stride is 0");
  FftLayout& layout = shape.layout;
  embed(layout.out_of_place, FftSide::input(layout), "inembed", in);
  embed(layout.out_of_place, FftSide::output(layout), "onembed", out);
  require(!fft::Footprint(FftSide::output(layout), layout.out_of_place).overlaps_itself(), Fault::bad_value,
          "odist is ", out.distance, ", so the results would overlap");
  layout.in_place = fft::works_in_place(layout, layout.out_of_place) ? layout.out_of_place : FftAxes{};
  return shape;
}

template FftShape fft_shape(const ManyTransforms<int>&);
template FftShape fft_shape(const ManyTransforms<long long>&);

}  // namespace sheaf::abi
