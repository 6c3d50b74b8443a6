// A block of threads and its tiles, as cooperative groups.
#pragma once

#include "warp.h"

namespace cooperative_groups {

/// Any group. It holds all that the derived classes do, so it can be passed by value.
class thread_group {
 public:
  unsigned int size() const { return size_; }
  unsigned int num_threads() const { return size_; }
  unsigned int thread_rank() const { return sheaf::kernel::rank_in_block() - first_; }
  bool is_valid() const { return true; }
  void sync() const { lanes_ == 0 ? __syncthreads() : __syncwarp(lanes_); }

 protected:
  /// The whole block.
  thread_group() : size_(blockDim.x * blockDim.y * blockDim.z), first_(0), lanes_(0) {}

  /// The calling thread's tile of that size.
  explicit thread_group(unsigned int tile_size)
      : size_(tile_size),
        first_(sheaf::kernel::rank_in_block() / tile_size * tile_size),
        lanes_(~0ULL >> (64 - tile_size) << first_ % warpSize) {}

  friend thread_group tiled_partition(const thread_group& parent, unsigned int tile_size);

  unsigned int size_;
  unsigned int first_;  ///< The rank in the block of its first thread.
  sheaf::kernel::Lanes lanes_;
};

class thread_block : public thread_group {
 public:
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }

 private:
  thread_block() = default;
  friend thread_block this_thread_block();
};

inline thread_block this_thread_block() { return thread_block(); }

template <unsigned int tile_size, class Parent = void>
class thread_block_tile : public thread_group {
  static_assert(tile_size - 1 < warpSize && (tile_size & (tile_size - 1)) == 0,
                "a tile's size must be a power of two, and no more than warpSize");

 public:
  explicit thread_block_tile(const thread_group& parent)
      : thread_group(tile_size),
        tile_rank_(parent.thread_rank() / tile_size),
        tile_count_((parent.size() + tile_size - 1) / tile_size) {}

  template <class Other>
  thread_block_tile(const thread_block_tile<tile_size, Other>& tile)
      : thread_group(tile), tile_rank_(tile.meta_group_rank()), tile_count_(tile.meta_group_size()) {}

  static constexpr unsigned int size() { return tile_size; }
  static constexpr unsigned int num_threads() { return tile_size; }
  unsigned int meta_group_rank() const { return tile_rank_; }
  unsigned int meta_group_size() const { return tile_count_; }

  template <class T>
  T shfl(T value, int rank) const {
    return __shfl_sync(lanes_, value, rank, tile_size);
  }

  template <class T>
  T shfl_up(T value, unsigned int delta) const {
    return __shfl_up_sync(lanes_, value, delta, tile_size);
  }

  template <class T>
  T shfl_down(T value, unsigned int delta) const {
    return __shfl_down_sync(lanes_, value, delta, tile_size);
  }

  template <class T>
  T shfl_xor(T value, unsigned int bits) const {
    return __shfl_xor_sync(lanes_, value, bits, tile_size);
  }

  int any(int predicate) const { return __any_sync(lanes_, predicate); }
  int all(int predicate) const { return __all_sync(lanes_, predicate); }
  unsigned long long ballot(int predicate) const { return by_rank(__ballot_sync(lanes_, predicate)); }

  template <class T>
  unsigned long long match_any(T value) const {
    return by_rank(__match_any_sync(lanes_, value));
  }

  template <class T>
  unsigned long long match_all(T value, int& are_equal) const {
    return by_rank(__match_all_sync(lanes_, value, &are_equal));
  }

 private:
  unsigned long long by_rank(sheaf::kernel::Lanes lanes) const { return lanes >> first_ % warpSize; }

  unsigned int tile_rank_;
  unsigned int tile_count_;
};

template <unsigned int tile_size, class Parent>
thread_block_tile<tile_size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<tile_size, Parent>(parent);
}

inline thread_group tiled_partition(const thread_group& /*parent*/, unsigned int tile_size) {
  if (tile_size - 1 >= warpSize || (tile_size & (tile_size - 1)) != 0) {
    sheaf::kernel::sheaf_kernel_abort("a tile's size must be a power of two, and no more than warpSize");
  }
  return thread_group(tile_size);
}

template <class Group>
void sync(const Group& group) {
  group.sync();
}

template <class Group>
unsigned int group_size(const Group& group) {
  return group.size();
}

template <class Group>
unsigned int thread_rank(const Group& group) {
  return group.thread_rank();
}

}  // namespace cooperative_groups
