// Wrong kernels on the CPU: each gives a message, or shows in checked mode.
#include <sheaf/kernel_target.h>
#include <sheaf/sheaf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <set>

#include "support.hpp"

namespace sheaf::test {
namespace {

/// The name makes them run first, before the process has more fibers than it could fork with under the sanitizer.
class FaultsDeathTest : public testing::Test {
 protected:
  FaultsDeathTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

__global__ void wait_in_two_places(int* out) {
  if (threadIdx.x == 70) __syncthreads();
  out[threadIdx.x] = __shfl_sync(~0ULL, 1, 0);
}

TEST_F(FaultsDeathTest, ABarrierThatCanNeverComplete) {
  EXPECT_DEATH(results_of(wait_in_two_places, 1, 128),
               "kernel wait_in_two_places, block \\(0, 0, 0\\), thread \\(64, 0, 0\\): a barrier can never complete");
}

__global__ void spin_before_barrier(int*) {
  __shared__ volatile int flag;
  flag = 0;
  __syncthreads();
  // A thread that has lost its core for the whole time must still spin a little afterwards.
  const long long end = clock64() + 5'100'000'000;
  for (int late = 0; threadIdx.x == 70 && flag == 0 && late < 10000; late += clock64() > end) {
  }
  __syncthreads();
  flag = 1;
}

TEST_F(FaultsDeathTest, ASpinThatHoldsUpABarrier) {
  if (std::getenv("SHEAF_CHECK") != nullptr) GTEST_SKIP() << "it takes 5 s, so once is enough";
  testing::internal::CaptureStderr();
  results_of(spin_before_barrier, 1, 128);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("thread (70, 0, 0): this thread has kept others at a barrier"),
            std::string::npos);
}

__global__ void assume_32_lanes(int* out) { out[threadIdx.x] = __shfl_sync(0xffffffff, 1, 0); }
__global__ void shuffle_too_widely(int* out) { out[threadIdx.x] = __shfl(1, 0, 2 * warpSize); }

TEST_F(FaultsDeathTest, AShuffleForAnotherWarp) {
  EXPECT_DEATH(results_of(assume_32_lanes, 1, 64), "mask, 0xffffffff, leaves it out");
  EXPECT_DEATH(results_of(shuffle_too_widely, 1, 64), "no more than warpSize");
}

__device__ __noinline__ int use_large_frame(int at) {
  volatile int own[1 << 18];
  own[at] = at;
  return own[at];
}

template <bool waits>
__global__ void overflow(int* out) {
  if (waits) __syncthreads();
  if (threadIdx.x == 2) out[2] = use_large_frame(global_rank());
}

TEST_F(FaultsDeathTest, AStackOverflow) {
  const char* message = "kernel overflow, .*thread \\(2, 0, 0\\): the thread's stack of 262144 bytes has overflowed";
  EXPECT_DEATH(results_of(overflow<false>, 1, 4), message);
  EXPECT_DEATH(results_of(overflow<true>, 1, 4), message);

  EXPECT_HIP(hipDeviceSetLimit(hipLimitStackSize, 1 << 20));
  EXPECT_EQ(results_of(overflow<true>, 1, 4), (Ints{0, 0, 2, 0}));
  EXPECT_HIP(hipDeviceSetLimit(hipLimitStackSize, SIZE_MAX));
  overflow<true><<<1, 4>>>(nullptr);
  EXPECT_EQ(hipGetLastError(), hipErrorOutOfMemory);
  EXPECT_HIP(hipDeviceSetLimit(hipLimitStackSize, 0));
}

__global__ void note_frame(std::uintptr_t* frames) {
  __syncthreads();
  frames[threadIdx.x] = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

TEST(Stacks, AreReusedAndCommittedOnlyAsTouched) {
  const Device<std::uintptr_t> frames(1024);
  note_frame<<<1, 1024>>>(frames.data());
  const std::vector<std::uintptr_t> first = frames.read();
  note_frame<<<1, 1024>>>(frames.data());
  EXPECT_EQ(frames.read(), first);
  EXPECT_EQ(std::set(first.begin(), first.end()).size(), 1024U);
  const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  for (const std::uintptr_t frame : first) {
    unsigned char state = 1;
    ASSERT_EQ(mincore(reinterpret_cast<void*>((frame - 150'000) / page * page), page, &state), 0);
    ASSERT_EQ(state & 1, 0);
  }
}

__global__ void store_at(int* address) { *address = 1; }

TEST_F(FaultsDeathTest, OfOtherKindsReachTheProgramsHandler) {
  const auto fault = [] {
    std::signal(SIGSEGV, [](int) { std::_Exit(42); });
    store_at<<<1, 1>>>(reinterpret_cast<int*>(64));
  };
  EXPECT_EXIT(fault(), testing::ExitedWithCode(42), "");
}

__global__ void print_and_assert(int*) {
  if (threadIdx.x == 1) printf("%s has thread %u\n", __func__, threadIdx.x);
  __syncthreads();
  assert(threadIdx.x != 3);
}

TEST_F(FaultsDeathTest, AFailedAssertion) {
  testing::internal::CaptureStdout();
  results_of(print_and_assert, 1, 3);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "print_and_assert has thread 1\n");
  EXPECT_DEATH(results_of(print_and_assert, 1, 4), "faults_test.hip:[0-9]+: .*print_and_assert.*threadIdx.x != 3");
}

void on_host(int*) {}

TEST_F(FaultsDeathTest, ALaunchThatIsNone) {
  EXPECT_DEATH(store_at(nullptr), "called without <<<>>>");
  EXPECT_DEATH(__syncthreads(), "host code has called a barrier");
  on_host<<<1, 1>>>(nullptr);
  EXPECT_EQ(hipGetLastError(), hipErrorInvalidDeviceFunction);
  EXPECT_EQ(hipLaunchKernel(store_at, 1, 1, nullptr), hipErrorInvalidValue);
  hipStream_t stream = nullptr;
  EXPECT_HIP(hipStreamCreate(&stream));
  EXPECT_HIP(hipStreamDestroy(stream));
  store_at<<<1, 1, 0, stream>>>(nullptr);
  EXPECT_EQ(hipGetLastError(), hipErrorInvalidHandle);
  EXPECT_STREQ(sheaf_last_error(), "hipLaunchKernel: kernel store_at: the stream does not exist");
}

/// Exits with 0 if the launch is refused. It would fault if it ran.
[[noreturn]] void launch_after(void (*mix)()) {
  mix();
  store_at<<<1, 1>>>(nullptr);
  std::_Exit(hipGetLastError() == hipErrorNoDevice ? 0 : 1);
}

TEST_F(FaultsDeathTest, AMixtureOfTargets) {
  const testing::ExitedWithCode refused(0);
  EXPECT_EXIT(launch_after([] { setenv("SHEAF_BACKEND", "cuda", 1); }), refused,
              "SHEAF_BACKEND is cuda, but the program's kernels were compiled for the CPU");
  EXPECT_EXIT(launch_after([] { sheaf_kernel_register_target("cuda", 32); }), refused,
              "both the CPU and an NVIDIA GPU");
  const auto load_narrow_warps_late = [] {
    EXPECT_HIP(hipInit(0));
    sheaf_kernel_register_target("cpu", 32);
  };
  EXPECT_EXIT(launch_after(load_narrow_warps_late), refused, "warps of both 32 and 64 lanes");
}

enum class Missing { before_neighbour, after_first_thread, initial_value };

template <Missing missing>
__global__ void lack(int* out) {
  __shared__ int fixed[256];
  extern __shared__ int dynamic[];
  const unsigned own = threadIdx.x;
  if (missing == Missing::initial_value) {
    out[global_rank()] = fixed[own] & dynamic[own];
    fixed[own] = dynamic[own] = 0;
    return;
  }
  fixed[own] = 0;
  __syncthreads();
  fixed[own] = 1;
  out[global_rank()] = missing == Missing::after_first_thread || own == 0 ? fixed[0] : fixed[own - 1];
}

TEST_F(FaultsDeathTest, OfSharedMemoryShowInCheckedMode) {
  if (std::getenv("SHEAF_CHECK") == nullptr) GTEST_SKIP() << "it needs SHEAF_CHECK=1";
  EXPECT_NE(results_of(lack<Missing::before_neighbour>, 1, 256), Ints(256, 1));
  EXPECT_NE(results_of(lack<Missing::after_first_thread>, 2, 256), Ints(512, 1));
  EXPECT_EQ(results_of(lack<Missing::initial_value>, 8, 256, 1024), Ints(2048, -1));
}

#ifdef __SANITIZE_ADDRESS__
__global__ void overrun_dynamic_memory(int* out) {
  extern __shared__ int values[];
  __syncthreads();
  values[threadIdx.x] = *out;
}

TEST_F(FaultsDeathTest, AnOverrunIsReportedOnAFiber) {
  EXPECT_EQ(results_of(overrun_dynamic_memory, 1, 10, 40), Ints(10));
  EXPECT_DEATH(results_of(overrun_dynamic_memory, 1, 11, 40), "AddressSanitizer.*#0 [^\n]*faults_test.hip:");
}
#endif

}  // namespace
}  // namespace sheaf::test
