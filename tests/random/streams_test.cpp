// Which words a generator gives, however it is asked for them.
#include <omp.h>

#include "random/generator.hpp"
#include "support/gate.hpp"

namespace sheaf::test {
namespace {

struct Known {
  rocrand_rng_type type;
  unsigned long long seed;
  unsigned long long offset;
  std::array<unsigned, 4> words;  ///< Numbers 0, 1, 131,071 and 131,073.
};

// These come from rocRAND 3.1.0.
TEST(RandomStreams, AreThoseOfRocm) {
  constexpr unsigned long long large = 0xfedcba9876543210;
  constexpr unsigned long long far = 0x123456789abcdef;
  const std::vector<Known> answers{
      {xorwow, 0, 0, {0x62d407df, 0xa567c184, 0xab92d986, 0x53dcb77b}},
      {xorwow, large, far, {0x161df035, 0x8e9db0bb, 0xde0fab34, 0x6f6b1eab}},
      {mrg32, 0, 0, {0xb776a57c, 0x21e73d49, 0xbedf108e, 0x7c060d6d}},
      {mrg32, large, far, {0xd3ddb78f, 0x04f74d27, 0xe41c795c, 0x4aa23c1b}},
      {mrg31, 0, 0, {0xbfad64c6, 0xcf8e4f90, 0x4668a754, 0x254cc7e4}},
      {mrg31, large, far, {0x35ce7bec, 0x5b87cd7b, 0x97331ecf, 0x44550e9e}},
      {philox, 0, 0, {0x6627e8d5, 0xe169c58d, 0x78fa4be8, 0x21a05370}},
      {philox, large, far, {0xf796dd57, 0x672f7ab5, 0x97f4cdf1, 0x9091d4f7}},
  };
  for (const auto& [type, seed, offset, expected] : answers) {
    const Generator generator(type);
    ok(rocrand_set_seed(generator, seed));
    ok(rocrand_set_offset(generator, offset));
    const Words found = generator.words(lanes + 2);
    EXPECT_EQ((std::array{found[0], found[1], found[lanes - 1], found[lanes + 1]}), expected)
        << type << ", seed " << seed;
  }
}

TEST(RandomStreams, DoNotDependOnHowCallsCutThem) {
  for (const auto type : every_engine) {
    SCOPED_TRACE(type);
    const Generator generator(type);
    const Words whole = generator.words(3 * lanes);
    Index at = lanes - 3;
    ok(rocrand_set_offset(generator, at));
    for (const Index count : std::initializer_list<Index>{1, 0, 5, 2, 1027, lanes + 9, 3, 70'001}) {
      ASSERT_EQ(generator.skewed(count % 4, rocrand_generate, count), part(whole, at, count)) << count;
      at += count;
    }
  }
}

TEST(RandomStreams, DoNotDependOnTheNumberOfThreads) {
  const int before = omp_get_max_threads();
  for (const auto type : {xorwow, mrg32, philox, sobol32}) {
    const auto normals = [&](int threads) {
      omp_set_num_threads(threads);
      return Generator(type).draw(rocrand_generate_normal, 300'001, 1, 2);
    };
    EXPECT_EQ(normals(1), normals(3)) << type;
  }
  omp_set_num_threads(before);
}

TEST(RandomStreams, StartAgainWithEachSetting) {
  const Generator generator(philox);
  const Words first = generator.words(5);
  ok(rocrand_set_ordering(generator, ROCRAND_ORDERING_PSEUDO_LEGACY));
  EXPECT_EQ(generator.words(5), first);
  ok(rocrand_set_seed(generator, 0));
  EXPECT_EQ(generator.words(5), first);
  ok(rocrand_initialize_generator(generator));
  EXPECT_NE(generator.words(5), first);

  const Generator points(sobol32);
  points.words(2);
  ok(rocrand_set_seed(points, 9));
  EXPECT_EQ(points.words(1), Words{0xc0000000});
}

TEST(RandomStreams, GoOnPastTheEndOfTheOffsets) {
  const Generator generator(philox);
  ok(rocrand_set_offset(generator, ~0ULL - 2));
  const Words whole = generator.words(9);
  EXPECT_NE(part(whole, 3, 4), Generator(philox).words(4));
  ok(rocrand_set_offset(generator, ~0ULL));
  generator.words(3);
  EXPECT_EQ(generator.words(4), part(whole, 5, 4));
}

TEST(RandomStreams, OfLanesShiftInAMisalignedArrayAsOnRocm) {
  const Generator generator(mrg31);
  const Words words = generator.words(lanes + 3);
  const auto byte = [&](Index word, int place) { return static_cast<unsigned char>(words[word] >> 8 * place); };
  ok(rocrand_set_offset(generator, 0));
  const std::vector expected{byte(2, 0), byte(2, 1), byte(2, 2), byte(0, 0), byte(0, 1), byte(0, 2),
                             byte(0, 3), byte(1, 0), byte(1, 1), byte(1, 2), byte(1, 3), byte(lanes + 2, 0)};
  EXPECT_EQ(generator.skewed(1, rocrand_generate_char, 12), expected);
  EXPECT_EQ(generator.words(1), part(words, 3, 1));
}

TEST(RandomStreams, OfPhiloxDoNotDependOnTheAddress) {
  for (const Index skew : {1, 2, 3}) {
    EXPECT_EQ(Generator(philox).skewed(skew, rocrand_generate_normal, 1001, 0, 1),
              Generator(philox).draw(rocrand_generate_normal, 1001, 0, 1));
    EXPECT_EQ(Generator(philox).skewed(skew, rocrand_generate_char, 1001),
              Generator(philox).draw(rocrand_generate_char, 1001));
  }
}

TEST(RandomStreams, OfSobolComeDimensionByDimension) {
  const Generator generator(sobol32);
  ok(rocrand_set_quasi_random_generator_dimensions(generator, 3));
  EXPECT_EQ(generator.draw(rocrand_generate_char, 12),
            (std::vector<unsigned char>{0, 128, 192, 64, 0, 128, 64, 192, 0, 128, 64, 192}));
  EXPECT_EQ(generator.draw(rocrand_generate_short, 3), (std::vector<unsigned short>{0x6000, 0x6000, 0xa000}));

  // The last of these dimensions has the last of Boost's polynomials. The words come from rocRAND 3.1.0.
  ok(rocrand_set_quasi_random_generator_dimensions(generator, 3667));
  ok(rocrand_set_offset(generator, 0xaaaaaaaa));
  EXPECT_EQ(part(generator.words(3667), 3665, 2), (Words{0x92c00003, 0xd0000001}));
}

TEST(RandomStreams, OfSobolHaveThePeriodOfTheirWidth) {
  const Generator narrow(sobol32);
  ok(rocrand_set_offset(narrow, 0xffffffff));
  EXPECT_EQ(part(narrow.words(1001), 1, 1000), Generator(sobol32).words(1000));
  const Generator wide(sobol64);
  ok(rocrand_set_offset(wide, 0xffffffff));
  EXPECT_EQ(wide.draw(rocrand_generate_long_long, 2), (std::vector{1ULL << 32, 3ULL << 31}));
}

TEST(RandomStreams, AreTheSameThroughHiprand) {
  for (const auto& [theirs, ours] : {std::pair{HIPRAND_RNG_PSEUDO_DEFAULT, xorwow},
                                     {HIPRAND_RNG_PSEUDO_MRG32K3A, mrg32},
                                     {HIPRAND_RNG_PSEUDO_PHILOX4_32_10, philox},
                                     {HIPRAND_RNG_QUASI_DEFAULT, sobol32},
                                     {HIPRAND_RNG_QUASI_SOBOL64, sobol64}}) {
    const Generator expected(ours);
    ok(rocrand_set_seed(expected, 7));
    ok(rocrand_set_offset(expected, 3));
    hiprandGenerator_t generator = nullptr;
    ok(hiprandCreateGeneratorHost(&generator, theirs));
    ok(hiprandSetPseudoRandomGeneratorSeed(generator, 7));
    ok(hiprandSetGeneratorOffset(generator, 3));
    std::vector<double> found(99);
    ok(hiprandGenerateUniformDouble(generator, found.data(), found.size()));
    EXPECT_EQ(found, expected.draw(rocrand_generate_uniform_double, 99)) << theirs;
    ok(hiprandDestroyGenerator(generator));
  }
}

TEST(RandomStreams, OnTheHostWaitForTheirStreamUnlessBlocking) {
  const Words expected = Generator(mrg31).words(4);
  const Stream stream;
  Words in_order(4);
  Words at_once(4);
  const Generator waiting(mrg31, rocrand_create_generator_host);
  const Generator blocking(mrg31, rocrand_create_generator_host_blocking);
  ok(rocrand_set_stream(waiting, stream));
  ok(rocrand_set_stream(blocking, stream));
  Gate gate(stream);
  ok(rocrand_generate(waiting, in_order.data(), 4));
  ok(rocrand_generate(blocking, at_once.data(), 4));
  EXPECT_EQ(in_order, Words(4));
  EXPECT_EQ(at_once, expected);
  gate.open();
  ok(hipStreamSynchronize(stream));
  EXPECT_EQ(in_order, expected);
}

// The generator is first used in the capture, and is gone before the replays.
TEST(RandomStreams, InAGraphGoOnOnlyIfTheyHaveLanes) {
  const Stream stream;
  const DeviceArray<unsigned> on_device(lanes);
  Words on_host(lanes);
  for (const auto type : {mrg31, philox, sobol32}) {
    const Words expected = Generator(type).draw(rocrand_generate_poisson, 2 * lanes, 50);
    for (const bool is_on_host : {false, true}) {
      auto generator =
          std::make_unique<Generator>(type, is_on_host ? rocrand_create_generator_host : rocrand_create_generator);
      ok(rocrand_set_stream(*generator, stream));
      const Replay replay(stream, [&] {
        ok(rocrand_generate_poisson(*generator, is_on_host ? on_host.data() : on_device.get(), lanes, 50));
      });
      generator.reset();
      for (const Index first : {Index{0}, type == mrg31 ? lanes : 0}) {
        replay();
        EXPECT_TRUE((is_on_host ? on_host : on_device.host()) == part(expected, first, lanes)) << type << is_on_host;
      }
    }
  }
}

}  // namespace
}  // namespace sheaf::test
