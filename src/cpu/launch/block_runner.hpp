// What one of the system's threads needs to run the blocks of a program's kernels.
#pragma once

#include "core/base.hpp"
#include "cpu/launch/fault_watch.hpp"
#include "cpu/launch/scheduler.hpp"
#include "cpu/launch/shared_memory.hpp"

namespace sheaf::cpu {

/// Kernels never run on the thread's own stack, whose size is the program's choice.
class BlockRunner {
 public:
  /// It lasts until the thread ends.
  static BlockRunner& of_this_thread();

  /// Runs the blocks from `first` to `end` - 1, counted with x fastest.
  void run(const Launch& launch, Index first, Index end);

  SharedMemory& shared_memory() { return shared_; }

 private:
  BlockRunner();

  static void serve(void* runner);
  static void report_overflow(const void* address);
  void run_blocks(const Launch& launch);
  void run_block(const Launch& launch, Index x);

  FaultWatch watch_;
  SharedMemory shared_;
  Fiber caller_ = Fiber::of_thread();
  Fiber home_;
  std::size_t stack_bytes_ = 0;
  Index first_ = 0;
  Index end_ = 0;
  std::uint32_t runs_ = 0;
  kernel::Scheduler scheduler_;
};

}  // namespace sheaf::cpu
