// The work area that a hipFFT plan allocates for itself.
#pragma once

#include <mutex>

#include "runtime/context.hpp"
#include "runtime/lasting_block.hpp"

namespace sheaf::abi {

/// Executions on different streams take turns with it. A graph that captures one keeps the memory.
class OwnWorkArea {
 public:
  OwnWorkArea(const Backend& backend, std::size_t bytes)
      : streams_(backend.streams), block_(backend, bytes), is_free_(streams_.create_event(false, false)) {}
  OwnWorkArea(const OwnWorkArea&) = delete;
  OwnWorkArea& operator=(const OwnWorkArea&) = delete;

  ~OwnWorkArea() {
    try {
      if (!block_.is_lost()) streams_.destroy(is_free_);
    } catch (const std::exception&) {
      // A static destructor may come after CUDA's own, which has freed everything.
    }
  }

  /// Calls `queue` with the area's address.
  void use(const runtime::Context& context, auto queue) {
    require(!block_.is_lost(), Fault::launch_failure, "the device has been reset since the plan was made");
    const std::scoped_lock lock(mutex_);
    block_.retain(context.stream);
    const bool takes_turn = !context.is_capturing();
    if (takes_turn) streams_.wait(context.stream, is_free_);
    queue(block_.data());
    if (takes_turn) streams_.record(is_free_, context.stream);
  }

 private:
  Streams& streams_;
  runtime::LastingBlock block_;
  Event is_free_;
  std::mutex mutex_;
};

}  // namespace sheaf::abi
