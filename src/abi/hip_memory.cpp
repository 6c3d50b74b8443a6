#include <limits>

#include "abi/hip.hpp"

namespace sheaf::abi {
namespace {

constexpr std::size_t largest_block = std::numeric_limits<std::ptrdiff_t>::max();

Memory& memory() { return runtime::backend().memory; }

void allocate(MemoryKind kind, void** block, std::size_t bytes) {
  pointee("ptr", block) = nullptr;
  require(bytes <= largest_block, Fault::out_of_memory, bytes, " bytes are more than any machine has");
  if (bytes > 0) *block = memory().allocate(kind, bytes);
}

void check_pitch(const char* name, std::size_t pitch, std::size_t width) {
  require(pitch >= width, Fault::bad_pitch, name, " is ", pitch, ", but the width is ", width, " bytes");
}

template <class Queue>
void transfer(Timing timing, Queue queue) {
  const Backend& backend = runtime::backend();
  require(!timing.awaited || timing.stream == nullptr ||
              backend.streams.capture_status(timing.stream) == CaptureStatus::none,
          Fault::capture_unsupported, "the call waits, which a stream that is being captured cannot do");
  queue(backend.memory);
  if (timing.awaited) backend.streams.synchronize(timing.stream);
}

}  // namespace

void allocate_device(void** block, std::size_t bytes) { allocate(MemoryKind::device, block, bytes); }

void allocate_managed(void** block, std::size_t bytes, unsigned flags) {
  require(flags == hipMemAttachGlobal || flags == hipMemAttachHost, Fault::bad_value, "flags is ", flags,
          ", but must be hipMemAttachGlobal or hipMemAttachHost");
  allocate(MemoryKind::managed, block, bytes);
}

// Pinned memory is always portable, mapped and coherent, which satisfies every flag.
void allocate_pinned(void** block, std::size_t bytes, unsigned flags) {
  check_flags(flags, hipHostMallocPortable | hipHostMallocMapped | hipHostMallocWriteCombined | hipHostMallocNumaUser |
                         hipHostMallocCoherent | hipHostMallocNonCoherent);
  allocate(MemoryKind::pinned, block, bytes);
}

void allocate_pitched(void** block, std::size_t* pitch, std::size_t width, std::size_t height) {
  check_pointer("pitch", pitch);
  *pitch = (std::min(width, largest_block) + Memory::alignment - 1) / Memory::alignment * Memory::alignment;
  require(height == 0 || *pitch <= largest_block / height, Fault::out_of_memory, height, " rows of ", width,
          " bytes are more than any machine has");
  allocate(MemoryKind::device, block, *pitch * height);
}

void free_block(void* block) {
  if (block != nullptr) memory().free(block);
}

void pin(void* block, std::size_t bytes, unsigned flags) {
  check_pointer("hostPtr", block);
  require(bytes > 0, Fault::bad_size, "sizeBytes is 0");
  check_flags(flags,
              hipHostRegisterPortable | hipHostRegisterMapped | hipHostRegisterIoMemory | hipHostRegisterReadOnly);
  memory().pin(block, bytes);
}

void unpin(void* block) {
  check_pointer("hostPtr", block);
  memory().unpin(block);
}

void memory_use(std::size_t* free, std::size_t* total) {
  const MemoryUse use = memory().use();
  if (free != nullptr) *free = use.free;
  if (total != nullptr) *total = use.total;
}

void pointer_attributes(hipPointerAttribute_t* attributes, const void* address) {
  check_pointer("attributes", attributes);
  check_pointer("ptr", address);
  const auto [kind, device] = memory().locate(address);
  void* self = const_cast<void*>(address);
  switch (kind) {
    case MemoryKind::unregistered:
      *attributes = {hipMemoryTypeUnregistered, hipInvalidDeviceId, nullptr, nullptr, 0, 0};
      break;
    case MemoryKind::pinned:
      *attributes = {hipMemoryTypeHost, device, self, self, 0, 0};
      break;
    case MemoryKind::device:
      *attributes = {hipMemoryTypeDevice, device, self, nullptr, 0, 0};
      break;
    case MemoryKind::managed:
      *attributes = {hipMemoryTypeManaged, device, self, self, 1, 0};
      break;
  }
}

// Addresses are unified, so the back end finds the direction for itself.
void copy(const Copy& copy, hipMemcpyKind kind, Timing timing) {
  const auto direction = static_cast<int>(kind);
  require((direction >= hipMemcpyHostToHost && direction <= hipMemcpyDefault) || kind == hipMemcpyDeviceToDeviceNoCU,
          Fault::bad_direction, "kind is ", direction, ", which is not one of its enumerators");
  check_pitch("dpitch", copy.to_pitch, copy.width);
  check_pitch("spitch", copy.from_pitch, copy.width);
  if (copy.width == 0 || copy.height == 0) return;
  check_pointer("the destination", copy.to);
  check_pointer("the source", copy.from);
  transfer(timing, [&](Memory& target) { target.copy(copy, timing.stream); });
}

void fill(const Fill& fill, Timing timing) {
  if (fill.width == 0 || fill.height == 0) return;
  check_pointer("dst", fill.to);
  require(fill.pitch >= fill.width, Fault::bad_value, "pitch is ", fill.pitch, ", but the width is ", fill.width);
  transfer(timing, [&](Memory& target) { target.fill(fill, timing.stream); });
}

}  // namespace sheaf::abi
