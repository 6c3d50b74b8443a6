// Device memory for the arrays that an operation makes on its way.
#pragma once

#include <vector>

#include "sparse/operands.hpp"

namespace sheaf::sparse {

/// Its arrays are uninitialised, and live as long as it does.
class Storage {
 public:
  /// For the work of one call.
  explicit Storage(const Context& context) : memory_(context.backend.memory), stream_(context.stream) {}

  /// For an analysis or a plan, which later calls use on any stream.
  static Storage lasting(const Context& context) {
    require(!context.is_capturing(), Fault::capture_unsupported,
            "the call must allocate memory that outlasts it, which a stream that is being captured cannot do");
    Storage storage(context);
    storage.lasts_ = true;
    return storage;
  }

  template <class T>
  T* array(Index size) {
    return static_cast<T*>(blocks_.emplace_back(allocate(std::max<Index>(size, 1) * sizeof(T))).get());
  }

  Values values(ValueType type, Index size) { return {array<std::byte>(size * size_of(type)), type}; }

 private:
  std::shared_ptr<void> allocate(std::size_t bytes) {
    if (!lasts_) {
      return {memory_.acquire_scratch(bytes, stream_),
              [&memory = memory_, stream = stream_](void* block) { memory.release_scratch(block, stream); }};
    }
    return {memory_.allocate(MemoryKind::device, bytes), [&memory = memory_](void* block) {
              try {
                memory.free(block);
              } catch (const Error&) {
                // A reset of the device has freed it already.
              }
            }};
  }

  Memory& memory_;
  Stream stream_;
  bool lasts_ = false;
  std::vector<std::shared_ptr<void>> blocks_;
};

inline void copy_bytes(const Context& context, void* to, const void* from, Index bytes) {
  context.backend.memory.copy({.to = to, .from = from, .width = static_cast<std::size_t>(bytes)}, context.stream);
}

inline void fill_bytes(const Context& context, void* to, int byte, Index bytes) {
  context.backend.memory.fill({.to = to, .byte = byte, .width = static_cast<std::size_t>(bytes)}, context.stream);
}

}  // namespace sheaf::sparse
