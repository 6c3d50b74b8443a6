// What rocRAND and hipRAND refuse, and that a refusal leaves the numbers alone.
#include "random/generator.hpp"
#include "support/allocation_failure.hpp"
#include "support/checked.hpp"

namespace sheaf::test {
namespace {

constexpr int out_of_range = ROCRAND_STATUS_OUT_OF_RANGE;
constexpr int type_error = ROCRAND_STATUS_TYPE_ERROR;

TEST(RandomStatuses, OtherGeneratorsAreRefused) {
  rocrand_generator generator = nullptr;
  for (const int type : {0, 403, 406, 407, 408, 411, 502, 503, 505}) {
    EXPECT_TRUE(
        refuses(rocrand_create_generator(&generator, static_cast<rocrand_rng_type>(type)), type_error, "only XORWOW"));
  }
  for (const int type : {0, 403, 404, 502, 504}) {
    EXPECT_TRUE(
        refuses(hiprandCreateGenerator(&generator, static_cast<hiprandRngType_t>(type)), type_error, "only XORWOW"));
  }
  EXPECT_EQ(generator, nullptr);
  EXPECT_EQ(rocrand_set_seed(nullptr, 1), ROCRAND_STATUS_NOT_CREATED);
  EXPECT_EQ(hiprandGenerateSeeds(nullptr), HIPRAND_STATUS_NOT_INITIALIZED);
  EXPECT_EQ(rocrand_destroy_generator(nullptr), ROCRAND_STATUS_SUCCESS);
  int version = 0;
  ok(hiprandGetVersion(&version));
  EXPECT_EQ(version, 300100);
}

TEST(RandomStatuses, BadArgumentsLeaveTheNumbersAlone) {
  const Generator pseudo(philox);
  const Generator quasi(sobol32);
  const DeviceArray<unsigned> out(8);
  pseudo.words(1);
  ok(rocrand_set_quasi_random_generator_dimensions(quasi, 2));
  EXPECT_EQ(rocrand_set_quasi_random_generator_dimensions(pseudo, 2), type_error);
  EXPECT_EQ(rocrand_set_quasi_random_generator_dimensions(quasi, 0), out_of_range);
  EXPECT_TRUE(refuses(rocrand_set_quasi_random_generator_dimensions(quasi, 3668), out_of_range, "1 to 3667"));
  EXPECT_EQ(rocrand_generate(quasi, out.get(), 3), ROCRAND_STATUS_LENGTH_NOT_MULTIPLE);
  EXPECT_EQ(rocrand_set_seed_uint4(pseudo, make_uint4(2, 8, 16, 128)), type_error);
  for (const rocrand_generator generator : std::array<rocrand_generator, 2>{pseudo, quasi}) {
    EXPECT_EQ(rocrand_generate_long_long(generator, reinterpret_cast<unsigned long long*>(out.get()), 2), type_error);
    EXPECT_TRUE(refuses(rocrand_generate(generator, nullptr, 2), out_of_range, "output_data"));
    EXPECT_TRUE(refuses(rocrand_generate_uniform_double(generator, reinterpret_cast<double*>(out.get() + 1), 2),
                        out_of_range, "aligned"));
    EXPECT_EQ(rocrand_generate(generator, out.get(), -2), out_of_range);
    for (const double mean : {0.0, -1.0, 5e9, nan<double>}) {
      EXPECT_TRUE(refuses(rocrand_generate_poisson(generator, out.get(), 2, mean), out_of_range, "lambda"));
    }
    ok(rocrand_generate(generator, nullptr, 0));
  }
  EXPECT_EQ(pseudo.words(1), Words{0xe169c58d});
  EXPECT_EQ(quasi.words(4), (Words{0, 0x80000000, 0, 0x80000000}));
}

TEST(RandomStatuses, EachGeneratorHasItsOrderings) {
  const auto accepted = [](const Generator& generator) {
    std::vector<int> orderings;
    for (const int ordering : {99, 100, 101, 102, 103, 104, 105, 201}) {
      const int status = rocrand_set_ordering(generator, static_cast<rocrand_ordering>(ordering));
      if (status != out_of_range) ok(status), orderings.push_back(ordering);
    }
    return orderings;
  };
  EXPECT_EQ(accepted(Generator(xorwow)), (std::vector{100, 101, 102, 103, 104}));
  EXPECT_EQ(accepted(Generator(philox)), (std::vector{100, 101, 103, 104}));
  EXPECT_EQ(accepted(Generator(mrg32, rocrand_create_generator_host)), (std::vector{100, 101, 103}));
  EXPECT_EQ(accepted(Generator(sobol64)), std::vector{201});
}

TEST(RandomStatuses, AFailedAllocationLosesNoNumber) {
  if (!on_cpu()) GTEST_SKIP() << "CUDA does not survive failed allocations on the host";
  for (const auto type : {mrg31, sobol32}) {
    const Words expected = Generator(type).draw(rocrand_generate_poisson, 4, 0.5);
    const DeviceArray<unsigned> out(4);
    auto generator = std::make_unique<Generator>(type);
    const auto generate = [&] { return rocrand_generate_poisson(*generator, out.get(), 4, 0.5); };
    const auto retry = [&](bool has_succeeded) {
      if (!has_succeeded) ok(generate());
      EXPECT_EQ(out.host(), expected);
      generator = std::make_unique<Generator>(type);
    };
    EXPECT_GT(fail_each_allocation(ROCRAND_STATUS_ALLOCATION_FAILED, generate, retry), 0);
  }
}

TEST_F(Checked, RandomNumbersMustFitTheirArray) {
  const DeviceArray<float> out(4);
  std::array<float, 4> on_host{};
  EXPECT_TRUE(refuses(rocrand_generate_uniform(Generator(philox), out.get(), 5), out_of_range, "output_data"));
  EXPECT_TRUE(refuses(rocrand_generate_uniform(Generator(philox), on_host.data(), 4), out_of_range, "output_data"));
  EXPECT_TRUE(refuses(rocrand_generate_uniform(Generator(philox, rocrand_create_generator_host), out.get(), 4),
                      out_of_range, "output_data"));
}

}  // namespace
}  // namespace sheaf::test
