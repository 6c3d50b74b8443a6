// Handles, descriptors, versions and the names of statuses.
#include <hipblas/hipblas.h>

#include <array>
#include <thread>

#include "support/sparse.hpp"

namespace sheaf::test {
namespace {

template <class Mode>
void check_settings(auto handle, auto set_stream, auto get_stream, auto set_mode, auto get_mode) {
  const Stream stream;
  hipStream_t found = stream;
  auto mode = static_cast<Mode>(1);
  ok(get_stream(handle, &found));
  ok(get_mode(handle, &mode));
  EXPECT_EQ(found, nullptr);
  EXPECT_EQ(mode, 0);
  ok(set_stream(handle, stream));
  ok(set_mode(handle, static_cast<Mode>(1)));
  ok(get_stream(handle, &found));
  ok(get_mode(handle, &mode));
  EXPECT_EQ(found, hipStream_t{stream});
  EXPECT_EQ(mode, 1);
}

TEST(Handles, KeepTheirStreamAndPointerMode) {
  const Blas rocblas;
  const Owned<hipblasHandle_t, hipblasCreate, hipblasDestroy> hipblas;
  const Sparse hipsparse;
  rocblas_initialize();
  check_settings<rocblas_pointer_mode>(rocblas_handle{rocblas}, rocblas_set_stream, rocblas_get_stream,
                                       rocblas_set_pointer_mode, rocblas_get_pointer_mode);
  check_settings<hipblasPointerMode_t>(hipblasHandle_t{hipblas}, hipblasSetStream, hipblasGetStream,
                                       hipblasSetPointerMode, hipblasGetPointerMode);
  check_settings<hipsparsePointerMode_t>(hipsparseHandle_t{hipsparse}, hipsparseSetStream, hipsparseGetStream,
                                         hipsparseSetPointerMode, hipsparseGetPointerMode);
}

TEST(Handles, BadArgumentsGiveEachLibrarysStatus) {
  const Blas handle;
  EXPECT_EQ(rocblas_create_handle(nullptr), rocblas_status_invalid_handle);
  EXPECT_EQ(hipblasCreate(nullptr), HIPBLAS_STATUS_HANDLE_IS_NULLPTR);
  EXPECT_EQ(hipsparseCreate(nullptr), HIPSPARSE_STATUS_INVALID_VALUE);
  EXPECT_EQ(rocblas_destroy_handle(nullptr), rocblas_status_invalid_handle);
  EXPECT_EQ(hipblasSetStream(nullptr, nullptr), HIPBLAS_STATUS_NOT_INITIALIZED);
  EXPECT_EQ(hipsparseSetStream(nullptr, nullptr), HIPSPARSE_STATUS_INVALID_VALUE);
  EXPECT_EQ(rocblas_get_stream(handle, nullptr), rocblas_status_invalid_pointer);
  EXPECT_EQ(rocblas_get_pointer_mode(handle, nullptr), rocblas_status_invalid_pointer);
  EXPECT_EQ(rocblas_set_pointer_mode(handle, std::bit_cast<rocblas_pointer_mode>(2)), rocblas_status_invalid_value);
  EXPECT_EQ(rocblas_set_pointer_mode(nullptr, std::bit_cast<rocblas_pointer_mode>(2)), rocblas_status_invalid_handle);
  EXPECT_EQ(hipblasSetPointerMode(nullptr, std::bit_cast<hipblasPointerMode_t>(2)), HIPBLAS_STATUS_INVALID_ENUM);
}

TEST(Descriptors, KeepAndCopyTheirProperties) {
  const auto properties = [](hipsparseMatDescr_t descriptor) {
    return std::array<int, 4>{hipsparseGetMatType(descriptor), hipsparseGetMatFillMode(descriptor),
                              hipsparseGetMatDiagType(descriptor), hipsparseGetMatIndexBase(descriptor)};
  };
  const Descriptor original;
  const Descriptor copy;
  EXPECT_EQ(properties(original), (std::array{0, 0, 0, 0}));
  ok(hipsparseSetMatType(original, HIPSPARSE_MATRIX_TYPE_TRIANGULAR));
  ok(hipsparseSetMatFillMode(original, HIPSPARSE_FILL_MODE_UPPER));
  EXPECT_EQ(properties(original), (std::array{3, 1, 0, 0}));
  ok(hipsparseSetMatDiagType(original, HIPSPARSE_DIAG_TYPE_UNIT));
  EXPECT_EQ(properties(original), (std::array{3, 1, 1, 0}));
  ok(hipsparseSetMatIndexBase(original, HIPSPARSE_INDEX_BASE_ONE));
  EXPECT_EQ(hipsparseSetMatIndexBase(original, std::bit_cast<hipsparseIndexBase_t>(2)), HIPSPARSE_STATUS_INVALID_VALUE);
  EXPECT_EQ(hipsparseSetMatType(nullptr, HIPSPARSE_MATRIX_TYPE_GENERAL), HIPSPARSE_STATUS_INVALID_VALUE);
  ok(hipsparseCopyMatDescr(copy, original));
  EXPECT_EQ(properties(copy), (std::array{3, 1, 1, 1}));
}

TEST(Versions, AreThoseOfRocm62) {
  int version = 0;
  ok(hipRuntimeGetVersion(&version));
  EXPECT_EQ(version, 60241134);
  ok(hipsparseGetVersion(Sparse(), &version));
  EXPECT_EQ(version, 300101);
  ok(hipDriverGetVersion(&version));
  EXPECT_EQ(version, 60241134);
  EXPECT_EQ(hipsparseGetVersion(nullptr, &version), HIPSPARSE_STATUS_NOT_INITIALIZED);

  std::size_t size = 0;
  ok(rocblas_get_version_string_size(&size));
  std::vector<char> text(size);
  EXPECT_EQ(rocblas_get_version_string(text.data(), size - 1), rocblas_status_invalid_size);
  ok(rocblas_get_version_string(text.data(), size));
  EXPECT_STREQ(text.data(), "4.2.1.0");
}

TEST(Statuses, HaveNames) {
  EXPECT_STREQ(rocblas_status_to_string(rocblas_status_invalid_size), "rocblas_status_invalid_size");
  EXPECT_STREQ(hipblasStatusToString(HIPBLAS_STATUS_INVALID_ENUM), "HIPBLAS_STATUS_INVALID_ENUM");
  EXPECT_STREQ(hipsparseGetErrorName(HIPSPARSE_STATUS_ZERO_PIVOT), "HIPSPARSE_STATUS_ZERO_PIVOT");
  EXPECT_STREQ(hipsparseGetErrorString(HIPSPARSE_STATUS_ZERO_PIVOT), "zero pivot");
  EXPECT_STREQ(hipGetErrorName(hipErrorMemoryAllocation), "hipErrorOutOfMemory");
  EXPECT_STREQ(hipGetErrorString(hipErrorMemoryAllocation), "out of memory");
  EXPECT_STREQ(hipGetErrorString(static_cast<hipError_t>(11)), "unknown status");
}

TEST(Statuses, TheLastErrorBelongsToItsThreadAndStaysUntilTaken) {
  EXPECT_EQ(hipSetDevice(-1), hipErrorInvalidDevice);
  ok(hipDeviceSynchronize());
  std::thread([] {
    EXPECT_EQ(hipPeekAtLastError(), hipSuccess);
    EXPECT_EQ(last_error(), "");
  }).join();
  EXPECT_EQ(hipPeekAtLastError(), hipErrorInvalidDevice);
  EXPECT_EQ(hipGetLastError(), hipErrorInvalidDevice);
  EXPECT_EQ(hipGetLastError(), hipSuccess);
  EXPECT_TRUE(last_error().starts_with("hipSetDevice: there is no device -1"));
}

}  // namespace
}  // namespace sheaf::test
