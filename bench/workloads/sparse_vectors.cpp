// What an iterative solver repeats, in double: a product with a vector, and a triangular solve.
#include <cmath>

#include "workloads/patterns.hpp"
#include "workloads/sparse_descriptors.hpp"
#include "workloads/workloads.hpp"

namespace sheaf::bench {
namespace {

constexpr auto plain = HIPSPARSE_OPERATION_NON_TRANSPOSE;

/// Whether A x is `b`, to within the rounding of each row's sum. With `is_lower`, for A's lower triangle.
bool is_product(const Pattern& a, const std::vector<double>& values, bool is_lower, const std::vector<double>& x,
                const std::vector<double>& b) {
  for (int row = 0; row < a.rows(); ++row) {
    long double sum = 0;
    double magnitude = 0;
    for (int i = a.starts[row]; i < a.starts[row + 1] && (!is_lower || a.columns[i] <= row); ++i) {
      sum += static_cast<long double>(values[i]) * x[a.columns[i]];
      magnitude += std::abs(values[i] * x[a.columns[i]]);
    }
    if (!(std::abs(sum - b[row]) <= (a.starts[row + 1] - a.starts[row] + 4) * 0x1p-53 * magnitude)) return false;
  }
  return true;
}

Contestant sheaf_contestant(const MatrixTimesVector& problem) {
  return {"Sheaf", [handle = std::shared_ptr(make_handle(hipsparseCreate, hipsparseDestroy)),
                    a = describe(problem.rows, problem.a), x = describe(problem.rows, problem.x),
                    y = describe(problem.rows, problem.y)] {
            ok(hipsparseSpMV(handle.get(), plain, &one, a.get(), x.get(), &zero, y.get(), HIP_R_64F,
                             HIPSPARSE_SPMV_ALG_DEFAULT, nullptr));
            finish();
          }};
}

/// The first call makes the analysis.
Contestant sheaf_contestant(const LowerSolve& problem) {
  return {"Sheaf", [handle = std::shared_ptr(make_handle(hipsparseCreate, hipsparseDestroy)),
                    plan = std::shared_ptr(make_handle(hipsparseSpSV_createDescr, hipsparseSpSV_destroyDescr)),
                    a = describe(problem.rows, problem.a), x = describe(problem.rows, problem.x),
                    y = describe(problem.rows, problem.y)] {
            ok(hipsparseSpSV_solve(handle.get(), plain, &one, a.get(), x.get(), y.get(), HIP_R_64F,
                                   HIPSPARSE_SPSV_ALG_DEFAULT, plan.get()));
            finish();
          }};
}

template <class Problem>
void run(Contest& contest, const std::string& name, const std::function<Pattern()>& make) {
  constexpr bool solves = std::is_same_v<Problem, LowerSolve>;
  if (!contest.wants(name)) return;
  const Pattern a = solves ? with_diagonal(make()) : make();
  std::vector<double> numbers = DeviceArray(std::ssize(a.columns), random_period<double>(1)).host();
  double used = 0;
  for (int row = 0; row < a.rows(); ++row) {
    for (int i = a.starts[row]; i < a.starts[row + 1]; ++i) {
      if (solves && a.columns[i] == row) numbers[i] = a.starts[row + 1] - a.starts[row] + numbers[i] / 2;
      used += !solves || a.columns[i] <= row;
    }
  }
  const DeviceArray<int> starts(a.starts);
  const DeviceArray<int> columns(a.columns);
  const DeviceArray<double> values(numbers);
  const DeviceArray<double> x(a.rows(), random_period<double>(2));
  const DeviceArray<double> y(a.rows());
  const Problem problem{
      MatrixTimesVector{a.rows(), {a.starts.back(), starts.get(), columns.get(), values.get()}, x.get(), y.get()}};
  // Huge, not NaN: MKL's optimised solve multiplies the old y by zeros.
  const auto poison = [&] { ok(hipMemset(y.get(), 0x7f, a.rows() * sizeof(double))); };
  contest.run(
      {.name = name,
       .flops = 2 * used,
       .bytes = 12 * used + 20.0 * a.rows(),
       .sheaf = sheaf_contestant(problem),
       .peers = Peer<Problem>::contestants(sheaf_backend(), problem),
       .poison = poison,
       .is_correct = [&] { return is_product(a, numbers, solves, (solves ? y : x).host(), (solves ? x : y).host()); }});
}

template <class Problem>
void sparse_vectors(Contest& contest) {
  for (const auto& [name, make] : file_patterns(matrix_files)) run<Problem>(contest, name, make);
  run<Problem>(contest, "5-point stencil 1500^2", [] { return five_point_stencil(1500); });
  run<Problem>(contest, "7-point stencil 128^3", [] { return seven_point_stencil(128); });
  run<Problem>(contest, "27-point stencil 80^3", [] { return twenty_seven_point_stencil(80); });
  run<Problem>(contest, "uniform graph 2^19", [] { return uniform_graph(19); });
  run<Problem>(contest, "R-MAT graph 2^19", [] { return rmat_graph(19); });
}

const Workload spmv_workload("spmv", sparse_vectors<MatrixTimesVector>);
const Workload spsv_workload("spsv", sparse_vectors<LowerSolve>);

}  // namespace
}  // namespace sheaf::bench
