#include "cpu/launch/fiber.hpp"

#include <sys/mman.h>

#include <cstdint>

#include "core/error.hpp"

namespace sheaf::cpu {
namespace {

/// The largest size of a page, and of a step that -fstack-clash-protection takes without a probe.
constexpr std::size_t guard_bytes = 65536;

// The stride is an odd number of cache lines, and more than a small kernel's frames.
constexpr std::size_t colour_stride = 5 * 64;
constexpr std::size_t cache_way = 4096;

}  // namespace

Fiber::Fiber(std::size_t stack_bytes, std::size_t colour, Body* body, void* argument)
    : body_(body), argument_(argument), stack_bytes_((stack_bytes + guard_bytes - 1) / guard_bytes * guard_bytes) {
  mapping_bytes_ = guard_bytes + stack_bytes_;
  void* mapped =
      mmap(nullptr, mapping_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  require(mapped != MAP_FAILED, Fault::out_of_memory, "there is no room for a stack of ", stack_bytes, " bytes");
  mapping_ = static_cast<char*>(mapped);
  stack_ = mapping_ + guard_bytes;
  if (mprotect(mapping_ + guard_bytes, stack_bytes_, PROT_READ | PROT_WRITE) != 0) {
    munmap(mapping_, mapping_bytes_);
    fail(Fault::out_of_memory, "there is no room for a stack of ", stack_bytes, " bytes");
  }
  const std::size_t offset = colour * colour_stride % cache_way;
  context_ = boost::context::detail::make_fcontext(mapping_ + mapping_bytes_ - offset, stack_bytes_ - offset, enter);
  context_ = boost::context::detail::jump_fcontext(context_, this).fctx;
}

Fiber::~Fiber() {
  if (mapping_ == nullptr) return;
  if (has_address_sanitizer()) __asan_unpoison_memory_region(stack_, stack_bytes_);
  munmap(mapping_, mapping_bytes_);
}

bool Fiber::guards(const void* address) const {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(mapping_) < guard_bytes;
}

Fiber::Transfer Fiber::note_suspended(Transfer from) {
  static_cast<Fiber*>(from.data)->context_ = from.fctx;
  return from;
}

// It returns to the constructor at once, since ontop_fcontext cannot start a context. The sanitizer is not told of that
// short visit.
[[gnu::no_sanitize_address]] void Fiber::enter(Transfer from) {
  Fiber& self = *static_cast<Fiber*>(from.data);
  from = boost::context::detail::jump_fcontext(from.fctx, nullptr);
  if (has_address_sanitizer()) self.finish_sanitized_switch(from);
  self.body_(self.argument_);
}

void Fiber::sanitized_switch_to(Fiber& next) {
  __sanitizer_start_switch_fiber(&fake_stack_, next.stack_, next.stack_bytes_);
  finish_sanitized_switch(boost::context::detail::jump_fcontext(next.context_, this));
}

[[gnu::no_sanitize_address]] void Fiber::finish_sanitized_switch(Transfer from) {
  Fiber& previous = *static_cast<Fiber*>(from.data);
  previous.context_ = from.fctx;
  __sanitizer_finish_switch_fiber(fake_stack_, &previous.stack_, &previous.stack_bytes_);
}

}  // namespace sheaf::cpu
