// Transforms on the GPU.
#include <cufftXt.h>

#include <mutex>
#include <optional>

#include "core/scratch.hpp"
#include "cuda/vendor.hpp"
#include "fft/engine.hpp"

namespace sheaf::fft {
namespace {

constexpr cuda::VendorLibrary cufft{"cufft", CUFFT_VER_MAJOR};

void check(cufftResult status, Fault otherwise) {
  require(status == CUFFT_SUCCESS, status == CUFFT_ALLOC_FAILED ? Fault::out_of_memory : otherwise,
          "cuFFT reports cufftResult ", static_cast<int>(status));
}

cufftType type_of(Kind kind) {
  if (kind.domain == Domain::real_to_complex) return kind.is_double ? CUFFT_D2Z : CUFFT_R2C;
  if (kind.domain == Domain::complex_to_real) return kind.is_double ? CUFFT_Z2D : CUFFT_C2R;
  return kind.is_double ? CUFFT_Z2Z : CUFFT_C2C;
}

/// One side as cuFFT takes it, which checks the first extent and the distance even where they play no part.
struct Side {
  Side(const Shape& shape, const std::optional<Embedding>& embedding) {
    if (!embedding) return;
    extents.assign(embedding->extents.begin(), embedding->extents.end());
    extents.front() = shape.sizes.front();
    stride = embedding->stride;
    distance = shape.batch > 1 ? embedding->distance : 2;
  }

  long long* embed() { return extents.empty() ? nullptr : extents.data(); }

  std::vector<long long> extents;
  long long stride = 1;
  long long distance = 1;
};

/// Lets this thread allocate and free while some stream is being captured.
class OutsideCapture {
 public:
  explicit OutsideCapture(Streams& streams) : streams_(streams) {}
  OutsideCapture(const OutsideCapture&) = delete;
  OutsideCapture& operator=(const OutsideCapture&) = delete;
  ~OutsideCapture() { streams_.exchange_capture_mode(mode_); }

 private:
  Streams& streams_;
  CaptureMode mode_ = streams_.exchange_capture_mode(CaptureMode::relaxed);
};

/// Planning uses the null stream, and so would ruin the capture of a blocking one. Merely asking about it does not.
void require_null_stream(Streams& streams) {
  try {
    streams.capture_status(reinterpret_cast<Stream>(cudaStreamLegacy));
  } catch (const Error& error) {
    require(error.fault() != Fault::capture_implicit, Fault::not_initialized,
            "a plan cannot be made while a blocking stream is being captured");
    throw;
  }
}

class CufftEngine final : public Engine {
 public:
  CufftEngine(const Backend& backend, Kind kind, bool owns_work_area)
      : backend_(backend), kind_(kind), owns_work_area_(owns_work_area) {
    check(SHEAF_VENDOR(cufft, cufftCreate)(&handle_), Fault::not_initialized);
  }

  ~CufftEngine() override {
    try {
      const OutsideCapture outside(backend_.streams);
      SHEAF_VENDOR(cufft, cufftDestroy)(handle_);
    } catch (const Error&) {
      // A static destructor may come after CUDA's own, which has freed everything.
    }
  }

  void make(const Shape& shape) {
    std::vector<long long> sizes(shape.sizes.begin(), shape.sizes.end());
    Side in(shape, shape.in);
    Side out(shape, shape.out);
    check(SHEAF_VENDOR(cufft, cufftSetAutoAllocation)(handle_, static_cast<int>(owns_work_area_)), Fault::internal);
    check(SHEAF_VENDOR(cufft, cufftMakePlanMany64)(handle_, static_cast<int>(sizes.size()), sizes.data(), in.embed(),
                                                   in.stride, in.distance, out.embed(), out.stride, out.distance,
                                                   type_of(shape.kind), shape.batch, &work_bytes_),
          Fault::bad_size);
  }

  std::size_t work_bytes() const override { return work_bytes_; }

  void queue(const Execution& execution) override {
    const Index unit = 2 * kind_.real_bytes();
    for (const void* data : {execution.in, execution.out}) {
      require(reinterpret_cast<std::uintptr_t>(data) % unit == 0, Fault::launch_failure, "the data at ", data,
              " is not aligned to ", unit, " bytes, which cuFFT needs of real data too");
    }
    backend_.streams.retain(execution.stream, shared_from_this());

    const std::scoped_lock lock(mutex_);
    std::optional<Scratch<char>> scratch;
    if (work_bytes_ > 0 && (execution.work_area != nullptr || !owns_work_area_)) {
      void* area = execution.work_area;
      if (area == nullptr) area = scratch.emplace(backend_.memory, execution.stream, work_bytes_).data();
      const OutsideCapture outside(backend_.streams);
      check(SHEAF_VENDOR(cufft, cufftSetWorkArea)(handle_, area), Fault::launch_failure);
      owns_work_area_ = false;  // cuFFT has freed its own.
    }
    auto* stream = reinterpret_cast<cudaStream_t>(execution.stream);
    check(SHEAF_VENDOR(cufft, cufftSetStream)(handle_, stream), Fault::launch_failure);
    check(SHEAF_VENDOR(cufft, cufftXtExec)(handle_, execution.in, execution.out, execution.sign),
          Fault::launch_failure);
  }

 private:
  const Backend& backend_;
  const Kind kind_;
  bool owns_work_area_;
  cufftHandle handle_ = 0;
  std::size_t work_bytes_ = 0;
  std::mutex mutex_;
};

}  // namespace

std::shared_ptr<Engine> plan_with_cufft(const Backend& backend, const Shape& shape, bool owns_work_area) {
  require_null_stream(backend.streams);
  const OutsideCapture outside(backend.streams);
  const auto engine = std::make_shared<CufftEngine>(backend, shape.kind, owns_work_area);
  engine->make(shape);
  return engine;
}

}  // namespace sheaf::fft
