// Brings the next lines' data in while the stages compute.
#pragma once

#include "cpu/prefetch.hpp"

namespace sheaf::cpu::fft {

struct Region {
  const void* start = nullptr;
  Index bytes = 0;
};

/// Walks through two regions in a given number of ticks, so that the memory is busy all the while but never holds the
/// core up. A tick has no branch; without a region it asks for the same line again.
class Prefetcher {
 public:
  Prefetcher(Region in, Region out, Index ticks)
      : in_(start_of(in)), out_(start_of(out)), in_step_(step_of(in, ticks)), out_step_(step_of(out, ticks)) {}

  [[gnu::always_inline]] void tick() {
    prefetch(in_);
    prefetch(out_);
    in_ += in_step_;
    out_ += out_step_;
  }

 private:
  Address start_of(Region region) const { return address_of(region.bytes > 0 ? region.start : this); }
  static Index step_of(Region region, Index ticks) {
    return smaller(cache_line, ceil_div(region.bytes, larger(ticks, 1)));
  }

  Address in_;
  Address out_;
  Index in_step_;
  Index out_step_;
};

}  // namespace sheaf::cpu::fft
