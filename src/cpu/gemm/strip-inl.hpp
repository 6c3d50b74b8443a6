// The register tile of the CPU's GEMM, and the loop that moves it along a strip of C. Packed and unpacked operands go
// through the same code, with different steps.
//
// Edges need no masks. A strip's last vector moves back until it ends on the last row, overlapping its neighbour, and
// a matrix with fewer rows than lanes uses narrower vectors.
#if defined(SHEAF_CPU_GEMM_STRIP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_GEMM_STRIP_INL
#undef SHEAF_CPU_GEMM_STRIP_INL
#else
#define SHEAF_CPU_GEMM_STRIP_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <type_traits>

#include "cpu/gemm/block.hpp"
#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

/// A tile's sums, one column of A and one element of B fill the register file: 12 + 3 + 1 of 16, or 24 + 3 + 1 of 32.
inline constexpr int tile_vectors = 3;
inline constexpr int tile_columns = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON ? 8 : 4;

/// A few rows of C = alpha A B + beta C, in each of some members.
template <class T>
struct Strip {
  Index rows;
  Index columns;
  Index depth;
  Span members;
  T alpha;
  T beta;
  Batch<const T> a;  ///< Its columns are contiguous.
  Index a_step;
  Batch<const T> b;
  Index b_step;         ///< From one row to the next.
  Index b_column_step;  ///< Within a panel of tile_columns.
  Index b_panel_step;
  Batch<T> c;
  Index ldc;
  bool bypasses_cache = false;  ///< Only without a lookahead. C's vectors must be aligned, and must not overlap.
};

template <class T, int Width, int Vectors, int Columns>
HWY_INLINE void multiply_tile(const Strip<T>& strip, bool is_plain, const T* a, const T* b, T* c, auto& cursor) {
  const hn::CappedTag<T, Width> d;
  using Vector = hn::Vec<decltype(d)>;
  const Index last = Vectors == 1 ? 0 : strip.rows - Width;
  const Index ldc = strip.ldc;
  const Index a_step = strip.a_step;
  const Index b_step = strip.b_step;
  const Index b_column = strip.b_column_step;

  Vector sums[Columns][Vectors];
#pragma GCC unroll 8
  for (int j = 0; j < Columns; ++j) {
#pragma GCC unroll 3
    for (int v = 0; v < Vectors; ++v) sums[j][v] = hn::Zero(d);
  }

  // The columns of a large C are too far apart for the hardware to foresee, and a deep tile has time to wait for them.
  if (Vectors == tile_vectors && strip.depth >= 96) {
#pragma GCC unroll 8
    for (int j = 0; j < Columns; ++j) {
      for (int i = 0; i < Vectors * Width; i += 64 / static_cast<int>(sizeof(T)))
        __builtin_prefetch(c + j * ldc + i, 1);
      __builtin_prefetch(c + j * ldc + strip.rows - 1, 1);
    }
  }

  for (Index left = strip.depth; left > 0; --left, a += a_step, b += b_step) {
    cursor.step();
    if (Columns <= 2 && Vectors > 1) cursor.step();  // Such a tile consumes more than a line in a step.
    Vector column[Vectors];
#pragma GCC unroll 3
    for (int v = 0; v < Vectors; ++v) column[v] = hn::LoadU(d, a + (v + 1 < Vectors ? v * Width : last));
#pragma GCC unroll 8
    for (int j = 0; j < Columns; ++j) {
      const Vector factor = hn::Set(d, b[j * b_column]);
#pragma GCC unroll 3
      for (int v = 0; v < Vectors; ++v) sums[j][v] = hn::MulAdd(column[v], factor, sums[j][v]);
    }
  }

  if (!is_plain) {
    const Vector alpha = hn::Set(d, strip.alpha);
    const Vector beta = hn::Set(d, strip.beta);
#pragma GCC unroll 24
    for (int i = 0; i < Columns * Vectors; ++i)
      sums[i / Vectors][i % Vectors] = hn::Mul(alpha, sums[i / Vectors][i % Vectors]);
    // All is read before any is written, because the last two vectors may overlap.
    if (strip.beta != 0) {
#pragma GCC unroll 8
      for (int j = 0; j < Columns; ++j) {
#pragma GCC unroll 3
        for (int v = 0; v < Vectors; ++v) {
          sums[j][v] = hn::MulAdd(beta, hn::LoadU(d, c + j * ldc + (v + 1 < Vectors ? v * Width : last)), sums[j][v]);
        }
      }
    }
  }
  if constexpr (std::is_same_v<decltype(cursor), NoLookahead::Still&> && Width * sizeof(T) >= 16) {
    if (strip.bypasses_cache) {
#pragma GCC unroll 24
      for (int i = 0; i < Columns * Vectors; ++i) hn::Stream(sums[i / Vectors][i % Vectors], d, c + i * Width);
      return;
    }
  }
#pragma GCC unroll 8
  for (int j = 0; j < Columns; ++j, c += ldc) {
#pragma GCC unroll 3
    for (int v = 0; v < Vectors; ++v) hn::StoreU(sums[j][v], d, c + (v + 1 < Vectors ? v * Width : last));
  }
}

/// The last columns of a strip, of which there are at most `Columns`.
template <class T, int Width, int Vectors, int Columns>
HWY_INLINE void multiply_last_tile(const Strip<T>& strip, bool is_plain, Index columns, const T* a, const T* b, T* c,
                                   auto& cursor) {
  if constexpr (Columns > 0) {
    if (columns == Columns) return multiply_tile<T, Width, Vectors, Columns>(strip, is_plain, a, b, c, cursor);
    multiply_last_tile<T, Width, Vectors, Columns - 1>(strip, is_plain, columns, a, b, c, cursor);
  }
}

/// A strip of one vector is never packed, and takes 8 columns at a time, to have enough sums in flight.
template <class T, int Width, int Vectors, class Look>
HWY_NOINLINE void multiply_strip(const Strip<T>& given, Look& lookahead) {
  // No store can alias a copy, so the tiles share what they derive from it. One vector has too few tiles to gain.
  const std::conditional_t<Vectors == 1, const Strip<T>&, Strip<T>> strip = given;
  constexpr int width = Vectors == 1 ? 8 : tile_columns;
  const bool is_plain = strip.alpha == 1 && strip.beta == 0;
  auto cursor = lookahead.cursor;
  for (Index member = strip.members.first; member < strip.members.first + strip.members.size; ++member) {
    const T* a = strip.a[member];
    const T* b = strip.b[member];
    T* c = strip.c[member];
    Index left = strip.columns;
    for (; left >= width; left -= width, b += width / tile_columns * strip.b_panel_step, c += width * strip.ldc) {
      multiply_tile<T, Width, Vectors, width>(strip, is_plain, a, b, c, cursor);
      cursor = lookahead.steered(cursor);
    }
    if (left > 0) multiply_last_tile<T, Width, Vectors, width - 1>(strip, is_plain, left, a, b, c, cursor);
  }
  lookahead.cursor = lookahead.steered(cursor);
}

template <class T, class Look = Lookahead>
using StripKernel = void (*)(const Strip<T>&, Look&);

/// The kernel for a strip of at most tile_vectors full vectors.
template <class T, class Look = Lookahead, int Width = full_lanes<T>>
StripKernel<T, Look> strip_kernel(Index rows) {
  if constexpr (Width > 1) {
    if (rows < Width) return strip_kernel<T, Look, Width / 2>(rows);
  }
  if constexpr (Width == full_lanes<T>) {
    if (rows > 2 * Width) return multiply_strip<T, Width, 3, Look>;
  }
  return rows > Width ? multiply_strip<T, Width, 2, Look> : multiply_strip<T, Width, 1, Look>;
}

/// The height of the next strip when `left` rows remain. Four vectors become two and two, so that the last strip has
/// a neighbour for its last vector to overlap.
template <class T>
constexpr Index strip_height(Index left) {
  constexpr Index lanes = full_lanes<T>;
  if (left <= tile_vectors * lanes) return left;
  return left <= (tile_vectors + 1) * lanes ? 2 * lanes : tile_vectors * lanes;
}

/// The strips of some rows. Those of equal height pass for the members of one call of their kernel.
template <class T>
class Strips {
 public:
  explicit Strips(Index rows) {
    for (Run* run = runs_.data(); rows > 0; ++run) {
      const Index height = strip_height<T>(rows);
      *run = {height, 0, strip_kernel<T>(height)};
      for (; strip_height<T>(rows) == height; rows -= height) ++run->strips;
    }
  }

  /// `strip` starts as the top one, and is used up. A packed A has a panel for each strip.
  HWY_INLINE void multiply(Strip<T>& strip, bool a_is_packed, Lookahead& lookahead) const {
    for (const Run& run : runs_) {
      if (run.strips == 0) return;
      strip.rows = strip.c.stride = run.rows;
      strip.members.size = run.strips;
      strip.a.stride = a_is_packed ? run.rows * strip.depth : run.rows;
      if (a_is_packed) strip.a_step = run.rows;
      run.kernel(strip, lookahead);
      strip.a.first += run.strips * strip.a.stride;
      strip.c.first += run.strips * run.rows;
    }
  }

 private:
  struct Run {
    Index rows;
    Index strips;
    StripKernel<T> kernel;
  };

  std::array<Run, 3> runs_{};  ///< The strips of full height, and the one or two after them.
};

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
