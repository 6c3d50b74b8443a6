// A run of elements and its copy in shared memory.
#pragma once

#include <cstdint>

#include "cuda/gemm/copies.cuh"
#include "cuda/gemm/divisor.cuh"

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

  /// Starts asynchronous copies.
  __device__ void fetch() const {
    fetch_to([](int i) { return i; });
  }

  /// The same with `gap` elements after each column of `rows`, unless a piece would straddle two. Both numbers are
  /// whole pieces. Returns the copy's leading dimension.
  __device__ int fetch_apart(const Divisor& rows, int gap) const {
    if (gap == 0 || shift() % piece != 0) {
      fetch();
      return rows.value;
    }
    fetch_to([&](int i) { return i + gap * rows.quotient(i); });
    return rows.value + gap;
  }

  __device__ void write_back() const {
    share_out([&](int i) { *reinterpret_cast<int4*>(start_ + i) = *reinterpret_cast<const int4*>(data() + i); },
              [&](int i) { start_[i] = data()[i]; });
  }

 private:
  static constexpr int line = 128 / sizeof(T);
  static constexpr int piece = 16 / sizeof(T);

  __device__ int shift() const { return static_cast<int>(reinterpret_cast<std::uintptr_t>(start_) / sizeof(T) % line); }

  template <class Place>
  __device__ void fetch_to(Place place) const {
    share_out([&](int i) { copy_async<16>(data() + place(i), start_ + i); },
              [&](int i) { copy_async<sizeof(T)>(data() + place(i), start_ + i); });
  }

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
