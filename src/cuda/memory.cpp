#include "core/error.hpp"
#include "cuda/device.hpp"

namespace sheaf::cuda {
namespace {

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
