// Arrays of three dimensions: slices of `ysize` rows, which are `pitch` bytes apart.
#include <limits>

#include "abi/hip/hip.hpp"

namespace sheaf::abi {
namespace {

bool is_empty(const hipExtent& extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

/// The address of a box's first byte, if the box fits the rows and the slices.
char* corner_of(const char* name, const hipPitchedPtr& array, const hipPos& at, const hipExtent& extent) {
  check_pointer(name, array.ptr);
  require(at.x <= array.pitch && extent.width <= array.pitch - at.x, Fault::bad_pitch, name, " has a pitch of ",
          array.pitch, ", but the box has ", extent.width, " bytes from byte ", at.x);
  // Programs leave ysize unset for one slice.
  require((at.z == 0 && extent.depth == 1) || (at.y <= array.ysize && extent.height <= array.ysize - at.y),
          Fault::bad_value, name, " has a ysize of ", array.ysize, ", but the box has ", extent.height,
          " rows from row ", at.y);
  return static_cast<char*>(array.ptr) + (at.z * array.ysize + at.y) * array.pitch + at.x;
}

}  // namespace

void allocate_box(hipPitchedPtr* array, const hipExtent& extent) {
  pointee("pitchedDevPtr", array) = {nullptr, 0, extent.width, extent.height};
  require(extent.depth == 0 || extent.height <= std::numeric_limits<std::size_t>::max() / extent.depth,
          Fault::out_of_memory, extent.depth, " slices of ", extent.height, " rows are more than any machine has");
  allocate_pitched(&array->ptr, &array->pitch, extent.width, extent.height * extent.depth);
}

void copy_box(const hipMemcpy3DParms* parameters, Timing timing) {
  const auto& [from_array, from_at, from, to_array, to_at, to, extent, kind] = pointee("p", parameters);
  require(from_array == nullptr && to_array == nullptr, Fault::not_supported, "Sheaf has no hipArray_t to copy");
  if (is_empty(extent)) return;
  copy({corner_of("dstPtr", to, to_at, extent), corner_of("srcPtr", from, from_at, extent), extent.width, extent.height,
        to.pitch, from.pitch, extent.depth, to.ysize, from.ysize},
       kind, timing);
}

void fill_box(const hipPitchedPtr& array, int byte, const hipExtent& extent, Timing timing) {
  if (is_empty(extent)) return;
  fill({corner_of("pitchedDevPtr", array, {}, extent), byte, extent.width, extent.height, array.pitch, extent.depth,
        array.ysize},
       timing);
}

}  // namespace sheaf::abi
