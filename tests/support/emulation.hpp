// For the few tests that the emulator of `make arm` cannot run.
#pragma once

#include <cstdlib>

namespace sheaf::test {

inline bool is_emulated() { return std::getenv("SHEAF_EMULATED") != nullptr; }

}  // namespace sheaf::test
