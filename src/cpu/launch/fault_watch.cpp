#include "cpu/launch/fault_watch.hpp"

#include <csignal>
#include <mutex>

namespace sheaf::cpu {
namespace {

/// Enough for the handler of a sanitizer or of Fortran's run time, which print a backtrace.
constexpr std::size_t signal_stack_bytes = std::size_t{256} << 10;

FaultWatch::Examine* examiner = nullptr;
struct sigaction earlier {};

void on_fault(int signal, siginfo_t* info, void* context) {
  const bool is_fault = info->si_code > 0;  // Otherwise a process sent the signal.
  if (is_fault) examiner(info->si_addr);
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN || (earlier.sa_flags & SA_RESETHAND) != 0) {
    sigaction(signal, &earlier, nullptr);  // A fault comes again when this returns.
    if (!is_fault) std::raise(signal);
  } else if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal, info, context);
  } else {
    earlier.sa_handler(signal);
  }
}

}  // namespace

FaultWatch::FaultWatch(Examine* examine) {
  static std::once_flag once;
  std::call_once(once, [examine] {
    examiner = examine;
    struct sigaction action {};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &earlier);
  });
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) == 0) return;
  stack_ = std::make_unique_for_overwrite<char[]>(signal_stack_bytes);
  stack = {.ss_sp = stack_.get(), .ss_flags = 0, .ss_size = signal_stack_bytes};
  sigaltstack(&stack, nullptr);
}

FaultWatch::~FaultWatch() {
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if (stack_ == nullptr || stack.ss_sp != stack_.get()) return;
  stack.ss_flags = SS_DISABLE;
  sigaltstack(&stack, nullptr);
}

}  // namespace sheaf::cpu
