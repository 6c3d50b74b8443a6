// hipFFT against the definition of the transform, evaluated in extended precision.
#include <omp.h>

#include <array>
#include <cstring>
#include <thread>

#include "fft/calls.hpp"
#include "fft/definition.hpp"
#include "support/allocation_failure.hpp"
#include "support/checked.hpp"
#include "support/large_offsets.hpp"
#include "support/pages.hpp"

namespace sheaf::test {
namespace {

/// The input or the output of a case.
struct Side {
  int width;  ///< Reals in an element.
  int row;    ///< Elements in the last dimension.
  std::vector<int> embed;
  int stride = 1;
  int distance = 0;

  int volume() const {
    int elements = 1;
    for (const int extent : embed) elements *= extent;
    return elements;
  }

  Index reals(int batch) const { return width * (Index{distance} * (batch - 1) + stride * volume()); }

  /// Calls `visit(place in memory, place in a packed member)` for each element that is stored.
  void for_each(const std::vector<int>& sizes, int member, auto visit) const {
    Index count = 1;
    for (const int size : sizes) count *= size;
    for (Index packed = 0; packed < count; ++packed) {
      if (packed % sizes.back() >= row) continue;
      Index at = 0;
      Index step = stride;
      Index rest = packed;
      for (auto axis = sizes.size(); axis-- > 0; rest /= sizes[axis], step *= embed[axis])
        at += rest % sizes[axis] * step;
      visit(width * (Index{member} * distance + at), packed);
    }
  }
};

struct Case {
  Domain domain;
  std::vector<int> sizes;
  int batch;
  bool in_place;
  bool embedded;
  int sign = domain == Domain::to_real ? HIPFFT_BACKWARD : HIPFFT_FORWARD;
  double scale = 1;
  Side in = packed(domain != Domain::from_real);
  Side out = packed(domain != Domain::to_real);

  Side packed(bool is_complex) const {
    const int half = sizes.back() / 2 + 1;
    Side side{is_complex ? 2 : 1, is_complex && domain != Domain::complex ? half : sizes.back(), sizes};
    side.embed.back() = in_place && !is_complex ? 2 * half : side.row;
    side.distance = side.volume();
    return side;
  }
};

/// Pads every dimension, and then spreads the elements or interleaves the members, as far as the placement allows.
void scatter(Case& c, Random& random) {
  const auto widen = [&](Side& side, bool strides) {
    for (int& extent : side.embed) extent += random.integer(0, 2);
    const bool interleaved = strides && random.coin();
    side.stride = interleaved ? c.batch : strides ? random.integer(1, 3) : 1;
    side.distance = interleaved ? 1 : side.stride * side.volume() + random.integer(0, 3);
  };
  Side& complex = c.domain == Domain::to_real ? c.in : c.out;
  Side& other = c.domain == Domain::to_real ? c.out : c.in;
  widen(complex, !c.in_place || c.domain == Domain::complex);
  if (!c.in_place) return widen(other, true);
  other = {other.width, other.row, complex.embed, complex.stride, complex.distance * 2 / other.width};
  other.embed.back() *= 2 / other.width;
}

template <class T>
void make(hipfftHandle plan, Case c) {
  ok(hipfftExtPlanScaleFactor(plan, c.scale));
  ok(hipfftMakePlanMany(plan, static_cast<int>(c.sizes.size()), c.sizes.data(),
                        c.embedded ? c.in.embed.data() : nullptr, c.in.stride, c.in.distance,
                        c.embedded ? c.out.embed.data() : nullptr, c.out.stride, c.out.distance, type_of<T>(c.domain),
                        c.batch, nullptr));
}

/// The members of a large batch repeat with this period, which no block of a kernel has.
constexpr int distinct_members = 101;

/// Fills the input, with NaN between its elements, and returns each member's exact transform.
template <class T>
std::vector<std::vector<Exact>> draw(const Case& c, Random& random, std::vector<T>& input) {
  std::vector<std::vector<Exact>> expected;
  for (int member = 0; member < std::min(c.batch, distinct_members); ++member) {
    std::vector<Exact> values(Case{Domain::complex, c.sizes, 1, false, false}.in.volume());
    for (Exact& value : values) value = {random.real<T>(), c.domain == Domain::complex ? random.real<T>() : 0};
    if (c.domain == Domain::to_real) values = reference(values, c.sizes, HIPFFT_FORWARD);
    for (int copy = member; copy < c.batch; copy += distinct_members) {
      c.in.for_each(c.sizes, copy, [&](Index at, Index packed) {
        input[at] = static_cast<T>(values[packed].real());
        if (c.in.width == 2) input[at + 1] = static_cast<T>(values[packed].imag());
      });
    }
    expected.push_back(reference(values, c.sizes, c.sign));
  }
  return expected;
}

/// Executes again, on arrays that each end with their last element at a guard page.
template <class T>
void execute_fenced(hipfftHandle plan, const Case& c, const std::vector<T>& input) {
  const auto bytes = [&](const Side& side) {
    Index end = 0;
    side.for_each(c.sizes, c.batch - 1, [&](Index at, Index /*packed*/) { end = std::max(end, at + side.width); });
    return end * sizeof(T);
  };
  const Fenced in(std::max(bytes(c.in), c.in_place ? bytes(c.out) : 0), true);
  const Fenced out(bytes(c.out), true);
  std::memcpy(in.data(), input.data(), bytes(c.in));
  ok(execute(plan, c.domain, static_cast<T*>(in.data()), static_cast<T*>((c.in_place ? in : out).data()), c.sign));
}

template <class T>
void check(hipfftHandle plan, const Case& c, Random& random, int offset = 0) {
  const Index size = std::max(c.in.reals(c.batch), c.out.reals(c.batch)) + 2;
  std::vector<T> input(size, nan<T>);
  const auto expected = draw(c, random, input);
  if (on_cpu()) execute_fenced(plan, c, input);
  const DeviceArray<T> in(size + offset);
  const DeviceArray<T> apart(std::vector<T>(size, 42));
  in.assign(input, offset);
  ok(execute(plan, c.domain, in.get() + offset, c.in_place ? in.get() + offset : apart.get(), c.sign));
  std::vector<T> output = c.in_place ? in.host(offset, size) : apart.host();

  for (int member = 0; member < c.batch; ++member) {
    const std::vector<Exact>& exact = expected[member % distinct_members];
    const long double bound = tolerance<T>(exact);
    c.out.for_each(c.sizes, member, [&](Index at, Index packed) {
      const Exact found(output[at], c.out.width == 2 ? output[at + 1] : 0);
      if (!(std::abs(found / static_cast<long double>(c.scale) - exact[packed]) <= bound)) {
        throw std::runtime_error("element " + std::to_string(packed) + " of member " + std::to_string(member));
      }
      std::fill_n(&output[at], c.out.width, 42);
    });
  }
  if (!c.in_place) {
    EXPECT_EQ(std::ranges::count(output, 42), size) << "something was written between the elements";
    const bool is_kept = std::memcmp(in.host(offset, size).data(), input.data(), size * sizeof(T)) == 0;
    EXPECT_TRUE(is_kept || c.domain == Domain::to_real) << "the input was changed";
  }
}

template <class T>
class Transforms : public testing::Test {};
TYPED_TEST_SUITE(Transforms, Reals, );

TYPED_TEST(Transforms, OfEveryRankLayoutAndPlacement) {
  Random random;
  for (int trial = 0; trial < 240; ++trial) {
    std::vector<int> sizes(1 + trial / 12 % 3);
    for (int& size : sizes) size = sizes.size() == 1 ? random.among({1, 2, 7, 20, 64, 212}) : random.integer(1, 9);
    Case c{static_cast<Domain>(trial % 3), sizes, random.integer(1, 4), trial / 3 % 2 == 1, trial / 6 % 2 == 1};
    if (c.domain == Domain::complex && random.coin()) c.sign = HIPFFT_BACKWARD;
    if (random.coin()) c.scale = -0.125;
    if (c.embedded) scatter(c, random);
    SCOPED_TRACE(testing::Message() << "trial " << trial << ", sizes " << testing::PrintToString(sizes));
    const Plan plan;
    make<TypeParam>(plan, c);
    EXPECT_NO_THROW(check<TypeParam>(plan, c, random, trial % 5 == 0 ? 1 : 0));
  }
}

TYPED_TEST(Transforms, OfMoreMembersThanAGridDimensionHolds) {
  Random random;
  for (const Domain domain : {Domain::complex, Domain::from_real, Domain::to_real}) {
    Case c{domain, {4}, 65'539, false, false};
    c.scale = 0.5;
    const Plan plan;
    make<TypeParam>(plan, c);
    EXPECT_NO_THROW(check<TypeParam>(plan, c, random));
  }
}

/// A GPU with fast FP64 gives these to its ragged kernel, if their elements are adjacent.
TYPED_TEST(Transforms, OfManyRealRowsWithALargePrime) {
  if (on_cpu()) GTEST_SKIP() << "the CPU has one kernel for any number of rows";
  Random random;
  for (int trial = 0; trial < 8; ++trial) {
    const int length = trial % 3 == 0 ? 97 : 106;
    Case c{trial % 2 == 0 ? Domain::from_real : Domain::to_real, {length}, 22'000, trial / 2 % 2 == 1, trial >= 4};
    if (trial % 3 == 1) c.scale = -0.125;
    for (Side* side : {&c.in, &c.out}) side->distance += c.embedded ? 6 / side->width : 0;
    SCOPED_TRACE(trial);
    const Plan plan;
    make<TypeParam>(plan, c);
    EXPECT_NO_THROW(check<TypeParam>(plan, c, random, trial == 5 ? 1 : 0));
  }
}

TEST(Executions, ReachMembersPast32Bits) {
  const auto memory = large_offset_block(sizeof(hipfftComplex));
  if (memory == nullptr) GTEST_SKIP() << "the device has no room for 16 GiB";
  auto* const all = static_cast<hipfftComplex*>(memory.get());
  std::array<float, 4> values{1, 2, 3, 5};
  for (const Index at : {Index{0}, far_offset}) ok(hipMemcpy(all + at, values.data(), sizeof values, hipMemcpyDefault));
  const Plan plan;
  long long n = 2;
  std::size_t work = 0;
  ok(hipfftExtPlanScaleFactor(plan, 2));
  ok(hipfftMakePlanMany64(plan, 1, &n, &n, 1, far_offset, &n, 1, far_offset, HIPFFT_C2C, 2, &work));
  ok(hipfftExecC2C(plan, all, all, HIPFFT_FORWARD));
  ok(hipMemcpy(values.data(), all + far_offset, sizeof values, hipMemcpyDefault));
  EXPECT_EQ(values, (std::array<float, 4>{8, 14, -4, -6}));
}

TYPED_TEST(Transforms, OfMembersThatThreadsShare) {
  Random random;
  for (int trial = 0; trial < 6; ++trial) {
    const bool flat = (trial % 2 == 0) == std::is_same_v<TypeParam, float>;
    const std::vector sizes = flat ? std::vector{150, 221} : std::vector{37, 30, 32};
    Case c{static_cast<Domain>(trial % 3), sizes, flat ? 1 : 2, trial >= 3, random.coin()};
    if (c.embedded) scatter(c, random);
    SCOPED_TRACE(trial);
    const Plan plan;
    make<TypeParam>(plan, c);
    EXPECT_NO_THROW(check<TypeParam>(plan, c, random));
  }
}

TYPED_TEST(Transforms, OnePlanServesBothPlacementsAnyAlignmentAndManyBlocks) {
  Random random;
  for (const Domain domain : {Domain::complex, Domain::from_real, Domain::to_real}) {
    const Plan plan;
    make<TypeParam>(plan, {domain, {32}, 601, false, false});
    for (const int offset : {0, 2, 1}) {
      for (const bool in_place : {false, true})
        check<TypeParam>(plan, {domain, {32}, 601, in_place, false}, random, offset);
    }
  }
}

TYPED_TEST(Transforms, HaveTheSameBitsOnEveryRunAndForEveryThreadCount) {
  const int usual = omp_get_max_threads();
  for (const Case& c :
       {Case{Domain::from_real, {148}, 301, false, false}, Case{Domain::complex, {65'537}, 1, false, false},
        Case{Domain::to_real, {37, 30, 32}, 2, false, false}}) {
    const auto input = Random().reals<TypeParam>(c.in.reals(c.batch));
    std::vector<TypeParam> expected;
    for (const int threads : {1, 2, 3, 7, usual}) {
      omp_set_num_threads(threads);
      const Plan plan;
      make<TypeParam>(plan, c);
      const DeviceArray<TypeParam> in(input);
      const DeviceArray<TypeParam> out(c.out.reals(c.batch));
      ok(execute(plan, c.domain, in.get(), out.get()));
      if (expected.empty()) expected = out.host();
      EXPECT_TRUE(out.host() == expected) << threads << " threads";
    }
  }
}

TEST(Executions, PadPackedRealRowsOnlyInPlace) {
  const Plan plan;
  int n = 4;
  ok(hipfftMakePlanMany(plan, 1, &n, nullptr, 1, 0, nullptr, 1, 0, HIPFFT_D2Z, 2, nullptr));
  const std::vector<double> modes{10, 0, -2, 2, -2, 0, 1, 0, 1, 0, 1, 0};
  const DeviceArray<double> padded{1, 2, 3, 4, 9, 9, 1, 0, 0, 0, 9, 9};
  ok(execute(plan, Domain::from_real, padded.get(), padded.get()));
  EXPECT_EQ(padded.host(), modes);
  const std::vector<double> points{1, 2, 3, 4, 1, 0, 0, 0};
  const DeviceArray<double> in(points);
  const DeviceArray<double> out(12);
  ok(execute(plan, Domain::from_real, in.get(), out.get()));
  EXPECT_EQ(out.host(), modes);
  EXPECT_EQ(in.host(), points);
}

TEST(Executions, MayInterleaveTheirArraysButNotOverlapThem) {
  const Plan plan;
  int n = 2;
  ok(hipfftMakePlanMany(plan, 1, &n, &n, 2, 4, &n, 2, 4, HIPFFT_C2C, 2, nullptr));
  const std::vector<float> before{1, 2, 0, 0, 3, 5, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0};
  const DeviceArray<float> data(before);
  for (const int shift : {1, 3, 4}) {
    EXPECT_TRUE(refuses(execute(plan, Domain::complex, data.get(), data.get() + shift), HIPFFT_INVALID_VALUE,
                        "hipfftExecC2C: odata is written, but overlaps idata"));
  }
  EXPECT_EQ(data.host(), before);
  ok(execute(plan, Domain::complex, data.get(), data.get() + 2));
  EXPECT_EQ(data.host(), (std::vector<float>{1, 2, 4, 7, 3, 5, -2, -3, 1, 0, 2, 0, 1, 0, 0, 0, 0, 0, 0, 0}));
}

TEST(Executions, IgnoreTheFirstEmbedEntry) {
  Random random;
  for (const Domain domain : {Domain::from_real, Domain::to_real}) {
    Case c{domain, {148}, 5, false, true};
    c.in.distance = 152 / c.in.width;
    c.out.distance = 152 / c.out.width;
    Case told = c;
    told.in.embed = told.out.embed = {1};
    const Plan plan;
    make<float>(plan, told);
    check<float>(plan, c, random);
  }
}

TEST(Executions, TheShortFormsListSizesSlowestFirst) {
  Random random;
  std::array<hipfftHandle, 4> plans{};
  std::array<long long, 2> wide{3, 8};
  std::size_t bytes = 0;
  ok(hipfftPlan1d(plans.data(), 8, HIPFFT_D2Z, 3));
  ok(hipfftPlan2d(&plans[1], 3, 8, HIPFFT_D2Z));
  ok(hipfftPlan3d(&plans[2], 2, 3, 8, HIPFFT_D2Z));
  ok(hipfftCreate(&plans[3]));
  ok(hipfftMakePlanMany64(plans[3], 2, wide.data(), nullptr, 0, 0, nullptr, 0, 0, HIPFFT_D2Z, 2, &bytes));
  check<double>(plans[0], {Domain::from_real, {8}, 3, false, false}, random);
  check<double>(plans[1], {Domain::from_real, {3, 8}, 1, false, false}, random);
  check<double>(plans[2], {Domain::from_real, {2, 3, 8}, 1, true, false}, random);
  check<double>(plans[3], {Domain::from_real, {3, 8}, 2, false, false}, random);
  for (hipfftHandle plan : plans) ok(hipfftDestroy(plan));
}

TEST(Executions, UseTheCallersWorkAreaOrFindOne) {
  Random random;
  const Case c{Domain::complex, {1031}, 2, false, false};
  for (const int allocates : {0, 1}) {
    const Plan plan;
    std::array<std::size_t, 4> bytes{1, 2, 3, 4};
    ok(hipfftSetAutoAllocation(plan, allocates));
    ok(hipfftEstimate1d(1031, HIPFFT_Z2Z, 2, bytes.data()));
    ok(hipfftGetSize1d(plan, 1031, HIPFFT_Z2Z, 2, &bytes[1]));
    ok(hipfftMakePlan1d(plan, 1031, HIPFFT_Z2Z, 2, &bytes[2]));
    ok(hipfftGetSize(plan, &bytes[3]));
    EXPECT_EQ(std::ranges::count(bytes, bytes[0]), 4);
    check<double>(plan, c, random);
    const DeviceArray<char> area(static_cast<Index>(bytes[0]));
    ok(hipfftSetWorkArea(plan, area.get()));
    check<double>(plan, c, random);
  }
}

TEST(Executions, RunOutOfMemoryAtEachAllocation) {
  if (!on_cpu()) GTEST_SKIP() << "the failures would reach CUDA's own allocations";
  const DeviceArray<double> in(std::vector<double>(6 * 8, 1));
  const DeviceArray<double> out(6 * 10);
  expect_no_leak([&] {
    hipfftHandle plan = nullptr;
    const auto transform = [&] {
      const hipfftResult status = hipfftPlan2d(&plan, 6, 8, HIPFFT_D2Z);
      return status != HIPFFT_SUCCESS ? status : execute(plan, Domain::from_real, in.get(), out.get());
    };
    const auto undo = [&](bool succeeded) {
      EXPECT_TRUE(!succeeded || out.host()[0] == 6 * 8);
      out.assign({0});
      ok(hipfftDestroy(plan));  // As on ROCm, a plan that could not be made still has a handle, or else a null one.
    };
    EXPECT_GT(fail_each_allocation(HIPFFT_ALLOC_FAILED, transform, undo), 10);
  });
}

using CheckedExecutions = Checked;

TEST_F(CheckedExecutions, StayInTheirBlocksAndApart) {
  const Plan plan;
  ok(hipfftMakePlan1d(plan, 8, HIPFFT_D2Z, 2, nullptr));
  const DeviceArray<double> in(std::vector<double>(16));
  const DeviceArray<double> out(std::vector<double>(20));
  std::vector<double> host(16);
  const auto expect = [&](double* from, double* to, const char* words) {
    EXPECT_TRUE(refuses(execute(plan, Domain::from_real, from, to), HIPFFT_INVALID_VALUE, words));
  };
  ok(execute(plan, Domain::from_real, in.get(), out.get()));
  ok(execute(plan, Domain::from_real, out.get(), out.get()));
  expect(in.get(), out.get() + 2, "hipfftExecD2Z: odata needs 160 bytes, but its block ends after 144");
  expect(in.get() + 2, out.get(), "idata needs 128 bytes, but its block ends after 112");
  expect(host.data(), out.get(), "idata is @, which is not in device, managed or registered memory");
  expect(out.get() + 2, out.get(), "odata is written, but overlaps idata");
}

TEST(Executions, AGraphOutlivesThePlanAndItsStream) {
  constexpr int n = 1031;
  const DeviceArray<double> in(n);
  const DeviceArray<double> out(std::vector<double>(n + 1));
  std::unique_ptr<Replay> replay;
  {
    const Stream stream;
    const Plan plan;
    ok(hipfftExtPlanScaleFactor(plan, 2));
    ok(hipfftSetStream(plan, stream));
    ok(hipfftMakePlan1d(plan, n, HIPFFT_D2Z, 1, nullptr));
    replay = std::make_unique<Replay>(stream, [&] {
      EXPECT_EQ(hipfftMakePlan1d(Plan(), n, HIPFFT_D2Z, 1, nullptr), on_cpu() ? HIPFFT_SUCCESS : HIPFFT_SETUP_FAILED);
      ok(execute(plan, Domain::from_real, in.get(), out.get()));
    });
  }
  EXPECT_EQ(out.host()[0], 0);
  for (const double value : {1, 3}) {
    in.assign(std::vector<double>(n, value));
    (*replay)();
    EXPECT_NEAR(out.host()[0], 2 * n * value, 1e-10);
  }
}

TEST(Executions, ThreadsPlanAndExecuteAtOnce) {
  const Case common{Domain::complex, {16}, 3, false, false};
  const Plan shared;
  make<float>(shared, common);
  std::array<std::jthread, 4> threads;
  for (int thread = 0; thread < 4; ++thread) {
    threads[thread] = std::jthread([&, thread] {
      Random random(thread);
      for (int n = 20 + thread; n < 60; n += 4) {
        const Case c{Domain::from_real, {n}, 2, false, false};
        const Plan own;
        make<float>(own, c);
        EXPECT_NO_THROW(check<float>(own, c, random));
        EXPECT_NO_THROW(check<float>(shared, common, random));
      }
    });
  }
}

TEST(Plans, BadShapesAreStatusesInRocmsOrder) {
  const auto unknown = static_cast<hipfftType>(1);
  const Plan plan;
  EXPECT_EQ(hipfftMakePlan1d(plan, -1, unknown, 1, nullptr), HIPFFT_INVALID_SIZE);
  EXPECT_EQ(hipfftMakePlan1d(plan, 4, unknown, -1, nullptr), HIPFFT_INVALID_SIZE);
  EXPECT_EQ(hipfftMakePlan2d(plan, 4, 4, unknown, nullptr), HIPFFT_NOT_IMPLEMENTED);
  EXPECT_EQ(hipfftMakePlan3d(plan, 4, 0, 4, HIPFFT_C2C, nullptr), HIPFFT_INVALID_SIZE);
  EXPECT_EQ(hipfftMakePlan3d(plan, 1 << 30, 1 << 30, 1 << 30, HIPFFT_C2C, nullptr), HIPFFT_INVALID_SIZE);

  std::array n{4, 4, 4, 4};
  std::array negative{4, -4};
  std::array narrow{4, 3};
  const auto many = [&](int rank, int* sizes, int* in, int stride, int* out, hipfftType type, int batch) {
    return hipfftMakePlanMany(plan, rank, sizes, in, stride, 16, out, 1, 16, type, batch, nullptr);
  };
  EXPECT_EQ(many(-1, n.data(), nullptr, 1, nullptr, unknown, 1), HIPFFT_NOT_IMPLEMENTED);
  EXPECT_EQ(many(2, n.data(), n.data(), 1, nullptr, HIPFFT_C2C, -1), HIPFFT_INVALID_VALUE);
  EXPECT_EQ(many(4, n.data(), nullptr, 1, nullptr, HIPFFT_C2C, 1), HIPFFT_INVALID_VALUE);
  EXPECT_EQ(many(2, nullptr, nullptr, 1, nullptr, HIPFFT_C2C, 1), HIPFFT_INVALID_VALUE);
  EXPECT_EQ(many(2, negative.data(), nullptr, 1, nullptr, HIPFFT_C2C, 1), HIPFFT_INVALID_VALUE);
  EXPECT_EQ(many(2, n.data(), negative.data(), -1, n.data(), HIPFFT_C2C, 1), HIPFFT_INVALID_VALUE);
  EXPECT_EQ(many(2, n.data(), n.data(), 0, n.data(), HIPFFT_C2C, 1), HIPFFT_INVALID_VALUE);
  EXPECT_EQ(many(2, n.data(), negative.data(), 1, n.data(), HIPFFT_C2C, 1), HIPFFT_INVALID_SIZE);
  EXPECT_EQ(many(2, n.data(), nullptr, 1, nullptr, HIPFFT_C2C, -1), HIPFFT_INVALID_SIZE);
  EXPECT_EQ(many(2, n.data(), narrow.data(), 1, n.data(), HIPFFT_C2C, 1), HIPFFT_INVALID_SIZE);
  EXPECT_EQ(last_error(), "hipfftMakePlanMany: inembed[1] is 3, but that dimension has 4 elements");

  EXPECT_EQ(hipfftMakePlanMany(plan, 1, n.data(), n.data(), 1, 4, n.data(), 1, 3, HIPFFT_C2C, 2, nullptr),
            HIPFFT_INVALID_VALUE);
  EXPECT_EQ(last_error(), "hipfftMakePlanMany: odist is 3, so the results would overlap");

  hipfftHandle failed = nullptr;
  EXPECT_EQ(hipfftPlan1d(&failed, -1, HIPFFT_C2C, 1), HIPFFT_INVALID_SIZE);
  EXPECT_NE(failed, nullptr);
  ok(hipfftDestroy(failed));
  ok(hipfftDestroy(nullptr));
  EXPECT_EQ(hipfftSetStream(nullptr, nullptr), HIPFFT_INVALID_PLAN);
  EXPECT_EQ(hipfftExtPlanScaleFactor(plan, infinity<double>), HIPFFT_INVALID_VALUE);
}

TEST(Plans, RefuseAnExecutionThatDoesNotSuitThem) {
  const Plan plan;
  const DeviceArray<float> data(std::vector<float>(32, 1));
  float* x = data.get();
  int n = 4;
  EXPECT_EQ(execute(plan, Domain::complex, x, x, HIPFFT_FORWARD), HIPFFT_EXEC_FAILED);
  ok(hipfftMakePlan1d(plan, n, HIPFFT_C2C, 1, nullptr));
  EXPECT_EQ(execute(plan, Domain::complex, x, x, 0), HIPFFT_EXEC_FAILED);
  EXPECT_EQ(execute<float>(plan, Domain::complex, x, nullptr, HIPFFT_FORWARD), HIPFFT_EXEC_FAILED);
  EXPECT_EQ(execute(plan, Domain::to_real, x, x), HIPFFT_EXEC_FAILED);
  ok(hipfftMakePlanMany(plan, 1, &n, &n, 1, 4, &n, 1, 3, HIPFFT_R2C, 2, nullptr));
  EXPECT_EQ(execute(plan, Domain::from_real, x, x), HIPFFT_EXEC_FAILED);
  ok(hipfftMakePlan1d(plan, n, HIPFFT_C2C, 0, nullptr));
  ok(execute(plan, Domain::complex, x, x, HIPFFT_FORWARD));
  EXPECT_EQ(data.host(), std::vector<float>(32, 1));
}

TEST(Plans, TellRocfftsVersion) {
  int version = 0;
  int patch = 0;
  ok(hipfftGetVersion(&version));
  ok(hipfftGetProperty(HIPFFT_PATCH_LEVEL, &patch));
  EXPECT_EQ(version, 10029);
  EXPECT_EQ(patch, 29);
  EXPECT_EQ(hipfftGetProperty(static_cast<hipfftLibraryPropertyType>(3), &patch), HIPFFT_INVALID_TYPE);
}

}  // namespace
}  // namespace sheaf::test
