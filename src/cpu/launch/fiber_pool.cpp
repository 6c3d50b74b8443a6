#include "cpu/launch/fiber_pool.hpp"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <list>
#include <mutex>
#include <thread>

#include "core/fork_safe_mutex.hpp"

namespace sheaf::cpu {
namespace {

class FiberPool {
 public:
  /// A set that is counted as `count` fibers or more, or null if other threads have too many.
  FiberSet* take(const void* user, std::size_t count) {
    std::list<FiberSet> dropped;
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) idle_.emplace_back();
    const auto own = std::ranges::find(idle_, user, &FiberSet::user);
    if (own != idle_.end()) idle_.splice(idle_.begin(), idle_, own);
    FiberSet& set = idle_.front();
    const std::size_t wanted = std::max(count, set.counted);
    if (!lent_.empty() && sum(lent_) + wanted > most_) return nullptr;
    lent_.splice(lent_.begin(), idle_, idle_.begin());
    if (wanted > set.counted) {
      set.counted = wanted;
      while (!idle_.empty() && sum(lent_) + sum(idle_) > most_) dropped.splice(dropped.end(), idle_, --idle_.end());
    }
    return &set;
  }

  void give_back(const FiberSet* set) {
    const std::scoped_lock lock(mutex_);
    idle_.splice(idle_.begin(), lent_, std::ranges::find_if(lent_, [&](const FiberSet& each) { return &each == set; }));
  }

  /// For a child of fork, which lacks the threads that would give them back.
  void write_off_lent_sets() {
    for (FiberSet& set : lent_) set.counted = 0;
  }

 private:
  static std::size_t sum(const std::list<FiberSet>& sets) {
    std::size_t fibers = 0;
    for (const FiberSet& set : sets) fibers += set.counted;
    return fibers;
  }

  const std::size_t most_ = most_fibers();
  ForkSafeMutex mutex_;
  std::list<FiberSet> idle_;  ///< The most recently used first.
  std::list<FiberSet> lent_;
};

FiberPool& pool() {
  // Never destroyed: static destructors may still launch kernels.
  static FiberPool& instance = *[] {
    pthread_atfork(nullptr, nullptr, [] { pool().write_off_lent_sets(); });
    return new FiberPool;
  }();
  return instance;
}

}  // namespace

std::size_t most_fibers() {
  static const std::size_t most = [] {
    std::size_t mappings = 65530;
    std::ifstream("/proc/sys/vm/max_map_count") >> mappings;
    return mappings / 2 / Stack::mappings;
  }();
  return most;
}

void ReturnToPool::operator()(FiberSet* set) const noexcept { pool().give_back(set); }

BorrowedFibers borrow_fibers(void* user, std::size_t count, std::size_t stack_bytes, Fiber::Body* body) {
  BorrowedFibers set(pool().take(user, count));
  for (; set == nullptr; set.reset(pool().take(user, count))) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  set->user = user;
  if (std::exchange(set->stack_bytes, stack_bytes) != stack_bytes) set->fibers.clear();
  while (set->fibers.size() < count) set->fibers.emplace_back(stack_bytes, set->fibers.size(), body, set.get());
  return set;
}

}  // namespace sheaf::cpu
