// Operands in shared memory.
#pragma once

#include <cstdint>

#include "cuda/device/copies.cuh"
#include "cuda/gemm/fragment.cuh"

namespace sheaf::cuda {

/// One stage of one operand: `Width` rows of A or columns of B, by `Depth`. It keeps the operand's own orientation.
///
/// A line starts as far into a 32-byte sector as it does in the operand. So all but a few elements at its head and its
/// tail can be copied in pieces of 16 bytes at any alignment, and no sector is requested twice, which would cost a
/// quarter of the speed. These shifts repeat every eight lines, so a lane meets only two of them.
template <class T, int Width, int Depth, bool DepthIsContiguous>
class alignas(32) Panel {
 public:
  /// Those of the lines that this lane reads in even and in odd steps.
  struct Shifts {
    int even;
    int odd;
  };

  /// For the operand at `from`, and every later stage of it.
  static __device__ Shifts shifts(const T* from, Index ld) {
    const int line = DepthIsContiguous ? Fragment::g() : Fragment::t();
    return {shift(from, ld, line), shift(from, ld, DepthIsContiguous || sector == 4 ? line : line + 4)};
  }

  /// This lane's element of the fragment that starts at row or column `index`.
  __device__ T at(int index, int step, Shifts shifts) const {
    const int depth = step * Fragment::depth + Fragment::t();
    const int shift = step % 2 == 0 ? shifts.even : shifts.odd;
    return DepthIsContiguous ? data_[index + Fragment::g()][shift + depth]
                             : data_[depth][shift + index + Fragment::g()];
  }

  /// The block's first `Threads` threads start copying the stage that follows the first `done` depths of a `width` by
  /// `depth` operand. What lies outside it becomes zero.
  template <int Threads>
  __device__ void fetch(const T* from, Index ld, int width, int depth, int done) {
    const Index ahead = DepthIsContiguous ? done : done * ld;
    const int valid_lines = DepthIsContiguous ? width : depth - done;
    const int valid_length = DepthIsContiguous ? min(depth - done, Depth) : width;
    fetch_pieces<Threads>(from, ld, ahead, valid_lines, valid_length);
    if ((head(from, ld, 0) | head(from, ld, 1) | valid_length % piece) != 0) {
      fetch_ends<Threads>(from, ld, ahead, valid_lines, valid_length);
    }
  }

 private:
  static constexpr int size = sizeof(T);
  static constexpr int piece = 16 / size;
  static constexpr int lines = DepthIsContiguous ? Width : Depth;
  static constexpr int length = DepthIsContiguous ? Depth : Width;
  static constexpr int sector = 32 / size;
  static constexpr int pitch = panel_pitch(length, size);

  static __device__ int shift(const T* from, Index ld, int line) {
    const auto first = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(from)) / size;
    return static_cast<int>((first + line * static_cast<unsigned>(ld)) % sector);
  }
  static __device__ int head(const T* from, Index ld, int line) { return -shift(from, ld, line) & (piece - 1); }

  template <int Threads>
  __device__ void fetch_pieces(const T* from, Index ld, Index ahead, int valid_lines, int valid_length) {
    constexpr int along = length * size % 128 == 0 ? 8 : length * size % 64 == 0 ? 4 : 2;  // Threads on one line.
    constexpr int across = Threads / along;
    static_assert(across % piece == 0);
    const int first_line = static_cast<int>(threadIdx.x) / along;
    const int first = static_cast<int>(threadIdx.x) % along * piece;
    const int skipped = head(from, ld, first_line) + first;
    const T* source = from + first_line * ld + skipped + ahead;
#pragma unroll
    for (int line = 0; line < lines; line += across, source += across * ld) {
      if (lines % across != 0 && first_line + line >= lines) break;
      const int valid = first_line + line < valid_lines ? valid_length - skipped : 0;
      T* to = &data_[first_line + line][shift(from, ld, first_line + line % sector) + skipped];
#pragma unroll
      for (int i = 0; i < length; i += along * piece) {
        if (valid <= i || valid >= i + piece) copy_async<16>(to + i, source + i, valid > i);
      }
    }
  }

  /// The heads, and the pieces in which the operand's lines end, by the element.
  template <int Threads>
  __device__ void fetch_ends(const T* from, Index ld, Index ahead, int valid_lines, int valid_length) {
    const int i = static_cast<int>(threadIdx.x % piece);
#pragma unroll 1
    for (int line = static_cast<int>(threadIdx.x / piece); line < lines; line += Threads / piece) {
      const int valid = line < valid_lines ? valid_length : 0;
      const T* source = from + ahead + line * ld + i;
      T* to = &data_[line][shift(from, ld, line) + i];
      const int start = head(from, ld, line);
      if (i < start) copy_async<size>(to, source, i < valid);
      const int tail = max(valid - start, 0) % piece;
      if (tail > 0) copy_async<size>(to + valid - tail, source + valid - tail, i < tail);
    }
  }

  T data_[lines][pitch];
};

}  // namespace sheaf::cuda
