#include <list>

#include "core/error.hpp"
#include "cuda/device/driver.hpp"
#include "cuda/device/pools.hpp"

namespace sheaf::cuda {
namespace {

CUmemLocation location(int device) {
  CUmemLocation place{};
  place.type = device == ManagedRange::host ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;
  place.id = std::max(device, 0);
  return place;
}

/// Stream-ordered blocks alone belong to no context.
bool is_stream_ordered(const void* block) {
  CUcontext context = nullptr;
  CUpointer_attribute question = CU_POINTER_ATTRIBUTE_CONTEXT;
  void* answer = &context;
  bind_context();
  check(SHEAF_VENDOR(driver, cuPointerGetAttributes)(1, &question, &answer, native(block)));
  return context == nullptr;
}

void synchronize_device(int device) {
  const int current = devices().current();
  devices().select(device);
  const cudaError_t status = cudaDeviceSynchronize();
  devices().select(current);
  check(status);
}

/// The cache that stands in for the pools of a GPU without any, or null.
BlockCache* cache_for(Stream stream) {
  BlockCache* cache = Gpu::current().block_cache.get();
  require(cache == nullptr || capture_of(stream) == nullptr, Fault::capture_unsupported,
          "a graph cannot allocate or free on a GPU without memory pools");
  return cache;
}

/// The blocks of the allocation nodes in graphs that still exist.
class GraphBlocks {
 public:
  void add(cudaGraph_t graph, void* block, std::size_t bytes) {
    std::unique_lock lock(mutex_);
    const auto entry = blocks_.insert(blocks_.end(), {block, bytes, 0});
    lock.unlock();
    const auto forget = [this, entry](void* /*block*/) {
      const std::scoped_lock forgetting(mutex_);
      blocks_.erase(entry);
    };
    give_to_graph(graph, {block, forget});
  }

  bool contains(const void* address) {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(blocks_, [&](const Extent& x) { return native(address) - native(x.start) < x.bytes; });
  }

 private:
  std::mutex mutex_;
  std::list<Extent> blocks_;
};

GraphBlocks& graph_blocks() {
  static GraphBlocks& blocks = *new GraphBlocks;
  return blocks;
}

void* take(Stream stream, std::size_t bytes, Pool pool) {
  if (BlockCache* cache = cache_for(stream)) return cache->take(bytes, native(stream));
  const RelaxedCapture relaxed;
  void* block = nullptr;
  check(pool != nullptr ? cudaMallocFromPoolAsync(&block, bytes, native(pool), native(stream))
                        : cudaMallocAsync(&block, bytes, native(stream)));
  if (cudaGraph_t graph = capture_of(stream)) graph_blocks().add(graph, block, bytes);
  return block;
}

class CudaMemory final : public Memory {
 public:
  void* allocate(MemoryKind kind, std::size_t bytes) override {
    void* block = nullptr;
    if (kind == MemoryKind::pinned) {
      check(cudaHostAlloc(&block, bytes, cudaHostAllocPortable | cudaHostAllocMapped));
    } else if (kind == MemoryKind::managed) {
      check(cudaMallocManaged(&block, bytes, cudaMemAttachGlobal));
    } else {
      check(cudaMalloc(&block, bytes));
    }
    return block;
  }

  void free(void* block) override {
    const auto [kind, device] = locate(block);
    // cudaFree waits for queued work only if the block is a plain one.
    if (kind == MemoryKind::device && is_stream_ordered(block)) synchronize_device(device);
    if (CountingPools* counting = counting_pools()) counting->refund(block);
    check(kind == MemoryKind::pinned ? cudaFreeHost(block) : cudaFree(block));
  }

  void* allocate_on(Stream stream, std::size_t bytes, Pool pool) override {
    CountingPools* counting = counting_pools();
    void* block = take(stream, bytes, counting != nullptr ? nullptr : pool);
    if (counting == nullptr || capture_of(stream) != nullptr) return block;
    try {
      counting->charge(pool, devices().current(), block, bytes);
    } catch (...) {
      free_on(stream, block);
      throw;
    }
    return block;
  }

  void free_on(Stream stream, void* block) override {
    BlockCache* cache = cache_for(stream);
    if (CountingPools* counting = counting_pools()) counting->refund(block);
    if (cache != nullptr) return cache->give_back(block, native(stream));
    const RelaxedCapture relaxed;
    check(cudaFreeAsync(block, native(stream)));
  }

  Pools& pools() override { return cuda::pools(); }

  void pin(void* block, std::size_t bytes) override {
    check(cudaHostRegister(block, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped));
  }

  void unpin(void* block) override { check(cudaHostUnregister(block)); }

  Placement locate(const void* address) override {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address));
    static_assert(cudaMemoryTypeHost == 1 && cudaMemoryTypeDevice == 2 && cudaMemoryTypeManaged == 3);
    return {static_cast<MemoryKind>(attributes.type), attributes.device};
  }

  Extent extent(const void* address) override {
    Extent block{};
    std::array questions{CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                         CU_POINTER_ATTRIBUTE_BUFFER_ID};
    std::array<void*, 3> answers{&block.start, &block.bytes, &block.serial};
    bind_context();
    check(SHEAF_VENDOR(driver, cuPointerGetAttributes)(3, questions.data(), answers.data(), native(address)));
    return block;
  }

  void advise(const ManagedRange& range, Advice advice) override {
    static_assert(CU_MEM_ADVISE_SET_READ_MOSTLY == 1 && CU_MEM_ADVISE_UNSET_ACCESSED_BY == 6);
    const auto theirs = static_cast<CUmem_advise>(static_cast<int>(advice) + 1);
    bind_context();
    check(SHEAF_VENDOR(driver, cuMemAdvise_v2)(native(range.start), range.bytes, theirs, location(range.device)));
  }

  void prefetch(const ManagedRange& range, Stream stream) override {
    bind_context();
    check(SHEAF_VENDOR(driver, cuMemPrefetchAsync_v2)(native(range.start), range.bytes, location(range.device), 0,
                                                      native(stream)));
  }

  MemoryUse use() override {
    MemoryUse bytes{};
    check(cudaMemGetInfo(&bytes.free, &bytes.total));
    return bytes;
  }

  // The pitched calls have limits that the flat ones lack.
  void copy(const Copy& copy, Stream stream) override {
    const auto& [to, from, width, height, to_pitch, from_pitch, depth, to_rows, from_rows] = copy;
    const RelaxedCapture relaxed;  // A copy of pageable memory may wait.
    if (depth > 1) {
      cudaMemcpy3DParms box{};
      box.dstPtr = {to, to_pitch, width, to_rows};
      box.srcPtr = {const_cast<void*>(from), from_pitch, width, from_rows};
      box.extent = {width, height, depth};
      box.kind = cudaMemcpyDefault;
      return check(cudaMemcpy3DAsync(&box, native(stream)));
    }
    check(height == 1
              ? cudaMemcpyAsync(to, from, width, cudaMemcpyDefault, native(stream))
              : cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault, native(stream)));
  }

  void fill(const Fill& fill, Stream stream) override {
    const auto& [to, byte, width, height, pitch, depth, rows] = fill;
    if (depth > 1)
      return check(cudaMemset3DAsync({to, pitch, width, rows}, byte, {width, height, depth}, native(stream)));
    check(height == 1 ? cudaMemsetAsync(to, byte, width, native(stream))
                      : cudaMemset2DAsync(to, pitch, byte, width, height, native(stream)));
  }

  void fill_words(const WordFill& fill, Stream stream) override {
    const auto& [to, word, word_bytes, count] = fill;
    bind_context();
    if (word_bytes == 2) {
      check(
          SHEAF_VENDOR(driver, cuMemsetD16Async)(native(to), static_cast<std::uint16_t>(word), count, native(stream)));
    } else {
      check(SHEAF_VENDOR(driver, cuMemsetD32Async)(native(to), word, count, native(stream)));
    }
  }

  /// Under capture the graph owns a plain block. An allocation node would stop the program from instantiating the
  /// graph twice, or nesting it.
  void* acquire_scratch(std::size_t bytes, Stream stream) override {
    if (cudaGraph_t graph = capture_of(stream)) {
      const auto owned = Gpu::current().allocate(bytes);
      give_to_graph(graph, owned);
      return owned.get();
    }
    const Gpu& gpu = Gpu::current();
    if (gpu.block_cache != nullptr) return gpu.block_cache->take(bytes, native(stream));
    const RelaxedCapture relaxed;
    void* block = nullptr;
    check(cudaMallocFromPoolAsync(&block, bytes, gpu.scratch_pool, native(stream)));
    return block;
  }

  void release_scratch(void* block, Stream stream) noexcept override {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    if (stream != nullptr) cudaStreamIsCapturing(native(stream), &status);
    if (status != cudaStreamCaptureStatusNone) return;
    try {
      free_on(stream, block);
    } catch (const std::exception&) {
      cudaFree(block);  // This needs no memory. If the device has failed, the next call reports that.
    }
  }
};

}  // namespace

bool is_allocated_by_graph(const void* address) { return graph_blocks().contains(address); }

Memory& memory() {
  static Memory& instance = *new CudaMemory;
  return instance;
}

}  // namespace sheaf::cuda
