// The back end for which the program's own kernels were compiled. A kernel must never see the other one's memory.
#pragma once

#include <string>
#include <string_view>

namespace sheaf::runtime {

void register_kernel_target(std::string_view backend, int warp_size) noexcept;

/// The back end to open, given the setting of SHEAF_BACKEND. Throws if no back end suits both it and all the kernels.
std::string backend_for_kernels(const std::string& setting);

/// Throws unless kernels for `target` can run on the back end that is open, beside all the others.
void check_kernel_target(std::string_view target, std::string_view open);

/// Prints the message, unless an earlier refusal has been printed, and throws it. Programs seldom check a launch.
[[noreturn]] void refuse_kernels(const std::string& message);

}  // namespace sheaf::runtime
