// cuFFT: for a ragged batch a loop of plans, and a graph with an independent child graph for each latitude, as ecTrans
// builds it; for a uniform batch one plan.
#include <cufftXt.h>

#include <tuple>

#include "peers/cuda.hpp"

namespace sheaf::bench {
namespace {

template <class T>
cufftType type_of(Domain domain) {
  if (domain == Domain::complex) return pick<T>(CUFFT_C2C, CUFFT_Z2Z);
  return domain == Domain::real_to_complex ? pick<T>(CUFFT_R2C, CUFFT_D2Z) : pick<T>(CUFFT_C2R, CUFFT_Z2D);
}

/// It has no work area of its own, so that latitudes of one length can share it and still run at once.
struct RowsPlan {
  cufftHandle handle = 0;
  std::size_t work_bytes = 0;
  int status = CUFFT_INVALID_PLAN;

  void make(cufftType type, int length, int fields, bool is_inverse) {
    int reals = length + 2;
    int modes = length / 2 + 1;
    int* const in = is_inverse ? &modes : &reals;
    int* const out = is_inverse ? &reals : &modes;
    status = cufftCreate(&handle);
    if (status == 0) status = cufftSetAutoAllocation(handle, 0);
    if (status == 0)
      status = cufftMakePlanMany(handle, 1, &length, in, 1, *in, out, 1, *out, type, fields, &work_bytes);
  }
};

/// The plan of each latitude. They take seconds to make, so all cores make them, and they last as long as the process.
template <class T>
std::vector<const RowsPlan*> plans_for(const RaggedFourier<T>& x) {
  static std::map<std::tuple<bool, int, int>, RowsPlan> known;
  std::vector<const RowsPlan*> plans;
  std::vector<std::pair<RowsPlan*, int>> missing;
  for (const Latitude& latitude : x.latitudes) {
    const auto [entry, is_new] = known.try_emplace({x.is_inverse, x.fields, latitude.length});
    plans.push_back(&entry->second);
    if (is_new) missing.emplace_back(&entry->second, latitude.length);
  }
  const cufftType type = type_of<T>(x.is_inverse ? Domain::complex_to_real : Domain::real_to_complex);
#pragma omp parallel for schedule(dynamic)
  for (const auto& each : missing) each.first->make(type, each.second, x.fields, x.is_inverse);
  for (const RowsPlan* plan : plans) cuda_ok(plan->status);
  return plans;
}

template <class T>
Contestants ragged(const RaggedFourier<T>& x) {
  const std::vector<const RowsPlan*> plans = plans_for(x);
  std::vector<std::size_t> starts{0};
  for (const RowsPlan* plan : plans) starts.push_back(starts.back() + (plan->work_bytes / 256 + 1) * 256);
  const auto work = cuda_memory(starts.back());
  const auto stream = own(cudaStreamCreate, cudaStreamDestroy);
  const auto use_area = [&](std::size_t i, std::size_t start) {
    cuda_ok(cufftSetWorkArea(plans[i]->handle, static_cast<char*>(work.get()) + start));
  };
  const auto execute = [&x, plans](std::size_t i) {
    const Index offset = x.latitudes[i].offset;
    cuda_ok(cufftXtExec(plans[i]->handle, x.in + offset, x.out + offset, x.is_inverse ? CUFFT_INVERSE : CUFFT_FORWARD));
  };

  const auto graph = own([](cudaGraph_t* made) { return cudaGraphCreate(made, 0); }, cudaGraphDestroy);
  for (std::size_t i = 0; i < plans.size(); ++i) {
    cuda_ok(cufftSetStream(plans[i]->handle, stream.get()));
    use_area(i, starts[i]);
    cuda_ok(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeRelaxed));
    execute(i);
    const auto child =
        own([&](cudaGraph_t* made) { return cudaStreamEndCapture(stream.get(), made); }, cudaGraphDestroy);
    cudaGraphNode_t node = nullptr;
    cuda_ok(cudaGraphAddChildGraphNode(&node, graph.get(), nullptr, 0, child.get()));
  }
  const auto executable =
      own([&](cudaGraphExec_t* made) { return cudaGraphInstantiate(made, graph.get()); }, cudaGraphExecDestroy);

  // The loop's transforms take turns with one area, which stays in the cache, and its plans outlive the stream.
  for (std::size_t i = 0; i < plans.size(); ++i) {
    cuda_ok(cufftSetStream(plans[i]->handle, nullptr));
    use_area(i, 0);
  }
  const auto loop = [execute, work, count = plans.size()] {
    for (std::size_t i = 0; i < count; ++i) execute(i);
    await_null_stream();
  };
  const auto launch = [executable, work, stream] {
    cuda_ok(cudaGraphLaunch(executable.get(), stream.get()));
    cuda_ok(cudaStreamSynchronize(stream.get()));
  };
  return {{"cuFFT loop", loop},
          {.name = "cuFFT graph", .run = launch, .workspace = [bytes = starts.back()] { return bytes; }}};
}

template <class T>
Contestants uniform(const UniformFourier<T>& x) {
  std::vector<int> sizes = x.sizes;
  cufftHandle made = 0;
  cuda_ok(cufftPlanMany(&made, static_cast<int>(sizes.size()), sizes.data(), nullptr, 1, 0, nullptr, 1, 0,
                        type_of<T>(x.domain), x.count));
  const std::shared_ptr<void> owner(nullptr, [made](void* /*nothing*/) { cufftDestroy(made); });
  return {{"cuFFT", [&x, made, owner] {
             cuda_ok(
                 cufftXtExec(made, x.in, x.out, x.domain == Domain::complex_to_real ? CUFFT_INVERSE : CUFFT_FORWARD));
             await_null_stream();
           }}};
}

const Peer<RaggedFourier<float>> ragged_float("cuda", ragged);
const Peer<RaggedFourier<double>> ragged_double("cuda", ragged);
const Peer<UniformFourier<float>> uniform_float("cuda", uniform);
const Peer<UniformFourier<double>> uniform_double("cuda", uniform);
const Description description("cuda", [] {
  int version = 0;
  cuda_ok(cufftGetVersion(&version));
  return "cuFFT " + std::to_string(version / 1000) + "." + std::to_string(version / 100 % 10);
});

}  // namespace
}  // namespace sheaf::bench
