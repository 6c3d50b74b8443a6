// Shuffles and votes. Those without a mask are among the lanes that would be active on a GPU.
#pragma once

#include <type_traits>

#include "barriers.h"

namespace sheaf {
namespace kernel {

#ifdef SHEAF_LOCK_STEP
struct sheaf_lock_step;  ///< Tells the rewriter to keep a warp's lanes together at every statement.
#endif

/// The rewriter puts one in each function that has warp operations, and around each loop that has.
class Region : Progress {
 public:
  SHEAF_INTRINSIC Region() : Progress{sheaf_kernel_state.progress, 1, 0, 0} {
    if (outer != nullptr) depth += outer->depth;
    sheaf_kernel_state.progress = this;
  }

  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  SHEAF_INTRINSIC ~Region() { sheaf_kernel_state.progress = outer; }

  SHEAF_INTRINSIC void reach(unsigned int position) { statement = position; }

  SHEAF_INTRINSIC void advance() {
    ++step;
    statement = 0;
  }
};

/// Lives for one pass through a loop's body.
class Iteration {
 public:
  SHEAF_INTRINSIC explicit Iteration(Region& loop) : loop_(loop) {
    loop_.advance();
    poll();
  }

  Iteration(const Iteration&) = delete;
  Iteration& operator=(const Iteration&) = delete;
  SHEAF_INTRINSIC ~Iteration() { loop_.advance(); }

 private:
  Region& loop_;
};

/// The value, once every active lane has computed its own.
template <class T>
SHEAF_INTRINSIC T in_step(T value) {
  converge();
  return value;
}

/// As on AMD's GPUs, a lane that takes no part gives zero.
template <class T>
T value_of_lane(Lanes mask, T value, unsigned int lane) {
  static_assert(std::is_trivially_copyable<T>::value, "a shuffle copies its value's bytes");
  unsigned long long words[(sizeof(T) + 7) / 8] = {};
  __builtin_memcpy(words, &value, sizeof value);
  for (unsigned long long& word : words) {
    const Exchange& given = exchange(mask, word);
    word = (given.members >> lane & 1) != 0 ? given.values[lane] : 0;
  }
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof value);
  return value;
}

/// A parameter that any integer converts to, but less readily than to another integer.
struct Mask {
  SHEAF_INTRINSIC Mask(Lanes named) : lanes(named) {}

  Lanes lanes;
};

/// The lanes of a warp that a shuffle keeps to.
struct Segment {
  explicit Segment(int lanes) : width(lanes), self(__lane_id()), offset(self & (width - 1)) {
    if (width - 1 >= warpSize || (width & (width - 1)) != 0) {
      sheaf_kernel_abort("the width of a shuffle must be a power of two, and no more than warpSize");
    }
  }

  unsigned int at(int lane) const { return self - offset + (lane & (width - 1)); }
  unsigned int up(unsigned int delta) const { return delta <= offset ? self - delta : self; }
  unsigned int down(unsigned int delta) const { return delta < width - offset ? self + delta : self; }
  unsigned int flipped(int bits) const { return (self ^ bits) < self - offset + width ? self ^ bits : self; }

  unsigned int width;
  unsigned int self;
  unsigned int offset;
};

template <class T>
Lanes matching(Lanes mask, T value, Lanes* members) {
  static_assert(sizeof(T) <= 8, "a match compares at most 8 bytes");
  unsigned long long word = 0;
  __builtin_memcpy(&word, &value, sizeof value);
  const Exchange& given = exchange(mask, word);
  Lanes found = 0;
  for (int lane = 0; lane < warpSize; ++lane) {
    if ((given.members >> lane & 1) != 0 && given.values[lane] == word) found |= Lanes(1) << lane;
  }
  *members = given.members;
  return found;
}

}  // namespace kernel
}  // namespace sheaf

// ROCm 6.2 has the forms with a mask only on request, and has no __syncwarp, so programs define their own. Those are
// better matches than these.
#define SHEAF_SHUFFLE(name, Lane, source)                                                               \
  template <class T>                                                                                    \
  SHEAF_INTRINSIC T name##_sync(sheaf::kernel::Mask mask, T value, Lane lane, int width = warpSize) {   \
    return sheaf::kernel::value_of_lane(mask.lanes, value, sheaf::kernel::Segment(width).source(lane)); \
  }                                                                                                     \
  template <class T>                                                                                    \
  SHEAF_INTRINSIC T name(T value, Lane lane, int width = warpSize) {                                    \
    return sheaf::kernel::value_of_lane(sheaf::kernel::active_lanes, value,                             \
                                        sheaf::kernel::Segment(width).source(lane));                    \
  }

SHEAF_SHUFFLE(__shfl, int, at)
SHEAF_SHUFFLE(__shfl_up, unsigned int, up)
SHEAF_SHUFFLE(__shfl_down, unsigned int, down)
SHEAF_SHUFFLE(__shfl_xor, int, flipped)
#undef SHEAF_SHUFFLE

SHEAF_INTRINSIC unsigned long long __ballot_sync(sheaf::kernel::Mask mask, int predicate) {
  return sheaf::kernel::exchange(mask.lanes, predicate != 0).nonzero;
}

SHEAF_INTRINSIC int __any_sync(sheaf::kernel::Mask mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
SHEAF_INTRINSIC int __all_sync(sheaf::kernel::Mask mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }

template <class T>
unsigned long long __match_any_sync(unsigned long long mask, T value) {
  return sheaf::kernel::matching(mask, value, &mask);
}

template <class T>
unsigned long long __match_all_sync(unsigned long long mask, T value, int* are_equal) {
  const unsigned long long equal = sheaf::kernel::matching(mask, value, &mask);
  *are_equal = equal == mask;
  return equal == mask ? mask : 0;
}

template <class Mask = unsigned long long>
SHEAF_INTRINSIC void __syncwarp(Mask mask = sheaf::kernel::active_lanes) {
  __ballot_sync(mask, 0);
}
#define __builtin_amdgcn_wave_barrier() __syncwarp<>()

SHEAF_INTRINSIC unsigned long long __ballot(int predicate) {
  return __ballot_sync(sheaf::kernel::active_lanes, predicate);
}

SHEAF_INTRINSIC unsigned long long __ballot64(int predicate) { return __ballot(predicate); }
SHEAF_INTRINSIC unsigned long long __activemask() { return __ballot(1); }
SHEAF_INTRINSIC int __any(int predicate) { return __ballot(predicate) != 0; }
SHEAF_INTRINSIC int __all(int predicate) { return __ballot(!predicate) == 0; }

template <class T>
unsigned long long __match_any(T value) {
  return __match_any_sync(sheaf::kernel::active_lanes, value);
}

template <class T>
unsigned long long __match_all(T value, int* are_equal) {
  return __match_all_sync(sheaf::kernel::active_lanes, value, are_equal);
}

SHEAF_INTRINSIC unsigned long long __lanemask_eq() { return 1ULL << __lane_id(); }
SHEAF_INTRINSIC unsigned long long __lanemask_lt() { return __lanemask_eq() - 1; }
SHEAF_INTRINSIC unsigned long long __lanemask_gt() { return (~1ULL << __lane_id()) & (~0ULL >> (64 - warpSize)); }
