// The plug-in's entry point.
#include "core/backend.hpp"

#include <cstring>
#include <list>

#include "core/error.hpp"
#include "cuda/device/driver.hpp"
#include "cuda/fft/kernels.hpp"
#include "cuda/kernels.hpp"
#include "cuda/lapack/kernels.hpp"
#include "cuda/random/kernels.hpp"
#include "cuda/sparse/kernels.hpp"
#include "cuda/tuning/small_choice.hpp"
#include "cuda/vendor/cublas.hpp"
#include "kernels/solver_steps.hpp"

namespace sheaf::cuda {
namespace {

/// Brings pointer arrays that are in ordinary host memory, as Fortran's often are, to the device.
class Staging {
 public:
  explicit Staging(Stream stream) : stream_(stream) {}

  template <class T>
  void stage(Batch<T>& batch, Index count) {
    if (batch.pointers == nullptr || memory().locate(batch.pointers).kind != MemoryKind::unregistered) return;
    if (is_allocated_by_graph(batch.pointers)) return;
    batch.pointers = static_cast<T* const*>(device_copy(batch.pointers, count));
  }

 private:
  void* device_copy(const void* pointers, Index count) {
    const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(void*);
    if (cudaGraph_t graph = capture_of(stream_)) {
      // The array may be gone by the time of a replay, so the graph gets today's contents.
      const auto owned = Gpu::current().upload(pointers, bytes);
      give_to_graph(graph, owned);
      return owned.get();
    }
    void* copy = copies_.emplace_back(memory(), stream_, count).data();
    memory().copy({.to = copy, .from = pointers, .width = bytes}, stream_);
    return copy;
  }

  Stream stream_;
  std::list<Scratch<void*>> copies_;
};

template <class Problem>
void stage_and_run(const Problem& problem, Stream stream) {
  const RelaxedCapture relaxed;
  if constexpr (requires(Problem copy) { copy.batches(); }) {
    Problem staged = problem;
    Staging staging(stream);
    std::apply([&](auto&... batches) { (staging.stage(batches, staged.count), ...); }, staged.batches());
    run(staged, stream);
  } else {
    run(problem, stream);
  }
}

int architecture_of(int index) {
  CUdevice device = 0;
  int major = 0;
  int minor = 0;
  check(SHEAF_VENDOR(driver, cuDeviceGet)(&device, index));
  check(SHEAF_VENDOR(driver, cuDeviceGetAttribute)(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
  check(SHEAF_VENDOR(driver, cuDeviceGetAttribute)(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
  return 10 * major + minor;
}

bool has_code_for(int architecture) {
  constexpr int ptx = 0;
  return std::ranges::any_of(std::array{SHEAF_ARCHITECTURES}, [&](int built) {
    return built == ptx || (built / 10 == architecture / 10 && built <= architecture);
  });
}

/// The GPUs are judged through the driver, before the run time starts, so that a mock of the driver can test this.
void require_usable_gpu() {
  int version = 0;
  cudaDriverGetVersion(&version);
  require(version != 0, Fault::no_device, "no NVIDIA driver is installed");
  require(version / 1000 >= CUDART_VERSION / 1000, Fault::no_device, "the NVIDIA driver supports CUDA ", version / 1000,
          ", and Sheaf was built with CUDA ", CUDART_VERSION / 1000);
  int count = 0;
  check(SHEAF_VENDOR(driver, cuInit)(0));
  check(SHEAF_VENDOR(driver, cuDeviceGetCount)(&count));
  for (int index = 0; index < count; ++index) {
    const int major = architecture_of(index) / 10;
    require(major >= 8, Fault::no_device, "GPU ", index, " has compute capability ", major,
            ".x, and Sheaf needs 8.0 or later (CUDA_VISIBLE_DEVICES can hide it)");
  }
  for (int index = 0; index < count; ++index) {
    const int architecture = architecture_of(index);
    require(has_code_for(architecture), Fault::no_device, "GPU ", index, " is an sm_", architecture,
            ", and this Sheaf was compiled for others (GPUS=all builds it for every kind)");
  }
  devices().count();  // The run time may have objections of its own.
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const Backend* sheaf_open_backend(const char* interface) {
  require(std::strcmp(interface, SHEAF_INTERFACE_DIGEST) == 0, Fault::no_device,
          "the CUDA plug-in comes from another build of Sheaf");
  require_usable_gpu();
  static const Backend backend{
      .name = "cuda",
      .runs_on_host = false,
      .devices = devices(),
      .memory = memory(),
      .streams = streams(),
      .kernels = kernel_table([](const auto& problem, Stream stream) { stage_and_run(problem, stream); }),
      .largest_triangle = largest_triangle,
      .widest_small = [](const SmallQuery& query) { return widest_small(query, Gpu::current()); },
      .vendor = &cublas_calls};
  return &backend;
}

static_assert(std::is_same_v<decltype(sheaf_open_backend), OpenBackend>);

}  // namespace sheaf::cuda
