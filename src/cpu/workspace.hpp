// Each thread's buffers for packed operands. They are kept between calls, since fresh pages cost more than packing.
#pragma once

#include <cstddef>
#include <memory>
#include <new>

#include "core/base.hpp"

namespace sheaf::cpu {

class Workspace {
 public:
  /// Uninitialised, aligned to a cache line, and valid until the next call.
  template <class T>
  T* reserve(Index size) {
    const std::size_t lines = static_cast<std::size_t>(size) * sizeof(T) / sizeof(Line) + 1;
    if (lines > capacity_) {
      lines_ = std::make_unique_for_overwrite<Line[]>(lines);
      capacity_ = lines;
    }
    return reinterpret_cast<T*>(lines_.get());
  }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  std::unique_ptr<Line[]> lines_;
  std::size_t capacity_ = 0;
};

}  // namespace sheaf::cpu
