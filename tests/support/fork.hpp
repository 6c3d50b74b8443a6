// Runs a check in a child of fork.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <exception>

#include "support/device.hpp"
#include "support/emulation.hpp"

namespace sheaf::test {

/// Null if a child of fork can work here.
inline const char* why_no_fork() {
  if (!on_cpu()) return "CUDA does not survive a fork";
  return is_emulated() ? "qemu 7.2 fails an assertion if a child starts a thread" : nullptr;
}

/// A child that hangs is ended by its alarm.
template <class Check>
bool holds_in_child(Check check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    try {
      _exit(check() ? 0 : 1);
    } catch (const std::exception&) {
      _exit(2);
    }
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace sheaf::test
