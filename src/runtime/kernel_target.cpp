#include "runtime/kernel_target.hpp"

#include <atomic>
#include <bit>
#include <cstdio>

#include "core/error.hpp"
#include "cpu/launch/limits.hpp"

namespace sheaf::runtime {
namespace {

std::atomic<bool> has_cuda_kernels = false;
std::atomic<unsigned> cpu_warp_sizes = 0;  ///< Each is a power of two, and so a bit.

const char* described(std::string_view target) { return target == "cpu" ? "the CPU" : "an NVIDIA GPU"; }

void refuse_mixtures() {
  if (has_cuda_kernels && cpu_warp_sizes != 0) {
    refuse_kernels(
        "the program has kernels for both the CPU and an NVIDIA GPU; compile all of them with the same --offload-arch");
  }
  if (std::popcount(cpu_warp_sizes.load()) > 1) {
    refuse_kernels("the program has kernels for warps of both 32 and 64 lanes; compile all of them for one size");
  }
}

}  // namespace

void register_kernel_target(std::string_view backend, int warp_size) noexcept {
  if (backend == "cpu") {
    cpu_warp_sizes |= static_cast<unsigned>(warp_size);
    cpu::warp_size = warp_size;
  } else {
    has_cuda_kernels = true;
  }
}

std::string backend_for_kernels(const std::string& setting) {
  refuse_mixtures();
  if (!has_cuda_kernels && cpu_warp_sizes == 0) return setting;
  const char* target = has_cuda_kernels ? "cuda" : "cpu";
  if (setting != "auto" && setting != target) {
    refuse_kernels(message("SHEAF_BACKEND is ", setting, ", but the program's kernels were compiled for ",
                           described(target), "; hipcc's --offload-arch chooses the target"));
  }
  return target;
}

void check_kernel_target(std::string_view target, std::string_view open) {
  refuse_mixtures();
  if (target == open) return;
  refuse_kernels(message("kernels for ", described(target), " were loaded after the program had begun to use ",
                         described(open), "; set SHEAF_BACKEND=", target));
}

void refuse_kernels(const std::string& message) {
  static std::atomic_flag has_printed;
  if (!has_printed.test_and_set()) std::fprintf(stderr, "sheaf: %s\n", message.c_str());
  fail(Fault::no_device, message);
}

}  // namespace sheaf::runtime
