// What a back end offers besides kernels: devices, memory, streams, events and graphs.
// A method that fails throws an Error.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/pools.hpp"

namespace sheaf {

// Opaque to all but the back end that made them; under CUDA they are CUDA's own handles.
using Stream = struct StreamObject*;
using Event = struct EventObject*;
using Graph = struct GraphObject*;
using Node = struct NodeObject*;
using Executable = struct ExecutableObject*;

/// A quantity that does not apply to the device is zero.
struct DeviceProperties {
  std::string name;
  std::string architecture;
  std::array<char, 16> uuid{};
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
  bool concurrent_managed_access = false;
};

/// The memory that a device sets aside for the kernels of the program itself.
enum class Limit { stack, print_buffer, heap };

/// What can be asked about the way from one device to another.
enum class Link { rank, gives_access, has_atomics, gives_array_access };

class Devices {
 public:
  virtual ~Devices() = default;

  virtual int count() = 0;
  virtual int current() = 0;
  virtual void select(int device) = 0;
  virtual DeviceProperties properties(int device) = 0;
  virtual void synchronize() = 0;
  virtual std::size_t limit(Limit which) = 0;
  virtual void set_limit(Limit which, std::size_t bytes) = 0;
  /// How the host waits for the current device: one of HIP's hipDeviceSchedule flags, which are CUDA's too.
  virtual unsigned schedule() = 0;
  virtual void set_schedule(unsigned flag) = 0;
  // These two are for different devices.
  virtual int link(int device, int peer, Link which) = 0;
  /// Lets the current device's kernels reach the peer's memory, or stops that.
  virtual void set_peer_access(int peer, bool is_enabled) = 0;
  /// Frees everything that was made on the current device.
  virtual void reset() = 0;
};

/// Only checked mode remembers what has been freed.
enum class MemoryKind { unregistered, pinned, device, managed, freed };

struct Placement {
  MemoryKind kind;
  int device;
};

/// An allocated or pinned block. No other has had its serial number.
struct Extent {
  void* start;
  std::size_t bytes;
  std::uint64_t serial;
};

struct MemoryUse {
  std::size_t free;
  std::size_t total;
};

/// `depth` slices of `height` runs of `width` bytes. The runs are a pitch apart, and the slices a number of rows.
/// Either side may be host or device memory.
struct Copy {
  void* to;
  const void* from;
  std::size_t width;
  std::size_t height = 1;
  std::size_t to_pitch = width;
  std::size_t from_pitch = width;
  std::size_t depth = 1;
  std::size_t to_rows = height;
  std::size_t from_rows = height;

  Copy slice(std::size_t index) const {
    return {static_cast<char*>(to) + index * to_rows * to_pitch,
            static_cast<const char*>(from) + index * from_rows * from_pitch,
            width,
            height,
            to_pitch,
            from_pitch};
  }
};

struct Fill {
  void* to;
  int byte;
  std::size_t width;
  std::size_t height = 1;
  std::size_t pitch = width;
  std::size_t depth = 1;
  std::size_t rows = height;

  Fill slice(std::size_t index) const {
    return {static_cast<char*>(to) + index * rows * pitch, byte, width, height, pitch};
  }
};

/// `count` copies of a word of 2 or 4 bytes.
struct WordFill {
  void* to;
  std::uint32_t word;
  std::size_t word_bytes;
  std::size_t count;
};

/// A part of a managed block, and the device that a hint about it concerns.
struct ManagedRange {
  static constexpr int host = -1;

  const void* start;
  std::size_t bytes;
  int device;
};

enum class Advice { read_mostly, not_read_mostly, preferred, not_preferred, accessed_by, not_accessed_by };

class Memory {
 public:
  /// Every allocation is aligned to this many bytes.
  static constexpr std::size_t alignment = 256;

  virtual ~Memory() = default;

  virtual void* allocate(MemoryKind kind, std::size_t bytes) = 0;
  virtual void free(void* block) = 0;
  /// Device memory whose life is ordered with a stream. Under capture these calls become steps of the graph. A null
  /// pool stands for the current one.
  virtual void* allocate_on(Stream stream, std::size_t bytes, Pool pool) = 0;
  virtual void free_on(Stream stream, void* block) = 0;
  virtual Pools& pools() = 0;
  virtual void pin(void* block, std::size_t bytes) = 0;
  virtual void unpin(void* block) = 0;
  /// Answers for any address inside a block.
  virtual Placement locate(const void* address) = 0;
  /// For an address that is not unregistered.
  virtual Extent extent(const void* address) = 0;
  virtual MemoryUse use() = 0;
  virtual void advise(const ManagedRange& range, Advice advice) = 0;
  virtual void prefetch(const ManagedRange& range, Stream stream) = 0;

  virtual void copy(const Copy& copy, Stream stream) = 0;
  virtual void fill(const Fill& fill, Stream stream) = 0;
  virtual void fill_words(const WordFill& fill, Stream stream) = 0;

  /// Device memory for the work that is queued on `stream` between these two calls, under capture too.
  virtual void* acquire_scratch(std::size_t bytes, Stream stream) = 0;
  virtual void release_scratch(void* block, Stream stream) noexcept = 0;
};

enum class CaptureMode { global, thread_local_only, relaxed };
enum class CaptureStatus { none, active, invalidated };

/// A lower number is a higher priority.
struct Priorities {
  int least;
  int greatest;
};

class Streams {
 public:
  virtual ~Streams() = default;

  /// A blocking stream is ordered with the null stream. A priority out of range becomes the nearest one.
  virtual Stream create(bool blocking, int priority) = 0;
  virtual void destroy(Stream stream) = 0;
  /// False only if the back end can tell that this is no live stream.
  virtual bool may_exist(Stream stream) = 0;
  virtual bool is_blocking(Stream stream) = 0;
  virtual Priorities priorities() = 0;
  virtual int priority(Stream stream) = 0;
  virtual int device_of(Stream stream) = 0;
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
  /// For a stream that is being captured: a number that no other capture has had.
  virtual unsigned long long capture_id(Stream stream) = 0;
  /// Sets whose captures keep the calling thread from allocating and freeing, and returns the last setting.
  virtual CaptureMode exchange_capture_mode(CaptureMode mode) = 0;
  /// If the stream is being captured, keeps `owned` alive for as long as the graph, or anything made from it.
  virtual void retain(Stream stream, std::shared_ptr<const void> owned) = 0;

  virtual Graph create_graph() = 0;
  /// Adds a node that runs a copy of `child` after the nodes `after`. Without a child it runs nothing.
  virtual Node add_node(Graph graph, const std::vector<Node>& after, Graph child) = 0;
  virtual void destroy(Graph graph) = 0;
  /// `flags` are HIP's hipGraphInstantiateFlags, which are CUDA's too.
  virtual Executable instantiate(Graph graph, unsigned long long flags) = 0;
  virtual void launch(Executable executable, Stream stream) = 0;
  virtual void destroy(Executable executable) = 0;
};

}  // namespace sheaf
