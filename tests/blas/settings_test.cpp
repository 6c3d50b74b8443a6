// A BLAS handle's modes and workspace, and the functions that copy vectors and matrices.
#include <hipblas/hipblas.h>

#include "support/oracle.hpp"
#include "support/variable.hpp"

namespace sheaf::test {
namespace {

template <class Mode>
Mode get(auto getter, const Blas& handle) {
  auto mode = static_cast<Mode>(1);
  ok(getter(handle, &mode));
  EXPECT_NE(getter(handle, nullptr), 0);
  EXPECT_NE(getter(nullptr, &mode), 0);
  return mode;
}

TEST(BlasSettings, AtomicsMode) {
  const Blas handle;
  EXPECT_EQ(get<rocblas_atomics_mode>(rocblas_get_atomics_mode, handle), rocblas_atomics_allowed);
  ok(rocblas_set_atomics_mode(handle, rocblas_atomics_not_allowed));
  EXPECT_EQ(get<hipblasAtomicsMode_t>(hipblasGetAtomicsMode, handle), HIPBLAS_ATOMICS_NOT_ALLOWED);
  ok(hipblasSetAtomicsMode(handle, HIPBLAS_ATOMICS_ALLOWED));
  EXPECT_EQ(get<rocblas_atomics_mode>(rocblas_get_atomics_mode, handle), rocblas_atomics_allowed);
  EXPECT_EQ(rocblas_set_atomics_mode(nullptr, rocblas_atomics_allowed), rocblas_status_invalid_handle);
  EXPECT_EQ(hipblasSetAtomicsMode(nullptr, std::bit_cast<hipblasAtomicsMode_t>(5)), HIPBLAS_STATUS_INVALID_ENUM);
  const Variable initial("ROCBLAS_DEFAULT_ATOMICS_MODE", "0");
  EXPECT_EQ(get<rocblas_atomics_mode>(rocblas_get_atomics_mode, Blas()), rocblas_atomics_not_allowed);
}

TEST(BlasSettings, MathModeStaysTheDefault) {
  const Blas handle;
  ok(rocblas_set_math_mode(handle, rocblas_xf32_xdl_math_op));
  ok(hipblasSetMathMode(handle, HIPBLAS_XF32_XDL_MATH));
  EXPECT_EQ(get<rocblas_math_mode>(rocblas_get_math_mode, handle), rocblas_default_math);
  EXPECT_EQ(get<hipblasMath_t>(hipblasGetMathMode, handle), HIPBLAS_DEFAULT_MATH);
  EXPECT_EQ(hipblasSetMathMode(handle, HIPBLAS_TF32_TENSOR_OP_MATH), HIPBLAS_STATUS_NOT_SUPPORTED);
  EXPECT_EQ(hipblasSetMathMode(handle, static_cast<hipblasMath_t>(7)), HIPBLAS_STATUS_INVALID_ENUM);
  EXPECT_EQ(rocblas_set_math_mode(nullptr, rocblas_default_math), rocblas_status_invalid_handle);
}

TEST(BlasSettings, PerformanceMetric) {
  const Blas handle;
  EXPECT_EQ(get<rocblas_performance_metric>(rocblas_get_performance_metric, handle),
            rocblas_default_performance_metric);
  ok(rocblas_set_performance_metric(handle, rocblas_cu_efficiency_performance_metric));
  EXPECT_EQ(get<rocblas_performance_metric>(rocblas_get_performance_metric, handle),
            rocblas_cu_efficiency_performance_metric);
  EXPECT_EQ(rocblas_set_performance_metric(handle, static_cast<rocblas_performance_metric>(3)),
            rocblas_status_invalid_value);
}

TEST(BlasSettings, PointerToMode) {
  float on_host = 0;
  EXPECT_EQ(rocblas_pointer_to_mode(&on_host), rocblas_pointer_mode_host);
  EXPECT_EQ(rocblas_pointer_to_mode(DeviceArray<float>(4).get() + 1), rocblas_pointer_mode_device);
}

TEST(BlasSettings, AMisspeltVariableIsNamed) {
  const Variable layer("ROCBLAS_LAYER", "bench");
  rocblas_handle handle = nullptr;
  EXPECT_EQ(rocblas_create_handle(&handle), rocblas_status_internal_error);
  EXPECT_EQ(last_error(),
            "rocblas_create_handle: ROCBLAS_LAYER is \"bench\", but must be a whole number that is not negative");
}

TEST(BlasSettingsDeathTest, Abort) { EXPECT_EXIT(rocblas_abort(), testing::KilledBySignal(SIGABRT), ""); }

TEST(BlasWorkspace, Owners) {
  const auto state = [](rocblas_handle handle) {
    std::size_t size = 1;
    ok(rocblas_get_device_memory_size(handle, &size));
    return std::tuple(rocblas_is_managing_device_memory(handle), rocblas_is_user_managing_device_memory(handle), size);
  };
  const Blas handle;
  const DeviceArray<char> memory(256);
  EXPECT_EQ(state(handle), std::tuple(true, false, 0));
  ok(rocblas_set_device_memory_size(handle, 640));
  EXPECT_EQ(state(handle), std::tuple(false, true, 640));
  EXPECT_EQ(rocblas_set_device_memory_size(handle, std::size_t{1} << 60), rocblas_status_memory_error);
  EXPECT_EQ(state(handle), std::tuple(false, true, 640));
  ok(rocblas_set_workspace(handle, memory.get(), 256));
  EXPECT_EQ(state(handle), std::tuple(false, false, 256));
  ok(rocblas_set_workspace(handle, nullptr, 256));
  EXPECT_EQ(state(handle), std::tuple(true, false, 0));
  ok(hipblasSetWorkspace(handle, memory.get(), 128));
  EXPECT_EQ(state(handle), std::tuple(false, false, 128));
  EXPECT_FALSE(rocblas_is_managing_device_memory(nullptr));
  EXPECT_EQ(rocblas_set_workspace(nullptr, nullptr, 0), rocblas_status_invalid_handle);
  EXPECT_EQ(rocblas_get_device_memory_size(handle, nullptr), rocblas_status_invalid_pointer);
  const Variable fixed("ROCBLAS_DEVICE_MEMORY_SIZE", "0x100");
  EXPECT_EQ(state(Blas()), std::tuple(false, true, 256));
}

TEST(BlasWorkspace, TheQueryKeepsTheLargestNeedAndComputesNothing) {
  const Blas handle;
  const auto trmv = [&](int n) {
    return rocblas_dtrmv(handle, rocblas_fill_upper, rocblas_operation_none, rocblas_diagonal_unit, n, nullptr, 99,
                         nullptr, 1);
  };
  std::size_t size = 0;
  EXPECT_EQ(rocblas_stop_device_memory_size_query(handle, nullptr), rocblas_status_size_query_mismatch);
  ok(rocblas_start_device_memory_size_query(handle));
  EXPECT_TRUE(rocblas_is_device_memory_size_query(handle));
  EXPECT_EQ(rocblas_start_device_memory_size_query(handle), rocblas_status_size_query_mismatch);
  EXPECT_EQ(trmv(9), rocblas_status_size_increased);
  EXPECT_EQ(trmv(16), rocblas_status_size_unchanged);
  EXPECT_EQ(trmv(17), rocblas_status_size_increased);
  EXPECT_EQ(trmv(100), rocblas_status_invalid_size);
  EXPECT_EQ(rocblas_sscal(handle, 5, nullptr, nullptr, 1), rocblas_status_size_unchanged);
  EXPECT_EQ(hipblasSdot(handle, 5, nullptr, 1, nullptr, 1, nullptr), HIPBLAS_STATUS_SUCCESS);
  EXPECT_EQ(rocblas_stop_device_memory_size_query(handle, nullptr), rocblas_status_invalid_pointer);
  ok(rocblas_stop_device_memory_size_query(handle, &size));
  EXPECT_EQ(size, 192);
  EXPECT_FALSE(rocblas_is_device_memory_size_query(handle));
}

TEST(BlasWorkspace, EveryRoutineWorksInExactlyTheQueriedSize) {
  constexpr std::size_t guard = 256;
  int users = 0;
  for (const harness::Function& function : harness::functions()) {
    if (!has_rocblas_statuses(function) || function.is_wide || function.form != catalogue::Form::strided) continue;
    Call call = sized(Call(function), 20, 20, 5, 30);
    const auto types = type_combinations(function.routine);
    const bool on_device = function.routine.name == "rotm";
    const Operands operands(set_types(call, types[std::min<std::size_t>(2, types.size() - 1)]), Numbers::varied,
                            on_device);
    const Blas handle;
    ok(rocblas_set_pointer_mode(handle, on_device ? rocblas_pointer_mode_device : rocblas_pointer_mode_host));
    std::size_t size = 0;
    ok(rocblas_start_device_memory_size_query(handle));
    const int status = operands.run(handle);
    ok(rocblas_stop_device_memory_size_query(handle, &size));
    ASSERT_EQ(status, size > 0 ? rocblas_status_size_increased : rocblas_status_size_unchanged) << function.name;

    const DeviceArray<char> memory(std::vector<char>(size + guard, 'g'));
    if (size > 0) {
      ++users;
      ok(rocblas_set_workspace(handle, memory.get(), size - 1));
      ASSERT_EQ(operands.run(handle), rocblas_status_memory_error) << function.name;
    }
    ok(rocblas_set_workspace(handle, memory.get(), std::max<std::size_t>(size, 1)));
    ok(operands.run(handle));
    ASSERT_TRUE(is_right(operands));
    ASSERT_EQ(memory.host(static_cast<Index>(size), guard), std::vector<char>(guard, 'g')) << function.name;
  }
  EXPECT_GE(users, 17);
}

/// `set` and `get` take the arguments of the functions without a stream.
void check_vector_transfers(auto set, auto get, int bad_size, int bad_pointer) {
  const std::vector<short> host{1, 2, 3, 4, 5, 6, 7};
  const DeviceArray<short> device(std::vector<short>(5));
  std::vector<short> back(3);
  ok(set(3, 2, host.data(), 3, device.get(), 2));
  ok(hipDeviceSynchronize());
  EXPECT_EQ(device.host(), (std::vector<short>{1, 0, 4, 0, 7}));
  ok(get(3, 2, device.get() + 2, 1, back.data(), 1));
  ok(hipDeviceSynchronize());
  EXPECT_EQ(back, (std::vector<short>{4, 0, 7}));
  EXPECT_EQ(set(0, -1, nullptr, 0, nullptr, 0), 0);
  EXPECT_EQ(set(-1, 2, nullptr, 1, nullptr, 1), bad_size);
  EXPECT_EQ(get(1, 2, nullptr, 1, nullptr, 0), bad_size);
  EXPECT_EQ(get(1, 0, nullptr, 1, nullptr, 1), bad_size);
  EXPECT_EQ(set(1, 2, host.data(), 1, nullptr, 1), bad_pointer);
}

void check_matrix_transfers(auto set, auto get, int bad_size, int bad_pointer) {
  const std::vector<short> host{1, 2, 3, 4, 5, 6};
  const DeviceArray<short> device(std::vector<short>(6));
  std::vector<short> back(4);
  ok(set(2, 2, 2, host.data(), 3, device.get(), 4));
  ok(hipDeviceSynchronize());
  EXPECT_EQ(device.host(), (std::vector<short>{1, 2, 0, 0, 4, 5}));
  ok(get(2, 2, 2, device.get(), 4, back.data(), 2));
  ok(hipDeviceSynchronize());
  EXPECT_EQ(back, (std::vector<short>{1, 2, 4, 5}));
  EXPECT_EQ(set(-1, 0, 2, nullptr, 0, nullptr, 0), 0);
  EXPECT_EQ(set(2, -1, 2, nullptr, 2, nullptr, 2), bad_size);
  EXPECT_EQ(get(2, 2, 2, nullptr, 2, nullptr, 1), bad_size);
  EXPECT_EQ(get(2, 2, 2, nullptr, 2, back.data(), 2), bad_pointer);
}

TEST(BlasTransfers, InEverySpelling) {
  const Stream stream;
  const auto on_stream = [&](auto function) {
    return [=, &stream](auto... arguments) { return function(arguments..., stream); };
  };
  constexpr int size = rocblas_status_invalid_size;
  constexpr int pointer = rocblas_status_invalid_pointer;
  constexpr int value = HIPBLAS_STATUS_INVALID_VALUE;
  check_vector_transfers(rocblas_set_vector, rocblas_get_vector, size, pointer);
  check_vector_transfers(rocblas_set_vector_64, rocblas_get_vector_64, size, pointer);
  check_vector_transfers(on_stream(rocblas_set_vector_async), on_stream(rocblas_get_vector_async), size, pointer);
  check_vector_transfers(on_stream(rocblas_set_vector_async_64), on_stream(rocblas_get_vector_async_64), size, pointer);
  check_vector_transfers(hipblasSetVector, hipblasGetVector, value, value);
  check_vector_transfers(on_stream(hipblasSetVectorAsync), on_stream(hipblasGetVectorAsync), value, value);
  check_matrix_transfers(rocblas_set_matrix, rocblas_get_matrix, size, pointer);
  check_matrix_transfers(rocblas_set_matrix_64, rocblas_get_matrix_64, size, pointer);
  check_matrix_transfers(on_stream(rocblas_set_matrix_async), on_stream(rocblas_get_matrix_async), size, pointer);
  check_matrix_transfers(on_stream(rocblas_set_matrix_async_64), on_stream(rocblas_get_matrix_async_64), size, pointer);
  check_matrix_transfers(hipblasSetMatrix, hipblasGetMatrix, value, value);
  check_matrix_transfers(on_stream(hipblasSetMatrixAsync), on_stream(hipblasGetMatrixAsync), value, value);
}

}  // namespace
}  // namespace sheaf::test
