// The values that words become: by their formulas, by ROCm's own answers, and by their statistics.
#include <numbers>

#include "random/generator.hpp"

namespace sheaf::test {
namespace {

template <class T>
class RandomReals : public testing::Test {
 protected:
  static inline const auto uniform = pick<T>(rocrand_generate_uniform, rocrand_generate_uniform_double);
  static inline const auto normal = pick<T>(rocrand_generate_normal, rocrand_generate_normal_double);
  static inline const auto log_normal = pick<T>(rocrand_generate_log_normal, rocrand_generate_log_normal_double);
  static constexpr bool is_float = std::is_same_v<T, float>;
};

TYPED_TEST_SUITE(RandomReals, Reals);

/// Kolmogorov's statistic, which exceeds 2 in one sample of 1,500.
template <class T>
double distance_from(std::vector<T> values, auto distribution) {
  std::ranges::sort(values);
  const auto size = static_cast<double>(values.size());
  double largest = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    largest = std::max(largest, std::abs(distribution(values[i]) - (static_cast<double>(i) + 0.5) / size));
  }
  return largest * std::sqrt(size);
}

double gaussian(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

TYPED_TEST(RandomReals, HaveTheirDistributions) {
  constexpr Index count = 50'001;
  for (const auto type : every_engine) {
    SCOPED_TRACE(type);
    const Generator generator(type);
    const auto values = generator.draw(this->uniform, count);
    EXPECT_GT(std::ranges::min(values), 0);
    EXPECT_LE(std::ranges::max(values), 1);
    EXPECT_LT(distance_from(values, [](double x) { return x; }), 2);
    EXPECT_LT(distance_from(generator.draw(this->normal, count, 3, 2), [](double x) { return gaussian((x - 3) / 2); }),
              2);
    EXPECT_LT(distance_from(generator.draw(this->log_normal, count, 3, 2),
                            [](double x) { return gaussian((std::log(x) - 3) / 2); }),
              2);
  }
}

// An offset that is no multiple of 4 makes each draw straddle two of Philox's blocks.
TYPED_TEST(RandomReals, FollowFromTheirWords) {
  using T = TypeParam;
  constexpr Index count = 3001;
  const Generator generator(philox);
  const auto from = [&](Index offset) -> const Generator& {
    return ok(rocrand_set_offset(generator, offset)), generator;
  };
  for (const Index offset : {0, 1, 2, 7}) {
    const Words w = from(offset).words(2 * count + 2);
    const auto uniforms = from(offset).draw(this->uniform, count);
    const auto normals = from(offset).draw(this->normal, count, 0, 1);
    const auto single = [&](Index i) { return 0x1p-32F + static_cast<float>(w[i]) * 0x1p-32F; };
    const auto unit = [](std::uint64_t bits) { return static_cast<double>(bits + 1) * 0x1p-53; };
    const auto mixed = [&](Index i) {
      return this->is_float ? single(i) : unit(w[2 * i] ^ std::uint64_t{w[2 * i + 1]} << 21);
    };
    for (Index i = 0; i < count; ++i) {
      ASSERT_EQ(uniforms[i], this->is_float ? single(i) : unit(w[2 * i] + (std::uint64_t{w[2 * i + 1]} >> 11 << 32)));
      const double radius = std::sqrt(-2 * std::log(mixed(i / 2 * 2)));
      const double angle = 2 * std::numbers::pi * mixed(i / 2 * 2 + 1);
      ASSERT_NEAR(normals[i], radius * (i % 2 == 0 ? std::sin(angle) : std::cos(angle)),
                  16 * radius * std::numeric_limits<T>::epsilon());
    }
  }
}

struct Sequence {
  rocrand_rng_type type;
  float uniform_float;
  double uniform_double;
  float normal_float;
  double normal_double;
  std::array<unsigned, 4> poisson;
};

// The last of five values of each call in turn, and one for each mean. They come from rocRAND 3.1.0.
TEST(RandomValues, AreThoseOfRocm) {
  const std::vector<Sequence> answers{
      {xorwow, 0x1.5669b6p-1F, 0x1.aa5e768140d29p-1, -1.2729412F, 0.540046742566176, {1, 94, 9933, 100021663}},
      {mrg32, 0x1.d8a6ap-4F, 0x1.5d749f0f4c35ep-1, -1.4342926F, -0.022972513128619, {2, 98, 9939, 99988860}},
      {mrg31, 0x1.c0bcbcp-1F, 0x1.f0291afbe0523p-1, 1.1402111F, 0.646188369457772, {0, 108, 9977, 100008588}},
      {philox, 0x1.f1c99ap-1F, 0x1.359226a4474a7p-1, 0.1278470F, 0.810418309652573, {3, 95, 10049, 99982845}},
      {sobol32, 0x1.8p-2F, 0x1.60000002p-1, 0.1573115F, -0.402272046353031, {1, 108, 10083, 99990532}},
      {sobol64, 0x1.8p-2F, 0x1.6000000000001p-1, 0.1573115F, -0.402272046985925, {1, 108, 10083, 99990532}},
  };
  for (const Sequence& expected : answers) {
    SCOPED_TRACE(expected.type);
    const Generator generator(expected.type);
    EXPECT_EQ(generator.draw(rocrand_generate_uniform, 5).back(), expected.uniform_float);
    EXPECT_EQ(generator.draw(rocrand_generate_uniform_double, 5).back(), expected.uniform_double);
    EXPECT_NEAR(generator.draw(rocrand_generate_normal, 5, 0, 1).back(), expected.normal_float, 1e-5);
    EXPECT_NEAR(generator.draw(rocrand_generate_normal_double, 5, 0, 1).back(), expected.normal_double, 1e-13);
    const auto events = [&](double mean) { return generator.draw(rocrand_generate_poisson, 5, mean).back(); };
    EXPECT_EQ((std::array{events(2.5), events(100), events(1e4), events(1e8)}), expected.poisson);
  }
}

TEST(RandomValues, OfPoissonHaveItsMoments) {
  constexpr Index count = 100'000;
  for (const auto type : {mrg32, philox, sobol32}) {
    const Generator generator(type);
    for (const double mean : {1e-30, 0.01, 3.0, 700.0, 4e9}) {
      double sum = 0;
      double squares = 0;
      for (const unsigned events : generator.draw(rocrand_generate_poisson, count, mean)) {
        sum += events - mean;
        squares += (events - mean) * (events - mean);
      }
      EXPECT_NEAR(sum / count, 0, 4 * std::sqrt(mean / count)) << type << ", " << mean;
      EXPECT_NEAR(squares / count, mean, 4 * std::sqrt((mean + 2 * mean * mean) / count)) << type << ", " << mean;
    }
  }
}

}  // namespace
}  // namespace sheaf::test
