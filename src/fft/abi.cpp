#include "fft/abi.hpp"

#include <sheaf/sheaf.h>

#include <algorithm>
#include <cmath>
#include <new>

namespace sheaf::abi {
namespace {

// ROCm answers with the version of rocFFT, on which its hipFFT stands.
constexpr std::array rocfft_version{1, 0, 29};

// clang-format off
hipfftResult to_hipfft(Fault fault) {
  switch (fault) {
    case Fault::null_handle:          return HIPFFT_INVALID_PLAN;
    case Fault::null_pointer:
    case Fault::bad_pointer:
    case Fault::bad_value:            return HIPFFT_INVALID_VALUE;
    case Fault::bad_size:             return HIPFFT_INVALID_SIZE;
    case Fault::bad_enumerator:       return HIPFFT_INVALID_TYPE;
    case Fault::not_supported:        return HIPFFT_NOT_IMPLEMENTED;
    case Fault::out_of_memory:        return HIPFFT_ALLOC_FAILED;
    case Fault::not_initialized:
    case Fault::no_device:            return HIPFFT_SETUP_FAILED;
    case Fault::internal:             return HIPFFT_INTERNAL_ERROR;
    default:                          return HIPFFT_EXEC_FAILED;
  }
}

fft::Kind decode_kind(hipfftType type) {
  switch (type) {
    case HIPFFT_C2C: return {fft::Domain::complex, false};
    case HIPFFT_Z2Z: return {fft::Domain::complex, true};
    case HIPFFT_R2C: return {fft::Domain::real_to_complex, false};
    case HIPFFT_D2Z: return {fft::Domain::real_to_complex, true};
    case HIPFFT_C2R: return {fft::Domain::complex_to_real, false};
    case HIPFFT_Z2D: return {fft::Domain::complex_to_real, true};
  }
  fail(Fault::not_supported, "type is ", static_cast<int>(type), ", which is not one of its enumerators");
}
// clang-format on

fft::Plan& plan_of(hipfftHandle plan) {
  require(plan != nullptr, Fault::null_handle, "plan is null");
  return *reinterpret_cast<fft::Plan*>(plan);
}

}  // namespace

template <>
hipfftResult report(const char* routine) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    sheaf_set_last_error(routine, error.what());
    return to_hipfft(error.fault());
  } catch (const std::bad_alloc&) {
    sheaf_set_last_error(routine, "the host is out of memory");
    return HIPFFT_ALLOC_FAILED;
  } catch (const std::exception& error) {
    sheaf_set_last_error(routine, error.what());
    return HIPFFT_INTERNAL_ERROR;
  }
}

fft::Shape fft_shape(std::initializer_list<Index> sizes, hipfftType type, Index batch) {
  for (const Index size : sizes) check_size("a size", size);
  check_size("batch", batch);
  return {decode_kind(type), sizes, batch};
}

template <class Int>
fft::Shape fft_shape(const ManyTransforms<Int>& many) {
  const auto& [rank, sizes, in, out, type, batch] = many;
  fft::Shape shape{decode_kind(type), {}, batch};
  require((in.embed == nullptr) == (out.embed == nullptr), Fault::bad_value, "only one of inembed and onembed is null");
  require(rank >= 1 && rank <= 3, Fault::bad_value, "rank is ", rank, ", but must be 1, 2 or 3");
  check_pointer("n", sizes);
  shape.sizes.assign(sizes, sizes + rank);
  require(std::min({Index{in.stride}, Index{in.distance}, Index{out.stride}, Index{out.distance},
                    std::ranges::min(shape.sizes)}) >= 0,
          Fault::bad_value, "a size, a stride or a distance is negative");
  if (in.embed != nullptr) {
    shape.in = {{in.embed, in.embed + rank}, in.stride, in.distance};
    shape.out = {{out.embed, out.embed + rank}, out.stride, out.distance};
    check_size("an entry of inembed", std::ranges::min(shape.in->extents));
    check_size("an entry of onembed", std::ranges::min(shape.out->extents));
  }
  check_size("batch", batch);
  return shape;
}

template fft::Shape fft_shape(const ManyTransforms<int>&);
template fft::Shape fft_shape(const ManyTransforms<long long>&);

void create_plan(hipfftHandle* plan) {
  pointee("plan", plan) = nullptr;
  *plan = reinterpret_cast<hipfftHandle>(new fft::Plan);
}

void destroy_plan(hipfftHandle plan) { delete reinterpret_cast<fft::Plan*>(plan); }

void make_plan(hipfftHandle plan, const fft::Shape& shape, std::size_t* work_bytes) {
  plan_of(plan).make(shape);
  if (work_bytes != nullptr) plan_size(plan, work_bytes);
}

void measure_plan(const fft::Shape& shape, std::size_t* work_bytes) {
  check_pointer("workSize", work_bytes);
  fft::Plan plan;
  plan.owns_work_area = false;
  plan.make(shape);
  *work_bytes = plan.work_bytes();
}

void plan_size(hipfftHandle plan, std::size_t* work_bytes) {
  pointee("workSize", work_bytes) = plan_of(plan).work_bytes();
}

void set_scale(hipfftHandle plan, double scale) {
  require(std::isfinite(scale), Fault::bad_value, "scalefactor is ", scale, ", but must be finite");
  plan_of(plan).scale = scale;
}

void set_work_area_ownership(hipfftHandle plan, int owned) {
  if (plan != nullptr) plan_of(plan).owns_work_area = owned != 0;
}

void set_work_area(hipfftHandle plan, void* area) { plan_of(plan).work_area = area; }

void set_plan_stream(hipfftHandle plan, hipStream_t stream) { plan_of(plan).stream = inner(stream); }

void execute(hipfftHandle plan, hipfftType type, void* in, void* out, int direction) {
  plan_of(plan).execute(decode_kind(type), in, out, direction);
}

void fft_version(int* version) {
  const auto [major, minor, patch] = rocfft_version;
  pointee("version", version) = major * 10000 + minor * 100 + patch;
}

void fft_property(hipfftLibraryPropertyType type, int* value) {
  const auto part = decode_range<std::size_t>("type", type, HIPFFT_MAJOR_VERSION, HIPFFT_PATCH_LEVEL);
  pointee("value", value) = rocfft_version[part];
}

}  // namespace sheaf::abi
