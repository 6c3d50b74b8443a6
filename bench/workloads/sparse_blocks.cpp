// A matrix of square blocks times a vector, in double.
#include <cmath>

#include "workloads/patterns.hpp"
#include "workloads/sparse_descriptors.hpp"
#include "workloads/workloads.hpp"

namespace sheaf::bench {
namespace {

/// Whether y is A x, to within the rounding of each row's sum.
bool is_product(const Pattern& a, const BlocksTimesVector& problem, const std::vector<double>& values,
                const std::vector<double>& x, const std::vector<double>& y) {
  const Index side = problem.side;
  for (Index row = 0; row < a.rows() * side; ++row) {
    const int first = a.starts[row / side];
    const Index terms = (a.starts[row / side + 1] - first) * side;
    long double sum = 0;
    double magnitude = 0;
    for (Index term = 0; term < terms; ++term) {
      const Index block = first + term / side;
      const Index inside = problem.by_rows ? row % side * side + term % side : term % side * side + row % side;
      const long double product =
          static_cast<long double>(values[block * side * side + inside]) * x[a.columns[block] * side + term % side];
      sum += product;
      magnitude += std::abs(static_cast<double>(product));
    }
    if (!(std::abs(sum - y[row]) <= static_cast<double>(terms + 4) * 0x1p-53 * magnitude)) return false;
  }
  return true;
}

Contestant sheaf_contestant(const BlocksTimesVector& x) {
  return {"Sheaf", [x, handle = std::shared_ptr(make_handle(hipsparseCreate, hipsparseDestroy)),
                    descr = std::shared_ptr(make_handle(hipsparseCreateMatDescr, hipsparseDestroyMatDescr))] {
            ok(hipsparseDbsrmv(handle.get(), x.by_rows ? HIPSPARSE_DIRECTION_ROW : HIPSPARSE_DIRECTION_COLUMN,
                               HIPSPARSE_OPERATION_NON_TRANSPOSE, x.rows, x.rows, x.a.entries, &one, descr.get(),
                               x.a.values, x.a.starts, x.a.columns, x.side, x.x, &zero, x.y));
            finish();
          }};
}

/// A cube of points, each of which has `side` unknowns. The values fill about 512 MiB on a GPU, and 128 MiB on a CPU.
void run(Contest& contest, int points, int side, bool by_rows) {
  const std::string name = joined(points, "-point stencil of ", side, "x", side, by_rows ? " by rows" : " by columns");
  if (!contest.wants(name)) return;
  const auto edge = static_cast<int>(std::cbrt((on_gpu() ? 0x1p26 : 0x1p24) / (points * side * side)));
  const Pattern a = points == 7 ? seven_point_stencil(edge) : twenty_seven_point_stencil(edge);
  const Index elements = std::ssize(a.columns) * side * side;
  const Index length = Index{a.rows()} * side;
  const DeviceArray<int> starts(a.starts);
  const DeviceArray<int> columns(a.columns);
  const DeviceArray<double> values(elements, random_period<double>(1));
  const DeviceArray<double> x(length, random_period<double>(2));
  const DeviceArray<double> y(length);
  const BlocksTimesVector problem{
      {a.rows(), {a.starts.back(), starts.get(), columns.get(), values.get()}, x.get(), y.get()}, side, by_rows};
  contest.run(
      {.name = name,
       .flops = 2 * static_cast<double>(elements),
       .bytes = static_cast<double>(8 * elements + 4 * std::ssize(a.columns) + 16 * length),
       .sheaf = sheaf_contestant(problem),
       .peers = Peer<BlocksTimesVector>::contestants(sheaf_backend(), problem),
       .poison = [&] { ok(hipMemset(y.get(), 0x7f, length * sizeof(double))); },
       .is_correct = [&, numbers = values.host()] { return is_product(a, problem, numbers, x.host(), y.host()); }});
}

void block_products(Contest& contest) {
  for (int side = 2; side <= 8; ++side) {
    run(contest, 7, side, true);
    run(contest, 27, side, false);
  }
}

const Workload workload("bsrmv", block_products);

}  // namespace
}  // namespace sheaf::bench
