// The process's back end, chosen once from SHEAF_BACKEND.
#pragma once

#include <string>

#include "core/backend.hpp"

namespace sheaf::runtime {

/// Throws, at every call, if the back end that was asked for cannot be used.
const Backend& backend();

/// backend() for hipFFT, which is a library of its own. `interface` is the digest of core's headers.
extern "C" [[gnu::visibility("default")]] const Backend* sheaf_private_backend(const char* interface);

/// Why no GPU is in use, or nothing if one is.
const std::string& why_no_gpu();

}  // namespace sheaf::runtime
