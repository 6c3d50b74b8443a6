// The kernels of the ragged FFT. A block takes a few fields of one latitude through the recipe for its length.
#pragma once

#include "cuda/fft/kernels.hpp"
#include "cuda/fft/passes.cuh"
#include "cuda/fft/ragged_schedule.hpp"
#include "cuda/fft/rows.cuh"

namespace sheaf::cuda {

template <class T>
struct RaggedWork {
  const T* in;
  T* out;
  RowPadding padding;
  Index fields;
  bool is_inverse;
  FftTables<T> tables;
  const FftLatitude* latitudes;

  /// Consecutive latitudes whose blocks take the same number of rows.
  struct Span {
    Index end_block;
    int first_latitude;
    int rows;
  };

  Span spans[most_rows_per_block];
};

/// Rows that outgrow shared memory are rare, so their kernels share one copy of the passes.
template <class T>
__device__ __noinline__ void run_passes_in_memory(Complex<T>* slots, const FftTables<T>& tables, Index first,
                                                  int count) {
  run_passes(slots, 1, tables, first, count);
}

template <bool IsShared, class T>
__device__ __forceinline__ void transform_rows(const RaggedWork<T>& work, Index block, Complex<T>* slots) {
  int index = 0;
  while (block >= work.spans[index].end_block) ++index;
  const auto& span = work.spans[index];
  const Index blocks_per_latitude = divide(work.fields + span.rows - 1, span.rows).quotient;
  const auto [later, part] = divide(block - (index == 0 ? 0 : work.spans[index - 1].end_block), blocks_per_latitude);
  const FftLatitude& latitude = work.latitudes[span.first_latitude + later];
  const Index offset = work.fields * latitude.offset;
  const Index first = part * span.rows;
  const Index in_pitch = latitude.pitch + work.padding.in;
  const Index out_pitch = latitude.pitch + work.padding.out;
  const Rows<T> rows{work.in + offset + first * in_pitch, work.out + offset + first * out_pitch, in_pitch, out_pitch,
                     static_cast<int>(smaller(span.rows, work.fields - first))};
  const FftTables<T>& tables = work.tables;
  {
    const FftRecipe recipe = latitude.recipe;
    if (recipe.padded > 0) ChirpedSlots<T>(slots, recipe, tables).put_zeros(rows.count, recipe);
    with_layout<IsShared>(rows, slots, recipe, tables, [&](auto kind, const auto& places) {
      kind.load(rows, places, recipe, tables.roots + recipe.real_roots, work.is_inverse);
    });
    if constexpr (IsShared) {
      run_passes(slots, rows.count, tables, recipe.passes, recipe.pass_count);
    } else {
      run_passes_in_memory(slots, tables, recipe.passes, recipe.pass_count);
    }
  }
  const FftRecipe recipe = latitude.recipe;  // Read again, since the passes need the registers.
  with_layout<IsShared>(rows, slots, recipe, tables, [&](auto kind, const auto& places) {
    kind.store(rows, places, recipe, tables.roots + recipe.real_roots, work.is_inverse);
  });
}

template <class T>
__global__ void __launch_bounds__(resident_fft_threads) fft_in_shared(const __grid_constant__ RaggedWork<T> work) {
  extern __shared__ double2 shared_slots[];
  const Sibling sibling;
  transform_rows<true>(work, blockIdx.x, reinterpret_cast<Complex<T>*>(shared_slots));
}

/// Each block has `pitch` slots of scratch memory, for one row after another.
template <class T>
struct SlotsInMemory {
  Complex<T>* slots;
  Index pitch;
  Index rows;
};

template <class T>
__global__ void __launch_bounds__(resident_fft_threads)
    fft_in_memory(const __grid_constant__ RaggedWork<T> work, const SlotsInMemory<T> scratch) {
  for (Index row = blockIdx.x; row < scratch.rows; row += gridDim.x) {
    transform_rows<false>(work, row, scratch.slots + blockIdx.x * scratch.pitch);
    __syncthreads();
  }
}

/// Bluestein's filter is the transform of the conjugate chirp, wrapped around. It holds the inverse transform's scale.
template <class T>
__global__ void __launch_bounds__(resident_fft_threads)
    fft_make_filters(const __grid_constant__ FftTables<T> tables, const FftRecipe* recipes,
                     const SlotsInMemory<T> scratch) {
  Complex<T>* slots = scratch.slots + blockIdx.x * scratch.pitch;
  for (Index row = blockIdx.x; row < scratch.rows; row += gridDim.x) {
    const FftRecipe& recipe = recipes[row];
    const ChirpedSlots<T> chirped(slots, recipe, tables);
    const auto tap = [&](int lag) {
      return lag < recipe.points ? conjugate(look_up(chirped.chirp + lag)) : Complex<T>{};
    };
    for (int n = threadIdx.x; n < recipe.padded; n += blockDim.x) {
      const Complex<T> low = tap(n);
      const Complex<T> high = tap(recipe.padded - n);
      chirped.put_halves(0, n, low + high, (low - high) * look_up(chirped.odd_roots + n));
    }
    const int outer_passes = recipe.pass_count / 2;
    run_passes_in_memory(slots, tables, recipe.passes, outer_passes);
    const FftPass& convolution = tables.passes[recipe.passes + outer_passes];
    const int runs = convolution.columns_per_row;
    for (int run = threadIdx.x; run < runs; run += blockDim.x) {
      Complex<T> x[largest_radix];
      transform_run(x, slots, run);
#pragma unroll
      for (int i = 0; i < largest_radix; ++i) {
        write(tables.filters + (convolution.table + i * runs + run), x[i] / (2 * static_cast<T>(recipe.padded)));
      }
    }
    __syncthreads();
  }
}

}  // namespace sheaf::cuda
