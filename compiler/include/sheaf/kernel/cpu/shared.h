// What the rewriter binds a __shared__ variable to. A thread of the system runs one block at a time, so each has one
// copy of the variable.
#pragma once

#include "launch.h"

namespace sheaf {
namespace kernel {

template <class T>
T& dynamic_shared() {
  return *static_cast<T*>(sheaf_kernel_dynamic_shared());
}

template <class T>
T& static_shared(const Kernel* declared_in = nullptr) {
  static_assert(sizeof(T) <= max_shared_bytes, "a block has 65536 bytes of shared memory");
  return *static_cast<T*>(sheaf_kernel_static_shared(declared_in, sizeof(T)));
}

/// Adds a variable to the record of the kernel K, when the program is loaded.
template <class K, size_t bytes, int number>
struct SharedBytes {
  struct Count {
    Count() { Record<K>::kernel.static_shared_bytes += bytes; }
  };

  static Count counted;
};

template <class K, size_t bytes, int number>
typename SharedBytes<K, bytes, number>::Count SharedBytes<K, bytes, number>::counted
    __attribute__((init_priority(101)));

template <class T, class K, int number>
T& static_shared() {
  static_cast<void>(&SharedBytes<K, sizeof(T), number>::counted);
  return static_shared<T>(&Record<K>::kernel);
}

}  // namespace kernel
}  // namespace sheaf
