// Which lanes of a warp wait for what, and which of them may go on. It runs nothing itself.
#pragma once

#include <sheaf/cpu_kernels.h>

#include <array>

#include "cpu/launch/limits.hpp"

namespace sheaf::cpu {

using kernel::Lanes;

constexpr Lanes lane_bit(unsigned lane) { return Lanes{1} << lane; }
constexpr Lanes first_lanes(unsigned count) { return count >= max_warp_size ? ~Lanes{0} : lane_bit(count) - 1; }

/// A live lane that is in none of the other sets is running, or waits at the block's barrier.
class Warp {
 public:
  Lanes live = 0;     ///< Those that have not returned.
  Lanes ready = 0;    ///< Those that can run.
  Lanes yielded = 0;  ///< Those that can run once the rest of the block has had a turn.
  Lanes waiting = 0;  ///< Those in a warp operation.

  /// If none is running.
  Lanes at_barrier() const { return live & ~(ready | yielded | waiting); }

  /// Notes that the lane waits in a warp operation. The result is filled in when it may go on.
  const kernel::Exchange& arrive(unsigned lane, Lanes mask, unsigned long long value, const kernel::Progress* at) {
    waiting |= lane_bit(lane);
    requests_[lane] = {mask, value, at};
    return results_[lane];
  }

  void yield(unsigned lane, const kernel::Progress* at) {
    yielded |= lane_bit(lane);
    requests_[lane].progress = at;
  }

  /// Completes one operation, if any can be, and makes its lanes ready. No lane may be ready or running.
  bool complete_operation();

  /// The mask with which a waiting lane arrived.
  Lanes mask_of(unsigned lane) const { return requests_[lane].mask; }

 private:
  struct Request {
    Lanes mask;
    unsigned long long value;
    const kernel::Progress* progress;
  };

  Lanes with_mask(Lanes mask) const;
  Lanes least_advanced(Lanes candidates) const;
  void release(Lanes members);

  std::array<Request, max_warp_size> requests_;
  std::array<kernel::Exchange, max_warp_size> results_;
  /// A copy, since a lane may arrive again before all have read.
  std::array<unsigned long long, max_warp_size> values_;
};

}  // namespace sheaf::cpu
