// A function that can be suspended, with a stack of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "cpu/launch/address_sanitizer.hpp"
#include "cpu/launch/stack.hpp"

namespace sheaf::cpu {

/// Boost.Context switches between fibers, through its lowest layer, since the classes above that do not tell
/// AddressSanitizer. On x86-64 it also saves the floating-point mode, which no kernel changes, and that takes longer
/// than all the rest of a barrier. So a program without the sanitizer has a shorter switch there.
///
/// A fiber can be moved even while it runs. Destroying one abandons whatever is suspended on it.
class Fiber {
 public:
  using Body = void(void* argument);

  /// No fiber, but room for one.
  Fiber() = default;

  /// The first switch to it calls `body`, which must not return.
  Fiber(std::size_t stack_bytes, std::size_t colour, Body* body, void* argument);

  /// Stands for the thread that switches away from it, on that thread's own stack.
  static Fiber of_thread();

  /// Suspends the caller, which runs on this fiber, and resumes `next`.
  void switch_to(Fiber& next) {
#ifdef __x86_64__
    if (!has_address_sanitizer()) [[likely]] {
      return switch_registers(next.details_.get(), next.context_, &context_);
    }
#endif
    switch_context(next);
  }

  /// Fetches what a switch to it will read first.
  void prefetch() const {
    __builtin_prefetch(context_);
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(context_) + 64));
  }

  const Stack& stack() const { return *details_->stack; }

 private:
  /// What a switch seldom needs.
  struct Details {
    std::optional<Stack> stack;
    Body* body = nullptr;
    void* argument = nullptr;
    Fiber* previous = nullptr;  ///< The one that Boost.Context has last switched here from.
    // For the sanitizer.
    const void* bottom = nullptr;
    std::size_t bytes = 0;
    void* fake_stack = nullptr;

    void note_arrival(void* context_of_previous) const;
  };

  /// `next` is the argument of the function that a new fiber starts in.
  static void switch_registers(Details* next, void* resumed, void** suspended);
  void switch_context(Fiber& next);

  void* context_ = nullptr;  ///< The top of the suspended stack, where its registers are.
  std::unique_ptr<Details> details_;
};

}  // namespace sheaf::cpu
