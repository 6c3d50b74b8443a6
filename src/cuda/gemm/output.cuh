// Writes fragments to C.
#pragma once

#include <cstdint>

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

  /// Stores a warp's fragments as far as they lie inside. They start at (top, left), and `column_step` columns apart.
  template <int Across, int Down>
  __device__ void store(const Fragment (&fragments)[Across][Down], int top, int left, int column_step) const {
    struct alignas(2 * sizeof(T)) Pair {
      T values[2];
    };
    const int row = top + 2 * Fragment::t();
    const auto for_pairs = [&](auto write) {
#pragma unroll
      for (int j = 0; j < 2 * Across; ++j) {
        const int column = left + j / 2 * column_step + j % 2 * 8 + Fragment::g();
        const int room = column < columns ? rows - row : 0;
        T* out = c + column * ldc + row;
#pragma unroll
        for (int i = 0; i < Down; ++i) {
          const double(&sums)[2] = fragments[j / 2][i].sums[j % 2];
          const Pair pair{{static_cast<T>(alpha * sums[0]), static_cast<T>(alpha * sums[1])}};
          write(out + i * Fragment::rows, pair, room - i * Fragment::rows);
        }
      }
    };
    // Three loops without branches are much shorter to run than one with.
    if (beta != 0) {
      for_pairs([&](T* out, Pair pair, int room) {
        if (room > 0) out[0] = pair.values[0] + beta * out[0];
        if (room > 1) out[1] = pair.values[1] + beta * out[1];
      });
    } else if (rows % 2 == 0 && columns_are_aligned<sizeof(Pair)>(c, ldc)) {
      for_pairs([](T* out, Pair pair, int room) {
        if (room > 0) *reinterpret_cast<Pair*>(out) = pair;
      });
    } else {
      for_pairs([](T* out, Pair pair, int room) {
        if (room > 0) out[0] = pair.values[0];
        if (room > 1) out[1] = pair.values[1];
      });
    }
  }
};

}  // namespace sheaf::cuda
