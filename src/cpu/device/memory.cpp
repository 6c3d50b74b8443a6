#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>

#include "core/counting_pools.hpp"
#include "core/error.hpp"
#include "core/fork_safe_mutex.hpp"
#include "cpu/device/device.hpp"
#include "cpu/device/stream_queues.hpp"

namespace sheaf::cpu {
namespace {

struct Free {
  void operator()(void* block) const { std::free(block); }
};

using Storage = std::unique_ptr<void, Free>;

/// Large blocks ask for huge pages, as a GPU's have: a matrix's columns then share a few TLB entries.
Storage reserve(std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const bool large = bytes >= 2 * huge_page;
  void* block = nullptr;
  require(posix_memalign(&block, large ? huge_page : Memory::alignment, bytes) == 0, Fault::out_of_memory,
          "there is no room for ", bytes, " bytes");
  if (large) madvise(block, bytes, MADV_HUGEPAGE);
  return Storage(block);
}

/// Any address works as device memory. The list of blocks serves to answer questions and to catch a bad free.
class HostMemory final : public Memory {
 public:
  void* allocate(MemoryKind kind, std::size_t bytes) override {
    const std::shared_ptr<void> storage = reserve(bytes);
    enter(kind, bytes, storage);
    return storage.get();
  }

  void free(void* block) override {
    queues::run_when_idle([this, block] { strike_out(block); });
  }

  /// A graph keeps the task, and so has the block at the same address in every launch.
  void* allocate_on(Stream stream, std::size_t bytes, Pool pool) override {
    const std::shared_ptr<void> storage = reserve(bytes);
    if (streams().capture_status(stream) == CaptureStatus::none) {
      submit(stream, [] {});  // The null stream may refuse work.
      pools_.charge(pool, 0, storage.get(), bytes);
      try {
        enter(MemoryKind::device, bytes, storage);
      } catch (...) {
        pools_.refund(storage.get());
        throw;
      }
    } else {
      submit(stream, [this, bytes, storage] { enter(MemoryKind::device, bytes, storage); });
      const std::scoped_lock lock(mutex_);
      std::erase_if(of_graphs_, [](const auto& each) { return each.second.storage.expired(); });
      of_graphs_[key(storage.get())] = {{storage.get(), bytes, 0}, storage};
    }
    return storage.get();
  }

  void free_on(Stream stream, void* block) override {
    // What the stream allocates next may count on the room.
    if (streams().capture_status(stream) == CaptureStatus::none) pools_.refund(block);
    submit(stream, [this, block] { strike_out(block); });
  }

  Pools& pools() override { return pools_; }

  void pin(void* block, std::size_t bytes) override {
    const std::scoped_lock lock(mutex_);
    require(overlapping(pinned_, key(block), bytes) == nullptr, Fault::already_registered, "the block at ", block,
            " is registered already");
    pinned_[key(block)] = {MemoryKind::pinned, {block, bytes, ++serial_}, nullptr};
  }

  void unpin(void* block) override {
    queues::drain();
    const std::scoped_lock lock(mutex_);
    require(pinned_.erase(key(block)) == 1, Fault::not_registered, "no registered block starts at ", block);
  }

  Placement locate(const void* address) override { return {block_at(address).kind, 0}; }
  Extent extent(const void* address) override { return block_at(address).extent; }

  // There is one memory, so a hint has nothing to move.
  void advise(const ManagedRange& /*range*/, Advice /*advice*/) override {}
  void prefetch(const ManagedRange& /*range*/, Stream /*stream*/) override {}

  MemoryUse use() override {
    const auto bytes = [](int pages) { return static_cast<std::size_t>(sysconf(pages) * sysconf(_SC_PAGESIZE)); };
    return {bytes(_SC_AVPHYS_PAGES), bytes(_SC_PHYS_PAGES)};
  }

  /// As on ROCm, a copy from or to pageable memory has finished when its call returns.
  void copy(const Copy& copy, Stream stream) override {
    const auto work = [copy] {
      for (std::size_t index = 0; index < copy.depth; ++index) {
        const Copy slice = copy.slice(index);
        for (std::size_t run = 0; run < copy.height; ++run) {
          std::memmove(static_cast<char*>(slice.to) + run * copy.to_pitch,
                       static_cast<const char*>(slice.from) + run * copy.from_pitch, copy.width);
        }
      }
    };
    if (!may_defer()) return work();
    submit_step(stream, {work, knows(copy.to) && knows(copy.from) ? Step::Kind::kernel : Step::Kind::awaited});
  }

  void fill(const Fill& fill, Stream stream) override {
    submit(stream, [fill] {
      for (std::size_t index = 0; index < fill.depth; ++index) {
        for (std::size_t run = 0; run < fill.height; ++run) {
          std::memset(static_cast<char*>(fill.slice(index).to) + run * fill.pitch, fill.byte, fill.width);
        }
      }
    });
  }

  void fill_words(const WordFill& fill, Stream stream) override {
    submit(stream, [fill] {
      if (fill.word_bytes == 2) {
        std::fill_n(static_cast<std::uint16_t*>(fill.to), fill.count, static_cast<std::uint16_t>(fill.word));
      } else {
        std::fill_n(static_cast<std::uint32_t*>(fill.to), fill.count, fill.word);
      }
    });
  }

  void* acquire_scratch(std::size_t bytes, Stream stream) override {
    const std::shared_ptr<void> storage = reserve(bytes);
    submit(stream, [storage] {});  // A graph keeps this task, and so the memory, for as long as it lives.
    const std::scoped_lock lock(mutex_);
    scratch_.emplace(key(storage.get()), ScratchBlock{{storage.get(), bytes, 0}, {storage}});
    return storage.get();
  }

  void release_scratch(void* block, Stream stream) noexcept override {
    std::unique_lock lock(mutex_);
    const auto released = scratch_.extract(key(block));
    lock.unlock();
    keep_for_queued_work(stream, released.mapped().storage);
  }

  bool knows(const void* address) {
    const std::scoped_lock lock(mutex_);
    const auto find = [&](const auto& blocks) { return overlapping(blocks, key(address), 1); };
    const GraphBlock* of_graph = find(of_graphs_);
    return find(allocated_) || find(pinned_) || find(scratch_) || (of_graph && !of_graph->storage.expired());
  }

  void free_all() {
    pools_.refund_all(0);
    const std::scoped_lock lock(mutex_);
    allocated_.clear();
    pinned_.clear();
  }

 private:
  struct Block {
    MemoryKind kind;
    Extent extent;
    std::shared_ptr<void> storage;
  };

  struct ScratchBlock {
    Extent extent;
    std::forward_list<std::shared_ptr<void>> storage;  ///< One, which a queue can take over without allocating.
  };

  /// It is allocated only while its graph runs, but has its address from the capture on.
  struct GraphBlock {
    Extent extent;
    std::weak_ptr<void> storage;
  };

  template <class Kind>
  using Blocks = std::map<std::uintptr_t, Kind>;

  static std::uintptr_t key(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

  template <class Kind>
  static const Kind* overlapping(const Blocks<Kind>& blocks, std::uintptr_t start, std::size_t bytes) {
    auto found = blocks.lower_bound(start + bytes);
    if (found == blocks.begin()) return nullptr;
    --found;
    return found->first + found->second.extent.bytes > start ? &found->second : nullptr;
  }

  Block block_at(const void* address) {
    const std::scoped_lock lock(mutex_);
    const Block* block = overlapping(allocated_, key(address), 1);
    if (block == nullptr) block = overlapping(pinned_, key(address), 1);
    return block != nullptr ? *block : Block{MemoryKind::unregistered, {}, nullptr};
  }

  void enter(MemoryKind kind, std::size_t bytes, const std::shared_ptr<void>& storage) {
    const std::scoped_lock lock(mutex_);
    allocated_[key(storage.get())] = {kind, {storage.get(), bytes, ++serial_}, storage};
  }

  void strike_out(void* block) {
    pools_.refund(block);
    const std::scoped_lock lock(mutex_);
    require(allocated_.erase(key(block)) == 1, Fault::bad_value, block,
            " is not the start of a block that is still allocated");
  }

  CountingPools pools_;
  ForkSafeMutex mutex_;
  std::uint64_t serial_ = 0;
  Blocks<Block> allocated_;
  Blocks<Block> pinned_;
  Blocks<ScratchBlock> scratch_;
  Blocks<GraphBlock> of_graphs_;
};

HostMemory& instance() {
  static HostMemory& memory = *new HostMemory;  // Never destroyed: static destructors may still free blocks.
  return memory;
}

}  // namespace

Memory& memory() { return instance(); }

bool is_registered(const void* address) { return instance().knows(address); }

void free_all_blocks() { instance().free_all(); }

}  // namespace sheaf::cpu
