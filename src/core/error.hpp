// How anything in Sheaf fails: it throws an Error, and the entry point turns that into its library's status.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace sheaf {

/// What went wrong, in no library's spelling. abi/status.cpp holds the translations.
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
  // Resources.
  not_initialized,
  no_device,
  bad_device,
  bad_resource,
  out_of_memory,
  already_registered,
  not_registered,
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
  Error(Fault fault, const std::string& sentence) : std::runtime_error(sentence), fault_(fault) {}

  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

template <class... Parts>
std::string sentence(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// The parts are joined into the sentence that the user reads after the routine's name.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Fault fault, Parts... parts) {
  throw Error(fault, sentence(parts...));
}

template <class... Parts>
void require(bool condition, Fault fault, Parts... parts) {
  if (!condition) fail(fault, parts...);
}

}  // namespace sheaf
