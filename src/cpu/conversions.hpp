// Converts contiguous elements between float and the 16-bit types.
#pragma once

#include "core/datatypes.hpp"

namespace sheaf::cpu {

template <class T>
struct Conversions {
  void (*widen)(Index n, const T* from, float* to);
  void (*narrow)(Index n, const float* from, T* to);
};

/// Those of the chosen instruction set. They round as the types' own conversions do.
template <class T>
const Conversions<T>& conversions();

}  // namespace sheaf::cpu
