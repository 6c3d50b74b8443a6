// The host in the role of a device.
#pragma once

#include <forward_list>
#include <functional>
#include <utility>

#include "core/base.hpp"
#include "core/device.hpp"

namespace sheaf::cpu {

Devices& devices();
Memory& memory();
Streams& streams();

/// The two halves of a device reset.
void free_all_blocks();
void destroy_all_streams();

/// Whether the address is in a block that the back end knows, scratch memory and a graph's blocks included.
bool is_registered(const void* address);

using Task = std::function<void()>;

struct Step {
  /// What happens to it outside a capture.
  enum class Kind {
    kernel,         ///< It runs at once, unless it must follow a host function that has not returned.
    awaited,        ///< The caller waits for its turn and runs it.
    host_function,  ///< It runs on another thread, since it may wait for what the caller does next.
  };

  Task task;
  Kind kind = Kind::kernel;
};

/// Whether any stream is being captured or has work queued. It costs two loads, so that streams cost nothing until
/// then.
bool may_defer();

/// Whether a kernel on this stream would run only after its call has returned.
bool defers(Stream stream);

/// Adds the step to the stream's capture or its queue, or runs it.
void submit_step(Stream stream, Step step);

/// Queues work on a stream. The work must own everything it needs besides device memory.
template <class Work>
void submit(Stream stream, Work&& work) {
  if (may_defer()) return submit_step(stream, {std::forward<Work>(work)});
  work();
}

/// Takes over the owners, if the stream has queued work that may need them.
void keep_for_queued_work(Stream stream, std::forward_list<std::shared_ptr<void>>& owners) noexcept;

}  // namespace sheaf::cpu
