#include "abi/hipfft/hipfft.hpp"

#include <rocfft/rocfft-version.h>

#include <cmath>
#include <optional>

#include "abi/arguments.hpp"
#include "abi/hipfft/work_area.hpp"

struct hipfftHandle_t {
  // These two are read when the plan is made, and the others by each execution.
  double scale = 1;
  bool owns_work_area = true;
  sheaf::Stream stream = nullptr;
  void* work_area = nullptr;
  std::optional<sheaf::fft::UniformPlan> made;
  std::unique_ptr<sheaf::abi::OwnWorkArea> own_work_area;
};

namespace sheaf::abi {
namespace {

// ROCm answers with the version of rocFFT, on which its hipFFT stands.
constexpr std::array version_parts{rocfft_version_major, rocfft_version_minor, rocfft_version_patch};

hipfftHandle_t& state_of(hipfftHandle plan) {
  require(plan != nullptr, Fault::null_handle, "plan is null");
  return *plan;
}

}  // namespace

void create_plan(hipfftHandle* plan) {
  pointee("plan", plan) = nullptr;
  *plan = new hipfftHandle_t;
}

void destroy_plan(hipfftHandle plan) { delete plan; }

void make_plan(hipfftHandle plan, const FftShape& shape, std::size_t* work_bytes) {
  hipfftHandle_t& state = state_of(plan);
  fft::UniformPlan made(shape.layout, shape.precision, state.scale);
  // On the host, threads that share a plan would have to wait for each other's transforms.
  const Backend& backend = runtime::backend();
  const bool allocates = state.owns_work_area && made.work_bytes() > 0 && !backend.runs_on_host;
  state.own_work_area = allocates ? std::make_unique<OwnWorkArea>(backend, made.work_bytes()) : nullptr;
  if (state.made || state.owns_work_area) state.work_area = nullptr;  // It was not given for this shape.
  state.made = std::move(made);
  if (work_bytes != nullptr) plan_size(plan, work_bytes);
}

void measure_plan(const FftShape& shape, std::size_t* work_bytes) {
  check_pointer("workSize", work_bytes);
  *work_bytes = fft::UniformPlan(shape.layout, shape.precision, 1).work_bytes();
}

void plan_size(hipfftHandle plan, std::size_t* work_bytes) {
  const auto& made = state_of(plan).made;
  pointee("workSize", work_bytes) = made ? made->work_bytes() : 0;
}

void set_scale(hipfftHandle plan, double scale) {
  require(std::isfinite(scale), Fault::bad_value, "scalefactor is ", scale, ", but must be finite");
  state_of(plan).scale = scale;
}

void set_work_area_ownership(hipfftHandle plan, int owned) {
  if (plan != nullptr) plan->owns_work_area = owned != 0;
}

void set_work_area(hipfftHandle plan, void* area) {
  state_of(plan).work_area = area;
  if (area != nullptr) plan->own_work_area = nullptr;
}

void set_plan_stream(hipfftHandle plan, hipStream_t stream) { state_of(plan).stream = inner(stream); }

void execute(hipfftHandle plan, hipfftType type, void* in, void* out, int direction) {
  constexpr Fault refused = Fault::launch_failure;
  const hipfftHandle_t& state = state_of(plan);
  require(state.made.has_value(), refused, "the plan has not been made");
  const fft::UniformPlan& made = *state.made;
  const FftShape called = decode_type(type);
  require(called.layout.domain == made.layout().domain && called.precision == made.precision(), refused,
          "the plan is for another type of transform");
  require(direction == HIPFFT_FORWARD || direction == HIPFFT_BACKWARD, refused, "direction is ", direction,
          ", but must be HIPFFT_FORWARD or HIPFFT_BACKWARD");
  if (made.is_empty()) return;
  require(in != nullptr && out != nullptr, refused, in == nullptr ? "idata" : "odata", " is null");
  require(in != out || !made.layout().in_place.empty(), refused,
          "idata is odata, but the plan's two layouts do not have their rows in the same places");

  const runtime::Context context{.stream = state.stream};
  const auto queue = [&](void* work_area) {
    made.execute(context, {direction, in == out, {{{"idata", in}}}, {{{"odata", out}}}, {"the work area", work_area}});
  };
  state.own_work_area != nullptr ? state.own_work_area->use(context, queue) : queue(state.work_area);
}

void fft_version(int* version) {
  const auto [major, minor, patch] = version_parts;
  pointee("version", version) = major * 10000 + minor * 100 + patch;
}

void fft_property(hipfftLibraryPropertyType type, int* value) {
  const auto part = decode_range<std::size_t>("type", type, HIPFFT_MAJOR_VERSION, HIPFFT_PATCH_LEVEL);
  pointee("value", value) = version_parts[part];
}

}  // namespace sheaf::abi
