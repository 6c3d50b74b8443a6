// Complex numbers that are aligned to their whole size, and so take one access.
#pragma once

#include "core/scalar.hpp"

namespace sheaf::cuda {

template <class T>
using PairOf = std::conditional_t<std::is_same_v<T, double>, double2, float2>;

template <class T>
__device__ __forceinline__ Complex<T> read(const Complex<T>* address) {
  const PairOf<T> pair = *reinterpret_cast<const PairOf<T>*>(address);
  return {pair.x, pair.y};
}

template <class T>
__device__ __forceinline__ void write(Complex<T>* address, Complex<T> value) {
  *reinterpret_cast<PairOf<T>*>(address) = {value.re, value.im};
}

/// Reads an entry of a table that no thread of the kernel writes.
template <class T>
__device__ __forceinline__ Complex<T> look_up(const Complex<T>* address) {
  const PairOf<T> pair = __ldg(reinterpret_cast<const PairOf<T>*>(address));
  return {pair.x, pair.y};
}

}  // namespace sheaf::cuda
