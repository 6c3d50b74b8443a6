// The index type, and the little integer arithmetic that every layer needs.
#pragma once

#include <cstdint>

/// Marks a function that is compiled for the host and, under nvcc, for the GPU too.
#ifdef __CUDACC__
#define SHEAF_PORTABLE __host__ __device__ __forceinline__
#else
#define SHEAF_PORTABLE inline
#endif

namespace sheaf {

/// Every size, stride and offset inside Sheaf, whatever the width at the interface.
using Index = std::int64_t;

// std::min and std::max are not device code.
SHEAF_PORTABLE constexpr Index smaller(Index a, Index b) { return a < b ? a : b; }
SHEAF_PORTABLE constexpr Index larger(Index a, Index b) { return a > b ? a : b; }

SHEAF_PORTABLE constexpr Index ceil_div(Index value, Index divisor) { return (value + divisor - 1) / divisor; }

SHEAF_PORTABLE constexpr Index round_up(Index value, Index unit) { return ceil_div(value, unit) * unit; }

/// The length of the pieces that cut `total` most evenly into as few as possible of at most `limit`, rounded up to a
/// multiple of `unit`.
constexpr Index even_piece(Index total, Index limit, Index unit = 1) {
  return total <= limit ? round_up(total, unit) : round_up(ceil_div(total, ceil_div(total, limit)), unit);
}

}  // namespace sheaf
