// Writes fragments to C.
#pragma once

#include <cstdint>

#include "core/scalar.hpp"
#include "cuda/gemm/instructions.cuh"

namespace sheaf::cuda {

/// Whether every column of a matrix starts on a multiple of `Bytes`.
template <int Bytes, class T>
__device__ bool columns_are_aligned(const T* first, Index ld) {
  return (reinterpret_cast<std::uintptr_t>(first) | static_cast<std::uintptr_t>(ld) * sizeof(T)) % Bytes == 0;
}

/// The part of C that a warp or a block computes.
template <class T>
struct Output {
  T* c;
  Index ldc;
  int rows;
  int columns;
  T alpha;
  T beta;

  /// Stores the fragment whose first element is at (top, left), as far as it lies inside.
  __device__ void store(const Fragment& fragment, int top, int left) const {
    struct alignas(2 * sizeof(T)) Pair {
      T values[2];
    };
    const int row = top + 2 * Fragment::t();
    const bool as_pair = row + 1 < rows && beta == 0 && columns_are_aligned<sizeof(Pair)>(c, ldc);
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int column = left + Fragment::g() + 8 * half;
      if (column >= columns) continue;
      T* out = c + column * ldc + row;
      const Pair pair{{static_cast<T>(alpha * fragment.sums[half][0]), static_cast<T>(alpha * fragment.sums[half][1])}};
      if (as_pair) {
        *reinterpret_cast<Pair*>(out) = pair;
      } else {
        if (row < rows) update(out[0], pair.values[0], beta);
        if (row + 1 < rows) update(out[1], pair.values[1], beta);
      }
    }
  }
};

}  // namespace sheaf::cuda
