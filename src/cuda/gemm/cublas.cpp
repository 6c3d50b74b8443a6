// Hands large products to cuBLAS, if the machine has it.
#include <cublas_v2.h>

#include <algorithm>
#include <limits>
#include <map>

#include "cuda/kernels.hpp"
#include "cuda/vendor.hpp"

namespace sheaf::cuda {
namespace {

constexpr VendorLibrary cublas{"cublas", CUBLAS_VER_MAJOR};

cudaDataType cuda_type(Datatype type) {
  // clang-format off
  switch (type) {
    case Datatype::f16:  return CUDA_R_16F;
    case Datatype::bf16: return CUDA_R_16BF;
    case Datatype::f32:  return CUDA_R_32F;
    case Datatype::f64:  return CUDA_R_64F;
    case Datatype::c32:  return CUDA_C_32F;
    case Datatype::c64:  return CUDA_C_64F;
    case Datatype::i8:   return CUDA_R_8I;
    default:             return CUDA_R_32I;
  }
  // clang-format on
}

cublasComputeType_t compute_type(Datatype scalars) {
  if (scalars == Datatype::i32) return CUBLAS_COMPUTE_32I;
  return scalars == Datatype::f64 || scalars == Datatype::c64 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
}

bool suits_cublas(const UntypedGemm& problem) {
  const auto fits = [](const UntypedGemm::Operand& x) {
    return reinterpret_cast<std::uintptr_t>(x.data) % 16 == 0 && x.ld > 0 && x.ld <= std::numeric_limits<int>::max() &&
           x.stride >= 0 && x.stride * size_of(x.type) % 16 == 0;
  };
  if (problem.scalar_type == Datatype::i32) {
    // cuBLAS does not say what becomes of an overflow.
    const auto value = [](const void* scalar) { return *static_cast<const std::int32_t*>(scalar); };
    if (value(problem.alpha) != 1 || value(problem.beta) != 0 || problem.k >= 1 << 17) return false;
  }
  constexpr Index least_side = 128;
  constexpr double least_work = 1 << 28;  // Less would not repay loading the library, which takes a tenth of a second.
  return std::min({problem.m, problem.n, problem.k}) >= least_side &&
         static_cast<double>(problem.m * problem.n) * static_cast<double>(problem.k * problem.count) >= least_work &&
         fits(problem.a) && fits(problem.b) && fits(problem.c);
}

/// That of the current GPU. Handles are never destroyed, since CUDA may be gone by then.
cublasHandle_t shared_handle() {
  static std::map<Index, cublasHandle_t> handles;
  cublasHandle_t& handle = handles[Gpu::current().serial];
  if (handle == nullptr) {
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;  // A handle allocates.
    cudaThreadExchangeStreamCaptureMode(&mode);
    if (SHEAF_VENDOR(cublas, cublasCreate_v2)(&handle) != CUBLAS_STATUS_SUCCESS) handle = nullptr;
    cudaThreadExchangeStreamCaptureMode(&mode);
    if (handle != nullptr)
      SHEAF_VENDOR(cublas, cublasSetMathMode)(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
  }
  return handle;
}

}  // namespace

bool offer_gemm(const UntypedGemm& problem, Stream stream) {
  if (!suits_cublas(problem)) return false;
  static const bool is_installed = cublas.is_installed();
  if (!is_installed) return false;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  cublasHandle_t handle = shared_handle();
  if (handle == nullptr) return false;

  // With a workspace of the stream's own, cuBLAS gives the same bits whatever other streams do.
  constexpr Index workspace_bytes = 4 << 20;
  const auto workspace = scratch<std::byte>(stream, workspace_bytes);
  SHEAF_VENDOR(cublas, cublasSetStream_v2)(handle, native(stream));
  SHEAF_VENDOR(cublas, cublasSetWorkspace_v2)(handle, workspace.data(), workspace_bytes);
  const auto& [op_a, op_b, m, n, k, scalar_type, alpha, a, b, beta, c, count] = problem;
  const cublasStatus_t status = SHEAF_VENDOR(cublas, cublasGemmStridedBatchedEx_64)(
      handle, static_cast<cublasOperation_t>(op_a), static_cast<cublasOperation_t>(op_b), m, n, k, alpha, a.data,
      cuda_type(a.type), a.ld, a.stride, b.data, cuda_type(b.type), b.ld, b.stride, beta, const_cast<void*>(c.data),
      cuda_type(c.type), c.ld, c.stride, count, compute_type(scalar_type), CUBLAS_GEMM_DEFAULT);
  if (status == CUBLAS_STATUS_NOT_SUPPORTED) return false;
  require(status == CUBLAS_STATUS_SUCCESS, Fault::launch_failure, "cuBLAS failed with status ", status);
  return true;
}

}  // namespace sheaf::cuda
