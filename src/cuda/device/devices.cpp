#include "core/error.hpp"
#include "cuda/device/device.hpp"
#include "cuda/device/pools.hpp"

namespace sheaf::cuda {
namespace {

class CudaDevices final : public Devices {
 public:
  int count() override {
    int found = 0;
    check(cudaGetDeviceCount(&found));
    return found;
  }

  int current() override {
    int device = 0;
    check(cudaGetDevice(&device));
    return device;
  }

  void select(int device) override { check(cudaSetDevice(device)); }

  void synchronize() override {
    check(cudaDeviceSynchronize());
    release_orphans();
    if (const Gpu* gpu = Gpu::current_if_used(); gpu != nullptr && gpu->block_cache) gpu->block_cache->trim();
  }

  std::size_t limit(Limit which) override {
    std::size_t bytes = 0;
    check(cudaDeviceGetLimit(&bytes, static_cast<cudaLimit>(which)));
    return bytes;
  }

  void set_limit(Limit which, std::size_t bytes) override {
    static_assert(cudaLimitStackSize == 0 && cudaLimitPrintfFifoSize == 1 && cudaLimitMallocHeapSize == 2);
    check(cudaDeviceSetLimit(static_cast<cudaLimit>(which), bytes));
  }

  unsigned schedule() override {
    unsigned flags = 0;
    check(cudaGetDeviceFlags(&flags));
    return flags & cudaDeviceScheduleMask;
  }

  void set_schedule(unsigned flag) override { check(cudaSetDeviceFlags(flag)); }

  int link(int device, int peer, Link which) override {
    static_assert(cudaDevP2PAttrPerformanceRank == 1 && cudaDevP2PAttrCudaArrayAccessSupported == 4);
    int value = 0;
    check(cudaDeviceGetP2PAttribute(&value, static_cast<cudaDeviceP2PAttr>(static_cast<int>(which) + 1), device, peer));
    return value;
  }

  void set_peer_access(int peer, bool is_enabled) override {
    check(is_enabled ? cudaDeviceEnablePeerAccess(peer, 0) : cudaDeviceDisablePeerAccess(peer));
  }

  void reset() override {
    if (CountingPools* counting = counting_pools()) counting->refund_all(current());
    release_orphans();
    Gpu::forget_current();
    check(cudaDeviceReset());
  }

  DeviceProperties properties(int device) override {
    cudaDeviceProp facts{};
    check(cudaGetDeviceProperties(&facts, device));
    return {.name = facts.name,
            .architecture = message("sm_", facts.major, facts.minor),
            .uuid = std::to_array(facts.uuid.bytes),
            .memory = facts.totalGlobalMem,
            .shared_memory_per_block = facts.sharedMemPerBlock,
            .shared_memory_per_processor = facts.sharedMemPerMultiprocessor,
            .major = facts.major,
            .minor = facts.minor,
            .processors = facts.multiProcessorCount,
            .clock_khz = attribute(cudaDevAttrClockRate, device),
            .memory_clock_khz = attribute(cudaDevAttrMemoryClockRate, device),
            .memory_bus_bits = facts.memoryBusWidth,
            .l2_bytes = facts.l2CacheSize,
            .warp_size = facts.warpSize,
            .registers_per_block = facts.regsPerBlock,
            .threads_per_block = facts.maxThreadsPerBlock,
            .threads_per_processor = facts.maxThreadsPerMultiProcessor,
            .block_limits = std::to_array(facts.maxThreadsDim),
            .grid_limits = std::to_array(facts.maxGridSize),
            .pci_domain = facts.pciDomainID,
            .pci_bus = facts.pciBusID,
            .pci_device = facts.pciDeviceID,
            .integrated = facts.integrated != 0,
            .concurrent_managed_access = facts.concurrentManagedAccess != 0};
  }
};

}  // namespace

Devices& devices() {
  static Devices& instance = *new CudaDevices;
  return instance;
}

}  // namespace sheaf::cuda
