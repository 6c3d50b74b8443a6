// cuRAND's host interface, in the orderings that it offers for speed.
#include <curand.h>

#include "peers/cuda.hpp"

namespace sheaf::bench {
namespace {

template <class T>
Contestant contestant(const RandomNumbers<T>& x, const char* name, curandOrdering ordering) {
  const curandRngType type =
      std::array{CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A,
                 CURAND_RNG_QUASI_SOBOL32}[static_cast<int>(x.engine)];
  const auto generator =
      own([&](curandGenerator_t* made) { return curandCreateGenerator(made, type); }, curandDestroyGenerator);
  cuda_ok(curandSetGeneratorOrdering(generator.get(), ordering));
  return {
      name, [x, generator] {
        cuda_ok(x.is_normal
                    ? pick<T>(curandGenerateNormal, curandGenerateNormalDouble)(generator.get(), x.out, x.count, 0, 1)
                    : pick<T>(curandGenerateUniform, curandGenerateUniformDouble)(generator.get(), x.out, x.count));
        await_null_stream();
      }};
}

template <class T>
Contestants numbers(const RandomNumbers<T>& x) {
  if (x.engine == Engine::sobol) return {contestant(x, "cuRAND", CURAND_ORDERING_QUASI_DEFAULT)};
  return {contestant(x, "cuRAND", CURAND_ORDERING_PSEUDO_DEFAULT),
          contestant(x, "cuRAND dynamic", CURAND_ORDERING_PSEUDO_DYNAMIC)};
}

const Peer<RandomNumbers<float>> numbers_float("cuda", numbers);
const Peer<RandomNumbers<double>> numbers_double("cuda", numbers);

}  // namespace
}  // namespace sheaf::bench
