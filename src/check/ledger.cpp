#include "check/ledger.hpp"

#include <algorithm>
#include <cstdio>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_set>

#include "core/error.hpp"
#include "core/fork_safe_mutex.hpp"

namespace sheaf::check {
namespace {

/// Every floating-point type reads these bytes as NaN, and every integer as -1.
constexpr int poison = 0xff;

const char* name_of(MemoryKind kind) {
  return kind == MemoryKind::pinned ? "pinned" : kind == MemoryKind::managed ? "managed" : "device";
}

/// Freed blocks that the back end has not been given yet, oldest first. They are known by their serial numbers, since a
/// program that calls CUDA itself can free them behind Sheaf's back. Not thread-safe.
class Quarantine {
 public:
  static constexpr std::size_t most_bytes = std::size_t{256} << 20;

  bool holds(const Extent& block) const { return serials_.contains(block.serial); }
  std::size_t bytes() const { return bytes_; }

  void add(const Extent& block) {
    blocks_.push_back(block);
    try {
      serials_.insert(block.serial);
    } catch (...) {
      blocks_.pop_back();
      throw;
    }
    bytes_ += block.bytes;
  }

  /// Takes out the oldest block, if more than `limit` bytes or too many blocks are held.
  std::optional<Extent> evict(std::size_t limit) {
    constexpr std::size_t most_blocks = 1024;
    if (blocks_.size() <= most_blocks && bytes_ <= limit) return {};
    const Extent block = blocks_.front();
    blocks_.pop_front();
    serials_.erase(block.serial);
    bytes_ -= block.bytes;
    return block;
  }

 private:
  std::deque<Extent> blocks_;
  std::unordered_set<std::uint64_t> serials_;
  std::size_t bytes_ = 0;
};

class Ledger final : public Memory {
 public:
  explicit Ledger(const Backend& backend) : backend_(backend), inner_(backend.memory) {}

  void* allocate(MemoryKind kind, std::size_t bytes) override {
    void* block = with_room([&] { return inner_.allocate(kind, bytes); });
    try {
      if (kind != MemoryKind::pinned) fill_now({block, poison, bytes});
      enter(block, {kind, bytes, false});
    } catch (...) {
      inner_.free(block);
      throw;
    }
    return block;
  }

  void free(void* block) override {
    refuse_if_freed(block);
    const std::optional<Entry> entry = strike_out(block);
    // A graph allocates at the same address in each launch, so a stream's blocks cannot be held back.
    if (!entry || entry->is_on_stream || entry->bytes > Quarantine::most_bytes) return inner_.free(block);
    try {
      // Freeing waits for the device. A plain wait would not do, since it breaks a capture that allows freeing.
      inner_.free(inner_.allocate(MemoryKind::device, 1));
      const std::scoped_lock lock(mutex_);
      freed_.add(inner_.extent(block));
    } catch (const std::exception&) {
      return inner_.free(block);
    }
    release_down_to(Quarantine::most_bytes);
  }

  void* allocate_on(Stream stream, std::size_t bytes, Pool pool) override {
    void* block = with_room([&] { return inner_.allocate_on(stream, bytes, pool); });
    try {
      inner_.fill({block, poison, bytes}, stream);
      enter(block, {MemoryKind::device, bytes, true});
    } catch (...) {
      inner_.free_on(stream, block);
      throw;
    }
    return block;
  }

  void free_on(Stream stream, void* block) override {
    refuse_if_freed(block);
    inner_.free_on(stream, block);
    strike_out(block);
  }

  Placement locate(const void* address) override {
    const Placement place = inner_.locate(address);
    const std::scoped_lock lock(mutex_);
    if (place.kind == MemoryKind::unregistered) {
      return captured(address) ? Placement{MemoryKind::device, backend_.devices.current()} : place;
    }
    return freed_.holds(inner_.extent(address)) ? Placement{MemoryKind::freed, place.device} : place;
  }

  Extent extent(const void* address) override {
    if (inner_.locate(address).kind != MemoryKind::unregistered) return inner_.extent(address);
    const std::scoped_lock lock(mutex_);
    return captured(address).value_or(Extent{});
  }

  MemoryUse use() override {
    const auto [free, total] = inner_.use();
    const std::scoped_lock lock(mutex_);
    return {std::min(free + freed_.bytes(), total), total};
  }

  void* acquire_scratch(std::size_t bytes, Stream stream) override {
    return with_room([&] { return inner_.acquire_scratch(bytes, stream); });
  }

  void release_scratch(void* block, Stream stream) noexcept override { inner_.release_scratch(block, stream); }
  Pools& pools() override { return inner_.pools(); }
  void pin(void* block, std::size_t bytes) override { inner_.pin(block, bytes); }
  void unpin(void* block) override { inner_.unpin(block); }
  void advise(const ManagedRange& range, Advice advice) override { inner_.advise(range, advice); }
  void prefetch(const ManagedRange& range, Stream stream) override { inner_.prefetch(range, stream); }
  void copy(const Copy& copy, Stream stream) override { inner_.copy(copy, stream); }
  void fill(const Fill& fill, Stream stream) override { inner_.fill(fill, stream); }
  void fill_words(const WordFill& fill, Stream stream) override { inner_.fill_words(fill, stream); }

  void note_reset() {
    release_down_to(0);
    const std::scoped_lock lock(mutex_);
    std::erase_if(live_, [&](const auto& each) { return inner_.locate(each.first).kind == MemoryKind::unregistered; });
  }

  /// It asks nothing of the back end, which may be gone.
  void list_leaks() {
    constexpr std::size_t most_lines = 20;
    const std::scoped_lock lock(mutex_);
    std::map<std::size_t, const void*> in_order;
    for (const auto& [block, entry] : live_) in_order[entry.number] = block;
    std::size_t lines = 0;
    for (const auto& [number, block] : in_order) {
      if (lines++ == most_lines) break;
      const Entry& entry = live_.at(block);
      std::fprintf(stderr, "sheaf: allocation %zu, of %zu bytes of %s memory at %p, was never freed\n", number,
                   entry.bytes, name_of(entry.kind), block);
    }
    if (live_.size() > most_lines) std::fprintf(stderr, "sheaf: nor were %zu more\n", live_.size() - most_lines);
  }

 private:
  struct Entry {
    MemoryKind kind;
    std::size_t bytes;
    bool is_on_stream;
    std::size_t number = 0;  ///< Counts the allocations from 1.
  };

  /// Freeing waits for the device, and so for the program's host functions, which is why the lock is not held.
  void release_down_to(std::size_t bytes) {
    const auto evict = [&] {
      const std::scoped_lock lock(mutex_);
      return freed_.evict(bytes);
    };
    while (const std::optional<Extent> block = evict()) {
      if (inner_.locate(block->start).kind == MemoryKind::unregistered) continue;
      if (inner_.extent(block->start).serial == block->serial) inner_.free(block->start);
    }
  }

  /// What is only held back must not make an allocation fail.
  template <class Allocate>
  void* with_room(Allocate allocate) {
    try {
      return allocate();
    } catch (const Error& error) {
      if (error.fault() != Fault::out_of_memory) throw;
      release_down_to(0);
    }
    return allocate();
  }

  /// On a stream of its own, since the null stream would break a capture that allows allocations.
  void fill_now(const Fill& fill) {
    Stream stream = backend_.streams.create(false, 0);
    try {
      inner_.fill(fill, stream);
      backend_.streams.synchronize(stream);
    } catch (...) {
      backend_.streams.destroy(stream);
      throw;
    }
    backend_.streams.destroy(stream);
  }

  void enter(const void* block, Entry entry) {
    const std::scoped_lock lock(mutex_);
    entry.number = ++allocations_;
    live_[block] = entry;
  }

  std::optional<Entry> strike_out(const void* block) {
    const std::scoped_lock lock(mutex_);
    const auto found = live_.extract(block);
    return found ? std::optional(found.mapped()) : std::nullopt;
  }

  void refuse_if_freed(const void* block) {
    require(locate(block).kind != MemoryKind::freed, Fault::bad_value, block, " has been freed already");
  }

  /// The back end learns of a block that a capture allocates only when the graph runs.
  std::optional<Extent> captured(const void* address) const {
    const auto after = live_.upper_bound(address);
    if (after == live_.begin()) return {};
    const auto& [block, entry] = *std::prev(after);
    const auto offset = reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(block);
    if (!entry.is_on_stream || offset >= entry.bytes) return {};
    return Extent{const_cast<void*>(block), entry.bytes, 0};
  }

  const Backend& backend_;
  Memory& inner_;
  ForkSafeMutex mutex_;
  std::map<const void*, Entry> live_;
  std::size_t allocations_ = 0;
  Quarantine freed_;
};

Ledger* ledger = nullptr;  // Never destroyed: static destructors may still free blocks.

/// This runs after the destructors of the program, and of the libraries that link Sheaf.
[[gnu::destructor]] void when_unloaded() {
  if (ledger != nullptr) ledger->list_leaks();
}

}  // namespace

const Backend* with_checks(const Backend& backend) {
  ledger = new Ledger(backend);
  static const Backend checked{.name = backend.name,
                               .runs_on_host = backend.runs_on_host,
                               .devices = backend.devices,
                               .memory = *ledger,
                               .streams = backend.streams,
                               .kernels = backend.kernels,
                               .largest_triangle = backend.largest_triangle,
                               .widest_small = backend.widest_small,
                               .vendor = backend.vendor,
                               .is_checked = true};
  return &checked;
}

void note_reset() {
  if (ledger != nullptr) ledger->note_reset();
}

}  // namespace sheaf::check
