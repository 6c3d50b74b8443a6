// Calls that depend on earlier ones, or on each other's arrays, written out as a program would.
#include <hipsolver/hipsolver.h>
#include <rocsolver/rocsolver.h>

#include <numbers>

#include "support/checked.hpp"

namespace sheaf::test {
namespace {

using Solver = Owned<hipsolverHandle_t, hipsolverCreate, hipsolverDestroy>;

void expect_near(const std::vector<double>& found, const std::vector<double>& wanted) {
  ASSERT_EQ(found.size(), wanted.size());
  for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], wanted[i], 1e-14) << i;
}

/// The matrix with 2 on its diagonal and -1 beside it has sines for its vectors.
TEST(Rocsolver, SteinFindsTheVectorsOfWhatStebzSelects) {
  constexpr int n = 9;
  const Blas handle;
  const DeviceArray<double> d(std::vector<double>(n, 2));
  const DeviceArray<double> e(std::vector<double>(n - 1, -1));
  const DeviceArray<double> w(n);
  const DeviceArray<double> z(3 * n);
  const DeviceArray<int> blocks(n);
  const DeviceArray<int> ends(n);
  const DeviceArray<int> failed(n);
  const DeviceArray<int> numbers(3);
  int* const nev = numbers.get();
  const auto stein = [&] {
    return rocsolver_dstein(handle, n, d.get(), e.get(), nev, w.get(), blocks.get(), ends.get(), z.get(), n,
                            failed.get(), nev + 2);
  };
  ok(rocsolver_dstebz(handle, rocblas_erange_index, rocblas_eorder_blocks, n, 0, 0, 2, 4, 0, d.get(), e.get(), nev,
                      nev + 1, w.get(), blocks.get(), ends.get(), nev + 2));
  ok(stein());
  EXPECT_EQ(numbers.host(), (std::vector{3, 1, 0}));
  for (int j = 0; j < 3; ++j) {
    const std::vector<double> found = z.host(j * n, n);
    std::vector<double> wanted(n);
    for (int i = 0; i < n; ++i)
      wanted[i] = std::copysign(std::sqrt(0.2), found[0]) * std::sin(std::numbers::pi * (i + 1) * (j + 2) / (n + 1));
    expect_near(found, wanted);
  }

  blocks.assign({1, 0});
  EXPECT_TRUE(refuses(stein(), rocblas_status_invalid_value, "iblock must rise"));
  numbers.assign({n + 1});
  EXPECT_TRUE(refuses(stein(), rocblas_status_invalid_value, "nev points to 10"));
}

TEST(Rocsolver, HasOldNamesForTheHandleAndTheTransfers) {
  const Owned<rocsolver_handle, rocsolver_create_handle, rocsolver_destroy_handle> handle;
  const Stream stream;
  hipStream_t found = nullptr;
  ok(rocsolver_set_stream(handle, stream));
  ok(rocsolver_get_stream(handle, &found));
  EXPECT_EQ(found, hipStream_t{stream});

  const DeviceArray<double> device(4);
  std::vector<double> host{1, 2, 0, 3, 4, 0};
  ok(rocsolver_set_matrix(2, 2, sizeof(double), host.data(), 3, device.get(), 2));
  ok(rocsolver_get_vector(2, sizeof(double), device.get(), 3, host.data(), 1));
  EXPECT_EQ(host, (std::vector<double>{1, 4, 0, 3, 4, 0}));
}

TEST(Hipsolver, SolvesInPlaceIfXIsB) {
  const Solver handle;
  const DeviceArray<int> integers(3);
  const DeviceArray<double> a{1, 3, 2, 4};
  const DeviceArray<double> b{3, 7};
  int iterations = -5;
  ok(hipsolverDDgesv(handle, 2, 1, a.get(), 2, integers.get(), b.get(), 2, b.get(), 2, nullptr, 0, &iterations,
                     integers.get() + 2));
  expect_near(b.host(), {1, 1});
  EXPECT_EQ(integers.host(), (std::vector{2, 2, 0}));
  EXPECT_EQ(iterations, -5);

  const DeviceArray<double> tall{1, 1, 1, 1, -1, 0};
  const DeviceArray<double> sides{1, 0.5, 0.75};
  ok(hipsolverDnDDgels(handle, 3, 2, 1, tall.get(), 3, sides.get(), 3, sides.get(), 3, nullptr, 0, nullptr,
                       integers.get()));
  expect_near(sides.host(0, 2), {0.75, 0.25});
}

TEST(Hipsolver, GetrfWithoutPivotsSwapsNoRows) {
  const Solver handle;
  const DeviceArray<int> info{-1};
  const DeviceArray<double> a{1, 3, 2, 4};
  ok(hipsolverDnDgetrf(handle, 2, 2, a.get(), 2, nullptr, nullptr, info.get()));
  EXPECT_EQ(a.host(), (std::vector<double>{1, 3, 2, -2}));
  a.assign({1, 3, 2, 4});
  ok(hipsolverDnXgetrf(handle, nullptr, 2, 2, HIP_R_64F, a.get(), 2, nullptr, HIP_R_64F, nullptr, 0, nullptr, 0,
                       info.get()));
  EXPECT_EQ(a.host(), (std::vector<double>{1, 3, 2, -2}));
  EXPECT_EQ(info.host(), std::vector{0});
}

TEST(Hipsolver, The64BitRoutinesTakeOneOfFourTypes) {
  const Solver handle;
  const Owned<hipsolverDnParams_t, hipsolverDnCreateParams, hipsolverDnDestroyParams> params;
  const DeviceArray<int> info(1);
  const DeviceArray<double> a{1};
  const auto getrf = [&](hipDataType elements, hipDataType computed) {
    return hipsolverDnXgetrf(handle, params, 1, 1, elements, a.get(), 1, nullptr, computed, nullptr, 0, nullptr, 0,
                             info.get());
  };
  EXPECT_TRUE(
      refuses(getrf(HIP_R_16F, HIP_R_16F), HIPSOLVER_STATUS_NOT_SUPPORTED, "dataTypeA must be a real or complex"));
  EXPECT_TRUE(refuses(getrf(HIP_R_64F, HIP_R_32F), HIPSOLVER_STATUS_NOT_SUPPORTED, "computeType must be the same as"));
  EXPECT_EQ(hipsolverDnSetAdvOptions(params, HIPSOLVERDN_GETRF, HIPSOLVER_ALG_1), HIPSOLVER_STATUS_NOT_SUPPORTED);
}

TEST(Hipsolver, TheJacobiSettingsReportOnTheLastSingleSolve) {
  const Solver handle;
  const Owned<hipsolverSyevjInfo_t, hipsolverCreateSyevjInfo, hipsolverDestroySyevjInfo> settings;
  ok(hipsolverXsyevjSetMaxSweeps(settings, 1));
  ok(hipsolverXsyevjSetTolerance(settings, 0.5));
  ok(hipsolverXsyevjSetSortEig(settings, 0));
  EXPECT_EQ(hipsolverXsyevjSetMaxSweeps(settings, 0), HIPSOLVER_STATUS_INVALID_VALUE);
  EXPECT_EQ(hipsolverXsyevjSetSortEig(nullptr, 0), HIPSOLVER_STATUS_INVALID_VALUE);
  double residual = -1;
  EXPECT_EQ(hipsolverXsyevjGetResidual(handle, settings, &residual), HIPSOLVER_STATUS_INTERNAL_ERROR);

  const DeviceArray<double> a{2, 1, 1, 2};
  const DeviceArray<double> w(2);
  const DeviceArray<int> info(1);
  constexpr auto job = HIPSOLVER_EIG_MODE_NOVECTOR;
  ok(hipsolverDsyevj(handle, job, HIPSOLVER_FILL_MODE_LOWER, 2, a.get(), 2, w.get(), nullptr, 0, info.get(), settings));
  expect_near(w.host(), {1, 3});
  int sweeps = -1;
  ok(hipsolverXsyevjGetResidual(handle, settings, &residual));
  ok(hipsolverDnXsyevjGetSweeps(handle, settings, &sweeps));
  EXPECT_EQ(residual, 0);
  EXPECT_EQ(sweeps, 0);

  ok(hipsolverDsyevjBatched(handle, job, HIPSOLVER_FILL_MODE_LOWER, 2, a.get(), 2, w.get(), nullptr, 0, info.get(),
                            settings, 1));
  EXPECT_EQ(hipsolverXsyevjGetResidual(handle, settings, &residual), HIPSOLVER_STATUS_NOT_SUPPORTED);
}

}  // namespace
}  // namespace sheaf::test
