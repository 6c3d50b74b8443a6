// A limit on the device's free memory.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <optional>

#include "support/device.hpp"

namespace sheaf::test {

/// Leaves the device about `spare` bytes for as long as it lives.
class MemoryCap {
 public:
  explicit MemoryCap(std::size_t spare) {
    getrlimit(RLIMIT_AS, &original_);
    if (on_cpu()) {
      std::size_t pages = 0;
      std::ifstream("/proc/self/statm") >> pages;
      const rlimit capped{pages * getpagesize() + spare, original_.rlim_max};
      ok(setrlimit(RLIMIT_AS, &capped));
    } else {
      std::size_t free = 0;
      ok(hipMemGetInfo(&free, nullptr));
      ballast_.emplace(static_cast<Index>(free - spare));
    }
  }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_AS, &original_); }

 private:
  rlimit original_{};
  std::optional<DeviceArray<char>> ballast_;
};

}  // namespace sheaf::test
