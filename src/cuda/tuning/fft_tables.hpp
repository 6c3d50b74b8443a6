// The limits between the methods of the ragged FFT.
#pragma once

#include <type_traits>

namespace sheaf::cuda {

/// A thread transforms up to this many points in its registers, with a butterfly for every length from 2 on.
inline constexpr int largest_radix = 16;

/// The outputs of a dense transform come in tiles of this many conjugate pairs, and a warp holds a few tiles.
inline constexpr int pairs_per_tile = 8;
inline constexpr int most_tiles_per_warp = 4;
inline constexpr int columns_per_tile = 8;

/// The kernel has 128 registers, so a multiprocessor runs this many threads, in one block or in several.
inline constexpr int resident_fft_threads = 512;

/// What this leaves of a multiprocessor's memory is its L1 cache, which holds the twiddle factors.
inline constexpr int fft_shared_bytes_per_thread = 384;

/// A block takes at most this many rows.
inline constexpr int most_rows_per_block = 32;

/// Uniform rows go to this kernel if they have so many points in all, and so large a prime factor. cuFFT has a slow
/// butterfly for each prime up to a limit, and a fast Bluestein's method beyond it. Measured on an H200 with cuFFT 12.
inline constexpr int least_uniform_points = 1 << 21;
inline constexpr int least_uniform_prime = 37;
inline constexpr int least_uniform_odd_prime = 47;  ///< An odd row costs this kernel twice as much.
inline constexpr int largest_vendor_prime = 127;

struct FftTable {
  /// A prime factor up to this is a dense product on the FP64 tensor cores. A length with a larger one is Bluestein's.
  int largest_dense_prime;
  /// The smallest block. Rows that do not suit it get twice or four times the threads, and the shared memory.
  int least_threads;
  /// The longest row for which cuFFT's Bluestein's method is one kernel.
  int longest_vendor_bluestein;
};

/// Measured on an H200.
inline constexpr FftTable float_fft_table{256, 128, 8192};
inline constexpr FftTable double_fft_table{384, 256, 4096};

template <class T>
constexpr FftTable fft_table(bool has_fast_fp64) {
  FftTable table = std::is_same_v<T, double> ? double_fft_table : float_fft_table;
  if (!has_fast_fp64) table.largest_dense_prime = 0;
  return table;
}

}  // namespace sheaf::cuda
