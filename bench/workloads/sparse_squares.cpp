// A A in double with random values: counting and filling together, with sorted output; and the values alone, again.
#include <cmath>
#include <optional>

#include "device.hpp"
#include "workloads/patterns.hpp"
#include "workloads/sparse_descriptors.hpp"
#include "workloads/workloads.hpp"

namespace sheaf::bench {
namespace {

struct Expected {
  Pattern pattern{{0}, {}};
  std::vector<double> values;
  std::vector<double> bounds;
  double products = 0;
};

Expected square_on_host(const Pattern& a, const std::vector<double>& values) {
  struct Sum {
    long double value;
    double magnitude;
    int terms;
  };
  Expected c;
  std::vector<int>& columns = c.pattern.columns;
  std::vector<Sum> sums(a.rows());
  for (int row = 0; row < a.rows(); ++row) {
    for (int i = a.starts[row]; i < a.starts[row + 1]; ++i) {
      for (int j = a.starts[a.columns[i]]; j < a.starts[a.columns[i] + 1]; ++j, ++c.products) {
        Sum& sum = sums[a.columns[j]];
        if (sum.terms++ == 0) columns.push_back(a.columns[j]);
        sum.value += static_cast<long double>(values[i]) * values[j];
        sum.magnitude += std::abs(values[i] * values[j]);
      }
    }
    std::sort(columns.begin() + c.pattern.starts.back(), columns.end());
    for (std::size_t i = c.pattern.starts.back(); i < columns.size(); ++i) {
      const Sum sum = std::exchange(sums[columns[i]], {});
      c.values.push_back(static_cast<double>(sum.value));
      c.bounds.push_back((sum.terms + 2) * 0x1p-53 * sum.magnitude);
    }
    c.pattern.starts.push_back(static_cast<int>(columns.size()));
  }
  return c;
}

class SheafSquare {
 public:
  SheafSquare(const Square& problem, bool allocates) : allocates_(allocates), problem_(problem), c_(problem.c) {}

  void run() {
    const int n = problem_.rows;
    const CsrArrays& a = problem_.a;
    const auto plain = HIPSPARSE_OPERATION_NON_TRANSPOSE;
    void* general = descriptor_.get();
    if (allocates_) {
      values_.reset(), columns_.reset();
      c_.starts = starts_.emplace(n + 1).get();
    }
    ok(hipsparseXcsrgemmNnz(handle_.get(), plain, plain, n, n, n, general, a.entries, a.starts, a.columns, general,
                            a.entries, a.starts, a.columns, general, c_.starts, &c_.entries));
    if (c_.entries != problem_.c.entries) throw std::runtime_error("Sheaf's count of entries is wrong");
    if (allocates_) c_.columns = columns_.emplace(c_.entries).get(), c_.values = values_.emplace(c_.entries).get();
    ok(hipsparseDcsrgemm(handle_.get(), plain, plain, n, n, n, general, a.entries, a.values, a.starts, a.columns,
                         general, a.entries, a.values, a.starts, a.columns, general, c_.values, c_.starts, c_.columns));
    finish();
  }

  void deliver() const {
    if (allocates_) problem_.take(c_);
  }

 private:
  std::shared_ptr<void> handle_ = make_handle(hipsparseCreate, hipsparseDestroy);
  std::shared_ptr<void> descriptor_ = make_handle(hipsparseCreateMatDescr, hipsparseDestroyMatDescr);
  bool allocates_;
  Square problem_;
  CsrArrays c_;
  std::optional<DeviceArray<int>> starts_;
  std::optional<DeviceArray<int>> columns_;
  std::optional<DeviceArray<double>> values_;
};

/// The CPU's peers allocate their results, so beside them Sheaf does too.
Contestant sheaf_contestant(const Square& problem, bool with_peers) {
  const auto product = std::make_shared<SheafSquare>(problem, with_peers && !on_gpu());
  return {"Sheaf", [=] { product->run(); }, [=] { product->deliver(); }};
}

Contestant sheaf_contestant(const RepeatedSquare& problem, bool /*with_peers*/) {
  const std::shared_ptr handle = make_handle(hipsparseCreate, hipsparseDestroy);
  const std::shared_ptr plan = make_handle(hipsparseSpGEMM_createDescr, hipsparseSpGEMM_destroyDescr);
  const auto a = describe(problem.rows, problem.a);
  const auto c = describe(problem.rows, problem.c);
  const auto plain = HIPSPARSE_OPERATION_NON_TRANSPOSE;
  const auto stage = [&](auto routine, auto... buffers) {
    ok(routine(handle.get(), plain, plain, a.get(), a.get(), c.get(), HIPSPARSE_SPGEMM_DEFAULT, plan.get(),
               buffers...));
  };
  std::size_t bytes = 0;
  stage(hipsparseSpGEMMreuse_workEstimation, &bytes, nullptr);
  const DeviceArray<char> buffer(static_cast<Index>(bytes));  // Sheaf asks the same of each, and uses none.
  stage(hipsparseSpGEMMreuse_workEstimation, &bytes, buffer.get());
  stage(hipsparseSpGEMMreuse_nnz, &bytes, buffer.get(), &bytes, buffer.get(), &bytes, buffer.get());
  stage(hipsparseSpGEMMreuse_copy, &bytes, buffer.get());
  return {"Sheaf", [=] {
            ok(hipsparseSpGEMMreuse_compute(handle.get(), plain, plain, &one, a.get(), a.get(), &zero, c.get(),
                                            HIP_R_64F, HIPSPARSE_SPGEMM_DEFAULT, plan.get()));
            finish();
          }};
}

template <class Problem>
void pose(const std::string& name, const Pattern& a, bool with_peers, const Visit& visit) {
  const DeviceArray<int> starts(a.starts);
  const DeviceArray<int> columns(a.columns);
  const DeviceArray<double> values(std::ssize(a.columns), random_period<double>(1));
  const Expected expected = square_on_host(a, values.host());
  const DeviceArray<int> c_starts(std::ssize(a.starts));
  const DeviceArray<int> c_columns(std::ssize(expected.values));
  const DeviceArray<double> c_values(std::ssize(expected.values));
  const Problem problem{Square{a.rows(),
                               {a.starts.back(), starts.get(), columns.get(), values.get()},
                               {expected.pattern.starts.back(), c_starts.get(), c_columns.get(), c_values.get()}}};
  const auto poison = [&] {
    c_values.poison();
    if (std::is_same_v<Problem, Square>) c_starts.poison(), c_columns.poison();
  };
  const auto is_correct = [&] {
    const auto found = c_values.host();
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (!(std::abs(found[i] - expected.values[i]) <= expected.bounds[i])) return false;
    }
    return c_starts.host() == expected.pattern.starts && c_columns.host() == expected.pattern.columns;
  };
  visit({.name = name,
         .flops = 2 * expected.products,
         .bytes = 12.0 * problem.a.entries + 12.0 * problem.c.entries + 8.0 * problem.rows,
         .sheaf = sheaf_contestant(problem, with_peers),
         .peers = with_peers ? Peer<Problem>::contestants(sheaf_backend(), problem) : Contestants{},
         .poison = poison,
         .is_correct = is_correct});
}

template <class Problem>
void sparse_squares(Contest& contest) {
  const auto run = [&](const std::string& name, const std::function<Pattern()>& make) {
    if (contest.wants(name)) pose<Problem>(name, make(), true, std::bind_front(&Contest::run, &contest));
  };
  for (const auto& [name, make] : file_patterns(matrix_files)) run(name, make);
  run("5-point stencil 800^2", [] { return five_point_stencil(800); });
  run("27-point stencil 48^3", [] { return twenty_seven_point_stencil(48); });
  run("uniform graph 2^17", [] { return uniform_graph(17); });
  run("R-MAT graph 2^14", [] { return rmat_graph(14); });
}

const Workload spgemm_workload("spgemm", sparse_squares<Square>);
const Workload reuse_workload("spgemm-reuse", sparse_squares<RepeatedSquare>);

}  // namespace

void scaled_stencil(int factor, const Visit& visit) {
  const auto side = static_cast<int>(std::lround(800 * std::sqrt(factor)));
  pose<Square>(joined("5-point stencil ", side, "^2"), five_point_stencil(side), false, visit);
}

void scaled_graph(int factor, const Visit& visit) {
  pose<Square>(joined("uniform graph of ", factor << 17), uniform_graph(17, factor), false, visit);
}

}  // namespace sheaf::bench
