// The HIP runtime's settings, its questions about addresses, and its less common ways to allocate and fill.
#include <array>
#include <cstring>
#include <thread>

#include "support/device.hpp"
#include "support/variable.hpp"

namespace sheaf::test {
namespace {

template <class T>
T attribute_of(hipPointer_attribute attribute, void* address) {
  T answer{};
  ok(hipPointerGetAttribute(&answer, attribute, address));
  return answer;
}

TEST(Devices, AreFoundByBusIdAndByWishes) {
  std::array<char, 13> id{};
  int device = -1;
  ok(hipDeviceGetPCIBusId(id.data(), 13, 0));
  ok(hipDeviceGetByPCIBusId(&device, id.data()));
  EXPECT_EQ(device, 0);
  EXPECT_EQ(hipDeviceGetPCIBusId(id.data(), 12, 0), hipErrorInvalidValue);
  EXPECT_EQ(hipDeviceGetByPCIBusId(&device, "ffff:ff:1f.0"), hipErrorInvalidValue);
  EXPECT_EQ(hipDeviceGetByPCIBusId(&device, "gpu"), hipErrorInvalidValue);

  hipDeviceProp_t facts;
  hipUUID uuid;
  ok(hipGetDeviceProperties(&facts, 0));
  ok(hipDeviceGetUuid(&uuid, 0));
  EXPECT_EQ(std::memcmp(&uuid, &facts.uuid, sizeof uuid), 0);
  EXPECT_EQ(std::ranges::count(uuid.bytes, 0) == 16, on_cpu());
  device = -1;
  ok(hipChooseDevice(&device, &facts));
  EXPECT_EQ(device, 0);
  EXPECT_EQ(hipChooseDeviceR0000(&device, nullptr), hipErrorInvalidValue);
}

TEST(Devices, KeepTheirLimitsAndFlags) {
  std::size_t bytes = 0;
  ok(hipDeviceSetLimit(hipLimitStackSize, 2048));
  ok(hipDeviceGetLimit(&bytes, hipLimitStackSize));
  EXPECT_EQ(bytes, 2048);
  EXPECT_EQ(hipDeviceGetLimit(&bytes, hipLimitRange), hipErrorInvalidValue);

  for (const unsigned schedule : {hipDeviceScheduleBlockingSync, hipDeviceScheduleAuto}) {
    unsigned flags = 99;
    ok(hipSetDeviceFlags(schedule | hipDeviceMapHost));
    ok(hipGetDeviceFlags(&flags));
    EXPECT_EQ(flags, schedule);
  }
  EXPECT_EQ(hipSetDeviceFlags(hipDeviceScheduleSpin | hipDeviceScheduleYield), hipErrorInvalidValue);
  EXPECT_EQ(hipSetDeviceFlags(32), hipErrorInvalidValue);
}

TEST(Devices, TakeCacheHintsWithoutEffect) {
  hipFuncCache_t cache{};
  hipSharedMemConfig banks{};
  ok(hipDeviceSetCacheConfig(hipFuncCachePreferL1));
  ok(hipDeviceSetSharedMemConfig(hipSharedMemBankSizeEightByte));
  ok(hipDeviceGetCacheConfig(&cache));
  ok(hipDeviceGetSharedMemConfig(&banks));
  EXPECT_EQ(std::pair(cache, banks), std::pair(hipFuncCachePreferNone, hipSharedMemBankSizeFourByte));
  EXPECT_EQ(hipDeviceSetSharedMemConfig(static_cast<hipSharedMemConfig>(3)), hipErrorInvalidValue);
}

TEST(Devices, AreNotTheirOwnPeersButCopyToThemselves) {
  int answer = 1;
  ok(hipDeviceCanAccessPeer(&answer, 0, 0));
  EXPECT_EQ(answer, 0);
  EXPECT_EQ(hipDeviceEnablePeerAccess(0, 0), hipErrorInvalidDevice);
  EXPECT_EQ(hipDeviceDisablePeerAccess(99), hipErrorInvalidDevice);
  EXPECT_EQ(hipDeviceGetP2PAttribute(&answer, hipDevP2PAttrAccessSupported, 0, 0), hipErrorInvalidDevice);
  const DeviceArray<int> array{1, 2, 3};
  ok(hipMemcpyPeer(array.get() + 1, 0, array.get(), 0, sizeof(int)));
  ok(hipMemcpyPeerAsync(array.get(), 0, array.get() + 2, 0, sizeof(int)));
  EXPECT_EQ(hipMemcpyPeer(array.get() + 2, 99, array.get() + 1, 0, sizeof(int)), hipErrorInvalidDevice);
  EXPECT_EQ(array.host(), (std::vector{3, 1, 3}));
}

TEST(Devices, EnableAccessToAPeerOnce) {
  int can = 0;
  if (hipDeviceCanAccessPeer(&can, 0, 1) != hipSuccess || can == 0) GTEST_SKIP() << "it needs two linked GPUs";
  EXPECT_EQ(hipDeviceDisablePeerAccess(1), hipErrorPeerAccessNotEnabled);
  ok(hipDeviceEnablePeerAccess(1, 0));
  EXPECT_EQ(hipDeviceEnablePeerAccess(1, 0), hipErrorPeerAccessAlreadyEnabled);
  ok(hipDeviceDisablePeerAccess(1));
}

TEST(Captures, EachHasAnIdThatJoinedStreamsShare) {
  const Stream origin;
  const Stream joined;
  const Event event;
  const auto id_of = [](hipStream_t stream) {
    hipStreamCaptureStatus status{};
    unsigned long long id = 0;
    ok(hipStreamGetCaptureInfo(stream, &status, &id));
    return status == hipStreamCaptureStatusActive ? std::optional(id) : std::nullopt;
  };
  std::optional<unsigned long long> first;
  const Replay forked(origin, [&] {
    first = id_of(origin);
    EXPECT_FALSE(id_of(joined));
    ok(hipEventRecord(event, origin));
    ok(hipStreamWaitEvent(joined, event));
    EXPECT_EQ(id_of(joined), first);
    ok(hipEventRecord(event, joined));
    ok(hipStreamWaitEvent(origin, event));
  });
  EXPECT_TRUE(first);
  const Replay second(origin, [&] { EXPECT_NE(id_of(origin), first); });
}

TEST(Pointers, AnInteriorAddressTellsItsBlock) {
  const DeviceArray<char> block(1000);
  const DeviceArray<char> other(1000);
  char* inside = block.get() + 999;
  void* start = nullptr;
  std::array<std::size_t, 2> bytes{};
  std::thread([&] { ok(hipMemGetAddressRange(&start, bytes.data(), inside)); }).join();
  ok(hipMemPtrGetInfo(inside, &bytes[1]));
  EXPECT_EQ(start, block.get());
  EXPECT_EQ(bytes, (std::array<std::size_t, 2>{1000, 1000}));
  EXPECT_EQ(attribute_of<void*>(HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR, inside), start);
  EXPECT_EQ(attribute_of<unsigned>(HIP_POINTER_ATTRIBUTE_RANGE_SIZE, inside), 1000);
  EXPECT_EQ(attribute_of<void*>(HIP_POINTER_ATTRIBUTE_DEVICE_POINTER, inside), static_cast<void*>(inside));
  EXPECT_EQ(attribute_of<hipMemoryType>(HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, inside), hipMemoryTypeDevice);
  EXPECT_FALSE(attribute_of<bool>(HIP_POINTER_ATTRIBUTE_IS_MANAGED, inside));
  const auto id = [](void* address) { return attribute_of<unsigned>(HIP_POINTER_ATTRIBUTE_BUFFER_ID, address); };
  EXPECT_EQ(id(inside), id(start));
  EXPECT_NE(id(inside), id(other.get()));

  EXPECT_EQ(hipPointerGetAttribute(&start, HIP_POINTER_ATTRIBUTE_HOST_POINTER, inside), hipErrorInvalidValue);
  EXPECT_EQ(hipPointerGetAttribute(&start, HIP_POINTER_ATTRIBUTE_CONTEXT, inside), hipErrorNotSupported);
  EXPECT_EQ(hipMemGetAddressRange(&start, bytes.data(), bytes.data()), hipErrorNotFound);
  EXPECT_EQ(hipMemPtrGetInfo(nullptr, bytes.data()), hipErrorInvalidValue);
}

TEST(Pointers, PinnedMemoryIsMappedAndKeepsItsFlags) {
  std::vector<char> own(5000);
  std::array<void*, 3> blocks{};
  ok(hipHostAlloc(blocks.data(), 100, hipHostMallocMapped | hipHostMallocCoherent));
  ok(hipMallocHost(&blocks[1], 100));
  ok(hipMemAllocHost(&blocks[2], 100));
  const auto check = [](void* block, unsigned expected) {
    unsigned flags = 99;
    void* mapped = nullptr;
    char* inside = static_cast<char*>(block) + 7;
    ok(hipHostGetFlags(&flags, inside));
    EXPECT_EQ(flags, expected);
    ok(hipHostGetDevicePointer(&mapped, inside, 0));
    ok(hipMemset(mapped, 'x', 1));
    EXPECT_EQ(*inside, 'x');
  };
  check(blocks[0], hipHostMallocMapped | hipHostMallocCoherent);
  check(blocks[1], hipHostMallocDefault);
  check(blocks[2], hipHostMallocDefault);
  for (void* block : blocks) ok(hipFreeHost(block));
  for (const unsigned flags : {hipHostRegisterMapped, hipHostRegisterDefault}) {
    ok(hipHostRegister(&own[3], 4000, flags));
    check(&own[3], flags);
    ok(hipHostUnregister(&own[3]));
  }

  unsigned flags = 0;
  EXPECT_EQ(hipHostGetFlags(&flags, DeviceArray<char>(1).get()), hipErrorInvalidValue);
  EXPECT_EQ(hipHostGetDevicePointer(blocks.data(), own.data(), 0), hipErrorInvalidValue);
}

TEST(Memory, IsFilledWithWords) {
  const DeviceArray<std::uint16_t> data(std::vector<std::uint16_t>(13));
  const Stream stream;
  ok(hipMemsetD8(data.get(), 1, 2));
  ok(hipMemsetD16(data.get() + 1, 0x1234, 1));
  ok(hipMemsetD32(data.get() + 2, -2, 2));
  const Replay replay(stream, [&] {
    ok(hipMemsetD8Async(data.get() + 6, 2, 2, stream));
    ok(hipMemsetD16Async(data.get() + 7, 0xabcd, 3, stream));
    ok(hipMemsetD32Async(data.get() + 10, 0x10002, 1, stream));
  });
  replay();
  EXPECT_EQ(data.host(), (std::vector<std::uint16_t>{0x101, 0x1234, 0xfffe, 0xffff, 0xfffe, 0xffff, 0x202, 0xabcd,
                                                     0xabcd, 0xabcd, 2, 1, 0}));
  EXPECT_EQ(hipMemsetD32(data.get() + 1, 0, 1), hipErrorInvalidValue);
  EXPECT_EQ(hipMemsetD16(nullptr, 0, 0), hipSuccess);
}

TEST(Memory, PitchedRowsAreAligned) {
  void* block = nullptr;
  std::size_t pitch = 0;
  std::size_t bytes = 0;
  ok(hipMemAllocPitch(&block, &pitch, 300, 3, 4));
  ok(hipMemPtrGetInfo(block, &bytes));
  EXPECT_EQ(pitch, 512);
  EXPECT_EQ(bytes, 3 * pitch);
  ok(hipFree(block));
  EXPECT_EQ(hipMemAllocPitch(&block, &pitch, 300, 3, 5), hipErrorInvalidValue);
}

TEST(Memory, HintsKeepTheData) {
  constexpr std::size_t bytes = 1 << 16;
  char* managed = nullptr;
  ok(hipMallocManaged(&managed, bytes));
  managed[bytes - 1] = 'x';
  for (const int device : {0, hipCpuDeviceId}) {
    for (int advice = hipMemAdviseSetReadMostly; advice <= hipMemAdviseUnsetAccessedBy; ++advice) {
      ok(hipMemAdvise(managed, bytes, static_cast<hipMemoryAdvise>(advice), device));
    }
    ok(hipMemAdvise(managed, bytes, hipMemAdviseSetCoarseGrain, device));
    ok(hipMemPrefetchAsync(managed, bytes, device));
    ok(hipDeviceSynchronize());
    EXPECT_EQ(managed[bytes - 1], 'x');
  }
  EXPECT_EQ(hipMemPrefetchAsync(managed + 1, bytes, 0), hipErrorInvalidValue);
  EXPECT_EQ(hipMemPrefetchAsync(managed, bytes, 1000), hipErrorInvalidDevice);
  EXPECT_EQ(hipMemAdvise(managed, bytes, static_cast<hipMemoryAdvise>(7), 0), hipErrorInvalidValue);
  EXPECT_EQ(hipMemPrefetchAsync(&managed, sizeof managed, 0), hipSuccess);
  ok(hipFree(managed));
}

TEST(Memory, IsAllocatedInStreamOrderAndInGraphs) {
  const Stream stream;
  const DeviceArray<int> data{5, 0};
  const auto pass_on = [&] {
    int* temporary = nullptr;
    ok(hipMallocAsync(&temporary, sizeof(int), stream));
    ok(hipMemcpyAsync(temporary, data.get(), sizeof(int), hipMemcpyDefault, stream));
    ok(hipMemcpyAsync(data.get() + 1, temporary, sizeof(int), hipMemcpyDefault, stream));
    ok(hipFreeAsync(temporary, stream));
  };
  pass_on();
  EXPECT_EQ(data.host()[1], 5);
  if (!graphs_can_allocate()) {
    void* block = nullptr;
    const Replay empty(stream, [&] { EXPECT_EQ(hipMallocAsync(&block, 1, stream), hipErrorStreamCaptureUnsupported); });
    return;
  }
  const Replay replay(stream, pass_on);
  for (const int value : {6, 7}) {
    data.assign({value});
    replay();
    EXPECT_EQ(data.host()[1], value);
  }
}

TEST(Streams, HaveAPriorityAndADevice) {
  int least = 9;
  int greatest = 9;
  ok(hipDeviceGetStreamPriorityRange(&least, &greatest));
  EXPECT_EQ(greatest < least, !on_cpu());
  for (const auto& [asked, given] : {std::pair(-100, greatest), std::pair(100, least)}) {
    hipStream_t stream = nullptr;
    int priority = 9;
    int device = -1;
    ok(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, asked));
    ok(hipStreamGetPriority(stream, &priority));
    ok(hipStreamGetDevice(stream, &device));
    EXPECT_EQ(priority, given);
    EXPECT_EQ(device, 0);
    ok(hipStreamDestroy(stream));
    if (on_cpu()) {
      EXPECT_EQ(hipGetStreamDeviceId(stream), -1);
    }
  }
  EXPECT_EQ(hipGetStreamDeviceId(nullptr), 0);
}

TEST(Streams, CallBackOnceWithTheirName) {
  const Stream stream;
  std::vector<hipStream_t> seen;
  const auto note = [](hipStream_t caller, hipError_t status, void* list) {
    if (status == hipSuccess) static_cast<std::vector<hipStream_t>*>(list)->push_back(caller);
  };
  ok(hipStreamAddCallback(stream, note, &seen, 0));
  ok(hipStreamSynchronize(stream));
  const Replay replay(
      stream, [&] { EXPECT_EQ(hipStreamAddCallback(stream, note, &seen, 0), hipErrorStreamCaptureUnsupported); });
  replay();
  EXPECT_EQ(seen, std::vector<hipStream_t>{stream});
}

}  // namespace
}  // namespace sheaf::test
