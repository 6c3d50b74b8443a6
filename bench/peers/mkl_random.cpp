// MKL's vector statistics: a stream for each thread, skipped ahead to a part of its own. It has no XORWOW.
#include <mkl_vsl.h>
#include <omp.h>

#include <memory>

#include "peers.hpp"

namespace sheaf::bench {
namespace {

// A failure shows in the check of the result.
template <class T>
Contestant contestant(const RandomNumbers<T>& x, const char* name, int method) {
  const int engine = x.engine == Engine::philox  ? VSL_BRNG_PHILOX4X32X10
                     : x.engine == Engine::sobol ? VSL_BRNG_SOBOL
                                                 : VSL_BRNG_MRG32K3A;
  const int threads = omp_get_max_threads();
  std::vector<std::shared_ptr<void>> streams;
  for (int thread = 0; thread < threads; ++thread) {
    VSLStreamStatePtr made = nullptr;
    vslNewStream(&made, engine, 1);
    vslSkipAheadStream(made, 4 * x.count / threads * thread);
    streams.emplace_back(made, [](VSLStreamStatePtr stream) { vslDeleteStream(&stream); });
  }
  return {name, [=] {
#pragma omp parallel for
            for (int thread = 0; thread < threads; ++thread) {
              const Index first = x.count * thread / threads;
              const auto size = static_cast<int>(x.count * (thread + 1) / threads - first);
              const auto generate =
                  x.is_normal ? pick<T>(vsRngGaussian, vdRngGaussian) : pick<T>(vsRngUniform, vdRngUniform);
              generate(method, streams[thread].get(), size, x.out + first, 0, 1);
            }
          }};
}

template <class T>
Contestants numbers(const RandomNumbers<T>& x) {
  if (x.engine == Engine::xorwow) return {};
  if (!x.is_normal) return {contestant(x, "MKL", VSL_RNG_METHOD_UNIFORM_STD)};
  Contestants all{contestant(x, "MKL inverse", VSL_RNG_METHOD_GAUSSIAN_ICDF)};
  if (x.engine != Engine::sobol) all.push_back(contestant(x, "MKL Box-Muller", VSL_RNG_METHOD_GAUSSIAN_BOXMULLER2));
  return all;
}

const Peer<RandomNumbers<float>> numbers_float("cpu", numbers);
const Peer<RandomNumbers<double>> numbers_double("cpu", numbers);

}  // namespace
}  // namespace sheaf::bench
