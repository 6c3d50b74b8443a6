// The variables and functions that a running kernel uses.
#include <sheaf/cpu_kernels.h>

#include <cstdio>
#include <cstdlib>

#include "cpu/launch/block_runner.hpp"

namespace sheaf::kernel {
namespace {

Scheduler& running(Scheduler* scheduler) {
  if (scheduler == nullptr) [[unlikely]] {
    sheaf_kernel_abort("host code has called a barrier or a warp operation");
  }
  return *scheduler;
}

/// A kernel has no way to fail.
template <class Use>
void* with_shared_memory(Use use) noexcept {
  try {
    return use(cpu::BlockRunner::of_this_thread().shared_memory());
  } catch (const std::exception& error) {
    sheaf_kernel_abort(error.what());
  }
}

}  // namespace

__thread Coordinates threadIdx;
__thread Coordinates blockIdx;
__thread Coordinates blockDim;
__thread Coordinates gridDim;
__thread State sheaf_kernel_state;

void* sheaf_kernel_static_shared(const Kernel* kernel, size_t bytes) {
  return with_shared_memory([&](cpu::SharedMemory& memory) { return memory.add(kernel, bytes); });
}

void* sheaf_kernel_dynamic_shared() {
  return with_shared_memory([](cpu::SharedMemory& memory) { return memory.dynamic(); });
}

void sheaf_kernel_barrier(Scheduler* scheduler) { running(scheduler).barrier(); }

int sheaf_kernel_counting_barrier(Scheduler* scheduler, int counts) {
  return running(scheduler).counting_barrier(counts != 0);
}

const Exchange* sheaf_kernel_exchange(Scheduler* scheduler, Lanes mask, unsigned long long value) {
  return &running(scheduler).exchange(mask, value);
}

void sheaf_kernel_yield(Scheduler* scheduler) {
  if (scheduler != nullptr) scheduler->yield();
}

void sheaf_kernel_abort(const char* reason) {
  if (const Scheduler* scheduler = sheaf_kernel_state.scheduler) {
    scheduler->report(threadIdx, reason);
  } else {
    std::fprintf(stderr, "sheaf: %s\n", reason);
  }
  std::abort();
}

}  // namespace sheaf::kernel
