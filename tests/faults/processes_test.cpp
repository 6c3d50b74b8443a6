// The CPU's threads in a child of fork, and under OpenMP's binding.
#include <omp.h>
#include <sched.h>
#include <sheaf/hicblas.h>

#include <filesystem>
#include <fstream>

#include "support/float_mode.hpp"
#include "support/fork.hpp"
#include "support/gate.hpp"
#include "support/variable.hpp"

namespace sheaf::test {
namespace {

class Processes : public testing::Test {
 protected:
  void SetUp() override {
    if (const char* reason = why_no_fork()) GTEST_SKIP() << reason;
  }
};

using ProcessesDeathTest = Processes;

/// It takes the locks of memory, streams and HICBLAS's plans, and has work for several threads.
bool multiplies() {
  constexpr int n = 96;
  const Stream stream;
  const DeviceArray<double> ones(std::vector<double>(n * n, 1));
  const DeviceArray<double> c(n * n);
  const Index offset = 0;
  const auto handle = std::bit_cast<std::size_t>(hipStream_t{stream});
  hipblas_dgemm_wrapper_grouped(5, 5, 'N', 'N', n, &n, &n, 1, ones.get(), n, &offset, ones.get(), &n, &offset, 0,
                                c.get(), n, &offset, 1, &handle, nullptr);
  return c.host() == std::vector<double>(n * n, n);
}

bool runs_a_host_function() {
  const Delay delay(nullptr);
  return hipDeviceSynchronize() == hipSuccess && delay.has_ended();
}

/// The processors that each of Sheaf's workers may run on.
std::vector<cpu_set_t> masks_of_workers() {
  std::vector<cpu_set_t> masks;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(task.path() / "comm") >> name;
    if (name != "sheaf-worker") continue;
    ok(sched_getaffinity(std::stoi(task.path().filename()), sizeof(cpu_set_t), &masks.emplace_back()));
  }
  return masks;
}

TEST_F(Processes, AChildAndAGrandchildHaveThreadsOfTheirOwn) {
  const int usual = omp_get_max_threads();
  omp_set_num_threads(3);
  const auto works = [] { return multiplies() && runs_a_host_function(); };
  EXPECT_TRUE(works());
  EXPECT_TRUE(holds_in_child([&] { return works() && masks_of_workers().size() == 2 && holds_in_child(works); }));
  EXPECT_TRUE(works());
  omp_set_num_threads(usual);
}

TEST_F(Processes, AChildFindsNoLockHeld) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "a fork may catch the sanitizer's own allocator locked";
#endif
  ASSERT_TRUE(multiplies());
  const auto churn = [](const std::stop_token& stop) {
    const Stream stream;
    void* block = nullptr;
    while (!stop.stop_requested()) {
      for (int round = 0; round < 1000; ++round) {
        ok(hipHostMalloc(&block, 8, hipHostMallocMapped));
        ok(hipStreamSynchronize(stream));
        ok(hipHostFree(block));
      }
      EXPECT_TRUE(multiplies());
    }
  };
  const std::jthread first(churn);
  const std::jthread second(churn);
  for (int round = 0; round < 40; ++round) ASSERT_TRUE(holds_in_child(multiplies));
}

TEST_F(Processes, QueuedWorkStaysWithTheParent) {
  const DeviceArray<char> data{0};
  Gate gate(nullptr);
  ok(hipMemsetAsync(data.get(), 1, 1, nullptr));
  EXPECT_TRUE(holds_in_child(
      [&] { return hipDeviceSynchronize() == hipErrorLaunchFailure && data.host()[0] == 0 && multiplies(); }));
  gate.open();
  EXPECT_EQ(data.host()[0], 1);
}

/// Sheaf borrows such a program's threads, which have a floating-point mode of their own and which a child lacks.
TEST_F(ProcessesDeathTest, AProgramMayAlternateItsOwnRegionsWithCalls) {
  const char* const policy = std::getenv("OMP_WAIT_POLICY");
  const std::string usual = policy != nullptr ? policy : "";
  setenv("OMP_WAIT_POLICY", "active", 1);
  const auto program = [] {
    constexpr int n = 1 << 18;
    constexpr double tiny = 0x1p-1060;
    const double one = 1;
    const Blas handle;
    const DeviceArray<double> x(std::vector<double>(n, tiny));
    const DeviceArray<double> y(std::vector<double>(n, 0));
    omp_set_num_threads(2);
    int rounds = 0;
    for (const double start = omp_get_wtime(); omp_get_wtime() - start < 0.3; ++rounds) {
#pragma omp parallel
      if (omp_get_thread_num() > 0) flush_subnormals();
      ok(rocblas_daxpy(handle, n, &one, x.get(), 1, y.get(), 1));
    }
    std::exit(y.host() == std::vector<double>(n, rounds * tiny) && holds_in_child(multiplies) ? 0 : 1);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "");
  policy != nullptr ? setenv("OMP_WAIT_POLICY", usual.c_str(), 1) : unsetenv("OMP_WAIT_POLICY");
}

TEST_F(ProcessesDeathTest, WorkersGoToOpenMpsPlaces) {
  if (omp_get_num_procs() < 2) GTEST_SKIP() << "it needs two processors";
  const Variable places("OMP_PLACES", "threads");
  const Variable binding("OMP_PROC_BIND", "close");
  const auto program = [] {
    omp_set_num_threads(2);
    ok(multiplies() ? 0 : 1);
    const std::vector<cpu_set_t> masks = masks_of_workers();
    int second = -1;
    omp_get_place_proc_ids(1, &second);
    std::exit(masks.size() == 1 && CPU_COUNT(masks.data()) == 1 && CPU_ISSET(second, masks.data()) ? 0 : 1);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace sheaf::test
