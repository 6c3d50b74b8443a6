// The launch of a program's own kernel on the host.
#pragma once

#include <sheaf/cpu_kernels.h>

#include "core/base.hpp"
#include "core/device.hpp"

namespace sheaf::cpu {

/// Its sizes are within the limits.
struct Launch {
  const kernel::Kernel* kernel;
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  void* const* arguments;
  std::size_t private_bytes;  ///< What the program has asked for with hipLimitStackSize.
  bool is_checked;

  Index blocks() const { return Index{grid.x} * grid.y * grid.z; }
};

/// How many of its blocks run side by side.
int blocks_at_once(const Launch& launch);

/// Queues it on the stream. The arguments are copied if it runs after this returns.
void submit_launch(const Launch& launch, Stream stream);

}  // namespace sheaf::cpu
