#include <algorithm>
#include <cstdio>
#include <limits>

#include "abi/hip.hpp"

namespace sheaf::abi {
namespace {

Devices& devices() { return runtime::backend().devices; }

int checked(int device) {
  const int count = devices().count();
  require(device >= 0 && device < count, Fault::bad_device, "there is no device ", device, "; the last is ", count - 1);
  return device;
}

DeviceProperties describe(int device) { return devices().properties(checked(device)); }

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
  out.arch.hasDoubles = 1;
  return out;
}

int saturated(std::size_t bytes) {
  return static_cast<int>(std::min<std::size_t>(bytes, std::numeric_limits<int>::max()));
}

// clang-format off
int attribute_of(const hipDeviceProp_tR0600& device, hipDeviceAttribute_t attribute) {
  switch (attribute) {
    case hipDeviceAttributeCanMapHostMemory:                 return device.canMapHostMemory;
    case hipDeviceAttributeClockRate:                        return device.clockRate;
    case hipDeviceAttributeComputeCapabilityMajor:           return device.major;
    case hipDeviceAttributeComputeCapabilityMinor:           return device.minor;
    case hipDeviceAttributeIntegrated:                       return device.integrated;
    case hipDeviceAttributeL2CacheSize:                      return device.l2CacheSize;
    case hipDeviceAttributeManagedMemory:                    return device.managedMemory;
    case hipDeviceAttributeMaxBlockDimX:                     return device.maxThreadsDim[0];
    case hipDeviceAttributeMaxBlockDimY:                     return device.maxThreadsDim[1];
    case hipDeviceAttributeMaxBlockDimZ:                     return device.maxThreadsDim[2];
    case hipDeviceAttributeMaxGridDimX:                      return device.maxGridSize[0];
    case hipDeviceAttributeMaxGridDimY:                      return device.maxGridSize[1];
    case hipDeviceAttributeMaxGridDimZ:                      return device.maxGridSize[2];
    case hipDeviceAttributeMaxRegistersPerBlock:             return device.regsPerBlock;
    case hipDeviceAttributeMaxSharedMemoryPerBlock:          return saturated(device.sharedMemPerBlock);
    case hipDeviceAttributeMaxSharedMemoryPerMultiprocessor:
    case hipDeviceAttributeSharedMemPerMultiprocessor:       return saturated(device.sharedMemPerMultiprocessor);
    case hipDeviceAttributeMaxThreadsPerBlock:               return device.maxThreadsPerBlock;
    case hipDeviceAttributeMaxThreadsPerMultiProcessor:      return device.maxThreadsPerMultiProcessor;
    case hipDeviceAttributeMemoryBusWidth:                   return device.memoryBusWidth;
    case hipDeviceAttributeMemoryClockRate:                  return device.memoryClockRate;
    case hipDeviceAttributeMultiprocessorCount:              return device.multiProcessorCount;
    case hipDeviceAttributePciBusId:                         return device.pciBusID;
    case hipDeviceAttributePciDeviceId:                      return device.pciDeviceID;
    case hipDeviceAttributePciDomainID:                      return device.pciDomainID;
    case hipDeviceAttributeTotalGlobalMem:                   return saturated(device.totalGlobalMem);
    case hipDeviceAttributeUnifiedAddressing:                return device.unifiedAddressing;
    case hipDeviceAttributeWarpSize:                         return device.warpSize;
    default: fail(Fault::bad_value, "attr is ", static_cast<int>(attribute), ", which Sheaf has no answer for");
  }
}
// clang-format on

}  // namespace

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

void select_device(int device) { devices().select(checked(device)); }

void device_at(int* device, int ordinal) { pointee("device", device) = checked(ordinal); }

void synchronize_device() { devices().synchronize(); }

void reset_device() { devices().reset(); }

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
  pointee("prop", out) = translate<hipDeviceProp_tR0600>(describe(device));
  out->sharedMemPerMultiprocessor = out->maxSharedMemoryPerMultiProcessor;
  out->unifiedAddressing = 1;
  out->hostRegisterSupported = 1;
}

void properties(hipDeviceProp_tR0000* out, int device) {
  pointee("prop", out) = translate<hipDeviceProp_tR0000>(describe(device));
}

}  // namespace sheaf::abi
