// Temporary device memory.
#pragma once

#include <algorithm>

#include "core/base.hpp"
#include "core/device.hpp"

namespace sheaf {

/// An uninitialised array for the work that is queued on one stream while this object lives.
/// That work may run later, or be replayed from a graph.
template <class T>
class Scratch {
 public:
  Scratch(Memory& memory, Stream stream, Index size)
      : memory_(memory),
        stream_(stream),
        data_(memory.acquire_scratch(static_cast<std::size_t>(std::max<Index>(size, 1)) * sizeof(T), stream)) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { memory_.release_scratch(data_, stream_); }

  T* data() const { return static_cast<T*>(data_); }

 private:
  Memory& memory_;
  Stream stream_;
  void* data_;
};

}  // namespace sheaf
