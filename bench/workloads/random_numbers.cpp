// Arrays of random numbers, through rocRAND. The peers' streams differ from ROCm's, so the check is statistical.
#include <rocrand/rocrand.h>

#include "device.hpp"
#include "workloads/workloads.hpp"

namespace sheaf::bench {
namespace {

/// Whether the mean and the variance are within six standard errors of their values.
template <class T>
bool has_moments(const std::vector<T>& values, double mean, double variance) {
  double sum = 0;
  double squares = 0;
  for (const T value : values) {
    sum += value - mean;
    squares += (value - mean) * (value - mean);
  }
  const auto size = static_cast<double>(values.size());
  return std::abs(sum / size) < 6 * std::sqrt(variance / size) &&
         std::abs(squares / size - variance) < 6 * variance * std::sqrt(2 / size);
}

template <class T>
void run(Contest& contest, Engine engine, bool is_normal) {
  const auto [title, type] =
      std::array{std::pair{"Philox", ROCRAND_RNG_PSEUDO_PHILOX4_32_10}, std::pair{"XORWOW", ROCRAND_RNG_PSEUDO_XORWOW},
                 std::pair{"MRG32K3A", ROCRAND_RNG_PSEUDO_MRG32K3A},
                 std::pair{"Sobol", ROCRAND_RNG_QUASI_SOBOL32}}[static_cast<int>(engine)];
  const std::string name = joined(title, is_normal ? " normal " : " uniform ", type_name<T>());
  if (!contest.wants(name)) return;

  const Index count = (on_gpu() ? 512 << 20 : 32 << 20) / sizeof(T);
  const DeviceArray<T> out(count);
  rocrand_generator made = nullptr;
  ok(rocrand_create_generator(&made, type));
  const std::unique_ptr<rocrand_generator_base_type, rocrand_status (*)(rocrand_generator)> owner(
      made, rocrand_destroy_generator);
  const auto generate = [&] {
    ok(is_normal ? pick<T>(rocrand_generate_normal, rocrand_generate_normal_double)(made, out.get(), count, 0, 1)
                 : pick<T>(rocrand_generate_uniform, rocrand_generate_uniform_double)(made, out.get(), count));
    finish();
  };
  const RandomNumbers<T> problem{engine, is_normal, count, out.get()};
  // A larger sample would show that Sobol's normal values are ROCm's, which are right to 0.2% only.
  constexpr Index sample = 1 << 18;
  const auto is_right_from = [&](Index first) {
    return has_moments(out.host(first, sample), is_normal ? 0 : 0.5, is_normal ? 1 : 1.0 / 12);
  };
  contest.run(
      {.name = name,
       .flops = 0,
       .bytes = static_cast<double>(count * sizeof(T)),
       .sheaf = {"Sheaf", generate},
       .peers = Peer<RandomNumbers<T>>::contestants(sheaf_backend(), problem),
       .poison = [&] { out.poison(), finish(); },
       .is_correct = [&] { return is_right_from(0) && is_right_from(count / 2) && is_right_from(count - sample); }});
}

void random_numbers(Contest& contest) {
  for (const Engine engine : {Engine::philox, Engine::xorwow, Engine::mrg32k3a, Engine::sobol}) {
    for (const bool is_normal : {false, true}) {
      run<float>(contest, engine, is_normal);
      run<double>(contest, engine, is_normal);
    }
  }
}

const Workload workload("random", random_numbers);

}  // namespace
}  // namespace sheaf::bench
