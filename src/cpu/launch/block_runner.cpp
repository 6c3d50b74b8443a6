#include "cpu/launch/block_runner.hpp"

#include <pthread.h>

#include <cstdio>
#include <limits>

#include "core/error.hpp"

namespace sheaf::cpu {
namespace {

using kernel::Coordinate;
using kernel::Mode;

/// Twice what AMD's GPUs allow a thread, since the host's code and a sanitizer's take more.
constexpr std::size_t least_stack_bytes = std::size_t{256} << 10;
constexpr std::size_t most_private_bytes = std::numeric_limits<std::ptrdiff_t>::max();

// It has no destructor, because a program's own destructors may launch kernels after that would have run.
thread_local BlockRunner* own_runner = nullptr;

kernel::Coordinates coordinates(dim3 value) { return {Coordinate{value.x}, Coordinate{value.y}, Coordinate{value.z}}; }

bool runs_block_loops() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2");
#else
  return true;
#endif
}

/// Takes the place of Kernel::run_block.
void run_each_thread(const Launch& launch) {
  for (unsigned z = 0; z < launch.block.z; ++z) {
    for (unsigned y = 0; y < launch.block.y; ++y) {
      for (unsigned x = 0; x < launch.block.x; ++x) {
        kernel::threadIdx = coordinates({x, y, z});
        launch.kernel->run_thread(launch.arguments);
        if (kernel::sheaf_kernel_state.mode != Mode::loop) return;
      }
    }
  }
}

}  // namespace

BlockRunner::BlockRunner() : watch_(report_overflow) {}

BlockRunner& BlockRunner::of_this_thread() {
  if (own_runner != nullptr) return *own_runner;
  static const pthread_key_t ending = [] {
    pthread_key_t key{};
    const auto end = [](void* /*value of the key*/) { delete std::exchange(own_runner, nullptr); };
    require(pthread_key_create(&key, end) == 0, Fault::out_of_memory, "the process has no thread key left");
    return key;
  }();
  if (pthread_setspecific(ending, &own_runner) != 0) throw std::bad_alloc();
  return *(own_runner = new BlockRunner);
}

void BlockRunner::run(const Launch& launch, Index first, Index end) {
  const std::size_t stack_bytes = least_stack_bytes + std::min(launch.private_bytes, most_private_bytes);
  if (stack_bytes != stack_bytes_) home_ = Fiber(stack_bytes, 0, serve, this);
  stack_bytes_ = stack_bytes;
  first_ = first;
  end_ = end;
  ++runs_;
  shared_.resize_dynamic(launch.shared_bytes);
  scheduler_.begin_launch(launch, home_, stack_bytes);
  caller_.switch_to(home_);
  scheduler_.end_launch();
}

void BlockRunner::serve(void* runner) {
  BlockRunner& self = *static_cast<BlockRunner*>(runner);
  while (true) {
    self.run_blocks(self.scheduler_.launch());
    self.home_.switch_to(self.caller_);
  }
}

void BlockRunner::run_blocks(const Launch& launch) {
  const dim3 grid = launch.grid;
  kernel::gridDim = coordinates(grid);
  kernel::blockDim = coordinates(launch.block);
  dim3 at(static_cast<unsigned>(first_ % grid.x), static_cast<unsigned>(first_ / grid.x % grid.y),
          static_cast<unsigned>(first_ / grid.x / grid.y));
  for (Index block = first_; block < end_; ++block) {
    kernel::blockIdx = coordinates(at);
    if (launch.is_checked) {
      shared_.poison(*launch.kernel);
      // Neighbouring seeds would start the generator alike, so they are spread by the golden ratio.
      scheduler_.run_shuffled_block((static_cast<std::uint32_t>(block) + (runs_ << 16)) * 0x9e3779b9U);
    } else {
      run_block(launch, at.x);
    }
    if (++at.x < grid.x) continue;
    at.x = 0;
    if (++at.y < grid.y) continue;
    at.y = 0;
    ++at.z;
  }
}

void BlockRunner::run_block(const Launch& launch, Index x) {
  const bool fits_int = (x + 1) * launch.block.x <= std::numeric_limits<int>::max();
  if (launch.kernel->run_block != nullptr && fits_int && runs_block_loops()) {
    launch.kernel->run_block(launch.arguments);
  } else {
    run_each_thread(launch);
  }
  if (kernel::sheaf_kernel_state.mode != Mode::loop) scheduler_.finish_block();
}

void BlockRunner::report_overflow(const void* address) {
  const kernel::Scheduler* running = kernel::sheaf_kernel_state.scheduler;
  if (running == nullptr || !running->running_fiber().stack().guards(address)) return;
  std::array<char, 160> reason{};
  std::snprintf(reason.data(), reason.size(),
                "the thread's stack of %zu bytes has overflowed; hipDeviceSetLimit(hipLimitStackSize, n) adds n bytes",
                own_runner->stack_bytes_);
  kernel::sheaf_kernel_abort(reason.data());
}

}  // namespace sheaf::cpu
