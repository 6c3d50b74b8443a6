// What a back end offers besides kernels: devices, memory, streams, events and graphs.
// A method that fails throws an Error.
#pragma once

#include <array>
#include <cstddef>
#include <string>

namespace sheaf {

// Opaque to all but the back end that made them; under CUDA they are CUDA's own handles.
using Stream = struct StreamObject*;
using Event = struct EventObject*;
using Graph = struct GraphObject*;
using Executable = struct ExecutableObject*;

/// A quantity that does not apply to the device is zero.
struct DeviceProperties {
  std::string name;
  std::string architecture;
  std::size_t memory = 0;
  std::size_t shared_memory_per_block = 0;
  std::size_t shared_memory_per_processor = 0;
  int major = 0;
  int minor = 0;
  int processors = 0;
  int clock_khz = 0;
  int memory_clock_khz = 0;
  int memory_bus_bits = 0;
  int l2_bytes = 0;
  int warp_size = 0;
  int registers_per_block = 0;
  int threads_per_block = 0;
  int threads_per_processor = 0;
  std::array<int, 3> block_limits{};
  std::array<int, 3> grid_limits{};
  int pci_domain = 0;
  int pci_bus = 0;
  int pci_device = 0;
  bool integrated = false;
};

class Devices {
 public:
  virtual ~Devices() = default;

  virtual int count() = 0;
  virtual int current() = 0;
  virtual void select(int device) = 0;
  virtual DeviceProperties properties(int device) = 0;
  virtual void synchronize() = 0;
  /// Frees everything that was made on the current device.
  virtual void reset() = 0;
};

enum class MemoryKind { unregistered, pinned, device, managed };

struct Placement {
  MemoryKind kind;
  int device;
};

struct MemoryUse {
  std::size_t free;
  std::size_t total;
};

/// `height` runs of `width` bytes, a pitch apart. Either side may be host or device memory.
struct Copy {
  void* to;
  const void* from;
  std::size_t width;
  std::size_t height = 1;
  std::size_t to_pitch = width;
  std::size_t from_pitch = width;
};

struct Fill {
  void* to;
  int byte;
  std::size_t width;
  std::size_t height = 1;
  std::size_t pitch = width;
};

class Memory {
 public:
  /// Every allocation is aligned to this many bytes.
  static constexpr std::size_t alignment = 256;

  virtual ~Memory() = default;

  virtual void* allocate(MemoryKind kind, std::size_t bytes) = 0;
  virtual void free(void* block) = 0;
  virtual void pin(void* block, std::size_t bytes) = 0;
  virtual void unpin(void* block) = 0;
  /// Answers for any address inside a block.
  virtual Placement locate(const void* address) = 0;
  virtual MemoryUse use() = 0;

  virtual void copy(const Copy& copy, Stream stream) = 0;
  virtual void fill(const Fill& fill, Stream stream) = 0;

  /// Device memory for the work that is queued on `stream` between these two calls, under capture too.
  virtual void* acquire_scratch(std::size_t bytes, Stream stream) = 0;
  virtual void release_scratch(void* block, Stream stream) noexcept = 0;
};

enum class CaptureMode { global, thread_local_only, relaxed };
enum class CaptureStatus { none, active, invalidated };

class Streams {
 public:
  virtual ~Streams() = default;

  /// A blocking stream is ordered with the null stream.
  virtual Stream create(bool blocking) = 0;
  virtual void destroy(Stream stream) = 0;
  /// False only if the back end can tell that this is no live stream.
  virtual bool may_exist(Stream stream) = 0;
  virtual bool is_blocking(Stream stream) = 0;
  virtual bool is_idle(Stream stream) = 0;
  virtual void synchronize(Stream stream) = 0;
  virtual void call(Stream stream, void (*function)(void*), void* argument) = 0;

  virtual Event create_event(bool timed, bool sleeping_wait) = 0;
  virtual void destroy(Event event) = 0;
  virtual void record(Event event, Stream stream) = 0;
  virtual void wait(Stream stream, Event event) = 0;
  virtual bool has_happened(Event event) = 0;
  virtual void synchronize(Event event) = 0;
  virtual float milliseconds(Event start, Event stop) = 0;

  virtual void begin_capture(Stream stream, CaptureMode mode) = 0;
  virtual Graph end_capture(Stream stream) = 0;
  virtual CaptureStatus capture_status(Stream stream) = 0;
  virtual void destroy(Graph graph) = 0;
  virtual Executable instantiate(Graph graph) = 0;
  virtual void launch(Executable executable, Stream stream) = 0;
  virtual void destroy(Executable executable) = 0;
};

}  // namespace sheaf
