// Turns HIP's kernel language into C++ for the CPU, and finds what nvcc would read otherwise than AMD's compiler.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace sheaf::rewrite {

/// Its message is "file:line: error: reason".
class SyntaxError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One text, from a source that has been preprocessed without __HIP_DEVICE_COMPILE__ and with it. In a kernel, a
/// function runs the second pass's body. Everything outside the bodies is the first's.
std::string merge_passes(std::string_view host_pass, std::string_view device_pass);

/// `preprocessed` is a source that has included sheaf/kernel/cpu.h, whose functions the result calls. Every line keeps
/// its number, so the compiler, the debugger and the sanitizers name the user's files and lines.
std::string for_cpu(std::string_view preprocessed);

/// Whether a device function may write through a __restrict__ pointer that it uses before one of its barriers.
bool restricts_across_barrier(std::string_view preprocessed_by_nvcc);

}  // namespace sheaf::rewrite
