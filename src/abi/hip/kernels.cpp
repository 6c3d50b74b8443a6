// The calls that name one of the program's own kernels. Those for NVIDIA's GPUs go to CUDA, apart from the first two.
#include <sheaf/cpu_kernels.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <mutex>

#include "abi/hip/hip.hpp"
#include "core/fork_safe_mutex.hpp"
#include "cpu/launch/launch.hpp"
#include "cpu/launch/limits.hpp"
#include "runtime/kernel_target.hpp"

void sheaf_kernel_register_target(const char* backend, int warp_size) {
  sheaf::runtime::register_kernel_target(backend, warp_size);
}

hipError_t sheaf_kernel_check_target(const char* backend) {
  return sheaf::abi::guard<hipError_t>(
      "hipLaunchKernel", [&] { sheaf::runtime::check_kernel_target(backend, sheaf::runtime::backend().name); });
}

namespace sheaf::kernel {
namespace {

/// An address has several entries if several shared libraries hold the same instance of a template.
struct Registry {
  ForkSafeMutex mutex;
  std::multimap<const void*, const Kernel*> kernels;
};

Registry& registry() {
  static Registry& instance = *new Registry;  // Never destroyed: kernels leave it from static destructors.
  return instance;
}

template <class... Parts>
hipError_t refuse(hipError_t error, const Kernel& kernel, const Parts&... parts) {
  return sheaf_kernel_set_error(error, "hipLaunchKernel", message("kernel ", kernel.name, ": ", parts...).c_str());
}

hipError_t check_sizes(const Kernel& kernel, const Configuration& launch) {
  const std::array<std::int64_t, 3> grid{launch.grid.x, launch.grid.y, launch.grid.z};
  const std::array<std::int64_t, 3> block{launch.block.x, launch.block.y, launch.block.z};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (block[axis] < 1 || block[axis] > cpu::block_limits[axis]) {
      return refuse(hipErrorInvalidConfiguration, kernel, "blockDim.", "xyz"[axis], " is ", block[axis],
                    ", but must be from 1 to ", cpu::block_limits[axis]);
    }
    // As on AMD's GPUs, the threads along an axis are counted in 32 bits.
    const std::int64_t most = std::min<std::int64_t>(cpu::grid_limits[axis], UINT32_MAX / block[axis]);
    if (grid[axis] < 1 || grid[axis] > most) {
      return refuse(hipErrorInvalidConfiguration, kernel, "gridDim.", "xyz"[axis], " is ", grid[axis],
                    ", but must be from 1 to ", most);
    }
  }
  const std::int64_t threads = block[0] * block[1] * block[2];
  if (threads > cpu::max_block_threads) {
    return refuse(hipErrorInvalidConfiguration, kernel, "a block has ", threads, " threads, but the limit is ",
                  cpu::max_block_threads);
  }
  if (threads > kernel.launch_bound) {
    return refuse(hipErrorLaunchFailure, kernel, "a block has ", threads, " threads, but __launch_bounds__ allows ",
                  kernel.launch_bound);
  }
  if (launch.shared_bytes > max_shared_bytes || launch.shared_bytes + kernel.static_shared_bytes > max_shared_bytes) {
    return refuse(hipErrorInvalidValue, kernel, "a block has ", kernel.static_shared_bytes, " bytes of static and ",
                  launch.shared_bytes, " of dynamic shared memory, but the limit for both is ", max_shared_bytes);
  }
  return hipSuccess;
}

}  // namespace

void sheaf_kernel_register(const Kernel* kernel, int warp_size) {
  runtime::register_kernel_target("cpu", warp_size);
  const std::scoped_lock lock(registry().mutex);
  if (kernel->address != nullptr) registry().kernels.emplace(kernel->address, kernel);
}

void sheaf_kernel_unregister(const Kernel* kernel) {
  const std::scoped_lock lock(registry().mutex);
  const auto [first, end] = registry().kernels.equal_range(kernel->address);
  const auto found = std::find_if(first, end, [&](const auto& entry) { return entry.second == kernel; });
  if (found != end) registry().kernels.erase(found);
}

hipError_t sheaf_kernel_find(const char* routine, const void* address, const Kernel** kernel) {
  return abi::guard<hipError_t>(routine, [&] {
    const std::scoped_lock lock(registry().mutex);
    const auto found = registry().kernels.find(address);
    if (found == registry().kernels.end()) {
      return sheaf_kernel_set_error(hipErrorInvalidDeviceFunction, routine,
                                    message(address, " is not the address of a __global__ function").c_str());
    }
    *kernel = found->second;
    return hipSuccess;
  });
}

hipError_t sheaf_kernel_launch(const Kernel* kernel, const Configuration* configuration, void* const* arguments) {
  return abi::guard<hipError_t>("hipLaunchKernel", [&] {
    const Backend& backend = runtime::backend();
    runtime::check_kernel_target("cpu", backend.name);
    if (sheaf_kernel_state.scheduler != nullptr) sheaf_kernel_abort("a kernel cannot launch another");
    if (const hipError_t error = check_sizes(*kernel, *configuration); error != hipSuccess) return error;
    for (std::size_t index = 0; index < kernel->parameter_count; ++index) {
      require(arguments != nullptr && arguments[index] != nullptr, Fault::null_pointer, "kernel ", kernel->name,
              ": the address of argument ", index, " is null");
    }
    const auto [grid, block, shared_bytes, stream, is_cooperative] = *configuration;
    require(stream == nullptr || backend.streams.may_exist(abi::inner(stream)), Fault::bad_resource, "kernel ",
            kernel->name, ": the stream does not exist");
    const cpu::Launch launch{
        kernel, grid, block, shared_bytes, arguments, backend.devices.limit(Limit::stack), backend.is_checked};
    if (is_cooperative && launch.blocks() > cpu::blocks_at_once(launch)) {
      return refuse(hipErrorCooperativeLaunchTooLarge, *kernel, "a cooperative launch has ", launch.blocks(),
                    " blocks, but the CPU runs only ", cpu::blocks_at_once(launch), " at once");
    }
    cpu::submit_launch(launch, abi::inner(stream));
    return hipSuccess;
  });
}

// A core runs one block at a time. The answer is that of a GPU with the same limits, since programs size their grids
// by it.
hipError_t sheaf_kernel_occupancy(const Kernel* kernel, int block_size, size_t shared_bytes, int* blocks) {
  return abi::guard<hipError_t>("hipOccupancyMaxActiveBlocksPerMultiprocessor", [&] {
    pointee("numBlocks", blocks) = 0;
    require(block_size > 0, Fault::bad_size, "blockSize is ", block_size, ", but must be positive");
    if (std::cmp_greater(block_size, kernel->launch_bound) || shared_bytes > max_shared_bytes) return;
    const int warps = (block_size + cpu::warp_size - 1) / cpu::warp_size;
    const std::size_t shared = std::max<std::size_t>(1, shared_bytes + kernel->static_shared_bytes);
    *blocks =
        std::min(cpu::max_processor_threads / cpu::warp_size / warps, static_cast<int>(max_shared_bytes / shared));
  });
}

}  // namespace sheaf::kernel
