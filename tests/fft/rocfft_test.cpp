// rocFFT: its free strides and planar data against the definition of the transform, and its statuses.
#include <rocfft/rocfft.h>

#include <array>
#include <numeric>

#include "fft/definition.hpp"
#include "support/allocation_failure.hpp"
#include "support/checked.hpp"

namespace sheaf::test {
namespace {

using Description = Owned<rocfft_plan_description, rocfft_plan_description_create, rocfft_plan_description_destroy>;
using Info = Owned<rocfft_execution_info, rocfft_execution_info_create, rocfft_execution_info_destroy>;
using Sizes = std::vector<std::size_t>;

constexpr auto complex_forward = rocfft_transform_type_complex_forward;
constexpr auto real_forward = rocfft_transform_type_real_forward;
constexpr auto real_inverse = rocfft_transform_type_real_inverse;

struct Side {
  rocfft_array_type type = rocfft_array_type_unset;
  Sizes strides{};
  std::size_t distance = 0;
};

struct Case {
  rocfft_transform_type type;
  Sizes lengths;  ///< Fastest first.
  std::size_t batch = 1;
  bool in_place = false;
  Side in{};
  Side out{};
  double scale = 1;
};

class Plan {
 public:
  explicit Plan(const Case& c, rocfft_precision precision = rocfft_precision_double) {
    const Description description;
    ok(rocfft_plan_description_set_scale_factor(description, c.scale));
    ok(rocfft_plan_description_set_data_layout(description, c.in.type, c.out.type, nullptr, nullptr,
                                               c.in.strides.size(), c.in.strides.data(), c.in.distance,
                                               c.out.strides.size(), c.out.strides.data(), c.out.distance));
    status = rocfft_plan_create(&handle, c.in_place ? rocfft_placement_inplace : rocfft_placement_notinplace, c.type,
                                precision, c.lengths.size(), c.lengths.data(), c.batch, description);
  }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() { EXPECT_EQ(rocfft_plan_destroy(handle), rocfft_status_success); }

  rocfft_status operator()(std::array<void*, 2> in, std::array<void*, 2> out = {},
                           rocfft_execution_info info = nullptr) const {
    return rocfft_execute(handle, in.data(), out.data(), info);
  }

  rocfft_plan handle = nullptr;
  rocfft_status status;
};

/// Where one side's elements are, by rocFFT's rules. Planar data has its imaginary parts `plane` reals further on.
struct Places {
  Places(const Case& c, bool is_output)
      : is_real(c.type == (is_output ? real_inverse : real_forward)), extents(c.lengths) {
    const Side& side = is_output ? c.out : c.in;
    const std::size_t half = c.lengths[0] / 2 + 1;
    if (c.type == (is_output ? real_forward : real_inverse)) extents[0] = half;
    steps = side.strides;
    for (std::size_t axis = steps.size(); axis <= extents.size(); ++axis) {
      const bool is_padded = axis == 1 && is_real && c.in_place;
      steps.push_back(axis == 0 ? 1 : is_padded ? 2 * half : steps[axis - 1] * extents[axis - 1]);
    }
    if (side.distance != 0) steps.back() = side.distance;
    extents.push_back(c.batch);
    const std::size_t span = std::inner_product(extents.begin(), extents.end(), steps.begin(), std::size_t{1});
    is_planar = side.type == rocfft_array_type_complex_planar || side.type == rocfft_array_type_hermitian_planar;
    plane = is_planar ? span : 1;
    reals = 2 * span;
  }

  /// Calls `visit(place of the real part, place in a whole packed member)` for each element that is stored.
  void for_each(const Sizes& lengths, std::size_t member, const std::function<void(Index, Index)>& visit) const {
    const std::size_t count = std::reduce(lengths.begin(), lengths.end(), std::size_t{1}, std::multiplies{});
    for (std::size_t packed = 0; packed < count; ++packed) {
      if (packed % lengths[0] >= extents[0]) continue;
      std::size_t at = member * steps.back();
      for (std::size_t axis = 0, rest = packed; axis < lengths.size(); rest /= lengths[axis++]) {
        at += rest % lengths[axis] * steps[axis];
      }
      visit(at * (is_real || is_planar ? 1 : 2), packed);
    }
  }

  bool is_real;
  bool is_planar;
  Sizes extents;
  Sizes steps;
  Index plane;
  Index reals;
};

template <class T>
void check(const Case& c, Random& random, int shift = 0, rocfft_execution_info info = nullptr) {
  const Places from(c, false);
  const Places to(c, true);
  const std::vector<int> sizes(c.lengths.rbegin(), c.lengths.rend());
  const Index size = std::max(from.reals, to.reals);
  std::vector<T> input(size, nan<T>);
  std::vector<std::vector<Exact>> expected;
  for (std::size_t member = 0; member < c.batch; ++member) {
    std::vector<Exact> values(std::reduce(sizes.begin(), sizes.end(), 1, std::multiplies{}));
    for (Exact& value : values) value = {random.real<T>(), c.type < real_forward ? random.real<T>() : 0};
    if (c.type == real_inverse) values = reference(values, sizes, -1);
    from.for_each(c.lengths, member, [&](Index at, Index packed) {
      input[at] = static_cast<T>(values[packed].real());
      if (!from.is_real) input[at + from.plane] = static_cast<T>(values[packed].imag());
    });
    expected.push_back(reference(values, sizes, c.type == complex_forward || c.type == real_forward ? -1 : 1));
  }

  const Plan plan(c, pick<T>(rocfft_precision_single, rocfft_precision_double));
  ok(plan.status);
  const DeviceArray<T> in(size + shift);
  const DeviceArray<T> out(std::vector<T>(size + shift, 42));
  in.assign(input, shift);
  T* const x = in.get() + shift;
  T* const y = out.get() + shift;
  ok(c.in_place ? plan({x, x + from.plane}, {}, info) : plan({x, x + from.plane}, {y, y + to.plane}, info));
  std::vector<T> output = (c.in_place ? in : out).host(shift, size);
  for (std::size_t member = 0; member < c.batch; ++member) {
    const long double bound = tolerance<T>(expected[member]) * std::abs(c.scale);
    to.for_each(c.lengths, member, [&](Index at, Index packed) {
      const Exact found(output[at], to.is_real ? 0 : output[at + to.plane]);
      if (!(std::abs(found - expected[member][packed] * static_cast<long double>(c.scale)) <= bound)) {
        throw std::runtime_error("element " + std::to_string(packed) + " of member " + std::to_string(member));
      }
      output[at] = output[to.is_real ? at : at + to.plane] = 42;
    });
  }
  EXPECT_TRUE(c.in_place || std::ranges::count(output, 42) == size) << "something was written between the elements";
}

/// Nests the axes and the batch in any order, with gaps. A real transform in place keeps its rows contiguous.
void scatter(const Case& c, bool is_output, Side& side, Random& random) {
  const Sizes extents = Places(c, is_output).extents;
  const int fixed = c.in_place && c.type >= real_forward ? 1 : 0;
  Sizes order(extents.size());
  std::iota(order.begin(), order.end(), 0);
  for (int i = fixed; i < std::ssize(order); ++i) std::swap(order[i], order[random.integer(fixed, i)]);
  Sizes steps(extents.size());
  std::size_t step = fixed == 1 ? 1 : random.integer(1, 2);
  for (const std::size_t axis : order) {
    steps[axis] = step;
    step = step * extents[axis] + random.among({0, 0, 1, 3});
  }
  side.strides.assign(steps.begin(), steps.end() - 1);
  side.distance = steps.back();
}

Case draw_case(int trial, Random& random) {
  Case c{static_cast<rocfft_transform_type>(trial % 4), Sizes(1 + trial / 16 % 3)};
  for (std::size_t& n : c.lengths) n = c.lengths.size() == 1 ? random.among({1, 2, 7, 20, 67}) : random.integer(1, 7);
  c.batch = random.integer(1, 4);
  c.in_place = trial / 4 % 2 == 1;
  c.scale = random.among({1.0, -0.125});
  const bool is_real = c.type >= real_forward;
  Side& complex = c.type == real_inverse ? c.in : c.out;
  Side& other = c.type == real_inverse ? c.out : c.in;
  if (random.coin() && !(is_real && c.in_place)) {
    complex.type = is_real ? rocfft_array_type_hermitian_planar : rocfft_array_type_complex_planar;
  }
  if (!is_real && !c.in_place && random.coin()) other.type = rocfft_array_type_complex_planar;
  if (trial / 8 % 2 == 1) {
    scatter(c, &complex == &c.out, complex, random);
    if (!c.in_place) scatter(c, &other == &c.out, other, random);
  }
  if (c.in_place) other = complex;
  if (c.in_place && is_real) {
    for (std::size_t axis = 1; axis < other.strides.size(); ++axis) other.strides[axis] *= 2;
    other.distance *= 2;
  }
  return c;
}

template <class T>
class Rocfft : public testing::Test {};
TYPED_TEST_SUITE(Rocfft, Reals, );

TYPED_TEST(Rocfft, OfEveryTypeLayoutAndPlacement) {
  Random random;
  for (int trial = 0; trial < 192; ++trial) {
    const Case c = draw_case(trial, random);
    SCOPED_TRACE(testing::Message() << "trial " << trial << ", lengths " << testing::PrintToString(c.lengths));
    EXPECT_NO_THROW(check<TypeParam>(c, random, random.among({0, 0, 1})));
  }
}

TYPED_TEST(Rocfft, WithStridesThatDoNotNestOrWithoutADistance) {
  Random random;
  const Side woven{rocfft_array_type_unset, {2, 3}};
  check<TypeParam>({complex_forward, {3, 2}, 1, true, woven, woven}, random);
  check<TypeParam>({real_forward, {3, 2}, 1, false, woven, woven}, random);
  const Side spaced{rocfft_array_type_unset, {2, 15}};
  check<TypeParam>({real_inverse, {6, 3}, 3, false, spaced, spaced}, random);
}

// Every input is 1, so each member becomes an impulse.
TYPED_TEST(Rocfft, WithInputsThatOverlap) {
  using T = TypeParam;
  std::vector<T> ones(40);
  for (std::size_t i = 0; i < ones.size(); i += 2) ones[i] = 1;
  for (const Sizes& strides : {Sizes{1, 3}, Sizes{1, 1}, Sizes{0, 0}}) {
    for (const rocfft_transform_type type : {complex_forward, real_inverse}) {
      const Plan plan({type, {4, 4}, 3, false, {rocfft_array_type_unset, strides, 1}},
                      pick<T>(rocfft_precision_single, rocfft_precision_double));
      const int member = type == real_inverse ? 16 : 32;
      const DeviceArray<T> in(ones);
      const DeviceArray<T> out(3 * member);
      ok(plan({in.get()}, {out.get()}));
      std::vector<T> expected(3 * member);
      expected[0] = expected[member] = expected[2 * member] = 16;
      EXPECT_EQ(out.host(), expected) << "type " << type << ", strides " << testing::PrintToString(strides);
    }
  }
}

TEST(RocfftExecutions, UseTheCallersWorkBuffer) {
  Random random;
  const Case c{complex_forward, {65'537}};
  const Plan plan(c);
  std::size_t bytes = 1;
  ok(rocfft_plan_get_work_buffer_size(plan.handle, &bytes));
  EXPECT_EQ(bytes == 0, on_cpu());
  const DeviceArray<char> buffer(static_cast<Index>(bytes) + 16);
  const DeviceArray<double> in(std::vector<double>(2 * 65'537, 1));
  const DeviceArray<double> out(std::vector<double>(2 * 65'537, 42));
  const Info info;
  EXPECT_EQ(rocfft_execution_info_set_work_buffer(info, nullptr, bytes), rocfft_status_invalid_work_buffer);
  if (bytes > 0) {
    ok(rocfft_execution_info_set_work_buffer(info, buffer.get(), bytes - 1));
    EXPECT_EQ(plan({in.get()}, {out.get()}, info), rocfft_status_invalid_work_buffer);
    EXPECT_EQ(out.host()[0], 42);
  }
  for (const int shift : {0, 8}) {
    out.assign({0});
    ok(rocfft_execution_info_set_work_buffer(info, buffer.get() + shift, bytes));
    ok(plan({in.get()}, {out.get()}, info));
    EXPECT_NEAR(out.host()[0], 65'537, 1e-8);
  }
  check<double>({real_forward, {67}, 3}, random, 0, info);
}

TEST(RocfftExecutions, AGraphOutlivesThePlanItsInfoAndItsListsOfBuffers) {
  constexpr int n = 1031;
  const DeviceArray<double> in(n);
  const DeviceArray<double> out(std::vector<double>(n + 1));
  std::unique_ptr<Replay> replay;
  {
    const Stream stream;
    const Info info;
    const Plan plan({real_forward, {n}, 1, false, {}, {rocfft_array_type_hermitian_planar}, 2});
    ok(rocfft_execution_info_set_stream(info, stream));
    replay = std::make_unique<Replay>(stream, [&] { ok(plan({in.get()}, {out.get(), out.get() + n / 2 + 1}, info)); });
  }
  EXPECT_EQ(out.host()[0], 0);
  for (const double value : {1, 3}) {
    in.assign(std::vector<double>(n, value));
    (*replay)();
    EXPECT_NEAR(out.host()[0], 2 * n * value, 1e-10);
  }
}

TEST(RocfftExecutions, RunOutOfMemoryAtEachAllocation) {
  if (!on_cpu()) GTEST_SKIP() << "the failures would reach CUDA's own allocations";
  const std::size_t n = 2 * 67;
  const DeviceArray<double> data(2 * n);
  const std::vector<double> ones(2 * n, 1);
  data.assign(ones);
  expect_no_leak([&] {
    rocfft_plan plan = nullptr;
    const auto transform = [&] {
      void* buffer = data.get();
      const rocfft_status status = rocfft_plan_create(&plan, rocfft_placement_inplace, complex_forward,
                                                      rocfft_precision_double, 1, &n, 1, nullptr);
      return status != rocfft_status_success ? status : rocfft_execute(plan, &buffer, nullptr, nullptr);
    };
    const auto undo = [&](bool succeeded) {
      EXPECT_TRUE(!succeeded || std::abs(data.host()[0] - n) < 1e-8);
      data.assign(ones);
      ok(rocfft_plan_destroy(plan));
    };
    EXPECT_GT(fail_each_allocation(rocfft_status_failure, transform, undo), 10);
  });
}

TEST(RocfftExecutions, RefuseBadBuffersBeforeTheyWrite) {
  const std::vector<double> before(64, 1);
  const DeviceArray<double> data(before);
  double* const x = data.get();
  const Plan plan({complex_forward, {4}, 2, false, {}, {rocfft_array_type_complex_planar}});
  const auto expect = [](rocfft_status status, const char* words) {
    EXPECT_TRUE(refuses(status, rocfft_status_invalid_arg_value, words));
  };
  expect(rocfft_execute(plan.handle, nullptr, nullptr, nullptr), "rocfft_execute: in_buffer is null");
  expect(plan({x}, {x + 16, nullptr}), "out_buffer[1] is null");
  expect(plan({x}, {x, x + 24}), "out_buffer[0] is written, but overlaps in_buffer[0]");
  expect(plan({x}, {x + 16, x + 23}), "out_buffer[1] is written, but overlaps out_buffer[0]");
  expect(plan({reinterpret_cast<char*>(x) + 4}, {x + 24, x + 32}),
         "in_buffer[0] is @, which is not aligned to 8 bytes");
  if (is_checked()) {
    std::vector<double> host(16);
    expect(plan({host.data()}, {x, x + 8}), "in_buffer[0] is @, which is not in device");
    expect(plan({x}, {x + 16, x + 57}), "out_buffer[1] needs 64 bytes, but its block ends after 56");
    expect(rocfft_execute(plan.handle, reinterpret_cast<void**>(x), nullptr, nullptr), "but must be on the host");
  }
  ok(Plan({complex_forward, {4}, 0})({x}, {x + 8}));
  EXPECT_EQ(rocfft_execute(nullptr, nullptr, nullptr, nullptr), rocfft_status_failure);
  EXPECT_EQ(data.host(), before);
}

TEST(RocfftPlans, BadShapesAreStatusesInRocmsOrder) {
  const Side real{rocfft_array_type_real};
  const Side planar{rocfft_array_type_hermitian_planar};
  const auto strided = [](const Sizes& strides, std::size_t distance = 0) {
    return Side{rocfft_array_type_unset, strides, distance};
  };
  const auto expect = [](const Case& c, rocfft_status status, const char* words) {
    const Plan plan(c);
    EXPECT_TRUE(refuses(plan.status, status, words));
    EXPECT_NE(plan.handle, nullptr);
    EXPECT_EQ(plan({}), rocfft_status_failure);
  };
  expect({complex_forward, {0, 2, 2, 2}, 1, false, real}, rocfft_status_invalid_dimensions, "dimensions is 4");
  expect({complex_forward, {}}, rocfft_status_invalid_dimensions, "dimensions is 0");
  expect({complex_forward, {0}, 1, false, real}, rocfft_status_invalid_array_type,
         "this side of the transform is complex");
  expect({real_inverse, {4}, 1, false, planar, planar}, rocfft_status_invalid_array_type, "out_array_type is 4");
  expect({real_forward, {4}, 1, true, real, planar}, rocfft_status_invalid_array_type, "out_array_type is planar");
  expect({complex_forward, {4, 0}}, rocfft_status_failure, "a size is 0");
  expect({complex_forward, {~std::size_t{0}}}, rocfft_status_failure, "larger than any machine's memory");
  expect({complex_forward, {4}, 2, false, strided({~std::size_t{0}}, 1)}, rocfft_status_failure, "larger than any");
  expect({complex_forward, {4, 4}, 1, false, strided({1})}, rocfft_status_failure, "in_strides has 1 of the 2 strides");
  expect({complex_forward, {4, 3}, 1, false, {}, strided({2, 3})}, rocfft_status_failure, "the results would overlap");
  expect({complex_forward, {4}, 2, false, {}, strided({1}, 3)}, rocfft_status_failure, "the results would overlap");
  expect({complex_forward, {4}, 1, true, strided({2})}, rocfft_status_failure, "rows in the same places");
  expect({std::bit_cast<rocfft_transform_type>(4), {4}}, rocfft_status_invalid_arg_value, "transform_type is 4");
  EXPECT_TRUE(refuses(Plan({complex_forward, {4}}, rocfft_precision_half).status, rocfft_status_failure, "half"));
}

TEST(RocfftPlans, TakeTheLastLayoutThatWasSetAndNoOffsets) {
  const Description description;
  const std::size_t n = 4;
  const auto create = [&](Sizes offsets, std::size_t stride) {
    constexpr auto planar = rocfft_array_type_complex_planar;
    ok(rocfft_plan_description_set_data_layout(description, planar, planar, offsets.data(), nullptr, 1, &stride, 0, 1,
                                               &stride, 0));
    rocfft_plan plan = nullptr;
    const rocfft_status status = rocfft_plan_create(&plan, rocfft_placement_inplace, complex_forward,
                                                    rocfft_precision_single, 1, &n, 2, description);
    if (status == rocfft_status_success) ok(rocfft_plan_get_print(plan));
    ok(rocfft_plan_destroy(plan));
    return status;
  };
  EXPECT_EQ(create({0, 1}, 2), rocfft_status_invalid_offset);
  testing::internal::CaptureStdout();
  EXPECT_EQ(create({0, 0}, 3), rocfft_status_success);
  EXPECT_EQ(
      testing::internal::GetCapturedStdout(),
      "transform: complex forward, in place\nprecision: single\nlengths: 4\nbatch: 2\n"
      "input: complex planar, strides 3, distance 12\noutput: complex planar, strides 3, distance 12\nscale: 1\n");
  EXPECT_EQ(rocfft_plan_description_set_scale_factor(description, nan<double>), rocfft_status_invalid_arg_value);
  EXPECT_EQ(rocfft_plan_description_set_scale_factor(nullptr, 1), rocfft_status_invalid_arg_value);
}

TEST(RocfftLibrary, TellsItsVersion) {
  std::array<char, 9> text{};
  ok(rocfft_setup());
  EXPECT_EQ(rocfft_get_version_string(nullptr, 9), rocfft_status_failure);
  EXPECT_EQ(rocfft_get_version_string(text.data(), 8), rocfft_status_invalid_arg_value);
  ok(rocfft_get_version_string(text.data(), 9));
  EXPECT_STREQ(text.data(), "1.0.29.0");
  ok(rocfft_cleanup());
}

}  // namespace
}  // namespace sheaf::test
