// Takes turns among the threads of one block, once one of them has had to wait for the others.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <random>
#include <utility>

#include "cpu/launch/fiber_pool.hpp"
#include "cpu/launch/launch.hpp"
#include "cpu/launch/warp.hpp"

namespace sheaf::kernel {

/// A block starts as a loop over its threads, on the home fiber. The first thread that waits keeps that fiber, those
/// before it have returned, and each later one gets a fiber of its own. A warp runs until all its lanes wait for other
/// warps, and then the next one does.
///
/// It belongs to the system's thread that made it. Kernels know it only by name, which is why it is in their namespace.
struct Scheduler {
 public:
  /// `home` is the fiber that the blocks will start on.
  void begin_launch(const cpu::Launch& launch, cpu::Fiber& home, std::size_t stack_bytes);
  void end_launch();

  /// Runs the block that blockIdx names, with its threads in an order that the seed decides.
  void run_shuffled_block(std::uint32_t seed);

  /// For the home fiber, after the thread that left the loop has returned. Returns when all have.
  void finish_block();

  // What a kernel's thread calls.
  void barrier() {
    if (current_ == nullptr) [[unlikely]] {
      return first_barrier();
    }
    suspend();
  }

  int counting_barrier(bool counts);
  const Exchange& exchange(Lanes mask, unsigned long long value);
  void yield();

  /// Prints the text, after the names of the kernel, the block and that thread of it.
  void report(dim3 thread, const char* text) const;

  const cpu::Launch& launch() const { return *launch_; }
  const cpu::Fiber& running_fiber() const { return current_ == nullptr ? *home_ : current_->fiber; }

 private:
  using Clock = std::chrono::steady_clock;

  static constexpr int prefetch_distance = 3;
  static constexpr std::chrono::seconds patience{5};

  struct Thread {
    cpu::Fiber fiber;
    Progress* progress = nullptr;
    Coordinates index;
    unsigned lane;
  };

  void leave_loop() {
    if (current_ == nullptr) [[unlikely]] {
      spread_from(rank_of(thread_index_));
    }
  }

  /// Runs other threads until the current one is ready and has its turn. That the next lane is ready is a branch, not
  /// a search, so the processor need not wait for the answer.
  void suspend() {
    Thread* const last = current_;
    cpu::Warp& warp = *warp_;
    const Lanes next_lane = Lanes{2} << last->lane;
    if ((warp.ready & next_lane) == 0 || random_) [[unlikely]] {
      return resume_any();
    }
    last[prefetch_distance].fiber.prefetch();
    resume(last[1], warp.ready & ~next_lane);
  }

  /// `still_ready` are the warp's other lanes that are. The loads come first, because a processor that does not
  /// speculate past stores, as in many virtual machines, would otherwise wait for each in turn.
  void resume(Thread& next, Lanes still_ready) {
    Thread& last = *current_;
    State& state = state_;
    Coordinates& index = thread_index_;
    cpu::Warp& warp = *warp_;
    Progress* const last_progress = state.progress;
    Progress* const next_progress = next.progress;
    const Coordinates next_index = next.index;
    warp.ready = still_ready;
    current_ = &next;
    last.progress = last_progress;
    state.progress = next_progress;
    index = next_index;
    last.fiber.switch_to(next.fiber);
  }

  static void serve(void* set);
  unsigned rank_of(Coordinates index) const;
  void prepare_threads();
  void spread_from(unsigned first);
  [[gnu::noinline]] void first_barrier();
  void retire();
  void resume_any();
  void swap_fibers_with_set();
  bool find_ready_warp();
  void release_block();
  Coordinates index_of(const cpu::Warp& warp, Lanes lanes) const;
  void watch_barrier(const cpu::Warp& spinning);
  unsigned random_below(unsigned count);

  State& state_ = sheaf_kernel_state;
  Coordinates& thread_index_ = threadIdx;
  Thread* current_ = nullptr;  ///< Null while the block is a loop.
  cpu::Warp* warp_ = nullptr;
  std::optional<std::minstd_rand> random_;  ///< If the order is shuffled.

  const cpu::Launch* launch_ = nullptr;
  cpu::Fiber* home_ = nullptr;
  std::size_t stack_bytes_ = 0;
  cpu::BorrowedFibers fibers_;
  unsigned thread_count_ = 0;
  unsigned warp_size_ = 0;
  unsigned warp_count_ = 0;
  unsigned live_threads_ = 0;
  unsigned home_rank_ = 0;
  int counting_ = 0;                                ///< For the barrier that threads are arriving at.
  int counted_ = 0;                                 ///< For the last one.
  std::optional<Clock::time_point> stalled_since_;  ///< When some began to wait at it for others that spin.
  std::array<Thread, cpu::max_block_threads + prefetch_distance> threads_;
  std::array<cpu::Warp, cpu::max_block_threads / cpu::min_warp_size> warps_;
};

}  // namespace sheaf::kernel
