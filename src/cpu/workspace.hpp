// Each thread's buffers for packed operands. They are kept between calls, since fresh pages cost more than packing.
#pragma once

#include <cstddef>

#include "core/base.hpp"

namespace sheaf::cpu {

/// Must be thread_local. It has no destructor, because a program's own destructors and exit handlers may make calls
/// after that would have run. The memory is freed when the thread has finished with those.
class Workspace {
 public:
  Workspace() = default;
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  /// Uninitialised, aligned to a cache line, and valid until the next call.
  template <class T>
  T* reserve(Index size) {
    const std::size_t lines = static_cast<std::size_t>(size) * sizeof(T) / sizeof(Line) + 1;
    if (lines > capacity_) grow(lines);
    return reinterpret_cast<T*>(lines_);
  }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  void grow(std::size_t lines);
  static void release_all(void* first);

  Line* lines_ = nullptr;
  std::size_t capacity_ = 0;
  Workspace* next_ = nullptr;  ///< Among those of the thread that hold memory.
};

}  // namespace sheaf::cpu
