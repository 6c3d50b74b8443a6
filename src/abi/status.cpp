#include "abi/status.hpp"

#include <sheaf/kernel_target.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string_view>
#include <utility>

namespace sheaf::abi {
namespace {

// A fixed buffer, since the failure to be reported may be a lack of memory.
thread_local std::array<char, 512> message_buffer{};
thread_local hipError_t hip_error = hipSuccess;

bool is_verbose() {
  static const bool verbose = [] {
    const auto value_of = [](const char* variable) {
      const char* value = std::getenv(variable);
      return std::string_view(value != nullptr && *value != '\0' ? value : "0");
    };
    const std::string_view wanted = value_of("SHEAF_VERBOSE");
    if (wanted != "0" && wanted != "1") {
      std::fprintf(stderr, "sheaf: SHEAF_VERBOSE is \"%.*s\", which is neither 0 nor 1, and is taken as 1\n",
                   static_cast<int>(wanted.size()), wanted.data());
    }
    return wanted != "0" || value_of("SHEAF_CHECK") == "1";
  }();
  return verbose;
}

// clang-format off
hipError_t to_hip(Fault fault) {
  switch (fault) {
    case Fault::null_handle:
    case Fault::bad_resource:         return hipErrorInvalidHandle;
    case Fault::null_handle_address:
    case Fault::null_pointer:
    case Fault::bad_pointer:
    case Fault::bad_size:
    case Fault::bad_value:
    case Fault::bad_enumerator:       return hipErrorInvalidValue;
    case Fault::bad_pitch:            return hipErrorInvalidPitchValue;
    case Fault::bad_direction:        return hipErrorInvalidMemcpyDirection;
    case Fault::unsorted_storage:
    case Fault::not_supported:        return hipErrorNotSupported;
    case Fault::not_initialized:      return hipErrorNotInitialized;
    case Fault::no_device:            return hipErrorNoDevice;
    case Fault::bad_device:           return hipErrorInvalidDevice;
    case Fault::out_of_memory:        return hipErrorOutOfMemory;
    case Fault::already_registered:   return hipErrorHostMemoryAlreadyRegistered;
    case Fault::not_registered:       return hipErrorHostMemoryNotRegistered;
    case Fault::peer_already_enabled: return hipErrorPeerAccessAlreadyEnabled;
    case Fault::peer_not_enabled:     return hipErrorPeerAccessNotEnabled;
    case Fault::not_found:            return hipErrorNotFound;
    case Fault::not_ready:            return hipErrorNotReady;
    case Fault::illegal_state:        return hipErrorIllegalState;
    case Fault::capture_unsupported:  return hipErrorStreamCaptureUnsupported;
    case Fault::capture_invalidated:  return hipErrorStreamCaptureInvalidated;
    case Fault::capture_merge:        return hipErrorStreamCaptureMerge;
    case Fault::capture_unmatched:    return hipErrorStreamCaptureUnmatched;
    case Fault::capture_unjoined:     return hipErrorStreamCaptureUnjoined;
    case Fault::capture_isolation:    return hipErrorStreamCaptureIsolation;
    case Fault::capture_implicit:     return hipErrorStreamCaptureImplicit;
    case Fault::capture_wrong_thread: return hipErrorStreamCaptureWrongThread;
    case Fault::captured_event:       return hipErrorCapturedEvent;
    case Fault::illegal_address:      return hipErrorIllegalAddress;
    case Fault::launch_failure:       return hipErrorLaunchFailure;
    case Fault::internal:             break;
  }
  return hipErrorUnknown;
}
// clang-format on

}  // namespace

const char* last_message() { return message_buffer.data(); }

void leave_message(const char* routine, const char* message) noexcept {
  std::snprintf(message_buffer.data(), message_buffer.size(), "%s: %s", routine, message);
  if (is_verbose()) std::fprintf(stderr, "%s\n", last_message());
}

Fault explain(const char* routine) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    leave_message(routine, error.what());
    return error.fault();
  } catch (const std::bad_alloc&) {
    leave_message(routine, "the host is out of memory");
    return Fault::out_of_memory;
  } catch (const std::exception& error) {
    leave_message(routine, error.what());
  } catch (...) {
    leave_message(routine, "a host function threw an exception");
  }
  return Fault::internal;
}

hipError_t last_hip_error() { return hip_error; }

hipError_t take_last_hip_error() { return std::exchange(hip_error, hipSuccess); }

template <>
hipError_t report(const char* routine) noexcept {
  return hip_error = to_hip(explain(routine));
}

template <>
void report(const char* routine) noexcept {
  explain(routine);
  if (!is_verbose()) std::fprintf(stderr, "%s\n", last_message());
  std::abort();
}

}  // namespace sheaf::abi

hipError_t sheaf_kernel_set_error(hipError_t error, const char* routine, const char* message) {
  sheaf::abi::leave_message(routine, message);
  return sheaf::abi::hip_error = error;
}
