// Random numbers inside kernels. The library's generators, whose streams are known to be ROCm's, are the reference.
#include <hiprand/hiprand_kernel.h>

#include "support.hpp"

namespace sheaf::test {
namespace {

constexpr int lanes = 131072;
constexpr unsigned long long seed = 0x123456789;

template <class T, class... Parameters, class... Arguments>
std::vector<T> from_library(hiprandRngType_t type,
                            hiprandStatus_t (*generate)(hiprandGenerator_t, T*, size_t, Parameters...), int count,
                            Arguments... arguments) {
  std::vector<T> values(count);
  hiprandGenerator_t generator = nullptr;
  EXPECT_EQ(hiprandCreateGeneratorHost(&generator, type), 0);
  EXPECT_EQ(hiprandSetPseudoRandomGeneratorSeed(generator, seed), 0);
  EXPECT_EQ(generate(generator, values.data(), count, arguments...), 0);
  EXPECT_EQ(hiprandDestroyGenerator(generator), 0);
  return values;
}

template <class State>
__global__ void start(State* states, int spacing) {
  hiprand_init(seed, global_rank() * spacing, 1, states + global_rank());
}

template <class State>
__global__ void next_words(State* states, unsigned int* out) {
  State state = states[global_rank()];
  out[global_rank()] = hiprand(&state);
}

template <class State>
void expect_lanes(hiprandRngType_t type) {
  constexpr int spacing = 2001;
  const Device<State> states(64);
  const Device<unsigned int> out(64);
  start<<<2, 32>>>(states.data(), spacing);
  next_words<<<2, 32>>>(states.data(), out.data());
  const auto expected = from_library(type, hiprandGenerate, 2 * lanes);
  const auto found = out.read();
  for (int i = 0; i < 64; ++i) EXPECT_EQ(found[i], expected[lanes + i * spacing]) << i;
}

TEST(RandomKernels, ASubsequenceIsALaneOfTheLibrary) {
  expect_lanes<hiprandState>(HIPRAND_RNG_PSEUDO_XORWOW);
  expect_lanes<hiprandStateMRG32k3a_t>(HIPRAND_RNG_PSEUDO_MRG32K3A);
}

__global__ void philox_values(float* singles, double* doubles) {
  hiprandStatePhilox4_32_10_t state;
  hiprand_init(seed, 0, 0, &state);
  singles[0] = hiprand_uniform(&state);
  const float4 uniform = hiprand_uniform4(&state);
  singles[1] = uniform.x;
  singles[2] = uniform.w;
  skipahead(1, &state);
  singles[3] = hiprand_normal(&state);
  doubles[0] = hiprand_uniform2_double(&state).y;
  singles[4] = hiprand_log_normal(&state, 1, 0.5F);  // It is the second of the pair above.
  doubles[1] = hiprand_normal_double(&state);
  doubles[2] = hiprand_normal_double(&state);
  doubles[3] = hiprand_normal4_double(&state).z;
}

TEST(RandomKernels, PhiloxGivesTheLibrarysValues) {
  const Device<float> singles(5);
  const Device<double> doubles(4);
  philox_values<<<1, 1>>>(singles.data(), doubles.data());
  const auto type = HIPRAND_RNG_PSEUDO_PHILOX4_32_10;
  const auto uniform = from_library(type, hiprandGenerateUniform, 5);
  const auto normal = from_library(type, hiprandGenerateNormalDouble, 12, 0.0, 1.0);
  const auto x = singles.read();
  const auto y = doubles.read();
  EXPECT_EQ((std::vector{x[0], x[1], x[2]}), (std::vector{uniform[0], uniform[1], uniform[4]}));
  EXPECT_NEAR(x[3], from_library(type, hiprandGenerateNormal, 8, 0.0F, 1.0F)[6], 1e-5);
  EXPECT_NEAR(x[4], from_library(type, hiprandGenerateLogNormal, 8, 1.0F, 0.5F)[7], 1e-4);
  EXPECT_EQ(y[0], from_library(type, hiprandGenerateUniformDouble, 6)[5]);
  EXPECT_NEAR(y[1], normal[6], 1e-14);
  EXPECT_NEAR(y[2], normal[7], 1e-14);
  EXPECT_NEAR(y[3], normal[10], 1e-14);
}

/// `halves` jumps of 2^63 words make a subsequence.
template <class State>
void expect_jumps_to_agree(int halves) {
  State jumped(seed, 0xfedcba9876543210, 0);
  State walked = jumped;
  skipahead(1000, &jumped);
  for (int i = 0; i < 1000; ++i) rocrand(&walked);
  EXPECT_EQ(rocrand(&jumped), rocrand(&walked));
  for (int i = 0; i < halves; ++i) skipahead(1ULL << 63, &walked);
  skipahead_subsequence(1, &jumped);
  EXPECT_EQ(rocrand(&jumped), rocrand(&walked));
  rocrand_init(seed, 0xfedcba9876543211, 1002, &walked);
  EXPECT_EQ(rocrand(&jumped), rocrand(&walked));
}

TEST(RandomKernels, JumpsAgreeWithSteps) {
  expect_jumps_to_agree<rocrand_state_xorwow>(1 << 4);
  expect_jumps_to_agree<rocrand_state_philox4x32_10>(1 << 3);
  expect_jumps_to_agree<rocrand_state_mrg32k3a>(1 << 13);
  expect_jumps_to_agree<rocrand_state_mrg31k3p>(1 << 9);
}

__global__ void poisson_totals(unsigned int* totals) {
  const double means[] = {0.5, 63, 64, 4000, 1e6};
  hiprandStatePhilox4_32_10_t state;
  hiprand_init(seed, threadIdx.x, 0, &state);
  for (int i = 0; i < 1000; ++i) totals[threadIdx.x] += hiprand_poisson(&state, means[threadIdx.x]);
}

// These come from rocRAND 3.1.0.
TEST(RandomKernels, PoissonIsRocmsByEachMethod) {
  const Device<unsigned int> totals(5);
  poisson_totals<<<1, 5>>>(totals.data());
  EXPECT_EQ(totals.read(), (std::vector<unsigned int>{482, 63242, 63939, 3997601, 999969500}));
}

}  // namespace
}  // namespace sheaf::test
