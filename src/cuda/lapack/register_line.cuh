// A row or a column of a small matrix in one thread's registers.
//
// Registers cannot be indexed, and a factorisation that is unrolled over all its steps would overflow the instruction
// cache. So the line moves instead: after as many steps as a pack has elements, the last update writes each result one
// pack further left. The element of the current step is then always in the first pack, the *head*, and `live` counts
// the elements from there to the end of the line.
#pragma once

#include <utility>

#include "cuda/lapack/groups.cuh"

namespace sheaf::cuda {

template <class T>
struct alignas(pack_bytes) Pack {
  static constexpr int size = pack_bytes / sizeof(T);

  static __device__ Pack at(const T* address) { return same_bits<Pack>(*reinterpret_cast<const int4*>(address)); }

  __device__ void store(T* address) const { *reinterpret_cast<int4*>(address) = same_bits<int4>(*this); }

  T element[size];
};

template <class T, int Width>
class RegisterLine {
 public:
  static constexpr int pack_size = Pack<T>::size;

  __device__ T& head(int step) { return packs_[0].element[step]; }

  /// The elements from `length` on are zero.
  __device__ void gather(const T* from, Index step, int length) {
#pragma unroll
    for (int j = 0; j < Width; ++j, from += step)
      packs_[j / pack_size].element[j % pack_size] = j < length ? *from : T{};
  }

  __device__ void load(const T* line, int live) {
#pragma unroll
    for (int p = 0; p < packs; ++p) packs_[p] = p * pack_size < live ? Pack<T>::at(line + p * pack_size) : Pack<T>{};
  }

  __device__ void store(T* line, int live) const {
    for_live_packs<true>(live, [&](int p) { packs_[p].store(line + p * pack_size); });
  }

  /// Faster, but it writes anything to the line's margin.
  __device__ void store_runs(T* line, int live) const {
    for_live_packs<false>(live, [&](int p) { packs_[p].store(line + p * pack_size); });
  }

  __device__ void store_head(T* line) const { packs_[0].store(line); }

  /// The sum of conj(other) times this line, over the elements after the head's element `step`.
  __device__ T dot(int step, const T* other, int live) const {
    constexpr int chains = smaller(4, ceil_div(Width, 8));
    T sums[chains] = {};
    for_elements_after<true>(step, other, live, [&](int j, T value) {
      sums[j % chains] = multiply_add(conjugate(value), element(j), sums[j % chains]);
    });
#pragma unroll
    for (int chain = 1; chain < chains; ++chain) sums[0] += sums[chain];
    return sums[0];
  }

  /// Adds a multiple of another line to the same elements. After the head's last step, this moves the line.
  __device__ void add_scaled(int step, T factor, const T* other, int live) {
    const int shift = step == pack_size - 1 ? pack_size : 0;
    for_elements_after<false>(step, other, live,
                              [&](int j, T value) { element(j - shift) = multiply_add(factor, value, element(j)); });
  }

 private:
  static constexpr int packs = Width / pack_size;

  __device__ T& element(int j) { return packs_[j / pack_size].element[j % pack_size]; }
  __device__ T element(int j) const { return packs_[j / pack_size].element[j % pack_size]; }

  /// A branch skips the runs of packs that are dead. The last live run is done whole, into the margin of a line and the
  /// registers that no longer count, unless the end must be exact or the line is a single run and has no margin.
  template <bool IsExact, class Work>
  static __device__ __forceinline__ void for_live_packs(int live, Work work) {
#pragma unroll
    for (int first = 0; first < packs; first += packs_per_run) {
      if (first * pack_size >= live) break;
#pragma unroll
      for (int p = first; p < first + packs_per_run; ++p) {
        if (p < packs && (p * pack_size < live || (!IsExact && packs > packs_per_run))) work(p);
      }
    }
  }

  template <bool IsExact, class Work>
  static __device__ __forceinline__ void for_elements_after(int step, const T* line, int live, Work work) {
    for_live_packs<IsExact>(live, [&](int p) {
      if (p == 0 && step == pack_size - 1) return;
      const Pack<T> pack = Pack<T>::at(line + p * pack_size);
#pragma unroll
      for (int e = 0; e < pack_size; ++e) {
        if (p > 0 || e > step) work(p * pack_size + e, pack.element[e]);
      }
    });
  }

  Pack<T> packs_[packs];
};

/// Calls `work(start, step)` for each of a factorisation's steps, whose number is start + step. `step` is a constant.
template <class T, class Work>
__device__ __forceinline__ void for_each_step(int steps, Work work) {
#pragma unroll 1
  for (int start = 0; start < steps; start += Pack<T>::size) {
#pragma unroll
    for (int step = 0; step < Pack<T>::size; ++step) {
      if (start + step >= steps) return;
      work(start, step);
    }
  }
}

/// Copies the elements from `begin` to before `end` of a line to a row of a matrix.
template <class T, class Map>
__device__ void scatter(const T* line, int begin, int end, T* row, Index step, Map map) {
  constexpr int size = Pack<T>::size;
  pipelined(
      begin / size * size, end, size, [&](int j) { return Pack<T>::at(line + j); },
      [&](int j, const Pack<T>& pack) {
#pragma unroll
        for (int e = 0; e < size; ++e) {
          if (j + e >= begin && j + e < end) row[(j + e) * step] = map(pack.element[e]);
        }
      });
}

template <int Width>
using GroupFor = std::conditional_t<(Width <= warp_size), LaneGroup, BlockGroup>;

/// Calls `start` with the width as a std::integral_constant.
template <class T, std::size_t Tried = 0, class Start>
void with_width(int width, Start start) {
  if constexpr (Tried < line_widths.size()) {
    constexpr int candidate = line_widths[Tried];
    if constexpr (candidate * sizeof(T) <= most_line_bytes) {
      if (width == candidate) return start(std::integral_constant<int, candidate>{});
      with_width<T, Tried + 1>(width, start);
    }
  }
}

}  // namespace sheaf::cuda
