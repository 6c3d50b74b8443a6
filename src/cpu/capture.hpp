// Work that is being recorded. Not thread-safe.
#pragma once

#include <algorithm>
#include <atomic>
#include <map>
#include <thread>
#include <vector>

#include "core/error.hpp"
#include "cpu/device.hpp"

namespace sheaf::cpu {

/// The captured work that a stream or an event comes after: for each stream, the number of the last such task.
using Progress = std::map<Stream, std::size_t>;

inline void catch_up(Progress& progress, const Progress& other) {
  for (const auto& [stream, task] : other) progress[stream] = std::max(progress[stream], task);
}

class Capture {
 public:
  static inline std::atomic<int> open = 0;

  Capture(Stream origin, CaptureMode mode) : origin_(origin), mode_(mode) { ++open; }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { --open; }

  Stream origin() const { return origin_; }
  CaptureStatus status() const { return invalidated_ ? CaptureStatus::invalidated : CaptureStatus::active; }

  [[noreturn]] void invalidate(Fault fault, const char* cause) {
    invalidated_ = true;
    fail(fault, cause);
  }

  /// `progress` is the stream's own.
  void add(Task task, Stream stream, Progress& progress) {
    require(!invalidated_, Fault::capture_invalidated, "an earlier error invalidated the stream's capture");
    tasks_.push_back(std::move(task));
    progress[stream] = all_[stream] = tasks_.size();
  }

  /// Whether the calling thread, whose own mode is given, must not allocate or free until this capture ends.
  bool restricts(CaptureMode caller) const {
    if (caller == CaptureMode::relaxed) return false;
    return binds_this_thread() || (caller == CaptureMode::global && mode_ == CaptureMode::global);
  }

  /// The tasks, if the capture may end on this thread with its origin having come as far as `progress`.
  std::vector<Task> finish(const Progress& progress) {
    require(!invalidated_, Fault::capture_invalidated, "an earlier error invalidated the capture");
    require(mode_ == CaptureMode::relaxed || binds_this_thread(), Fault::capture_wrong_thread,
            "the capture began on another thread, and its mode is not relaxed");
    require(progress == all_, Fault::capture_unjoined, "the stream has not waited for work that was forked from it");
    return std::move(tasks_);
  }

 private:
  bool binds_this_thread() const { return mode_ != CaptureMode::relaxed && thread_ == std::this_thread::get_id(); }

  Stream origin_;
  CaptureMode mode_;
  std::thread::id thread_ = std::this_thread::get_id();
  bool invalidated_ = false;
  std::vector<Task> tasks_;
  Progress all_;
};

}  // namespace sheaf::cpu
