// Temporary device memory.
#pragma once

#include <algorithm>

#include "core/base.hpp"
#include "core/device.hpp"
#include "core/error.hpp"

namespace sheaf {

/// A workspace that the caller provided, handed out like a stack. Without memory, it only adds up what is asked of it.
struct Arena {
  std::byte* memory = nullptr;
  Index size = 0;
  Index used = 0;
  Index most_used = 0;

  void* take(Index bytes) {
    constexpr Index unit = 64;
    const Index before = used;
    const Index after = used + round_up(bytes, unit);
    require(memory == nullptr || after <= size, Fault::out_of_memory, "the call needs a workspace of at least ", after,
            " bytes, but the handle's has ", size);
    used = after;
    most_used = std::max(most_used, used);
    return memory == nullptr ? static_cast<void*>(this) : memory + before;
  }
};

/// An uninitialised array for the work that is queued on one stream while this object lives.
/// That work may run later, or be replayed from a graph.
template <class T>
class Scratch {
 public:
  /// It comes from the arena, if there is one.
  Scratch(Memory& memory, Stream stream, Index size, Arena* arena = nullptr)
      : memory_(memory), stream_(stream), arena_(arena), mark_(arena != nullptr ? arena->used : 0) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements may be pointers.
    const Index bytes = std::max<Index>(size, 1) * static_cast<Index>(sizeof(T));
    data_ = arena != nullptr ? arena->take(bytes) : memory.acquire_scratch(static_cast<std::size_t>(bytes), stream);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (arena_ != nullptr) {
      arena_->used = mark_;
    } else {
      memory_.release_scratch(data_, stream_);
    }
  }

  T* data() const { return static_cast<T*>(data_); }

 private:
  Memory& memory_;
  Stream stream_;
  Arena* arena_;
  Index mark_;
  void* data_;
};

}  // namespace sheaf
