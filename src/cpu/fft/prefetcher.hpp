// Brings the next lines' data in while the stages compute.
#pragma once

#include "cpu/prefetch.hpp"

namespace sheaf::cpu::fft {

/// Two regions of about one size: the next input, and the output that is being computed. Either may be null.
struct Upcoming {
  const void* in = nullptr;
  const void* out = nullptr;
  Index bytes = 0;
};

/// Walks through both regions in a given number of ticks, so that the memory is busy all the while but never holds the
/// core up. A tick has no branch; with nothing to fetch it asks for the same lines again.
class Prefetcher {
 public:
  Prefetcher(const Upcoming& upcoming, Index ticks) {
    const void* const first = upcoming.in != nullptr ? upcoming.in : upcoming.out;
    if (first == nullptr) return;
    at_ = address_of(first);
    if (upcoming.out != nullptr) to_second_ = address_of(upcoming.out) - at_;
    step_ = smaller(cache_line, ceil_div(upcoming.bytes, larger(ticks, 1)));
  }

  template <Index Count>
  [[gnu::always_inline]] void tick() {
    for (Index tick = 0; tick < Count; ++tick, at_ += step_) {
      prefetch(at_);
      prefetch(at_ + to_second_);
    }
  }

 private:
  Address at_ = address_of(this);
  Index to_second_ = 0;
  Index step_ = 0;
};

}  // namespace sheaf::cpu::fft
