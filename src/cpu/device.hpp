// The host in the role of a device.
#pragma once

#include <functional>
#include <utility>

#include "core/device.hpp"

namespace sheaf::cpu {

Devices& devices();
Memory& memory();
Streams& streams();

/// The two halves of a device reset.
void free_all_blocks();
void destroy_all_streams();

using Task = std::function<void()>;

/// Costs one load, so that streams cost nothing until a program captures one.
bool any_stream_is_capturing();

/// Adds the task to the stream's capture, or runs it if there is none.
void capture_or_run(Stream stream, Task task);

/// Queues work on a stream. The work must own everything it needs besides device memory.
template <class Work>
void submit(Stream stream, Work&& work) {
  if (any_stream_is_capturing()) return capture_or_run(stream, std::forward<Work>(work));
  work();
}

}  // namespace sheaf::cpu
