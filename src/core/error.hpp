// How anything in Sheaf fails: it throws an Error, and the entry point turns that into its library's status.
#pragma once

#include <array>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sheaf {

/// What went wrong, in no library's spelling. Each dialect in api/ translates it, and abi/status.cpp does for HIP.
enum class Fault {
  // Arguments.
  null_handle,
  null_handle_address,
  null_pointer,
  bad_pointer,
  bad_size,
  bad_value,
  bad_enumerator,
  bad_pitch,
  bad_direction,
  not_supported,
  unsorted_storage,
  // Resources.
  not_initialized,
  no_device,
  bad_device,
  bad_resource,
  out_of_memory,
  already_registered,
  not_registered,
  peer_already_enabled,
  peer_not_enabled,
  not_found,
  not_ready,
  // Stream capture.
  illegal_state,
  capture_unsupported,
  capture_invalidated,
  capture_merge,
  capture_unmatched,
  capture_unjoined,
  capture_isolation,
  capture_implicit,
  capture_wrong_thread,
  captured_event,
  // Execution.
  illegal_address,
  launch_failure,
  internal,
};

class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}

  Fault fault() const { return fault_; }

  /// The name of the argument that is at fault, or nothing.
  std::string_view argument() const { return argument_.data(); }

  Error& about(std::string_view argument) {
    argument_[argument.copy(argument_.data(), argument_.size() - 1)] = '\0';
    return *this;
  }

 private:
  Fault fault_;
  std::array<char, 48> argument_{};  // Not a string, since copying an exception must not throw.
};

/// As the first part of a message, it also makes the error one about that argument.
struct ArgumentName {
  const char* name;
};

template <class... Parts>
std::string message(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

// NOLINTBEGIN(performance-unnecessary-value-param): references would make a caller store each part before its test.

/// The parts are joined into the message that the user reads after the routine's name.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Fault fault, Parts... parts) {
  throw Error(fault, message(parts...));
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Fault fault, ArgumentName argument, Parts... parts) {
  throw Error(fault, message(argument.name, parts...)).about(argument.name);
}

template <class... Parts>
void require(bool condition, Fault fault, Parts... parts) {
  if (!condition) fail(fault, parts...);
}

// NOLINTEND(performance-unnecessary-value-param)

}  // namespace sheaf
