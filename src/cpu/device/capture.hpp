// Work that is being recorded. Not thread-safe.
//
// The host can allocate during a capture, and runs a graph's steps in order, so it has no need of a GPU's rules on
// capture modes and unjoined streams. Programs rely on that.
#pragma once

#include <atomic>
#include <vector>

#include "core/error.hpp"
#include "cpu/device/device.hpp"

namespace sheaf::cpu {

class Capture {
 public:
  static inline std::atomic<int> open = 0;

  explicit Capture(Stream origin) : origin_(origin) { ++open; }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { --open; }

  Stream origin() const { return origin_; }
  unsigned long long id() const { return id_; }
  CaptureStatus status() const { return invalidated_ ? CaptureStatus::invalidated : CaptureStatus::active; }

  [[noreturn]] void invalidate(Fault fault, const char* cause) {
    invalidated_ = true;
    fail(fault, cause);
  }

  void add(Step&& step) {
    require(!invalidated_, Fault::capture_invalidated, "an earlier error invalidated the stream's capture");
    steps_.push_back(std::move(step));
  }

  std::vector<Step> finish() {
    require(!invalidated_, Fault::capture_invalidated, "an earlier error invalidated the capture");
    return std::move(steps_);
  }

 private:
  static inline unsigned long long last_id = 0;

  unsigned long long id_ = ++last_id;
  Stream origin_;
  bool invalidated_ = false;
  std::vector<Step> steps_;
};

}  // namespace sheaf::cpu
