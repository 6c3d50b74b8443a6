#include "cpu/launch/scheduler.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdio>
#include <ios>
#include <span>

#include "core/error.hpp"

namespace sheaf::kernel {

void Scheduler::begin_launch(const cpu::Launch& launch, cpu::Fiber& home, std::size_t stack_bytes) {
  launch_ = &launch;
  home_ = &home;
  stack_bytes_ = stack_bytes;
  random_.reset();
  state_.scheduler = this;
}

void Scheduler::end_launch() {
  state_.scheduler = nullptr;
  if (fibers_ != nullptr) swap_fibers_with_set();
  fibers_.reset();
}

void Scheduler::swap_fibers_with_set() {
  for (unsigned rank = 0; rank < thread_count_; ++rank) std::swap(threads_[rank].fiber, fibers_->fibers[rank]);
}

unsigned Scheduler::rank_of(Coordinates index) const {
  return (index.z * launch_->block.y + index.y) * launch_->block.x + index.x;
}

void Scheduler::serve(void* set) {
  while (true) {
    Scheduler& self = *static_cast<Scheduler*>(static_cast<cpu::FiberSet*>(set)->user);
    self.launch_->kernel->run_thread(self.launch_->arguments);
    self.retire();
  }
}

/// What is the same for all blocks of the launch.
void Scheduler::prepare_threads() {
  const dim3 size = launch_->block;
  thread_count_ = size.x * size.y * size.z;
  warp_size_ = static_cast<unsigned>(cpu::warp_size.load());
  warp_count_ = (thread_count_ + warp_size_ - 1) / warp_size_;
  try {
    fibers_ = cpu::borrow_fibers(this, thread_count_, stack_bytes_, serve);
  } catch (const std::exception& error) {
    sheaf_kernel_abort(error.what());  // The block has begun, and cannot be taken back.
  }
  swap_fibers_with_set();
  unsigned rank = 0;
  for (unsigned z = 0; z < size.z; ++z) {
    for (unsigned y = 0; y < size.y; ++y) {
      for (unsigned x = 0; x < size.x; ++x, ++rank) {
        threads_[rank].index = {Coordinate{x}, Coordinate{y}, Coordinate{z}};
        threads_[rank].lane = rank & (warp_size_ - 1);
      }
    }
  }
}

/// Makes `first` the running thread, on the home fiber, and those after it ready.
void Scheduler::spread_from(unsigned first) {
  if (fibers_ == nullptr) prepare_threads();
  for (unsigned warp = 0; warp < warp_count_; ++warp) {
    const unsigned start = warp * warp_size_;
    const auto lanes_before = [&](unsigned rank) {
      return cpu::first_lanes(std::clamp(rank, start, start + warp_size_) - start);
    };
    warps_[warp].live = warps_[warp].ready = lanes_before(thread_count_) & ~lanes_before(first);
  }
  live_threads_ = thread_count_ - first;
  stalled_since_.reset();
  home_rank_ = first;
  current_ = &threads_[first];
  std::swap(current_->fiber, *home_);
  warp_ = &warps_[first / warp_size_];
  warp_->ready &= ~cpu::lane_bit(current_->lane);
  state_.mode = Mode::fibers;
}

void Scheduler::run_shuffled_block(std::uint32_t seed) {
  random_.emplace(seed);
  spread_from(0);
  warp_->ready |= cpu::lane_bit(0);
  warp_ = &warps_[random_below(warp_count_)];
  thread_index_ = current_->index;
  suspend();
  launch_->kernel->run_thread(launch_->arguments);
  finish_block();
}

void Scheduler::finish_block() {
  retire();
  std::swap(current_->fiber, *home_);
  current_ = nullptr;
  state_.mode = Mode::loop;
}

/// A fiber other than the home one returns from this when it is given a thread of another block.
void Scheduler::retire() {
  warp_->live &= ~cpu::lane_bit(current_->lane);
  if (--live_threads_ > 0) return suspend();
  if (current_ != &threads_[home_rank_]) resume(threads_[home_rank_], 0);
}

void Scheduler::first_barrier() {
  leave_loop();
  suspend();
}

int Scheduler::counting_barrier(bool counts) {
  counting_ += counts ? 1 : 0;
  barrier();
  return counted_;
}

const Exchange& Scheduler::exchange(Lanes mask, unsigned long long value) {
  leave_loop();
  if (mask != 0 && (mask & cpu::lane_bit(current_->lane)) == 0) [[unlikely]] {
    sheaf_kernel_abort(message("lane ", current_->lane, " of a warp of ", warp_size_,
                               " calls a warp operation whose mask, 0x", std::hex, mask, ", leaves it out")
                           .c_str());
  }
  const Exchange& result = warp_->arrive(current_->lane, mask, value, state_.progress);
  suspend();
  return result;
}

void Scheduler::yield() {
  leave_loop();
  warp_->yield(current_->lane, state_.progress);
  suspend();
}

void Scheduler::resume_any() {
  while (!find_ready_warp()) release_block();
  const int start = static_cast<int>(random_below(warp_size_));
  const auto lane =
      static_cast<unsigned>(std::countr_zero(std::rotr(warp_->ready, start)) + start) % cpu::max_warp_size;
  warp_->ready &= ~cpu::lane_bit(lane);
  Thread& next = threads_[(warp_ - warps_.data()) * warp_size_ + lane];
  if (&next != current_) resume(next, warp_->ready);
}

bool Scheduler::find_ready_warp() {
  if (warp_->ready != 0 || (warp_->waiting != 0 && warp_->complete_operation())) return true;
  const unsigned start = random_ ? random_below(warp_count_) : static_cast<unsigned>(warp_ - warps_.data());
  for (unsigned warp = start, left = warp_count_; left > 0; --left) {
    if (warps_[warp].ready != 0) {
      warp_ = &warps_[warp];
      return true;
    }
    if (++warp == warp_count_) warp = 0;
  }
  return false;
}

/// Called when no thread is ready. It makes those that have yielded ready, or else opens the barrier.
void Scheduler::release_block() {
  const std::span warps(warps_.data(), warp_count_);
  const auto stuck = std::ranges::find_if(warps, [](const cpu::Warp& warp) { return warp.waiting && !warp.yielded; });
  if (stuck != warps.end()) {
    const auto lane = static_cast<unsigned>(std::countr_zero(stuck->waiting));
    thread_index_ = index_of(*stuck, stuck->waiting);
    sheaf_kernel_abort(message("a barrier can never complete: this thread waits for the lanes 0x", std::hex,
                               stuck->mask_of(lane), " of its warp, and some of them wait at another barrier")
                           .c_str());
  }
  if (const auto spinning = std::ranges::find_if(warps, &cpu::Warp::yielded); spinning != warps.end()) {
    if (std::ranges::any_of(warps, &cpu::Warp::at_barrier)) watch_barrier(*spinning);
    for (cpu::Warp& warp : warps) warp.ready = std::exchange(warp.yielded, 0);
  } else {
    for (cpu::Warp& warp : warps) warp.ready = warp.live;
    counted_ = std::exchange(counting_, 0);
    stalled_since_.reset();
  }
  warp_ = &warps_[random_below(warp_count_)];
}

/// That of the first of the lanes.
Coordinates Scheduler::index_of(const cpu::Warp& warp, Lanes lanes) const {
  return threads_[(&warp - warps_.data()) * warp_size_ + std::countr_zero(lanes)].index;
}

/// Nothing can tell whether a thread will spin for ever, so this only says so once, and the kernel goes on.
void Scheduler::watch_barrier(const cpu::Warp& spinning) {
  static std::atomic_flag has_printed;
  if (!stalled_since_) stalled_since_ = Clock::now();
  if (Clock::now() - *stalled_since_ < patience || has_printed.test_and_set()) return;
  report(index_of(spinning, spinning.yielded),
         message("this thread has kept others at a barrier for ", patience.count(),
                 " s; if it waits for what they do after that, the barrier can never complete")
             .c_str());
}

void Scheduler::report(dim3 thread, const char* text) const {
  const dim3 block = blockIdx;
  std::fprintf(stderr, "sheaf: kernel %s, block (%u, %u, %u), thread (%u, %u, %u): %s\n", launch_->kernel->name,
               block.x, block.y, block.z, thread.x, thread.y, thread.z, text);
}

/// Zero, unless the order is shuffled.
unsigned Scheduler::random_below(unsigned count) {
  return random_ ? std::uniform_int_distribution<unsigned>(0, count - 1)(*random_) : 0;
}

}  // namespace sheaf::kernel
