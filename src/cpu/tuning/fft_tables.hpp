// The sizes and costs that the Fourier transform is tuned to. They are measured on Zen 3 with AVX2.
#pragma once

#include "core/base.hpp"

namespace sheaf::cpu::fft {

/// A block of this size goes through all its remaining stages at once, in L1.
inline constexpr Index block_bytes = 16 << 10;

/// The buffer of a bundle stays in L2 up to this size. A longer row is better cut in two passes.
inline constexpr Index bundle_bytes = 256 << 10;

/// Lines of up to this length take a lane each if they cannot be cut, or are columns. Their buffer is then in L3.
inline constexpr Index longest_in_lanes = 32768;

/// Neighbouring columns are moved this many bytes at a time, since each of their elements is in another page.
inline constexpr Index column_run_bytes = 256;

/// Threads take whole rows, and keep the working memory for them, up to this size. They share a longer row.
inline constexpr Index private_row_bytes = 4 << 20;

/// A slice of the last two dimensions goes through both its passes at once if its sides are at least this long.
inline constexpr Index least_slice_side = 48;

/// The cycles of work that repay waking a thread.
inline constexpr double grain_cycles = 20'000;

/// The cycles for each point of a slice.
inline constexpr double slice_cost = 4;

// The costs are in cycles for each complex element of a vector of lines.

inline constexpr double transfer_cost = 8;  ///< Into the buffer, and out again.
inline constexpr double twiddle_cost = 1;

constexpr double butterfly_cost(Index radix) { return 1.2 + 0.36 * static_cast<double>(radix); }
constexpr double dense_cost(Index prime) { return 5 + 0.5 * static_cast<double>(prime); }

/// With two convolutions of the given length, whose transforms cost `inner`.
constexpr double rader_cost(Index prime, Index length, double inner) {
  return 6 + 2 * static_cast<double>(length) / static_cast<double>(prime) * (2 * inner + 2.5);
}

/// Up to here a dense product always wins. Rader's convolutions have no larger factor, so they never nest.
inline constexpr Index largest_small_prime = 31;

}  // namespace sheaf::cpu::fft
