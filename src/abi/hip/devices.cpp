#include <algorithm>
#include <bit>
#include <cstdio>
#include <limits>
#include <utility>

#include "abi/hip/hip.hpp"
#include "check/ledger.hpp"

namespace sheaf::abi {
namespace {

Devices& devices() { return runtime::backend().devices; }

DeviceProperties describe(int device) { return devices().properties(checked_device(device)); }

/// What hipcc's kernel language has, on either target.
constexpr hipDeviceArch_t kernel_features{.hasGlobalInt32Atomics = 1,
                                          .hasGlobalFloatAtomicExch = 1,
                                          .hasSharedInt32Atomics = 1,
                                          .hasSharedFloatAtomicExch = 1,
                                          .hasFloatAtomicAdd = 1,
                                          .hasGlobalInt64Atomics = 1,
                                          .hasSharedInt64Atomics = 1,
                                          .hasDoubles = 1,
                                          .hasWarpVote = 1,
                                          .hasWarpBallot = 1,
                                          .hasWarpShuffle = 1,
                                          .hasFunnelShift = 1,
                                          .hasThreadFenceSystem = 1,
                                          .hasSyncThreadsExt = 1,
                                          .hasSurfaceFuncs = 0,
                                          .has3dGrid = 1,
                                          .hasDynamicParallelism = 0};

/// Fills the fields that both layouts of hipDeviceProp_t have.
template <class Layout>
Layout translate(const DeviceProperties& device) {
  Layout out{};
  device.name.copy(out.name, sizeof out.name - 1);
  device.architecture.copy(out.gcnArchName, sizeof out.gcnArchName - 1);
  out.totalGlobalMem = device.memory;
  out.sharedMemPerBlock = device.shared_memory_per_block;
  out.maxSharedMemoryPerMultiProcessor = device.shared_memory_per_processor;
  out.major = device.major;
  out.minor = device.minor;
  out.multiProcessorCount = device.processors;
  out.clockRate = device.clock_khz;
  out.memoryClockRate = device.memory_clock_khz;
  out.memoryBusWidth = device.memory_bus_bits;
  out.l2CacheSize = device.l2_bytes;
  out.warpSize = device.warp_size;
  out.regsPerBlock = device.registers_per_block;
  out.maxThreadsPerBlock = device.threads_per_block;
  out.maxThreadsPerMultiProcessor = device.threads_per_processor;
  std::ranges::copy(device.block_limits, out.maxThreadsDim);
  std::ranges::copy(device.grid_limits, out.maxGridSize);
  out.pciDomainID = device.pci_domain;
  out.pciBusID = device.pci_bus;
  out.pciDeviceID = device.pci_device;
  out.integrated = static_cast<int>(device.integrated);
  out.canMapHostMemory = 1;
  out.managedMemory = 1;
  out.concurrentManagedAccess = static_cast<int>(device.concurrent_managed_access);
  out.totalConstMem = 64 << 10;
  out.cooperativeLaunch = 1;
  out.concurrentKernels = static_cast<int>(!runtime::backend().runs_on_host);
  out.arch = kernel_features;
  return out;
}

int saturated(std::size_t bytes) {
  return static_cast<int>(std::min<std::size_t>(bytes, std::numeric_limits<int>::max()));
}

// clang-format off
int attribute_of(const hipDeviceProp_tR0600& device, hipDeviceAttribute_t attribute) {
  switch (attribute) {
    case hipDeviceAttributeCanMapHostMemory:                  return device.canMapHostMemory;
    case hipDeviceAttributeCanUseHostPointerForRegisteredMem: return device.canUseHostPointerForRegisteredMem;
    case hipDeviceAttributeClockRate:                         return device.clockRate;
    case hipDeviceAttributeComputeCapabilityMajor:            return device.major;
    case hipDeviceAttributeComputeCapabilityMinor:            return device.minor;
    case hipDeviceAttributeConcurrentKernels:                 return device.concurrentKernels;
    case hipDeviceAttributeCooperativeLaunch:                 return device.cooperativeLaunch;
    case hipDeviceAttributeConcurrentManagedAccess:           return device.concurrentManagedAccess;
    case hipDeviceAttributeHostRegisterSupported:             return device.hostRegisterSupported;
    case hipDeviceAttributeIntegrated:                        return device.integrated;
    case hipDeviceAttributeL2CacheSize:                       return device.l2CacheSize;
    case hipDeviceAttributeManagedMemory:                     return device.managedMemory;
    case hipDeviceAttributeMaxBlockDimX:                      return device.maxThreadsDim[0];
    case hipDeviceAttributeMaxBlockDimY:                      return device.maxThreadsDim[1];
    case hipDeviceAttributeMaxBlockDimZ:                      return device.maxThreadsDim[2];
    case hipDeviceAttributeMaxGridDimX:                       return device.maxGridSize[0];
    case hipDeviceAttributeMaxGridDimY:                       return device.maxGridSize[1];
    case hipDeviceAttributeMaxGridDimZ:                       return device.maxGridSize[2];
    case hipDeviceAttributeMaxRegistersPerBlock:              return device.regsPerBlock;
    case hipDeviceAttributeMaxSharedMemoryPerBlock:           return saturated(device.sharedMemPerBlock);
    case hipDeviceAttributeMaxSharedMemoryPerMultiprocessor:
    case hipDeviceAttributeSharedMemPerMultiprocessor:        return saturated(device.sharedMemPerMultiprocessor);
    case hipDeviceAttributeMaxThreadsPerBlock:                return device.maxThreadsPerBlock;
    case hipDeviceAttributeMaxThreadsPerMultiProcessor:       return device.maxThreadsPerMultiProcessor;
    case hipDeviceAttributeMemoryBusWidth:                    return device.memoryBusWidth;
    case hipDeviceAttributeMemoryClockRate:                   return device.memoryClockRate;
    case hipDeviceAttributeMemoryPoolsSupported:              return device.memoryPoolsSupported;
    case hipDeviceAttributeMultiprocessorCount:               return device.multiProcessorCount;
    case hipDeviceAttributePciBusId:                          return device.pciBusID;
    case hipDeviceAttributePciDeviceId:                       return device.pciDeviceID;
    case hipDeviceAttributePciDomainID:                       return device.pciDomainID;
    case hipDeviceAttributeSharedMemPerBlockOptin:            return saturated(device.sharedMemPerBlockOptin);
    case hipDeviceAttributeStreamPrioritiesSupported:         return device.streamPrioritiesSupported;
    case hipDeviceAttributeTotalConstantMemory:               return saturated(device.totalConstMem);
    case hipDeviceAttributeTotalGlobalMem:                    return saturated(device.totalGlobalMem);
    case hipDeviceAttributeUnifiedAddressing:                 return device.unifiedAddressing;
    case hipDeviceAttributeWarpSize:                          return device.warpSize;
    default: fail(Fault::bad_value, "attr is ", static_cast<int>(attribute), ", which Sheaf has no answer for");
  }
}
// clang-format on

/// The first of the devices that meet the most wishes. A field of zero is no wish, since every device meets it.
template <class Layout>
int best_device(const Layout& wanted) {
  std::vector<std::ptrdiff_t> scores;
  for (int device = 0; device < devices().count(); ++device) {
    const auto has = translate<Layout>(describe(device));
    const std::array met{std::pair(has.major, has.minor) >= std::pair(wanted.major, wanted.minor),
                         has.totalGlobalMem >= wanted.totalGlobalMem,
                         has.multiProcessorCount >= wanted.multiProcessorCount,
                         has.clockRate >= wanted.clockRate,
                         has.memoryClockRate >= wanted.memoryClockRate,
                         has.memoryBusWidth >= wanted.memoryBusWidth,
                         has.l2CacheSize >= wanted.l2CacheSize,
                         has.sharedMemPerBlock >= wanted.sharedMemPerBlock,
                         has.maxSharedMemoryPerMultiProcessor >= wanted.maxSharedMemoryPerMultiProcessor,
                         has.maxThreadsPerMultiProcessor >= wanted.maxThreadsPerMultiProcessor};
    scores.push_back(std::ranges::count(met, true));
  }
  return static_cast<int>(std::ranges::max_element(scores) - scores.begin());
}

Limit decode_limit(hipLimit_t limit) {
  return decode_range<Limit>("limit", limit, hipLimitStackSize, hipLimitMallocHeapSize);
}

}  // namespace

int checked_device(int device) {
  const int count = devices().count();
  require(device >= 0 && device < count, Fault::bad_device, "there is no device ", device, "; the last is ", count - 1);
  return device;
}

void init(unsigned flags) {
  check_flags(flags, 0);
  runtime::backend();
}

void hip_version(int* version) { pointee("the version", version) = HIP_VERSION; }

void device_count(int* count) {
  pointee("count", count) = 0;  // Programs read it even after hipErrorNoDevice.
  *count = devices().count();
}

void current_device(int* device) { pointee("deviceId", device) = devices().current(); }

void select_device(int device) { devices().select(checked_device(device)); }

void device_at(int* device, int ordinal) { pointee("device", device) = checked_device(ordinal); }

void synchronize_device() { devices().synchronize(); }

void reset_device() {
  devices().reset();
  check::note_reset();
}

void device_name(char* name, int length, int device) {
  check_pointer("name", name);
  require(length > 0, Fault::bad_size, "len is ", length, ", but must be positive");
  std::snprintf(name, static_cast<std::size_t>(length), "%s", describe(device).name.c_str());
}

void device_memory(std::size_t* bytes, int device) { pointee("bytes", bytes) = describe(device).memory; }

void compute_capability(int* major, int* minor, int device) {
  const DeviceProperties described = describe(device);
  pointee("major", major) = described.major;
  pointee("minor", minor) = described.minor;
}

void device_attribute(int* value, hipDeviceAttribute_t attribute, int device) {
  hipDeviceProp_tR0600 described;
  properties(&described, device);
  pointee("pi", value) = attribute_of(described, attribute);
}

void properties(hipDeviceProp_tR0600* out, int device) {
  const DeviceProperties described = describe(device);
  pointee("prop", out) = translate<hipDeviceProp_tR0600>(described);
  std::ranges::copy(described.uuid, out->uuid.bytes);
  // Asking for the range of priorities would start a context, on a GPU that the program may never select.
  out->streamPrioritiesSupported = static_cast<int>(!runtime::backend().runs_on_host);
  out->canUseHostPointerForRegisteredMem = 1;
  out->sharedMemPerMultiprocessor = out->maxSharedMemoryPerMultiProcessor;
  // From sm_80 on, a block may have all of a processor's shared memory but the part that CUDA keeps for it.
  const bool is_gpu = !runtime::backend().runs_on_host;
  out->reservedSharedMemPerBlock = is_gpu ? 1024 : 0;
  out->sharedMemPerBlockOptin =
      is_gpu ? out->sharedMemPerMultiprocessor - out->reservedSharedMemPerBlock : out->sharedMemPerBlock;
  out->unifiedAddressing = 1;
  out->hostRegisterSupported = 1;
  out->memoryPoolsSupported = 1;
}

void properties(hipDeviceProp_tR0000* out, int device) {
  pointee("prop", out) = translate<hipDeviceProp_tR0000>(describe(device));
}

void device_uuid(hipUUID* uuid, int device) { std::ranges::copy(describe(device).uuid, pointee("uuid", uuid).bytes); }

void bus_id(char* text, int length, int device) {
  const DeviceProperties described = describe(device);
  check_pointer("pciBusId", text);
  const int needed = 1 + std::snprintf(text, static_cast<std::size_t>(std::max(length, 0)), "%04x:%02x:%02x.0",
                                       described.pci_domain, described.pci_bus, described.pci_device);
  require(length >= needed, Fault::bad_size, "len is ", length, ", but the id needs ", needed, " bytes");
}

void device_on_bus(int* device, const char* text) {
  check_pointer("device", device);
  check_pointer("pciBusId", text);
  unsigned domain = 0;
  unsigned bus = 0;
  unsigned slot = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the count is checked.
  require(std::sscanf(text, "%x:%x:%x", &domain, &bus, &slot) == 3, Fault::bad_value, "pciBusId is \"", text,
          "\", but must be domain:bus:device in hexadecimal");
  for (int candidate = 0; candidate < devices().count(); ++candidate) {
    const DeviceProperties has = describe(candidate);
    if (std::cmp_equal(has.pci_domain, domain) && std::cmp_equal(has.pci_bus, bus) &&
        std::cmp_equal(has.pci_device, slot)) {
      *device = candidate;
      return;
    }
  }
  fail(Fault::bad_value, "no device is at ", text);
}

void choose_device(int* device, const hipDeviceProp_tR0600* wanted) {
  pointee("device", device) = best_device(pointee("prop", wanted));
}

void choose_device(int* device, const hipDeviceProp_tR0000* wanted) {
  pointee("device", device) = best_device(pointee("prop", wanted));
}

// As on ROCm, these four hints have no effect.
void set_cache_config(hipFuncCache_t config) {
  decode_range<int>("cacheConfig", config, hipFuncCachePreferNone, hipFuncCachePreferEqual);
}

void get_cache_config(hipFuncCache_t* config) { pointee("cacheConfig", config) = hipFuncCachePreferNone; }

void set_bank_size(hipSharedMemConfig config) {
  decode_range<int>("config", config, hipSharedMemBankSizeDefault, hipSharedMemBankSizeEightByte);
}

void get_bank_size(hipSharedMemConfig* config) { pointee("pConfig", config) = hipSharedMemBankSizeFourByte; }

void get_limit(std::size_t* bytes, hipLimit_t limit) {
  pointee("pValue", bytes) = devices().limit(decode_limit(limit));
}

void set_limit(hipLimit_t limit, std::size_t bytes) { devices().set_limit(decode_limit(limit), bytes); }

void get_device_flags(unsigned* flags) { pointee("flags", flags) = devices().schedule(); }

// As on ROCm, the other two flags have no effect.
void set_device_flags(unsigned flags) {
  check_flags(flags, hipDeviceScheduleMask | hipDeviceMapHost | hipDeviceLmemResizeToMax);
  const unsigned schedule = flags & hipDeviceScheduleMask;
  require(std::popcount(schedule) <= 1, Fault::bad_value, "flags is ", flags, ", which names two schedules");
  devices().set_schedule(schedule);
}

}  // namespace sheaf::abi
