// The memory that a fiber runs on.
#pragma once

#include <cstddef>

namespace sheaf::cpu {

/// Its pages are committed as they are touched, and pages that cannot be touched lie below it.
class Stack {
 public:
  /// Each stack costs the process this many of its memory mappings.
  static constexpr std::size_t mappings = 2;

  /// Stacks that are used by turns should have consecutive colours, which put their tops in different sets of the
  /// cache.
  Stack(std::size_t least_bytes, std::size_t colour);
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack();

  char* bottom() const;
  char* top() const { return top_; }
  std::size_t bytes() const { return static_cast<std::size_t>(top_ - bottom()); }

  /// Whether a fault at the address is an overflow of this stack.
  bool guards(const void* address) const;

 private:
  std::size_t mapping_bytes_;
  char* mapping_;
  char* top_ = nullptr;
};

}  // namespace sheaf::cpu
