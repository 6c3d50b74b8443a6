// The sizes that the kernels for batches of small matrices are tuned to, on Zen 3.
#pragma once

#include "core/problems/small_matrices.hpp"

namespace sheaf::cpu {

/// No operand is broadcast, so the sums of a register tile leave room for a row of B and an element of A.
struct SmallTile {
  int rows;
  int columns;  ///< Also the width of a factorisation's blocks.
};

constexpr SmallTile small_tile(int registers, bool is_complex) {
  if (registers == 32) return is_complex ? SmallTile{3, 3} : SmallTile{4, 4};
  return is_complex ? SmallTile{2, 2} : SmallTile{4, 3};
}

/// Columns that a reflection passes over together. Their dot products hide the latency of a multiply-add.
constexpr int reflected_columns(bool is_complex) { return is_complex ? 2 : 4; }

/// The right-hand sides that are packed at a time.
inline constexpr Index solved_columns = 32;

/// A matrix of this many vectors stays in L2.
inline constexpr Index most_small_elements = largest_small_order * largest_small_order;

/// Fewer members leave so many lanes empty that recursion onto GEMM is faster.
inline constexpr Index fewest_small_members = 4;

}  // namespace sheaf::cpu
