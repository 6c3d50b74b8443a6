// Copies the elements of a transform from one layout to another.
#pragma once

#include "core/base.hpp"
#include "core/device.hpp"

namespace sheaf::cuda {

/// `to` is `from` times `scale`. They are apart, or the very same.
template <class T>
struct Relayout {
  static constexpr int most_axes = 4;

  struct Elements {
    T* real;
    T* imaginary;            ///< Null for real data.
    Index steps[most_axes];  ///< In reals.
  };

  Index sizes[most_axes];  ///< Fastest first.
  Elements from;
  Elements to;
  T scale;
};

template <class T>
void run(const Relayout<T>& problem, Stream stream);

}  // namespace sheaf::cuda
