// Sums of magnitudes in float, through an array of pointers, with the results in device memory.
#include <rocblas/rocblas.h>

#include <cmath>

#include "device.hpp"
#include "workloads/workloads.hpp"

namespace sheaf::bench {

void batched_asum(Contest& contest) {
  const Index size = Index{on_gpu() ? 1024 : 128} << 18;
  const auto period = random_period<float>(1);
  const DeviceArray<float> x(size, period);
  std::vector<double> running{0};
  for (const float value : period) running.push_back(running.back() + std::abs(value));
  const auto sum_before = [&](Index end) {
    const Index periods = end / std::ssize(period);
    return static_cast<double>(periods) * running.back() + running[end % std::ssize(period)];
  };
  const auto handle = make_handle(rocblas_create_handle, rocblas_destroy_handle);
  ok(rocblas_set_pointer_mode(handle.get(), rocblas_pointer_mode_device));

  for (const int n : {32, 91, 1500, 1 << 14, 1 << 19, 1 << 25}) {
    const auto count = static_cast<int>(size / n);
    const std::string name = joined(count, " of length ", n);
    if (!contest.wants(name)) continue;
    std::vector<const float*> members;
    for (Index i = 0; i < count; ++i) members.push_back(x.get() + i * n);
    const DeviceArray<const float*> pointers(members);
    const DeviceArray<float> results(count);
    const auto sum = [&] {
      ok(rocblas_sasum_batched(handle.get(), n, pointers.get(), 1, count, results.get()));
      finish();
    };
    const auto is_correct = [&] {
      const auto found = results.host();
      const double bound = std::min(n * 0x1p-24, 0.05);  // That of a plain sum, as far as it means anything.
      for (Index i = 0; i < count; ++i) {
        const double expected = sum_before((i + 1) * n) - sum_before(i * n);
        if (!(std::abs(found[i] - expected) <= bound * expected)) return false;
      }
      return true;
    };
    contest.run({.name = name,
                 .flops = 1.0 * n * count,
                 .bytes = 4.0 * (n + 1) * count,
                 .sheaf = {"Sheaf", sum},
                 .peers = Peer<Sums>::contestants(sheaf_backend(), {n, count, x.get(), results.get()}),
                 .poison = [&] { results.poison(); },
                 .is_correct = is_correct});
  }
}

const Workload asum_workload("asum", batched_asum);

}  // namespace sheaf::bench
