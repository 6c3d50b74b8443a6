// Scans and sorts of indices.
#include <numeric>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "cpu/sparse/kernels.hpp"

namespace sheaf::cpu {

Index run(const ScanCounts& problem) {
  const auto [rows, starts] = problem;
  Index total = 0;
  for (Index row = 0; row < rows; ++row) starts.set(row, std::exchange(total, total + starts.counts()[row]));
  starts.set(rows, total);
  return total;
}

/// A counting sort. Each part of the positions has counters of its own, and together those are no more than the keys.
void run(const SortByKey& problem) {
  const Index n = problem.n;
  const Index limit = problem.limit;
  const int* const keys = problem.keys;
  if (problem.starts == nullptr && limit > 16 * n) {
    std::iota(problem.order, problem.order + n, 0);
    return std::stable_sort(problem.order, problem.order + n, [&](int i, int j) { return keys[i] < keys[j]; });
  }

  constexpr double grain = 1 << 14;
  const int parts = static_cast<int>(std::clamp<Index>(n / limit, 1, team_for(static_cast<double>(n), grain)));
  std::vector<int> storage(static_cast<std::size_t>(parts * limit));
  const auto for_each_position = [&](auto visit) {
    parallel_jobs(parts, parts, [&](Index part) {
      int* const counters = storage.data() + part * limit;
      for (Index i = n * part / parts, end = n * (part + 1) / parts; i < end; ++i) {
        const Index key = Index{keys[i]} - problem.base;
        require(key >= 0 && key < limit, Fault::bad_value, "entry ", i, " has the index ", keys[i],
                ", which is outside the matrix");
        visit(i, counters[key]);
      }
    });
  };

  for_each_position([](Index /*i*/, int& counter) { ++counter; });
  int total = 0;
  for (Index key = 0; key < limit; ++key) {
    if (problem.starts != nullptr) problem.starts[key] = total;
    for (int part = 0; part < parts; ++part) total += std::exchange(storage.data()[part * limit + key], total);
  }
  if (problem.starts != nullptr) problem.starts[limit] = total;
  for_each_position([&](Index i, int& counter) { problem.order[counter++] = static_cast<int>(i); });
}

}  // namespace sheaf::cpu
