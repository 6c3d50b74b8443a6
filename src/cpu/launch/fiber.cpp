#include "cpu/launch/fiber.hpp"

#include <boost/context/detail/fcontext.hpp>
#include <new>

namespace sheaf::cpu {

namespace context = boost::context::detail;

Fiber::Fiber(std::size_t stack_bytes, std::size_t colour, Body* body, void* argument)
    : details_(std::make_unique<Details>()) {
  const Stack& stack = details_->stack.emplace(stack_bytes, colour);
  details_->body = body;
  details_->argument = argument;
  details_->bottom = stack.bottom();
  details_->bytes = stack.bytes();
#ifdef __x86_64__
  if (!has_address_sanitizer()) {
    // What switch_registers takes from the stack, and then a null return address, which ends a backtrace.
    struct FirstFrame {
      void* registers[6];
      void (*entry)(Details*);
      void* return_address;
    };
    const auto entry = [](Details* self) { self->body(self->argument); };
    context_ = new (stack.top() - sizeof(FirstFrame)) FirstFrame{{}, entry, nullptr};
    return;
  }
#endif
  context_ = context::make_fcontext(stack.top(), stack.bytes(), [](context::transfer_t arrival) {
    const Details& self = *static_cast<Details*>(arrival.data);
    self.note_arrival(arrival.fctx);
    self.body(self.argument);
  });
}

Fiber Fiber::of_thread() {
  Fiber fiber;
  fiber.details_ = std::make_unique<Details>();
  return fiber;
}

#ifdef __x86_64__
// It ends in a jump, which the processor predicts even where the two fibers were suspended from different places.
[[gnu::naked]] void Fiber::switch_registers(Details* /*next*/, void* /*resumed*/, void** /*suspended*/) {
  asm("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
      "mov %rsp, (%rdx)\n"
      "mov %rsi, %rsp\n"
      "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
      "pop %rax\n"
      "jmp *%rax");
}
#endif

void Fiber::switch_context(Fiber& next) {
  Details& own = *details_;
  Details& theirs = *next.details_;
  theirs.previous = this;
  if (has_address_sanitizer()) __sanitizer_start_switch_fiber(&own.fake_stack, theirs.bottom, theirs.bytes);
  own.note_arrival(context::jump_fcontext(next.context_, &theirs).fctx);
}

void Fiber::Details::note_arrival(void* context_of_previous) const {
  previous->context_ = context_of_previous;
  if (!has_address_sanitizer()) return;
  __sanitizer_finish_switch_fiber(fake_stack, &previous->details_->bottom, &previous->details_->bytes);
}

}  // namespace sheaf::cpu
