// What a back end keeps with a plan.
#pragma once

#include <memory>
#include <mutex>

#include "core/base.hpp"

namespace sheaf {

/// A plan says what to compute, and its schedule says how one back end goes about it. A plan has one type of schedule.
class ScheduleCache {
 public:
  /// The result of `build`, which runs again only if `key` differs from the last call's. The key stands for whatever
  /// else the schedule depends on, such as the device or the number of threads.
  template <class Build>
  auto schedule(Index key, Build build) const {
    using Schedule = decltype(build());
    const std::scoped_lock lock(mutex_);
    if (schedule_ == nullptr || key != key_) {
      schedule_ = std::make_shared<const Schedule>(build());
      key_ = key;
    }
    return std::static_pointer_cast<const Schedule>(schedule_);
  }

 private:
  mutable std::mutex mutex_;
  mutable Index key_ = 0;
  mutable std::shared_ptr<const void> schedule_;
};

}  // namespace sheaf
