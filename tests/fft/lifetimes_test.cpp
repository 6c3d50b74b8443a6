// Who owns a plan's work area and tables. The length is a prime, for which a GPU needs both.
#include <optional>

#include "fft/calls.hpp"

namespace sheaf::test {
namespace {

constexpr int n = 65'537;

/// A constant, and room for its transform.
struct Signal {
  explicit Signal(double constant) : value(constant), in(std::vector<double>(n, value)) {}

  hipfftResult transform(hipfftHandle plan) const { return hipfftExecD2Z(plan, in.get(), as_complex(out.get())); }

  bool is_transformed() const {
    std::vector<double> modes = out.host();
    modes[0] -= n * value;
    return std::ranges::all_of(modes, [](double error) { return std::abs(error) < 1e-8; });
  }

  double value;
  DeviceArray<double> in;
  DeviceArray<double> out{std::vector<double>(n + 1, 42)};
};

std::size_t make(hipfftHandle plan, int length = n) {
  std::size_t bytes = 0;
  ok(hipfftMakePlan1d(plan, length, HIPFFT_D2Z, 1, &bytes));
  return bytes;
}

std::vector<char> marks(std::size_t size) {
  std::vector<char> bytes(std::max<std::size_t>(size, 1), 'm');
  return bytes;
}

TEST(PlanLifetimes, AGraphKeepsTheWorkAreaThatThePlanGivesUp) {
  const Stream stream;
  const Plan plan;
  const std::size_t bytes = make(plan);
  const Signal captured(1);
  const Signal direct(2);
  const DeviceArray<char> area(marks(bytes));
  ok(hipfftSetStream(plan, stream));
  const Replay replay(stream, [&] { ok(captured.transform(plan)); });
  ok(hipfftSetWorkArea(plan, area.get()));
  ok(direct.transform(plan));
  const DeviceArray<char> bystander(marks(bytes));
  replay();
  EXPECT_TRUE(captured.is_transformed() && direct.is_transformed());
  EXPECT_TRUE(bystander.host() == marks(bytes));
}

TEST(PlanLifetimes, ANewShapeForgetsTheCallersWorkArea) {
  for (const int allocates : {0, 1}) {
    const Plan plan;
    ok(hipfftSetAutoAllocation(plan, allocates));
    make(plan, 8);
    const std::vector<char> untouched = marks(std::size_t{16} << 20);
    const DeviceArray<char> area(untouched);
    ok(hipfftSetWorkArea(plan, area.get()));
    make(plan);
    const Signal signal(1);
    ok(signal.transform(plan));
    EXPECT_TRUE(signal.is_transformed());
    EXPECT_TRUE(area.host() == untouched);
  }
}

TEST(PlanLifetimes, StreamsTakeTurnsWithTheWorkArea) {
  const std::array<Stream, 2> streams;
  const std::array signals{Signal(1), Signal(2)};
  const Plan plan;
  make(plan);
  for (int turn = 0; turn < (on_cpu() ? 2 : 200); ++turn) {
    ok(hipfftSetStream(plan, streams.at(turn % 2)));
    ok(signals.at(turn % 2).transform(plan));
  }
  EXPECT_TRUE(signals[0].is_transformed() && signals[1].is_transformed());
}

TEST(PlanLifetimes, APlanFromBeforeAResetHarmsNothing) {
  std::optional<Plan> old(std::in_place);
  make(*old);
  ok(Signal(1).transform(*old));
  ok(hipDeviceReset());
  const Plan fresh;
  make(fresh);
  const Signal signal(1);
  EXPECT_EQ(signal.transform(*old), on_cpu() ? HIPFFT_SUCCESS : HIPFFT_EXEC_FAILED);
  old.reset();
  ok(signal.transform(fresh));
  EXPECT_TRUE(signal.is_transformed());
}

}  // namespace
}  // namespace sheaf::test
