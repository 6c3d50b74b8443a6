// A stack, and the suspended function that runs on it.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>

#include "cpu/launch/address_sanitizer.hpp"

namespace sheaf::cpu {

/// It uses Boost.Context's lowest layer, because the classes above that neither tell AddressSanitizer of a switch nor
/// let one be a tail call.
class Fiber {
 public:
  using Body = void(void* argument);

  /// Stands for the stack of the thread that switches away from it.
  Fiber() = default;

  /// The first switch to it calls `body`, which must not return. Pages are committed as they are touched. Fibers that
  /// take turns should have consecutive colours, which keep the tops of their stacks in different sets of the cache.
  Fiber(std::size_t stack_bytes, std::size_t colour, Body* body, void* argument);

  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  /// Whatever is suspended on the stack is abandoned.
  ~Fiber();

  /// Suspends the caller, which runs on this fiber, and resumes `next`.
  void switch_to(Fiber& next) {
    if (has_address_sanitizer()) [[unlikely]] {
      return sanitized_switch_to(next);
    }
    // No call is left pending, so the processor's stack of return addresses predicts the return into `next`.
    boost::context::detail::ontop_fcontext(next.context_, this, note_suspended);
  }

  /// Whether the address is in the pages that lie below the stack to catch an overflow.
  bool guards(const void* address) const;

  /// Each stack costs the process this many of its memory mappings.
  static constexpr std::size_t mappings = 2;

 private:
  using Transfer = boost::context::detail::transfer_t;

  static Transfer note_suspended(Transfer from);
  static void enter(Transfer from);
  void sanitized_switch_to(Fiber& next);
  void finish_sanitized_switch(Transfer from);

  boost::context::detail::fcontext_t context_ = nullptr;
  char* mapping_ = nullptr;
  std::size_t mapping_bytes_ = 0;
  Body* body_ = nullptr;
  void* argument_ = nullptr;
  // For the sanitizer.
  const void* stack_ = nullptr;
  std::size_t stack_bytes_ = 0;
  void* fake_stack_ = nullptr;
};

}  // namespace sheaf::cpu
