#include "core/error.hpp"
#include "cuda/driver.hpp"

namespace sheaf::cuda {
namespace {

CUmemLocation location(int device) {
  CUmemLocation place{};
  place.type = device == ManagedRange::host ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;
  place.id = std::max(device, 0);
  return place;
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
    check(locate(block).kind == MemoryKind::pinned ? cudaFreeHost(block) : cudaFree(block));
  }

  void* allocate_on(Stream stream, std::size_t bytes) override {
    void* block = nullptr;
    check(cudaMallocAsync(&block, bytes, native(stream)));
    return block;
  }

  void free_on(Stream stream, void* block) override { check(cudaFreeAsync(block, native(stream))); }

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
    const auto& [to, from, width, height, to_pitch, from_pitch] = copy;
    check(height == 1
              ? cudaMemcpyAsync(to, from, width, cudaMemcpyDefault, native(stream))
              : cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault, native(stream)));
  }

  void fill(const Fill& fill, Stream stream) override {
    const auto& [to, byte, width, height, pitch] = fill;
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
    void* block = nullptr;
    check(cudaMallocFromPoolAsync(&block, bytes, Gpu::current().scratch_pool, native(stream)));
    return block;
  }

  void release_scratch(void* block, Stream stream) noexcept override {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    if (stream != nullptr) cudaStreamIsCapturing(native(stream), &status);
    if (status == cudaStreamCaptureStatusNone) cudaFreeAsync(block, native(stream));
  }
};

}  // namespace

Memory& memory() {
  static Memory& instance = *new CudaMemory;
  return instance;
}

}  // namespace sheaf::cuda
