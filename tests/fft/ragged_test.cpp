// HICFFT: its layouts against the definition of the transform, and what it promises besides accuracy.
#include <omp.h>

#include <cstring>
#include <thread>

#include "fft/calls.hpp"
#include "fft/definition.hpp"
#include "support/allocation_failure.hpp"
#include "support/checked.hpp"
#include "support/float_mode.hpp"
#include "support/fork.hpp"
#include "support/large_offsets.hpp"
#include "support/pages.hpp"

namespace sheaf::test {
namespace {

constexpr std::array directions{Domain::from_real, Domain::to_real};

Grid grid_of(int fields, std::initializer_list<int> lengths) {
  Grid grid{fields};
  for (const int length : lengths) grid.add(length);
  return grid;
}

/// Smooth, odd and prime lengths, and multiples of primes.
Grid mixed_grid(int fields) { return grid_of(fields, {20, 1, 148, 45, 2, 64, 67, 1028, 6, 360, 1283, 2572}); }

template <class T>
bool same_bits(const T* a, const T* b, Index size) {
  return std::memcmp(a, b, size * sizeof(T)) == 0;
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return same_bits(a.data(), b.data(), std::ssize(a));
}

/// Out of place, into zeros.
template <class T>
std::vector<T> transformed(const Grid& grid, Domain domain, const std::vector<T>& input) {
  const DeviceArray<T> in(input);
  const DeviceArray<T> out(std::vector<T>(input.size()));
  grid.transform(domain, in.get(), out.get());
  return out.host();
}

/// Fills a row, with NaN where nothing may be read, and returns its exact transform.
template <class T>
std::vector<Exact> draw_row(Domain domain, int n, T* row, Random& random) {
  std::vector<Exact> values(n);
  if (domain == Domain::from_real) {
    for (int j = 0; j < n; ++j) values[j] = row[j] = random.real<T>();
    return reference(values, {n}, HIPFFT_FORWARD);
  }
  for (int k = 0; 2 * k <= n; ++k) {
    const bool is_real = k == 0 || 2 * k == n;
    row[2 * k] = random.real<T>();
    row[2 * k + 1] = is_real ? nan<T> : random.real<T>();
    values[k] = {row[2 * k], is_real ? 0 : row[2 * k + 1]};
    values[(n - k) % n] = std::conj(values[k]);
  }
  return reference(values, {n}, HIPFFT_BACKWARD);
}

struct Placement {
  bool in_place = false;
  int in_shift = 0;  ///< From the start of a block, in reals.
  int out_shift = 0;
};

template <class T>
void check(const Grid& grid, Domain domain, Placement placement, Random& random) {
  std::vector<T> input(grid.reals(), nan<T>);
  std::vector<std::vector<Exact>> expected;
  for (int latitude = 0; latitude < grid.count(); ++latitude) {
    for (int field = 0; field < grid.fields; ++field) {
      expected.push_back(draw_row(domain, grid.lengths[latitude], &input[grid.row(latitude, field)], random));
    }
  }
  const std::vector<T> before = placement.in_place ? input : std::vector<T>(input.size(), 42);
  const DeviceArray<T> in(grid.reals() + placement.in_shift);
  const DeviceArray<T> apart(grid.reals() + placement.out_shift);
  const DeviceArray<T>& out = placement.in_place ? in : apart;
  const int out_shift = placement.in_place ? placement.in_shift : placement.out_shift;
  in.assign(input, placement.in_shift);
  out.assign(before, out_shift);
  grid.transform(domain, in.get() + placement.in_shift, out.get() + out_shift);
  EXPECT_TRUE(placement.in_place || same_bits(in.host(placement.in_shift, grid.reals()), input));

  std::vector<T> output = out.host(out_shift, grid.reals());
  const int width = domain == Domain::from_real ? 2 : 1;
  for (int row = 0; row < std::ssize(expected); ++row) {
    const int n = grid.lengths[row / grid.fields];
    const Index start = grid.row(row / grid.fields, row % grid.fields);
    const int reals = width == 2 ? reals_of_modes(n) : n;
    const long double bound = tolerance<T>(expected[row]);
    for (int i = 0; i < reals; i += width) {
      const Exact found(output[start + i], width == 2 ? output[start + i + 1] : 0);
      ASSERT_LE(std::abs(found - expected[row][i / width]), bound)
          << "length " << n << ", row " << row << ", real " << i;
    }
    std::copy_n(&before[start], reals, &output[start]);
  }
  EXPECT_TRUE(same_bits(output, before)) << "the padding was written";
}

template <class T>
class Ragged : public testing::Test {};
TYPED_TEST_SUITE(Ragged, Reals, );

TYPED_TEST(Ragged, OfAnyLengthsPitchesAlignmentAndPlacement) {
  Random random;
  for (int trial = 0; trial < 48; ++trial) {
    Grid grid{random.among({1, 2, 3, 8, 17, 37}), {}, {random.among({0, 0, 1, 6})}};
    for (int latitudes = random.integer(1, 6); latitudes > 0; --latitudes) {
      grid.add(random.coin() ? random.integer(1, 12) : random.integer(13, 90), random.among({0, 0, 1, 2, 5}));
    }
    SCOPED_TRACE(testing::Message() << "trial " << trial << ", offsets " << testing::PrintToString(grid.offsets));
    const Placement placement{trial / 2 % 2 == 1, random.integer(0, 3), random.integer(0, 3)};
    check<TypeParam>(grid, directions.at(trial % 2), placement, random);
  }
}

TYPED_TEST(Ragged, OfMoreFieldsOrLatitudesThanAGridDimensionHolds) {
  Random random;
  Grid tall;
  for (int latitude = 0; latitude < 65'539; ++latitude) tall.add(1 + latitude % 3);
  const bool is_float = std::is_same_v<TypeParam, float>;
  check<TypeParam>(tall, directions.at(is_float), {}, random);
  check<TypeParam>(grid_of(65'539, {3}), directions.at(!is_float), {}, random);
}

// The long lengths are those whose rows may take another way.
TYPED_TEST(Ragged, IgnoresImaginaryPartsAndKeepsItsInputAndPaddingAtAnyLength) {
  using T = TypeParam;
  Grid grid{3};
  for (const int length : {1028, 1283, 5200, 20'000, 20'011, 40'022}) grid.add(length, 1);
  for (const Domain domain : directions) {
    std::vector<T> input = Random().reals<T>(grid.reals());
    const std::vector<T> expected = transformed(grid, domain, input);
    for (int latitude = 0; latitude < grid.count(); ++latitude) {
      const int n = grid.lengths[latitude];
      for (int field = 0; field < grid.fields; ++field) {
        T* const row = &input[grid.row(latitude, field)];
        std::fill(row + (domain == Domain::from_real ? n : n + 1), row + reals_of_modes(n) + 1, nan<T>);
        if (domain == Domain::to_real) row[1] = nan<T>;
        const Index written = domain == Domain::from_real ? reals_of_modes(n) : n;
        EXPECT_EQ(expected[grid.row(latitude, field) + written], 0) << "length " << n;
      }
    }
    const DeviceArray<T> in(input);
    const DeviceArray<T> out(std::vector<T>(input.size()));
    grid.transform(domain, in.get(), out.get());
    EXPECT_TRUE(same_bits(out.host(), expected));
    EXPECT_TRUE(same_bits(in.host(), input));
  }
}

TYPED_TEST(Ragged, ABadFieldLeavesTheOthersAlone) {
  using T = TypeParam;
  Grid grid = mixed_grid(19);
  grid.add(20'011);
  const std::vector<T> clean = Random().reals<T>(grid.reals());
  const std::array bad{nan<T>, infinity<T>, std::numeric_limits<T>::max() / 4};
  std::vector<T> spoilt = clean;
  for (int latitude = 0; latitude < grid.count(); ++latitude) {
    for (int field = latitude % 3; field < grid.fields; field += 3)
      spoilt[grid.row(latitude, field)] = bad.at(field / 3 % 3);
  }
  for (const Domain domain : directions) {
    const std::vector<T> expected = transformed(grid, domain, clean);
    const std::vector<T> found = transformed(grid, domain, spoilt);
    for (int latitude = 0; latitude < grid.count(); ++latitude) {
      for (int field = 0; field < grid.fields; ++field) {
        const Index at = grid.row(latitude, field);
        EXPECT_EQ(same_bits(&found[at], &expected[at], reals_of_modes(grid.lengths[latitude])),
                  field % 3 != latitude % 3)
            << "length " << grid.lengths[latitude] << ", field " << field;
      }
    }
  }
}

TYPED_TEST(Ragged, HasTheSameBitsOnEveryRunAndForEveryThreadCount) {
  const int usual = omp_get_max_threads();
  for (const Grid& grid : {mixed_grid(37), grid_of(1, {70'000, 20'011, 24})}) {
    const auto input = Random().reals<TypeParam>(grid.reals());
    for (const Domain domain : directions) {
      const auto expected = transformed(grid, domain, input);
      for (const int threads : {1, 2, 3, 7, usual}) {
        omp_set_num_threads(threads);
        if (threads == 3) clean_fft(grid.resolution);
        EXPECT_TRUE(same_bits(transformed(grid, domain, input), expected)) << threads << " threads";
      }
    }
  }
}

TYPED_TEST(Ragged, StaysBetweenGuardPages) {
  using T = TypeParam;
  if (!on_cpu()) GTEST_SKIP() << "a GPU's memory has no guard pages";
  for (const int n : {1, 2, 7, 20, 148, 20'011}) {
    for (const bool at_end : {false, true}) {
      const Grid grid = grid_of(5, {n});
      const Fenced points((grid.row(0, 4) + n) * sizeof(T), at_end);
      const Fenced modes(grid.reals() * sizeof(T), at_end);
      T* const x = static_cast<T*>(points.data());
      std::fill_n(x, grid.row(0, 4) + n, 1);
      grid.transform(Domain::from_real, x, static_cast<T*>(modes.data()));
      grid.transform(Domain::to_real, static_cast<T*>(modes.data()), x);
      EXPECT_NEAR(x[grid.row(0, 4) + n - 1] / static_cast<T>(n), 1, 1e-4);
    }
  }
}

TEST(RaggedCalls, ReachRowsPast32Bits) {
  const auto memory = large_offset_block(sizeof(float));
  if (memory == nullptr) GTEST_SKIP() << "the device has no room for 8 GiB";
  auto* const all = static_cast<float*>(memory.get());
  const Grid grid{2, {4, 4}, {0, far_offset / 2, far_offset / 2 + 6}};
  const std::array<Index, 4> rows{grid.row(0, 0), grid.row(0, 1), grid.row(1, 0), grid.row(1, 1)};
  std::array<float, 6> values{1, 2, 3, 4};
  for (const Index row : rows) ok(hipMemcpy(all + row, values.data(), sizeof values, hipMemcpyDefault));
  grid.transform(Domain::from_real, all, all);
  for (const Index row : rows) {
    ok(hipMemcpy(values.data(), all + row, sizeof values, hipMemcpyDefault));
    const std::array<float, 6> modes{10, 0, -2, 2, -2, 0};
    for (int i = 0; i < 6; ++i) EXPECT_NEAR(values.at(i), modes.at(i), 1e-5);
  }
}

TEST(RaggedCalls, AreCheckedAgainstTheirResolutionsPlan) {
  Random random;
  Grid grid = grid_of(2, {20, 24});
  const auto again = [&] {
    check<double>(grid, Domain::from_real, {}, random);
    check<float>(grid, Domain::to_real, {}, random);
  };
  again();
  grid.lengths[1] = 23;
  again();
  grid.offsets[2] += 3;
  again();
  grid.fields = 9;
  again();
  grid.add(8);
  again();
  clean_fft(grid.resolution);
  clean_fft(77);
  again();
}

TEST(RaggedCalls, WithoutFieldsOrLatitudesTouchNothing) {
  const DeviceArray<float> data(std::vector<float>(32, 1));
  grid_of(0, {20}).transform(Domain::from_real, data.get(), data.get());
  grid_of(3, {}).transform(Domain::to_real, data.get(), data.get());
  execute_dir_fft_double(nullptr, nullptr, 1, 0, nullptr, nullptr, 5, nullptr);
  EXPECT_EQ(data.host(), std::vector<float>(32, 1));
}

TEST(RaggedCalls, HaveFinishedWhenTheyReturnEvenBesideACapture) {
  const Grid grid = mixed_grid(50);
  const std::vector<float> input = Random().reals<float>(grid.reals());
  const DeviceArray<float> in(input);
  const DeviceArray<float> out(std::vector<float>(input.size()));
  clean_fft(grid.resolution);
  hipStream_t stream = nullptr;
  ok(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  const Replay replay(stream, [&] {
    grid.transform(Domain::from_real, in.get(), out.get());
    clean_fft(grid.resolution);
  });
  EXPECT_EQ(hipStreamQuery(nullptr), hipSuccess);
  ok(hipStreamDestroy(stream));
  EXPECT_TRUE(same_bits(out.host(), transformed(grid, Domain::from_real, input)));
}

TEST(RaggedCalls, OutliveAResetOfTheDevice) {
  Random random;
  const Grid grid = grid_of(3, {148, 20});
  check<double>(grid, Domain::from_real, {}, random);
  ok(hipDeviceReset());
  check<double>(grid, Domain::from_real, {}, random);
}

TEST(RaggedCalls, MayComeFromAnyThreadInAnyFloatingPointMode) {
  const Grid grid = mixed_grid(9);
  std::vector<double> input = Random().reals<double>(grid.reals());
  for (int i = 0; i < 20; ++i) input[i] *= 0x1p-1040;
  const std::vector<double> expected = transformed(grid, Domain::from_real, input);
  std::vector<std::jthread> threads;
  threads.reserve(std::size(float_modes));
  for (const auto mode : float_modes) {
    threads.emplace_back([&, mode] {
      const DeviceArray<double> in(input);
      const DeviceArray<double> out(std::vector<double>(input.size()));
      in_float_mode(mode, [&] { return grid.transform(Domain::from_real, in.get(), out.get()), 0; });
      clean_fft(grid.resolution);
      EXPECT_TRUE(same_bits(out.host(), expected));
    });
  }
  threads.clear();
  if (why_no_fork() != nullptr) return;
  EXPECT_TRUE(holds_in_child([&] { return same_bits(transformed(grid, Domain::from_real, input), expected); }));
}

TEST(RaggedDeathTest, ABadArgumentPrintsItsMessageAndAborts) {
  const DeviceArray<float> data(std::vector<float>(200));
  float* const x = data.get();
  const auto expect = [](const Grid& grid, float* in, float* out, const char* words) {
    EXPECT_DEATH(grid.transform(Domain::from_real, in, out), std::string("execute_dir_fft_float: ") + words);
  };
  expect({2, {4, 8}, {0, 6, 15}}, x, x, "latitude 2 of 2 has rows of 9 reals, but the modes of its 8 points need 10");
  expect({2, {4, 4}, {6, 12, 0}}, x, x, "offsets.2. is 0, which is less than the 12 before it");
  expect({2, {4}, {-6, 0}}, x, x, "offsets.0. is -6, but must not be negative");
  expect({2, {0}, {0, 6}}, x, x, "latitude 1 of 1 has 0 points");
  expect({-1, {4}, {0, 6}}, x, x, "fields is -1");
  expect({1 << 30, {4}, {0, Index{1} << 40}}, x, x, "the data is larger than any machine's memory");
  expect({2, {4}, {0, 6}}, x, nullptr, "modes is null");
  expect({2, {4}, {0, 6}}, x, x + 9, "modes is written, but overlaps real");
  grid_of(2, {4}).transform(Domain::from_real, x, x + 10);
}

TEST(RaggedDeathTest, SoDoesALackOfMemory) {
  if (!on_cpu()) GTEST_SKIP() << "the failures would reach CUDA's own allocations";
  const Grid grid = grid_of(2, {148});
  const DeviceArray<double> data(std::vector<double>(grid.reals()));
  const auto call = [&] { return grid.transform(Domain::to_real, data.get(), data.get()), 0; };
  EXPECT_DEATH(fail_each_allocation(0, call, [](bool /*succeeded*/) {}),
               "execute_inv_fft_double: the host is out of memory");
}

using CheckedRaggedDeathTest = Checked;

TEST_F(CheckedRaggedDeathTest, ArraysMustBeWhereTheirReadersAre) {
  const Grid grid = grid_of(2, {4, 8});
  const DeviceArray<float> data(std::vector<float>(32));
  const DeviceArray<float> points(std::vector<float>(30));
  const DeviceArray<int> lengths(grid.lengths);
  std::vector<float> host(32);
  grid.transform(Domain::to_real, data.get(), points.get());
  EXPECT_DEATH(grid.transform(Domain::from_real, data.get(), points.get()),
               "modes needs 128 bytes, but its block ends after 120");
  EXPECT_DEATH(grid.transform(Domain::to_real, data.get(), host.data()), "real is .*, which is not in device");
  EXPECT_DEATH(
      execute_dir_fft_float(data.get(), as_complex(data.get()), 1, 2, lengths.get(), grid.offsets.data(), 2, nullptr),
      "lengths is .*, but must be on the host");
}

}  // namespace
}  // namespace sheaf::test
