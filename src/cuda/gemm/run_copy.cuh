// A run of elements and its copy in shared memory.
#pragma once

#include <cstdint>

#include "cuda/gemm/copies.cuh"

namespace sheaf::cuda {

/// The copy starts as far into a cache line as the run does, so a block moves both in pieces of 16 bytes at any
/// alignment, and no two warps request the same line.
template <class T>
class RunCopy {
 public:
  using Element = std::remove_const_t<T>;

  /// The elements of shared memory that a run may take: whole lines.
  static SHEAF_PORTABLE int room_for(int size) { return (size + 2 * line - 2) / line * line; }

  /// `room` is the start of a line.
  __device__ RunCopy(T* start, int size, Element* room) : start_(start), size_(size), room_(room) {}

  __device__ Element* data() const { return room_ + shift(); }
  __device__ Element* next_room() const { return room_ + room_for(size_); }

  /// Starts asynchronous copies.
  __device__ void fetch() const {
    share_out([&](int i) { copy_async<16>(data() + i, start_ + i); },
              [&](int i) { copy_async<sizeof(T)>(data() + i, start_ + i); });
  }

  __device__ void write_back() const {
    share_out([&](int i) { *reinterpret_cast<int4*>(start_ + i) = *reinterpret_cast<const int4*>(data() + i); },
              [&](int i) { start_[i] = data()[i]; });
  }

 private:
  static constexpr int line = 128 / sizeof(T);
  static constexpr int piece = 16 / sizeof(T);

  __device__ int shift() const { return static_cast<int>(reinterpret_cast<std::uintptr_t>(start_) / sizeof(T) % line); }

  /// What comes before the first whole line, or after the last whole piece, goes by the element.
  template <class Piece, class Single>
  __device__ void share_out(Piece visit_piece, Single visit_element) const {
    const auto thread = static_cast<int>(threadIdx.x);
    const int head = min(size_, -shift() & (line - 1));
    const int tail = size_ - (size_ - head) % piece;
#pragma unroll 2
    for (int i = head + thread * piece; i < tail; i += static_cast<int>(blockDim.x) * piece) visit_piece(i);
    if (thread < head) visit_element(thread);
    if (tail + thread < size_) visit_element(tail + thread);
  }

  T* start_;
  int size_;
  Element* room_;
};

}  // namespace sheaf::cuda
