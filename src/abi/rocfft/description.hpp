// rocFFT's way to give a layout, with its defaults.
#pragma once

#include <rocfft/rocfft.h>

#include <array>

#include "core/fft_plans.hpp"

struct rocfft_plan_description_t {
  /// One side. Without strides, with a distance of 0 and with no type, it has the default of each.
  struct Side {
    rocfft_array_type type = rocfft_array_type_unset;
    bool has_offset = false;
    std::array<std::size_t, 3> strides{};  ///< Fastest first.
    std::size_t stride_count = 0;
    std::size_t distance = 0;
  };

  Side in;
  Side out;
  double scale = 1;
};

namespace sheaf::abi::rocfft {

/// One side, as rocfft_plan_description_set_data_layout takes it.
struct GivenSide {
  rocfft_array_type type;
  const std::size_t* offsets;
  std::size_t stride_count;
  const std::size_t* strides;
  std::size_t distance;
};

void set_layout(rocfft_plan_description description, const GivenSide& in, const GivenSide& out);
void set_scale(rocfft_plan_description description, double scale);

/// The other arguments of rocfft_plan_create that decide the layout.
struct Shape {
  rocfft_result_placement placement;
  rocfft_transform_type type;
  std::size_t dimensions;
  const std::size_t* lengths;  ///< Fastest first.
  std::size_t batch;
};

FftLayout layout_of(const Shape& shape, const rocfft_plan_description_t& description);

}  // namespace sheaf::abi::rocfft
