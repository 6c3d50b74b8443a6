// The plans that HICBLAS and HICFFT keep until ecTrans cleans their resolution.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "core/fork_safe_mutex.hpp"

namespace sheaf::abi {

/// A key is a tuple that starts with the resolution.
template <class Key, class Plan>
class PlanCache {
 public:
  static PlanCache& instance() {
    static PlanCache& cache = *new PlanCache;  // Never destroyed: by then the device may be gone.
    return cache;
  }

  /// The plan under the key if it `fits`, and otherwise one from `make`, which takes its place.
  std::shared_ptr<const Plan> find(const Key& key, auto fits, auto make) {
    const std::scoped_lock lock(mutex_);
    auto& cached = plans_[key];
    if (cached == nullptr || !fits(*cached)) cached = make();
    return cached;
  }

  void forget(int resolution) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(plans_, [&](const auto& entry) { return std::get<0>(entry.first) == resolution; });
  }

 private:
  ForkSafeMutex mutex_;
  std::map<Key, std::shared_ptr<const Plan>> plans_;
};

}  // namespace sheaf::abi
