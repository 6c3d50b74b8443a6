// Checked mode in the HIP runtime.
#include "support/checked.hpp"

namespace sheaf::test {
namespace {

using CheckedMemory = Checked;
using CheckedMemoryDeathTest = Checked;

TEST_F(CheckedMemory, FreshMemoryHoldsNan) {
  const Stream stream;
  std::array<void*, 4> blocks{};
  std::size_t pitch = 0;
  ok(hipMalloc(&blocks[0], 24));
  ok(hipMallocManaged(&blocks[1], 24));
  ok(hipMallocPitch(&blocks[2], &pitch, 24, 1));
  ok(hipMallocAsync(&blocks[3], 24, stream));
  for (void* block : blocks) {
    std::array<double, 3> found{};
    ok(hipMemcpy(found.data(), block, sizeof found, hipMemcpyDeviceToHost));
    for (const double value : found) EXPECT_TRUE(std::isnan(value));
    ok(hipFree(block));
  }
}

TEST_F(CheckedMemory, ACopyGoesTheWayThatItSays) {
  const DeviceArray<char> first(8);
  const DeviceArray<char> second(8);
  std::array<char, 16> host{};
  for (const int direction : {0, 1, 2, 3}) {
    void* const to = direction % 2 == 1 ? first.get() : host.data();
    void* const from = direction / 2 == 1 ? second.get() : host.data() + 8;
    ok(hipMemcpy(to, from, 8, hipMemcpyDefault));
    for (const auto kind :
         {hipMemcpyHostToHost, hipMemcpyHostToDevice, hipMemcpyDeviceToHost, hipMemcpyDeviceToDevice}) {
      EXPECT_EQ(hipMemcpy(to, from, 8, kind), kind == direction ? hipSuccess : hipErrorInvalidMemcpyDirection);
    }
  }
  EXPECT_TRUE(refuses(hipMemcpyHtoD(first.get(), second.get(), 8), hipErrorInvalidMemcpyDirection,
                      "hipMemcpyHtoD: the source is @, which is in device memory, but must be on the host"));
}

TEST_F(CheckedMemory, CopiesAndFillsStayInTheirBlocks) {
  const DeviceArray<char> block(16);
  std::array<char, 32> host{};
  const auto expect = [](hipError_t status, const char* words) {
    EXPECT_TRUE(refuses(status, hipErrorInvalidValue, words));
  };
  expect(hipMemcpy(block.get() + 1, host.data(), 16, hipMemcpyHostToDevice),
         "the destination needs 16 bytes, but its block ends after 15");
  expect(hipMemcpy(host.data(), block.get(), 17, hipMemcpyDefault), "the source needs 17 bytes");
  expect(hipMemcpy(host.data(), block.get(), SIZE_MAX, hipMemcpyDefault), "more bytes than any machine has");
  ok(hipMemcpy2D(block.get(), 12, host.data(), 4, 4, 2, hipMemcpyHostToDevice));
  expect(hipMemcpy2D(block.get(), 13, host.data(), 4, 4, 2, hipMemcpyHostToDevice), "needs 17 bytes");
  expect(hipMemcpy(block.get() + 4, block.get(), 8, hipMemcpyDefault), "is written, but overlaps the source");
  expect(hipMemset(block.get(), 0, 17), "needs 17 bytes");
  expect(hipMemsetD32(block.get(), 0, 5), "needs 20 bytes");
  expect(hipMemset(host.data(), 0, 1), "which is not in device, managed or registered memory");
}

TEST_F(CheckedMemory, AFreedBlockIsKnownAfterOthersHaveBeenAllocated) {
  char* block = nullptr;
  ok(hipMalloc(&block, 64));
  ok(hipFree(block));
  const DeviceArray<char> successor(64);
  EXPECT_TRUE(refuses(hipMemset(block + 9, 0, 1), hipErrorInvalidValue, "in a block that has been freed"));
  EXPECT_TRUE(refuses(hipFree(block), hipErrorInvalidValue, "has been freed already"));
  hipPointerAttribute_t facts{};
  ok(hipPointerGetAttributes(&facts, block));
  EXPECT_EQ(facts.type, hipMemoryTypeUnregistered);
}

TEST_F(CheckedMemoryDeathTest, RefusalsArePrintedAndLeaksAreListedAtExit) {
  const auto program = [] {
    static const DeviceArray<char> freed_at_exit(7);
    static std::array<void*, 2> leaked{};
    ok(hipMalloc(&leaked[0], 100));
    ok(hipHostMalloc(&leaked[1], 200));
    static_cast<void>(hipMemset(leaked[0], 0, 101));
    std::exit(0);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0),
              "^hipMemset: the destination needs 101 bytes, but its block ends after 100\n"
              "sheaf: allocation 2, of 100 bytes of device memory at 0x[0-9a-f]+, was never freed\n"
              "sheaf: allocation 3, of 200 bytes of pinned memory at 0x[0-9a-f]+, was never freed\n$");
}

}  // namespace
}  // namespace sheaf::test
