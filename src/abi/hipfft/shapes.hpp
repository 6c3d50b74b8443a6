// hipFFT's ways to give a shape, with the checks in its order.
#pragma once

#include <hipfft/hipfft.h>

#include <initializer_list>

#include "ops/fft/uniform.hpp"

namespace sheaf::abi {

/// A layout serves both placements, unless its rows do not suit the same place.
struct FftShape {
  FftLayout layout;
  fft::Precision precision;
};

/// Without axes.
FftShape decode_type(hipfftType type);

/// The arguments of the forms that end in 1d, 2d and 3d.
FftShape fft_shape(std::initializer_list<Index> sizes, hipfftType type, Index batch);

/// Those of the Many forms, in either width.
template <class Int>
struct ManyTransforms {
  /// Element (x, y, z) of member b is at b distance + ((x embed[1] + y) embed[2] + z) stride.
  struct Side {
    const Int* embed;
    Int stride;
    Int distance;
  };

  int rank;
  const Int* sizes;
  Side in;
  Side out;
  hipfftType type;
  Int batch;
};

template <class Int>
FftShape fft_shape(const ManyTransforms<Int>& many);

}  // namespace sheaf::abi
