// Deep products in float on Hopper's TF32 matrix units, with the accuracy of a plain dot product in float.
//
// Each value is split into two TF32 numbers, and three of their four products are taken (Ootomo and Yokota, 2022). In
// units of u |a| |b|, the split errs by at most 10. An instruction truncates its terms to 25 bits and its sum to 24
// (Khattak and Mikaitis, 2025), which costs at most 6. So only the four large instructions of one stage build on each
// other, after the small ones, and the stages are added with rounding. That makes 34 + k / 32, and a dot product may
// have k.
//
// Tiles that are too shallow for this bound are computed in double instead. So are those with a sum that is not finite,
// which is how Inf, NaN and an overflow of the scaled values all show.
#pragma once

#include "cuda/gemm/panel.cuh"
#include "cuda/gemm/ring.cuh"
#include "cuda/gemm/tf32.cuh"
#include "cuda/gemm/warp_kernel.cuh"

namespace sheaf::cuda {

inline constexpr int least_split_depth = 40;

/// A value times `scale`, as its leading 11 bits and the rest (Veltkamp). With that scale, neither part of any float is
/// subnormal, so no bits are lost to TF32's shorter significand.
struct Split {
  static constexpr float scale = 0x1p23F;

  float high;
  float low;

  static __device__ Split of(float value) {
    const float high = __fmaf_rn(value, -0x1p13F * scale, __fmul_rn(value, (0x1p13F + 1) * scale));
    return {high, __fmaf_rn(value, scale, -high)};
  }
};

struct SplitKernel {
  static constexpr int rows = Tf32Panel::rows;
  static constexpr int columns = 128;
  static constexpr int depth = Tf32Panel::depth;
  static constexpr int resident = 1;
  static constexpr int multipliers = columns / Fragment::columns * warp_size;
  static constexpr int feeder_registers = 88;
  static constexpr int multiplier_registers = 208;

  template <bool TransposedA, bool TransposedB>
  struct Method {
    static constexpr Op op_a = TransposedA ? Op::transpose : Op::none;
    static constexpr Op op_b = TransposedB ? Op::transpose : Op::none;
    using PanelOfB = Panel<float, columns, depth, !TransposedB>;

    /// The feeders split A. B is split by those who multiply, since no two need the same element.
    struct alignas(128) Buffer {
      Tf32Panel high;
      Tf32Panel low;
      PanelOfB b;
    };
    using Pipe = Ring<Buffer, 3>;

    /// A thread has one quad of every 16th row of A.
    static __device__ void feed(const Tile<float>& tile, Pipe& ring) {
      if (tile.k < least_split_depth) return;
      const int top = static_cast<int>(threadIdx.x) % 16;
      const int quad = static_cast<int>(threadIdx.x) / 16;
      Matrix<const float> a = column_major(tile.a, tile.lda, op_a).from(top, 4 * quad);
      const bool reads_quads = TransposedA && columns_are_aligned<16>(tile.a, tile.lda);
      for (int done = 0; done < tile.k; done += depth, a = a.from(0, depth)) {
        float values[rows / 16][4] = {};
        read(values, a, tile.output.rows - top, tile.k - done - 4 * quad, reads_quads);
        Buffer& stage = ring.await_vacant();
#pragma unroll
        for (int i = 0; i < rows / 16; ++i) {
          const auto& [x, y, z, w] = values[i];
          const Split parts[] = {Split::of(x), Split::of(y), Split::of(z), Split::of(w)};
          stage.high.quads[quad][top + 16 * i] = {parts[0].high, parts[1].high, parts[2].high, parts[3].high};
          stage.low.quads[quad][top + 16 * i] = {parts[0].low, parts[1].low, parts[2].low, parts[3].low};
        }
        flush_shared();
        stage.b.template fetch<feeders>(tile.b, tile.ldb, tile.output.columns, tile.k, done);
        ring.publish();
      }
    }

    static __device__ void multiply(const Tile<float>& tile, Pipe& ring, int warp) {
      const int left = warp * Fragment::columns;
      if (tile.k >= least_split_depth && multiply_split(tile, ring, left)) return;
      if (left >= tile.output.columns) return;
      constexpr int down = 6;
#pragma unroll 1
      for (int top = 0; top < tile.output.rows; top += down * Fragment::rows) {
        multiply_directly<down, 1, 4>(tile.from(top, left, op_a, op_b), op_a, op_b);
      }
    }

   private:
    static __device__ void read(float (&values)[rows / 16][4], const Matrix<const float>& a, int height, int depths,
                                bool reads_quads) {
      if (reads_quads && depths >= 4) {
#pragma unroll
        for (int i = 0; i < rows / 16; ++i) {
          const float4 four = 16 * i < height ? __ldg(reinterpret_cast<const float4*>(&a(16 * i, 0))) : float4{};
          memcpy(values[i], &four, sizeof four);
        }
        return;
      }
#pragma unroll
      for (int l = 0; l < 4; ++l) {
        const int present = l < depths ? height : 0;
#pragma unroll
        for (int i = 0; i < rows / 16; ++i) {
          if (16 * i < present) values[i][l] = __ldg(&a(16 * i, l));
        }
      }
    }

    /// Returns false, and leaves the warp's columns of C alone, if a sum is not finite.
    static __device__ bool multiply_split(const Tile<float>& tile, Pipe& ring, int left) {
      // The vote tells the compiler that the warp does not diverge around its matrix instructions.
      const bool group_has_work = __any_sync(whole_warp, left / 64 * 64 < tile.output.columns);
      const auto shifts = PanelOfB::shifts(tile.b, tile.ldb);
      Tf32Sums sums;
      Tf32Sums products;
      for (int done = 0; done < tile.k; done += depth) {
        const Buffer& stage = ring.await_full();
        if (group_has_work) multiply_stage(stage, left, shifts, products);
        ring.release();
        Tf32Sums::for_indices([&](int i) { sums[i] += products[i]; });
      }
      float zero = 0;  // Unless a sum is not finite.
      Tf32Sums::for_indices([&](int i) {
        sums[i] *= 1 / (Split::scale * Split::scale);
        zero = __fmaf_rn(sums[i], 0, zero);
      });
      if (!__all_sync(whole_warp, zero == 0)) return false;
      tile.output.store(sums.fragments, 0, left, 0);
      return true;
    }

    static __device__ void multiply_stage(const Buffer& stage, int left, typename PanelOfB::Shifts shifts,
                                          Tf32Sums& products) {
      Tf32Factors high;
      Tf32Factors low;
#pragma unroll
      for (int i = 0; i < 4 * Tf32Panel::steps; ++i) {
        const Split parts = Split::of(stage.b.at(left + i % 2 * 8, i / 2, shifts));
        pin(high[i / 4][i % 4] = parts.high);
        pin(low[i / 4][i % 4] = parts.low);
      }
      products.begin();
      products.add(stage.low, high, false);
      products.add(stage.high, low);
      products.add(stage.high, high);
      products.end();
    }
  };

  template <bool TransposedA, bool TransposedB>
  static void start(const Tiles<float>& tiles, Stream stream) {
    launch_ring<SplitKernel, Method<TransposedA, TransposedB>>(tiles, stream);
  }
};

}  // namespace sheaf::cuda
