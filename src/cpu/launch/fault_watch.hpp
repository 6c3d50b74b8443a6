// Catches segmentation faults, so that the overflow of a stack can be told from the others.
#pragma once

#include <memory>

namespace sheaf::cpu {

/// While it lives, a segmentation fault of the thread that made it is first shown to `examine`, on a stack of its own.
/// If that returns, the fault goes on to whoever would have had it. The process has one `examine`.
class FaultWatch {
 public:
  using Examine = void(const void* address);

  explicit FaultWatch(Examine* examine);
  FaultWatch(const FaultWatch&) = delete;
  FaultWatch& operator=(const FaultWatch&) = delete;
  ~FaultWatch();

 private:
  std::unique_ptr<char[]> stack_;  ///< Null if the thread had a stack for signals already.
};

}  // namespace sheaf::cpu
