// The passes that a block makes over its slots.
#pragma once

#include "cuda/fft/butterflies.cuh"
#include "cuda/fft/points.cuh"
#include "cuda/fft/recipe.hpp"
#include "cuda/gemm/fragment.cuh"
#include "cuda/tuning/fft_tables.hpp"

namespace sheaf::cuda {

struct FftColumn {
  __device__ FftColumn(const FftPass& pass, int index) {
    const int group = pass.group.quotient(index);
    const int neighbour = index - group * pass.group.value;
    const int run = pass.run.quotient(neighbour);
    start = group * pass.group_pitch + neighbour + run * pass.padding;
    twiddle = pass.twiddles_per_power == pass.group.value ? neighbour : run;
  }

  int start;
  int twiddle;
};

template <class T, int Radix>
__device__ __forceinline__ void twiddle(Complex<T> (&x)[Radix], const Complex<T>* first, int step) {
  Complex<T> low[4];
#pragma unroll
  for (int power = 1; power < Radix; ++power) {
    if (power < 4) low[power] = look_up(first + (power - 1) * step);
    const Complex<T> high = power < 4 ? low[power] : look_up(first + (2 + power / 4) * step);
    x[power] = x[power] * (power < 4 || power % 4 == 0 ? high : high * low[power % 4]);
  }
}

template <int Radix, class T>
__device__ __forceinline__ void butterfly_pass(Complex<T>* slots, const FftPass& pass, const Complex<T>* twiddles,
                                               int columns) {
#pragma unroll 1
  for (int index = threadIdx.x; index < columns; index += blockDim.x) {
    const FftColumn column(pass, index);
    Complex<T> x[Radix];
#pragma unroll
    for (int i = 0; i < Radix; ++i) x[i] = read(slots + (column.start + i * pass.stride));
    if (pass.kind == PassKind::in_time) twiddle(x, twiddles + column.twiddle, pass.twiddles_per_power);
    butterfly(x);
    if (pass.kind == PassKind::in_frequency) twiddle(x, twiddles + column.twiddle, pass.twiddles_per_power);
#pragma unroll
    for (int i = 0; i < Radix; ++i) write(slots + (column.start + i * pass.stride), x[i]);
  }
}

/// The forward transform of one of Bluestein's runs.
template <class T>
__device__ __forceinline__ void transform_run(Complex<T> (&x)[largest_radix], const Complex<T>* slots, int run) {
#pragma unroll
  for (int i = 0; i < largest_radix; ++i) x[i] = read(slots + (run * (largest_radix + 1) + i));
  butterfly(x);
}

/// The inverse transform that starts here is a forward one of the conjugate. Entry i of run r of the filter is at
/// i runs + r.
template <class T>
__device__ __forceinline__ void convolution_pass(Complex<T>* slots, const FftPass& pass, const Complex<T>* filter,
                                                 int columns) {
  const int runs = pass.columns_per_row;
#pragma unroll 1
  for (int run = threadIdx.x; run < columns; run += blockDim.x) {
    const Complex<T>* entries = filter + run % runs;
    Complex<T> x[largest_radix];
    transform_run(x, slots, run);
#pragma unroll
    for (int i = 0; i < largest_radix; ++i) x[i] = conjugate(x[i] * look_up(entries + i * runs));
    butterfly(x);
#pragma unroll
    for (int i = 0; i < largest_radix; ++i) write(slots + (run * (largest_radix + 1) + i), x[i]);
  }
}

/// A warp's share of the transforms of a prime length for eight columns, as two real products: the sums of opposite
/// points times the cosines, and their differences times the sines.
///
/// A fragment's columns g and g + 8 are the real and the imaginary parts of one column of slots, so a lane reads whole
/// points and ends with whole frequencies. Its rows 2 t and 2 t + 1, in tile i, are the frequencies 4 i + t of the two
/// halves of the warp's share. The matrix depends only on the sum of frequency and point, so each tile needs the
/// entries that its neighbour had one step earlier, and a step loads only one.
template <int Tiles>
struct DenseProduct {
  static constexpr int depth = Fragment::depth;

  /// `roots` starts at the warp's first frequency.
  template <class T>
  __device__ __forceinline__ void multiply(const Complex<T>* column, const FftPass& pass,
                                           const Complex<double>* roots) {
    const int half = pass.radix / 2;
    const int t = Fragment::t();
    const Complex<T> zeroth = read(column + 2 * half * pass.stride);
    total = t == 0 ? Complex<double>{zeroth.re, zeroth.im} : Complex<double>{};
    roots += t + Fragment::g() / 2 + Fragment::g() % 2 * depth * Tiles;
    Complex<double> window[Tiles];
#pragma unroll
    for (int i = 0; i < Tiles; ++i) {
      cosines[i] = {{{zeroth.re, zeroth.re}, {zeroth.im, zeroth.im}}};
      sines[i] = {};
      window[i] = look_up(roots + depth * i);
    }
    const auto step = [&](Complex<T> a, Complex<T> b) {
      const StepOfB<double> sum{{a.re + b.re, a.im + b.im}};
      const StepOfB<double> difference{{a.re - b.re, a.im - b.im}};
      total += {sum.values[0], sum.values[1]};
#pragma unroll
      for (int i = 0; i < Tiles; ++i) {
        add_step(cosines[i], {window[i].re}, sum);
        add_step(sines[i], {window[i].im}, difference);
        if (i > 0) window[i - 1] = window[i];
      }
    };
    // Each step reads for the next. A lane that has no point in the last one reads its previous point again.
    const Complex<T>* point = column + t * pass.stride;
    const int opposite = half * pass.stride;
    Complex<T> a = read(point);
    Complex<T> b = read(point + opposite);
#pragma unroll 1
    for (int left = half - t - depth; left + t > 0; left -= depth) {
      const Complex<double> next_root = look_up(roots + depth * Tiles);
      roots += depth;
      point += left > 0 ? depth * pass.stride : 0;
      const Complex<T> next_a = read(point);
      const Complex<T> next_b = read(point + opposite);
      step(a, b);
      window[Tiles - 1] = next_root;
      a = next_a;
      b = next_b;
    }
    const bool is_inside = t <= (half - 1) % depth;
    step(is_inside ? a : Complex<T>{}, is_inside ? b : Complex<T>{});
    total = sum_over_lanes(total, depth);
  }

  template <class T>
  __device__ __forceinline__ void store(Complex<T>* column, const FftPass& pass, int first) const {
    const auto put = [&](int position, Complex<double> value) {
      write(column + position * pass.stride, Complex<T>{static_cast<T>(value.re), static_cast<T>(value.im)});
    };
    const int half = pass.radix / 2;
    if (first + Fragment::t() == 0) put(2 * half, total);
#pragma unroll
    for (int i = 0; i < 2 * Tiles; ++i) {
      const auto& even = cosines[i % Tiles].sums;
      const auto& odd = sines[i % Tiles].sums;
      const int row = i / Tiles;
      const int frequency = first + depth * i + Fragment::t();
      if (frequency >= half) break;
      put(frequency, {even[0][row] - odd[1][row], even[1][row] + odd[0][row]});
      put(frequency + half, {even[0][row] + odd[1][row], even[1][row] - odd[0][row]});
    }
  }

  Fragment cosines[Tiles];
  Fragment sines[Tiles];
  Complex<double> total;  ///< The zeroth frequency.
};

template <int Tiles, class T>
__device__ __forceinline__ void dense_pass(Complex<T>* slots, const FftPass& pass, const Complex<double>* roots,
                                           int columns) {
  const int teams = static_cast<int>(blockDim.x) / warp_size / pass.team_warps;
  const int team = warp_index() / pass.team_warps;
  const int first = warp_index() % pass.team_warps * Tiles * pairs_per_tile;
  // Lanes that are served together take columns that are four apart, which lie in different banks.
  const int own = Fragment::g() / 2 + Fragment::g() % 2 * 4;
#pragma unroll 1
  for (int round = 0; round < columns; round += teams * columns_per_tile) {
    const int left = round + team * columns_per_tile;
    const bool is_busy = team < teams && left < columns && first < pass.radix / 2;
    Complex<T>* column = slots + FftColumn(pass, min(left + own, columns - 1)).start;
    DenseProduct<Tiles> product;
    if (is_busy) product.multiply(column, pass, roots + first);
    pass.team_warps > 1 ? __syncthreads() : __syncwarp();
    if (is_busy && left + own < columns) product.store(column, pass, first);
  }
}

/// Calls `use` with the value, which is from Least to Most, as a constant.
template <int Least, int Most, class Use>
__device__ __forceinline__ void as_constant(int value, Use use) {
  constexpr int middle = (Least + Most) / 2;
  if constexpr (Least == Most) {
    use(std::integral_constant<int, Least>{});
  } else if (value <= middle) {
    as_constant<Least, middle>(value, use);
  } else {
    as_constant<middle + 1, Most>(value, use);
  }
}

/// There is a barrier before each pass, and after the last.
template <class T>
__device__ __forceinline__ void run_passes(Complex<T>* slots, int rows, const FftTables<T>& tables, Index first,
                                           int count) {
  for (int index = 0; index < count; ++index) {
    const FftPass pass = tables.passes[first + index];
    const int columns = rows * pass.columns_per_row;
    __syncthreads();
    if (pass.kind == PassKind::dense) {
      as_constant<1, most_tiles_per_warp>(pass.tiles_per_warp, [&](auto tiles) {
        dense_pass<decltype(tiles)::value>(slots, pass, tables.dense_roots + pass.table, columns);
      });
    } else if (pass.kind == PassKind::convolution) {
      convolution_pass(slots, pass, tables.filters + pass.table, columns);
    } else {
      as_constant<2, largest_radix>(pass.radix, [&](auto radix) {
        butterfly_pass<decltype(radix)::value>(slots, pass, tables.roots + pass.table, columns);
      });
    }
  }
  __syncthreads();
}

}  // namespace sheaf::cuda
