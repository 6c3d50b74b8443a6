// Kernels that hipcc has compiled for the GPU, beside the same kernels from nvcc.
#include "workloads/twins.hpp"

#include <dlfcn.h>

#include <cmath>
#include <numeric>

#include "device.hpp"
#include "workloads/workloads.hpp"

namespace sheaf::bench {
namespace {

constexpr int side = 4096;
constexpr int group = 32;

const TwinKernels& load_kernels(const char* library) {
  void* module = dlopen(library, RTLD_NOW);
  const void* table = module != nullptr ? dlsym(module, "sheaf_twin_kernels") : nullptr;
  if (table == nullptr) throw std::runtime_error(dlerror());
  return *static_cast<const TwinKernels*>(table);
}

struct Twin {
  const char* name;
  TwinKernels::Launch* TwinKernels::*launch;
  /// Element i of the output.
  double (*right)(const float* in, int i);
  int n = side * side;
  int launches = 1;
};

double scaled(const float* in, int i) { return 2.0 * in[i] + 1; }
double transposed(const float* in, int i) { return in[i % side * side + i / side]; }
double prefix_sum(const float* in, int i) { return std::accumulate(in + i - i % group, in + i + 1, 0.0); }

double sorted(const float* in, int i) {
  std::array<float, group> values;
  std::copy_n(in + i - i % group, group, values.begin());
  std::ranges::nth_element(values, values.begin() + i % group);
  return values[i % group];
}

double distance_sum(const float* in, int i) {
  const float* first = in + i - i % group;
  return std::accumulate(first, first + group, 0.0, [&](double sum, float x) { return sum + std::abs(x - in[i]); });
}

void run(Contest& contest, const Twin& twin) {
  if (!contest.wants(twin.name)) return;
  const DeviceArray<float> in(twin.n, random_period<float>(1));
  const DeviceArray<float> out(twin.n);
  const auto contestant = [&](const char* name, const char* library) {
    return Contestant{name, [&, launch = load_kernels(library).*twin.launch] {
                        for (int i = 0; i < twin.launches; ++i) launch(twin.n, in.get(), out.get());
                        finish();
                      }};
  };
  const auto is_correct = [&] {
    const std::vector<float> given = in.host();
    const std::vector<float> found = out.host();
    for (int i = 0; i < twin.n; i += group + 1) {
      if (!(std::abs(found[i] - twin.right(given.data(), i)) <= 1e-4)) return false;
    }
    return true;
  };
  contest.run({twin.name,
               0,
               8.0 * twin.n * twin.launches,
               contestant("Sheaf", "libsheaf-benchmark-hip-twins.so"),
               {contestant("CUDA", "libsheaf-benchmark-cuda-twins.so")},
               [&] { out.poison(); },
               is_correct});
}

void twins(Contest& contest) {
  if (!on_gpu()) return;
  run(contest, {"100 small launches", &TwinKernels::scale, scaled, 1024, 100});
  run(contest, {"scaling of 2^24, as float4", &TwinKernels::scale, scaled});
  run(contest, {"tiled transpose of 4096^2", &TwinKernels::transpose, transposed});
  run(contest, {"prefix sums of 32, 5 shuffles", &TwinKernels::prefix_sums, prefix_sum});
  run(contest, {"bitonic sorts of 32, 15 shuffles", &TwinKernels::sort, sorted});
  run(contest, {"distances among 32, 32 shuffles", &TwinKernels::distances, distance_sum});
}

const Workload twins_workload("twins", twins);

}  // namespace
}  // namespace sheaf::bench
