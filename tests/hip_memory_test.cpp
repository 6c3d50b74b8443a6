// The HIP runtime's devices and memory.
#include <sheaf/hicblas.h>

#include <array>
#include <functional>
#include <numeric>

#include "support/device.hpp"

namespace sheaf::test {
namespace {

hipMemoryType type_at(const void* address) {
  hipPointerAttribute_t attributes{};
  ok(hipPointerGetAttributes(&attributes, address));
  return attributes.type;
}

TEST(Devices, DescribeThemselvesConsistently) {
  int count = 0;
  int device = -1;
  ok(hipInit(0));
  ok(hipGetDeviceCount(&count));
  ok(hipSetDevice(0));
  ok(hipGetDevice(&device));
  EXPECT_EQ(device, 0);
  EXPECT_EQ(hipSetDevice(count), hipErrorInvalidDevice);
  EXPECT_EQ(hipDeviceGet(&device, count), hipErrorInvalidDevice);
  ok(hipDeviceGet(&device, 0));

  static_assert(sizeof(hipDeviceProp_t) == 1472 && sizeof(hipDeviceProp_tR0000) == 792);
  hipDeviceProp_t facts;
  hipDeviceProp_tR0000 old_facts;
  std::array<char, 4> name{};
  std::array<std::size_t, 3> bytes{};
  std::array<int, 3> numbers{};
  ok(hipGetDeviceProperties(&facts, device));
  ok(hipGetDevicePropertiesR0000(&old_facts, device));
  ok(hipDeviceGetName(name.data(), 4, device));
  ok(hipDeviceTotalMem(bytes.data(), device));
  ok(hipMemGetInfo(&bytes[1], &bytes[2]));
  ok(hipDeviceComputeCapability(numbers.data(), &numbers[1], device));
  ok(hipDeviceGetAttribute(&numbers[2], hipDeviceAttributeMultiprocessorCount, device));
  EXPECT_STREQ(old_facts.gcnArchName, facts.gcnArchName);
  EXPECT_EQ(name.data(), std::string(facts.name, 3));
  EXPECT_EQ(bytes[0], facts.totalGlobalMem);
  EXPECT_EQ(bytes[2], facts.totalGlobalMem);
  EXPECT_LT(bytes[1], bytes[2]);
  EXPECT_EQ(numbers, (std::array{facts.major, facts.minor, facts.multiProcessorCount}));
  EXPECT_GT(facts.multiProcessorCount, 0);
  EXPECT_EQ(facts.warpSize, on_cpu() ? 64 : 32);
  EXPECT_EQ(hipDeviceGetAttribute(numbers.data(), hipDeviceAttributeUnused1, device), hipErrorInvalidValue);
}

TEST(Devices, AResetFreesMemoryAndLeavesTheLibrariesUsable) {
  const auto multiply = [](int size) {
    const DeviceArray<double> ones(std::vector<double>(Index{size} * 99, 1));
    const DeviceArray<double> c(Index{99} * 99);
    const int n = 99;
    const Index zero = 0;
    const std::size_t stream = 0;
    hipblas_dgemm_wrapper_grouped(9, 9, 'N', 'N', n, &n, &size, 1, ones.get(), n, &zero, ones.get(), &size, &zero, 0,
                                  c.get(), n, &zero, 1, &stream, nullptr);
    double sum = 0;
    ok(rocblas_dasum(Blas(), n * n, c.get(), 1, &sum));
    return sum;
  };
  EXPECT_EQ(multiply(5), 99 * 99 * 5);
  void* block = nullptr;
  ok(hipMalloc(&block, 100));
  ok(hipDeviceReset());
  EXPECT_EQ(type_at(block), hipMemoryTypeUnregistered);
  EXPECT_EQ(multiply(5), 99 * 99 * 5);
}

TEST(Memory, EachKindIsAlignedAndKnownFromInside) {
  std::array<int*, 3> blocks{};
  std::vector<int> heap(1000);
  ok(hipMalloc(blocks.data(), 400));
  ok(hipHostMalloc(&blocks[1], 400));
  ok(hipMallocManaged(&blocks[2], 400));
  for (const int* block : blocks) EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % 256, 0);
  EXPECT_EQ(type_at(blocks[0] + 99), hipMemoryTypeDevice);
  EXPECT_EQ(type_at(blocks[1] + 99), hipMemoryTypeHost);
  EXPECT_EQ(type_at(blocks[2] + 99), hipMemoryTypeManaged);
  EXPECT_EQ(type_at(&heap[5]), hipMemoryTypeUnregistered);
  ok(hipHostRegister(&heap[1], 999, hipHostRegisterDefault));
  EXPECT_EQ(type_at(&heap[5]), hipMemoryTypeHost);
  EXPECT_EQ(hipHostRegister(&heap[1], 999, hipHostRegisterDefault), hipErrorHostMemoryAlreadyRegistered);
  ok(hipHostUnregister(&heap[1]));
  EXPECT_EQ(hipHostUnregister(&heap[1]), hipErrorHostMemoryNotRegistered);
  ok(hipFree(blocks[0]));
  ok(hipHostFree(blocks[1]));
  ok(hipFree(blocks[2]));
  EXPECT_EQ(hipFree(blocks[0]), hipErrorInvalidValue);
}

TEST(Memory, BadRequestsAreStatuses) {
  std::array<int, 4> host{};
  void* block = &host;
  std::size_t pitch = 0;
  ok(hipMalloc(&block, 0));
  EXPECT_EQ(block, nullptr);
  ok(hipFree(nullptr));
  ok(hipMemcpy(nullptr, nullptr, 0, hipMemcpyDefault));
  EXPECT_EQ(hipMalloc(static_cast<void**>(nullptr), 4), hipErrorInvalidValue);
  EXPECT_EQ(hipMalloc(&block, std::size_t{1} << 60), hipErrorOutOfMemory);
  EXPECT_EQ(hipMalloc(&block, ~std::size_t{0}), hipErrorOutOfMemory);
  EXPECT_EQ(hipMallocPitch(&block, &pitch, std::size_t{1} << 32, std::size_t{1} << 32), hipErrorOutOfMemory);
  EXPECT_EQ(hipHostMalloc(&block, 4, 0x100), hipErrorInvalidValue);
  EXPECT_EQ(hipMallocManaged(&block, 4, 0), hipErrorInvalidValue);
  EXPECT_EQ(hipFree(&host), hipErrorInvalidValue);
  EXPECT_EQ(hipMemcpy(nullptr, &host, 4, hipMemcpyDefault), hipErrorInvalidValue);
  EXPECT_EQ(hipMemcpy(&host[1], &host, 4, static_cast<hipMemcpyKind>(7)), hipErrorInvalidMemcpyDirection);
  EXPECT_EQ(hipMemcpy2D(&host[2], 3, &host, 4, 4, 1, hipMemcpyDefault), hipErrorInvalidPitchValue);
  EXPECT_EQ(hipMemset(nullptr, 0, 4), hipErrorInvalidValue);
  EXPECT_EQ(DeviceArray<int>{5}.host()[0], 5) << "a failure must not linger";
}

TEST(Memory, EveryFormOfCopyAndFill) {
  const Stream stream;
  std::vector<int> sent{1, 2, 3, 4};
  std::vector<int> received(4);
  const DeviceArray<int> device(std::vector<int>(8, 9));
  int* at = device.get();
  ok(hipMemcpyHtoD(at, sent.data(), 4));
  ok(hipMemcpyHtoDAsync(at + 1, &sent[1], 4, stream));
  ok(hipMemcpyWithStream(at + 2, &sent[2], 4, hipMemcpyHostToDevice, stream));
  ok(hipMemcpyDtoD(at + 3, at + 1, 4));
  ok(hipMemcpyDtoDAsync(at + 4, at, 4, stream));
  ok(hipMemset(at + 5, 0, 4));
  ok(hipMemsetAsync(at + 6, 0xff, 4, stream));
  EXPECT_EQ(device.host(), (std::vector{1, 2, 3, 2, 1, 0, -1, 9}));
  ok(hipMemset2D(at, 16, 0, 4, 2));
  ok(hipMemset2DAsync(at + 1, 16, 0xff, 4, 2, stream));
  ok(hipMemcpy2DAsync(at + 3, 16, sent.data(), 12, 4, 2, hipMemcpyHostToDevice, stream));
  ok(hipMemcpyDtoHAsync(received.data(), at + 2, 8, stream));
  ok(hipMemcpyDtoH(&received[2], at + 6, 8));
  EXPECT_EQ(device.host(), (std::vector{0, -1, 3, 1, 0, -1, -1, 4}));
  EXPECT_EQ(received, (std::vector{3, 1, -1, 4}));
}

TEST(Memory, APitchedArraySurvivesTheRoundTrip) {
  std::vector<float> sent(100);
  std::vector<float> received(100);
  std::iota(sent.begin(), sent.end(), 1.F);
  float* device = nullptr;
  std::size_t pitch = 0;
  ok(hipMallocPitch(&device, &pitch, 40, 10));
  ok(hipMemcpy2D(device, pitch, sent.data(), 40, 40, 10, hipMemcpyHostToDevice));
  ok(hipMemcpy2D(received.data(), 40, device, pitch, 40, 10, hipMemcpyDeviceToHost));
  ok(hipFree(device));
  EXPECT_EQ(received, sent);
}

TEST(Memory, EachSynchronousCopyWaitsForBlockingStreams) {
  constexpr Index size = 1 << 23;
  const Stream stream;
  const DeviceArray<int> device{std::vector<int>(size)};
  int* const last = device.get() + size - 1;
  int* pinned = nullptr;
  ok(hipHostMalloc(&pinned, size * sizeof(int)));
  int sent = 42;
  int found = 0;
  for (const auto& copy_back : std::initializer_list<std::function<int()>>{
           [&] { return hipMemcpy(&found, last, sizeof(int), hipMemcpyDeviceToHost); },
           [&] { return hipMemcpyDtoH(&found, last, sizeof(int)); },
           [&] { return hipMemcpyWithStream(&found, last, sizeof(int), hipMemcpyDefault, nullptr); },
           [&] { return hipMemcpy2D(&found, 4, last, 4, sizeof(int), 1, hipMemcpyDeviceToHost); },
           [&] { return rocblas_get_vector(1, sizeof(int), last, 1, &found, 1); },
           [&] { return rocblas_get_matrix(1, 1, sizeof(int), last, 1, &found, 1); }}) {
    std::fill_n(pinned, size, ++sent);
    ok(hipMemcpyAsync(device.get(), pinned, size * sizeof(int), hipMemcpyHostToDevice, stream));
    ok(copy_back());
    EXPECT_EQ(found, sent);
  }
  ok(hipHostFree(pinned));
}

}  // namespace
}  // namespace sheaf::test
