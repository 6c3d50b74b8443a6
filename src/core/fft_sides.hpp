// The input or the output of a Fourier transform, for code that treats the two alike.
#pragma once

#include "core/fft_plans.hpp"

namespace sheaf {

struct FftSide {
  static FftSide input(const FftLayout& layout) {
    return {layout.domain == FftDomain::real_to_complex, layout.domain == FftDomain::complex_to_real,
            layout.in_is_planar, &FftAxis::in_step};
  }

  static FftSide output(const FftLayout& layout) {
    return {layout.domain == FftDomain::complex_to_real, layout.domain == FftDomain::real_to_complex,
            layout.out_is_planar, &FftAxis::out_step};
  }

  /// The reals that an element has in one array.
  Index width() const { return is_real || is_planar ? 1 : 2; }

  /// The elements that this side has along an axis.
  Index extent(const FftAxes& axes, std::size_t axis) const {
    return is_hermitian && axis + 1 == axes.size() ? axes[axis].size / 2 + 1 : axes[axis].size;
  }

  /// The elements from the first to the last, with the gaps.
  Index span(const FftAxes& axes) const {
    Index elements = 1;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) elements += (extent(axes, axis) - 1) * axes[axis].*step;
    return elements;
  }

  /// Gives this side the steps of packed data. In place, real rows are padded to the length of the complex ones.
  void pack(FftAxes& axes, bool in_place) const {
    Index elements = 1;
    for (std::size_t axis = axes.size(); axis-- > 0;) {
      axes[axis].*step = elements;
      const bool is_padded = in_place && is_real && axis + 1 == axes.size();
      elements *= is_padded ? 2 * (axes[axis].size / 2 + 1) : extent(axes, axis);
    }
  }

  bool is_real;
  bool is_hermitian;  ///< The complex side of a real transform.
  bool is_planar;
  Index FftAxis::*step;
};

/// The same sizes, with both sides packed.
inline FftAxes packed(const FftLayout& layout, FftAxes axes, bool in_place) {
  FftSide::input(layout).pack(axes, in_place);
  FftSide::output(layout).pack(axes, in_place);
  return axes;
}

}  // namespace sheaf
