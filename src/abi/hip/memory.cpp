#include <limits>
#include <utility>

#include "abi/hip/hip.hpp"
#include "check/audit.hpp"

namespace sheaf::abi {
namespace {

constexpr std::size_t largest_block = std::numeric_limits<std::ptrdiff_t>::max();

Memory& memory() { return runtime::backend().memory; }

/// Whether there is anything to allocate. If not, the block is null.
bool prepare(void** block, std::size_t bytes) {
  pointee("ptr", block) = nullptr;
  require(bytes <= largest_block, Fault::out_of_memory, bytes, " bytes are more than any machine has");
  return bytes > 0;
}

void allocate(MemoryKind kind, void** block, std::size_t bytes) {
  if (prepare(block, bytes)) *block = memory().allocate(kind, bytes);
}

/// Checks a hint's range, and tells whether it is memory that can move. A hint about any other is ignored.
bool is_managed(const ManagedRange& range) {
  check_pointer("dev_ptr", range.start);
  require(range.bytes > 0, Fault::bad_size, "count is 0");
  if (memory().locate(range.start).kind != MemoryKind::managed) return false;
  const Extent block = memory().extent(range.start);
  const std::size_t left = block.bytes - (static_cast<const char*>(range.start) - static_cast<char*>(block.start));
  require(range.bytes <= left, Fault::bad_size, "count is ", range.bytes, ", but the block ends after ", left,
          " bytes");
  return true;
}

void check_destination(int device) {
  static_assert(ManagedRange::host == hipCpuDeviceId);
  if (device != hipCpuDeviceId) checked_device(device);
}

void check_pitch(const char* name, std::size_t pitch, std::size_t width) {
  require(pitch >= width, Fault::bad_pitch, name, " is ", pitch, ", but the width is ", width, " bytes");
}

void audit_copy(const Copy& copy, hipMemcpyKind kind) {
  const auto reader = [kind](hipMemcpyKind also_on_host) {
    if (kind == hipMemcpyDefault) return check::Reader::either;
    return kind == hipMemcpyHostToHost || kind == also_on_host ? check::Reader::host : check::Reader::device;
  };
  // A box must lie in one block. Only its slices can tell whether the two sides overlap.
  const auto audit_span = [&](const char* name, const void* start, std::size_t rows, std::size_t pitch) {
    const Layout span = check::pitched(copy.width, (copy.depth - 1) * rows + copy.height, pitch);
    check::audit(runtime::backend(), nullptr, {name, start, 1, span, false, check::Reader::either});
  };
  if (copy.depth > 1) {
    audit_span("the destination", copy.to, copy.to_rows, copy.to_pitch);
    audit_span("the source", copy.from, copy.from_rows, copy.from_pitch);
  }
  for (std::size_t index = 0; index < copy.depth; ++index) {
    check::audit_copy(runtime::backend(), copy.slice(index), {"the destination", reader(hipMemcpyDeviceToHost)},
                      {"the source", reader(hipMemcpyHostToDevice)}, Fault::bad_direction);
  }
}

void audit_fill(const void* to, std::size_t element_bytes, Layout layout) {
  check::audit(runtime::backend(), nullptr, {"the destination", to, static_cast<Index>(element_bytes), layout, true});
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
  try {
    if (*block != nullptr) note_pin_flags(*block, flags);
  } catch (...) {
    memory().free(std::exchange(*block, nullptr));
    throw;
  }
}

void allocate_pitched(void** block, std::size_t* pitch, std::size_t width, std::size_t height) {
  check_pointer("pitch", pitch);
  *pitch = (std::min(width, largest_block) + Memory::alignment - 1) / Memory::alignment * Memory::alignment;
  require(height == 0 || *pitch <= largest_block / height, Fault::out_of_memory, height, " rows of ", width,
          " bytes are more than any machine has");
  allocate(MemoryKind::device, block, *pitch * height);
}

void allocate_pitched(void** block, std::size_t* pitch, std::size_t width, std::size_t height, unsigned element_bytes) {
  require(width > 0 && height > 0, Fault::bad_size, "the width or the height is 0");
  require(element_bytes == 4 || element_bytes == 8 || element_bytes == 16, Fault::bad_value, "elementSizeBytes is ",
          element_bytes, ", but must be 4, 8 or 16");
  allocate_pitched(block, pitch, width, height);
}

void free_block(void* block) {
  if (block == nullptr) return;
  memory().free(block);
  forget_pin_flags(block);
}

void allocate_on(void** block, std::size_t bytes, hipStream_t stream) {
  if (prepare(block, bytes)) *block = memory().allocate_on(inner(stream), bytes, nullptr);
}

void allocate_on(void** block, std::size_t bytes, hipMemPool_t pool, hipStream_t stream) {
  const bool is_wanted = prepare(block, bytes);
  const Pool source = checked_pool(pool);
  if (is_wanted) *block = memory().allocate_on(inner(stream), bytes, source);
}

void free_on(void* block, hipStream_t stream) {
  if (block != nullptr) memory().free_on(inner(stream), block);
}

void pin(void* block, std::size_t bytes, unsigned flags) {
  check_pointer("hostPtr", block);
  require(bytes > 0, Fault::bad_size, "sizeBytes is 0");
  check_flags(flags,
              hipHostRegisterPortable | hipHostRegisterMapped | hipHostRegisterIoMemory | hipHostRegisterReadOnly);
  memory().pin(block, bytes);
  try {
    note_pin_flags(block, flags);
  } catch (...) {
    memory().unpin(block);
    throw;
  }
}

void unpin(void* block) {
  check_pointer("hostPtr", block);
  memory().unpin(block);
  forget_pin_flags(block);
}

void memory_use(std::size_t* free, std::size_t* total) {
  const MemoryUse use = memory().use();
  if (free != nullptr) *free = use.free;
  if (total != nullptr) *total = use.total;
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
  if (runtime::backend().is_checked) audit_copy(copy, kind);
  transfer(timing, [&](Memory& target) { target.copy(copy, timing.stream); });
}

void fill(const Fill& fill, Timing timing) {
  if (fill.width == 0 || fill.height == 0) return;
  check_pointer("dst", fill.to);
  require(fill.pitch >= fill.width, Fault::bad_value, "pitch is ", fill.pitch, ", but the width is ", fill.width);
  if (runtime::backend().is_checked) {
    audit_fill(fill.to, 1, check::pitched(fill.width, (fill.depth - 1) * fill.rows + fill.height, fill.pitch));
  }
  transfer(timing, [&](Memory& target) { target.fill(fill, timing.stream); });
}

void fill_words(const WordFill& fill, Timing timing) {
  if (fill.count == 0) return;
  check_pointer("the destination", fill.to);
  require(reinterpret_cast<std::uintptr_t>(fill.to) % fill.word_bytes == 0, Fault::bad_value, "the destination ",
          fill.to, " is not aligned to ", fill.word_bytes, " bytes");
  if (runtime::backend().is_checked) audit_fill(fill.to, fill.word_bytes, check::pitched(fill.count, 1, fill.count));
  transfer(timing, [&](Memory& target) { target.fill_words(fill, timing.stream); });
}

void advise(const ManagedRange& range, hipMemoryAdvise advice) {
  const bool managed = is_managed(range);
  // Managed memory is always coherent, which is all that coarse grain would give up.
  if (advice == hipMemAdviseSetCoarseGrain || advice == hipMemAdviseUnsetCoarseGrain) return;
  const auto decoded = decode_range<Advice>("advice", advice, hipMemAdviseSetReadMostly, hipMemAdviseUnsetAccessedBy);
  const bool names_device = decoded != Advice::read_mostly && decoded != Advice::not_read_mostly;
  if (names_device) check_destination(range.device);
  if (managed) memory().advise({range.start, range.bytes, names_device ? range.device : ManagedRange::host}, decoded);
}

void prefetch(const ManagedRange& range, hipStream_t stream) {
  const bool managed = is_managed(range);
  check_destination(range.device);
  if (managed) memory().prefetch(range, inner(stream));
}

}  // namespace sheaf::abi
