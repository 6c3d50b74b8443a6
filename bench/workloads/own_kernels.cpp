// Kernels that hipcc has compiled for the CPU. Those without barriers run beside the same loops under OpenMP.
#include "workloads/own_kernels.hpp"

#include <dlfcn.h>

#include <cmath>
#include <numeric>

#include "device.hpp"
#include "workloads/workloads.hpp"

namespace sheaf::bench {
namespace {

const OwnKernels& load_kernels() {
  void* module = dlopen("libsheaf-benchmark-kernels.so", RTLD_NOW);
  const void* table = module != nullptr ? dlsym(module, "sheaf_own_kernels") : nullptr;
  if (table == nullptr) throw std::runtime_error(dlerror());
  return *static_cast<const OwnKernels*>(table);
}

template <class Function, class... Arguments>
Contestant launching(Function* launch, Arguments... arguments) {
  return {"Sheaf", [=] {
            launch(arguments...);
            ok(hipGetLastError());
            finish();
          }};
}

template <class Function, class... Arguments>
Case between(std::string name, double flops, double bytes, Twins<Function> twins, Arguments... arguments) {
  const Contestant loop{"OpenMP", [=] { twins.openmp(arguments...); }};
  return {std::move(name), flops, bytes, launching(twins.kernel, arguments...), {loop}, {}, {}};
}

/// `right(i)` is element i of the output, or NaN if that must not be written.
template <class T>
void run(Contest& contest, Case each, const DeviceArray<T>& out, const std::function<double(Index)>& right) {
  each.poison = [&] { out.poison(); };
  each.is_correct = [&] {
    const std::vector<T> found = out.host();
    for (Index i = 0; i < std::ssize(found); ++i) {
      const double expected = right(i);
      const double bound = 256 * std::numeric_limits<T>::epsilon() * (1 + std::abs(expected));
      if (std::isnan(expected) ? !std::isnan(found[i]) : !(std::abs(found[i] - expected) <= bound)) return false;
    }
    return true;
  };
  contest.run(each);
}

void axpy(Contest& contest, const OwnKernels& kernels, int n) {
  const std::string name = joined("axpy of ", n);
  if (!contest.wants(name)) return;
  const DeviceArray<float> x(n, random_period<float>(1));
  const DeviceArray<float> y(n, random_period<float>(2));
  const DeviceArray<float> z(n);
  run(contest, between(name, 2.0 * n, 12.0 * n, kernels.axpy, n, 3.0F, x.get(), y.get(), z.get()), z,
      [&](Index i) { return 3.0 * x.get()[i] + y.get()[i]; });
}

void stencil(Contest& contest, const OwnKernels& kernels, int n) {
  const std::string name = joined("7-point stencil of ", n, "^3");
  if (!contest.wants(name)) return;
  const int points = n * n * n;
  const DeviceArray<double> u(points, random_period<double>(1));
  const DeviceArray<double> v(points);
  run(contest, between(name, 7.0 * points, 16.0 * points, kernels.stencil, n, u.get(), v.get()), v, [&](Index i) {
    double sum = 0;
    for (const int step : {1, n, n * n}) {
      if (const Index place = i / step % n; place == 0 || place == n - 1) return std::nan("");
      sum += u.get()[i - step] - 2 * u.get()[i] + u.get()[i + step];
    }
    return sum;
  });
}

void column_physics(Contest& contest, const OwnKernels& kernels, int columns) {
  constexpr int levels = 137;
  const std::string name = joined("physics of ", columns, " columns");
  if (!contest.wants(name)) return;
  const int points = columns * levels;
  const DeviceArray<double> vapour(points, random_period<double>(1));
  const DeviceArray<double> rain(points);
  run(contest,
      between(name, 9.0 * points, 16.0 * points, kernels.column_physics, columns, levels, vapour.get(), rain.get()),
      rain, [&](Index i) { return rain_below(i < columns ? 0 : rain.get()[i - columns], vapour.get()[i]); });
}

void with_barriers(Contest& contest, const OwnKernels& kernels) {
  constexpr int n = 1024;
  constexpr int sums = n * n / 256;
  const DeviceArray<float> in(n * n, random_period<float>(1));
  if (const std::string name = "tiled transpose of 1024^2"; contest.wants(name)) {
    const DeviceArray<float> out(n * n);
    run(contest, {name, 0, 8.0 * n * n, launching(kernels.transpose, n, in.get(), out.get()), {}, {}, {}}, out,
        [&](Index i) { return in.get()[i % n * n + i / n]; });
  }
  if (const std::string name = "reduction of 1024^2, nine barriers"; contest.wants(name)) {
    const DeviceArray<float> out(sums);
    run(contest, {name, n * n, 4.0 * n * n, launching(kernels.reduce, sums, in.get(), out.get()), {}, {}, {}}, out,
        [&](Index i) { return std::accumulate(in.get() + 256 * i, in.get() + 256 * (i + 1), 0.0); });
  }
}

void own_kernels(Contest& contest) {
  if (on_gpu()) return;
  const OwnKernels& kernels = load_kernels();
  for (const int n : {100'000, 30'000'000}) axpy(contest, kernels, n);
  for (const int n : {60, 250}) stencil(contest, kernels, n);
  for (const int columns : {1000, 50'000}) column_physics(contest, kernels, columns);
  with_barriers(contest, kernels);
}

const Workload own_kernels_workload("kernels", own_kernels);

}  // namespace
}  // namespace sheaf::bench
