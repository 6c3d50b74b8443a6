// Transforms in a child of fork, behind a host function, and in the caller's floating-point mode.
#include <hipfft/hipfft.h>
#include <omp.h>

#include "support/float_mode.hpp"
#include "support/fork.hpp"
#include "support/gate.hpp"

namespace sheaf::test {
namespace {

constexpr int length = 210;
constexpr int batch = 300;

class Signals {
 public:
  /// Plans a transform, queues it and destroys the plan.
  int transform(hipStream_t stream = nullptr) const {
    hipfftHandle plan = nullptr;
    auto* const data = reinterpret_cast<hipfftDoubleComplex*>(data_.get());
    ok(hipfftPlan1d(&plan, length, HIPFFT_Z2Z, batch));
    ok(hipfftSetStream(plan, stream));
    ok(hipfftExecZ2Z(plan, data, data, HIPFFT_FORWARD));
    return hipfftDestroy(plan);
  }

  std::vector<double> host() const { return data_.host(); }

 private:
  static std::vector<double> values() {
    std::vector<double> all = Random().reals<double>(2 * length * batch);
    for (int i = 0; i < 2 * length; ++i) all[i] *= 0x1p-1040;
    return all;
  }

  DeviceArray<double> data_{values()};
};

std::vector<double> transformed() {
  const Signals signals;
  ok(signals.transform());
  return signals.host();
}

TEST(FftCallers, TheirFloatingPointModeChangesNothing) {
  const std::vector<double> expected = transformed();
  for (const auto mode : float_modes) {
    const Signals signals;
    ok(in_float_mode(mode, [&] { return signals.transform(); }));
    EXPECT_TRUE(signals.host() == expected);
  }
}

TEST(FftCallers, MayFork) {
  if (const char* reason = why_no_fork()) GTEST_SKIP() << reason;
  const int usual = omp_get_max_threads();
  omp_set_num_threads(3);
  const std::vector<double> expected = transformed();
  EXPECT_TRUE(holds_in_child([&] { return transformed() == expected; }));
  omp_set_num_threads(usual);
}

TEST(FftCallers, MayDestroyAPlanWhoseWorkIsQueued) {
  if (!on_cpu()) GTEST_SKIP() << "cuFFT's planner may wait for the device";
  const Stream stream;
  const Signals signals;
  {
    const Gate gate(stream);
    ok(signals.transform(stream));
  }
  EXPECT_TRUE(signals.host() == transformed());
}

}  // namespace
}  // namespace sheaf::test
