// The sizes that the kernels for batches of small matrices are compiled for.
#pragma once

#include <array>

namespace sheaf::cuda {

/// A thread of a factorisation keeps one line of its member, a row or a column, in this many elements' registers. Up to
/// 32 a member has as many lanes of a warp, and beyond that a block.
inline constexpr std::array line_widths{4, 8, 16, 32, 48, 64, 104, 128};

/// Of a thread's 255 registers, the rest of a kernel needs about 45.
inline constexpr int most_line_bytes = 832;

/// The widest access to shared memory. A line is read and written in packs of this size.
inline constexpr int pack_bytes = 16;

/// The most threads of a block, and so the most lines of a member.
inline constexpr int small_block_threads = 128;

/// A warp solves for this many right-hand sides at once, unless there is only one.
inline constexpr int solve_slab = 4;

/// The arrays that each kernel keeps beside its tile.
inline constexpr int factorisation_arrays = 1;
inline constexpr int solve_arrays = 1;
inline constexpr int eigen_arrays = 6;
inline constexpr int svd_arrays = 4;

}  // namespace sheaf::cuda
