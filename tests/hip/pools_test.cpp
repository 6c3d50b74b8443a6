// Memory pools.
#include "support/checked.hpp"

namespace sheaf::test {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

hipMemPoolProps on_first_device(std::size_t limit = 0) {
  hipMemPoolProps properties{};
  properties.allocType = hipMemAllocationTypePinned;
  properties.location = {hipMemLocationTypeDevice, 0};
  properties.maxSize = limit;
  return properties;
}

hipMemPool_t new_pool(std::size_t limit = 0) {
  const hipMemPoolProps properties = on_first_device(limit);
  hipMemPool_t pool = nullptr;
  ok(hipMemPoolCreate(&pool, &properties));
  return pool;
}

std::uint64_t bytes_of(hipMemPool_t pool, hipMemPoolAttr attribute) {
  std::uint64_t bytes = 1;
  ok(hipMemPoolGetAttribute(pool, attribute, &bytes));
  return bytes;
}

TEST(Pools, CountWhatIsInUse) {
  const Stream stream;
  const hipMemPool_t pool = new_pool();
  char* first = nullptr;
  char* second = nullptr;
  ok(hipMallocFromPoolAsync(&first, mebibyte, pool, stream));
  ok(hipMallocAsync(&second, 2 * mebibyte, pool, stream));
  ok(hipMemsetAsync(second, 1, 2 * mebibyte, stream));
  EXPECT_EQ(bytes_of(pool, hipMemPoolAttrUsedMemCurrent), 3 * mebibyte);
  EXPECT_GE(bytes_of(pool, hipMemPoolAttrReservedMemCurrent), 3 * mebibyte);
  ok(hipFreeAsync(second, stream));
  ok(hipStreamSynchronize(stream));
  EXPECT_EQ(bytes_of(pool, hipMemPoolAttrUsedMemCurrent), mebibyte);
  EXPECT_EQ(bytes_of(pool, hipMemPoolAttrUsedMemHigh), 3 * mebibyte);
  std::uint64_t zero = 0;
  ok(hipMemPoolSetAttribute(pool, hipMemPoolAttrUsedMemHigh, &zero));
  EXPECT_EQ(bytes_of(pool, hipMemPoolAttrUsedMemHigh), mebibyte);
  ok(hipFree(first));
  ok(hipMemPoolTrimTo(pool, 0));
  EXPECT_EQ(bytes_of(pool, hipMemPoolAttrReservedMemCurrent), 0);
  ok(hipMemPoolDestroy(pool));
}

TEST(Pools, TheCurrentOneServesUntilItIsDestroyed) {
  hipMemPool_t standard = nullptr;
  hipMemPool_t current = nullptr;
  ok(hipDeviceGetDefaultMemPool(&standard, 0));
  const hipMemPool_t pool = new_pool();
  ok(hipDeviceSetMemPool(0, pool));
  ok(hipDeviceGetMemPool(&current, 0));
  EXPECT_EQ(current, pool);
  int* block = nullptr;
  ok(hipMallocAsync(&block, mebibyte, nullptr));
  EXPECT_EQ(bytes_of(pool, hipMemPoolAttrUsedMemCurrent), mebibyte);
  ok(hipMemPoolDestroy(pool));
  ok(hipDeviceGetMemPool(&current, 0));
  EXPECT_EQ(current, standard);
  int value = 0;
  ok(hipMemsetD32(block, 7, 1));
  ok(hipMemcpy(&value, block, sizeof value, hipMemcpyDeviceToHost));
  EXPECT_EQ(value, 7);
  ok(hipFreeAsync(block, nullptr));
  EXPECT_EQ(hipMemPoolDestroy(standard), hipErrorInvalidValue);
  EXPECT_EQ(hipMemPoolDestroy(pool), hipErrorInvalidValue);
}

TEST(Pools, KeepTheirSettingsAndTheirLimit) {
  const hipMemPool_t pool = new_pool(64 * mebibyte);
  std::uint64_t threshold = ~0ULL;
  std::array<int, 2> setting{0, 5};
  ok(hipMemPoolGetAttribute(pool, hipMemPoolReuseAllowOpportunistic, setting.data()));
  EXPECT_EQ(setting, (std::array{1, 5}));
  setting[0] = 0;
  ok(hipMemPoolSetAttribute(pool, hipMemPoolReuseAllowOpportunistic, setting.data()));
  ok(hipMemPoolGetAttribute(pool, hipMemPoolReuseAllowOpportunistic, &setting[1]));
  EXPECT_EQ(setting[1], 0);
  ok(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, &threshold));
  EXPECT_EQ(bytes_of(pool, hipMemPoolAttrReleaseThreshold), threshold);
  EXPECT_TRUE(refuses(hipMemPoolSetAttribute(pool, hipMemPoolAttrUsedMemCurrent, &threshold), hipErrorInvalidValue,
                      "only be read"));
  EXPECT_TRUE(
      refuses(hipMemPoolSetAttribute(pool, hipMemPoolAttrUsedMemHigh, &threshold), hipErrorInvalidValue, "set to 0"));

  hipMemAccessDesc access{{hipMemLocationTypeDevice, 0}, hipMemAccessFlagsProtNone};
  ok(hipMemPoolGetAccess(&access.flags, pool, &access.location));
  EXPECT_EQ(access.flags, hipMemAccessFlagsProtReadWrite);
  ok(hipMemPoolSetAccess(pool, &access, 1));
  void* block = &threshold;
  EXPECT_EQ(hipMallocFromPoolAsync(&block, 256 * mebibyte, pool, nullptr), hipErrorOutOfMemory);
  EXPECT_EQ(block, nullptr);
  EXPECT_EQ(bytes_of(pool, hipMemPoolAttrUsedMemCurrent), 0);
  ok(hipMemPoolDestroy(pool));
}

TEST(Pools, RefuseBadProperties) {
  const auto status = [](auto change) {
    hipMemPoolProps properties = on_first_device();
    change(properties);
    hipMemPool_t pool = nullptr;
    return hipMemPoolCreate(&pool, &properties);
  };
  EXPECT_EQ(status([](auto& x) { x.allocType = hipMemAllocationTypeInvalid; }), hipErrorInvalidValue);
  EXPECT_EQ(status([](auto& x) { x.location.type = hipMemLocationTypeInvalid; }), hipErrorInvalidValue);
  EXPECT_EQ(status([](auto& x) { x.location.id = 99; }), hipErrorInvalidDevice);
  EXPECT_EQ(status([](auto& x) { x.handleTypes = hipMemHandleTypePosixFileDescriptor; }), hipErrorNotSupported);
  void* block = nullptr;
  EXPECT_TRUE(refuses(hipMallocFromPoolAsync(&block, 8, nullptr, nullptr), hipErrorInvalidValue, "mem_pool"));
}

}  // namespace
}  // namespace sheaf::test
