// How a GPU transforms real rows of one length.
#pragma once

#include <vector>

#include "core/base.hpp"
#include "cuda/tuning/fft_tables.hpp"
#include "cuda/tuning/gpu_limits.hpp"

namespace sheaf::cuda {

/// A complex transform as an array with an axis for each dense prime, and one for the rest of its length. The axes'
/// lengths are coprime, so no twiddle factors come between them (Good and Thomas).
struct FftFactors {
  std::vector<int> radices;  ///< The Cooley-Tukey passes along the outermost axis.
  std::vector<int> primes;   ///< The inner axes, in rising order.

  Index length() const;
  /// The innermost run of points. Runs are an odd number of slots apart, so they start in different banks.
  int run() const;
  Index slots() const { return length() / run() * (run() | 1); }
};

struct FftChoice {
  /// An even row is a complex one of half its length. An odd one gets imaginary parts of zero.
  Index points;
  /// Whether the points are convolved with a chirp. That takes two transforms each way, for the even and the odd
  /// frequencies of a row that is padded to twice the factors' length.
  bool is_bluestein;
  FftFactors factors;
  int threads;
  int rows;        ///< That a block takes at once.
  bool is_shared;  ///< Whether they fit its shared memory.

  Index slots_per_row() const { return (is_bluestein ? 2 : 1) * factors.slots(); }
};

/// `point_bytes` is the size of a complex number.
FftChoice choose_fft(Index length, Index point_bytes, const GpuLimits& gpu, const FftTable& table);

/// Whether the ragged kernel is faster than cuFFT at so many real rows of one length.
bool outruns_vendor(Index length, Index rows, Index point_bytes, const GpuLimits& gpu, const FftTable& table);

/// How a block's warps share a dense product: a team of them takes one tile of columns at a time.
struct DenseTeam {
  int warps;
  int tiles_per_warp;
};

DenseTeam choose_team(int prime, const FftChoice& choice);

}  // namespace sheaf::cuda
