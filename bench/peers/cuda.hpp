// What the CUDA peers share.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>

#include "peers.hpp"

namespace sheaf::bench {

/// Success is zero in every CUDA library.
inline void cuda_ok(int status) {
  if (status != 0) throw std::runtime_error("a call to a CUDA library failed with status " + std::to_string(status));
}

/// Owns what `create` stores through its argument.
template <class Handle, class Create, class Status>
auto own(Create create, Status (*destroy)(Handle)) {
  Handle handle = nullptr;
  cuda_ok(create(&handle));
  return std::shared_ptr<std::remove_pointer_t<Handle>>(handle, destroy);
}

inline std::shared_ptr<void> cuda_memory(std::size_t bytes) {
  return own([=](void** block) { return cudaMalloc(block, bytes); }, cudaFree);
}

inline void await_null_stream() { cuda_ok(cudaStreamSynchronize(nullptr)); }

}  // namespace sheaf::bench
