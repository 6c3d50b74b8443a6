// How a GPU's threads and shared memory are divided among the small members of a batch.
#pragma once

#include <optional>

#include "core/problems/small_matrices.hpp"
#include "cuda/tuning/gpu_limits.hpp"
#include "cuda/tuning/small_tables.hpp"

namespace sheaf::cuda {

/// A member has a group of threads, a tile that holds its lines, and a few arrays with an entry for each thread. An
/// entry has room for an element, or for two ints.
struct GroupShape {
  int threads;  ///< A power of two up to a warp, or whole warps.
  int members;  ///< Of a block.
  int lines;
  int pitch;  ///< The elements from one line to the next.
  int array_bytes;
  int tile_bytes;  ///< 0 if the tile does not fit shared memory, and is scratch memory.
  int member_bytes;
  bool is_block;  ///< Whether the kernel treats the block as one group.

  int block_threads() const { return threads * members; }
  int shared_bytes() const { return member_bytes * members; }
};

struct LineChoice {
  int width;  ///< One of line_widths.
  GroupShape shape;
};

/// For a factorisation with a thread for each of `lines` lines of `length` elements. Nothing if they do not fit.
std::optional<LineChoice> choose_lines(Index lines, Index length, Index element_bytes, const GpuLimits& gpu);

GroupShape choose_solve(Index n, Index element_bytes, const GpuLimits& gpu);
GroupShape choose_eigen(Index n, Index element_bytes, const GpuLimits& gpu);
/// `columns` counts those of the tall matrix, those that complete its left vectors, and its right vectors.
GroupShape choose_svd(Index rows, Index columns, Index element_bytes, const GpuLimits& gpu);

Index widest_small(const SmallQuery& query, const GpuLimits& gpu);

}  // namespace sheaf::cuda
