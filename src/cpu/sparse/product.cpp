// Gustavson's row-by-row product. A row belongs to one thread, which adds its terms in the order of A's entries, so
// the bits do not depend on the threads.
#include "core/error.hpp"
#include "cpu/parallel.hpp"
#include "cpu/sparse/accumulators.hpp"
#include "cpu/sparse/kernels.hpp"
#include "cpu/workspace.hpp"

namespace sheaf::cpu {
namespace {

/// Dense slots cost their set-up, and miss the cache once they outgrow it.
bool suits_dense_slots(const CsrPattern& a, const CsrPattern& b) {
  constexpr Index most_columns = 1 << 22;
  return b.columns <= std::min(most_columns, 4096 + 16 * (a.entries + b.entries));
}

/// Calls `work(row)` for each row of A, where `work` is what `hire()` gave the thread.
template <class Hire>
void for_each_row(const CsrPattern& a, const CsrPattern& b, Hire hire) {
  constexpr double products_per_thread = 20'000;
  constexpr Index jobs_for_each = 64;  // The cost of a row is unknown, and in a graph it is very uneven.
  const double mean_row = static_cast<double>(b.entries) / static_cast<double>(b.rows);
  const int team = team_for(static_cast<double>(a.entries) * (1 + mean_row), products_per_thread);
  const Index piece = ceil_div(a.rows, team * jobs_for_each);
  parallel_workers(team, ceil_div(a.rows, piece), [&] {
    return [&, work = hire()](Index job) mutable {
      for (Index row = job * piece; row < std::min(a.rows, (job + 1) * piece); ++row) work(row);
    };
  });
}

/// The same, where `hire(slots)` is given the thread's accumulator.
template <class Hire>
void accumulate_rows(const CsrPattern& a, const CsrPattern& b, Hire hire) {
  if (suits_dense_slots(a, b)) return for_each_row(a, b, [&] { return hire(DenseSlots(b.columns)); });
  for_each_row(a, b, [&] { return hire(HashedSlots(b.columns)); });
}

/// The row of B that an entry of A a little further on will need. In a graph it is anywhere in memory.
int upcoming_terms(const CsrPattern& a, const CsrPattern& b, int entry) {
  constexpr Index distance = 4;
  return b.row(a.column(std::min(entry + distance, a.entries - 1))).begin;
}

template <class Slots>
int count_row(const CsrPattern a, const CsrPattern b, Index row, Slots& slots) {
  const auto [begin, end] = a.row(row);
  Index products = 0;
  if constexpr (std::is_same_v<Slots, HashedSlots>) {
    for (int i = begin; i < end; ++i) products += b.row(a.column(i)).size();
  }
  const auto claim = slots.begin_row(std::min(products, b.columns));
  int count = 0;
  for (int i = begin; i < end; ++i) {
    __builtin_prefetch(b.column_indices + upcoming_terms(a, b, i));
    const EntryRange terms = b.row(a.column(i));
    for (int j = terms.begin; j < terms.end; ++j) count += claim(b.column(j)).is_new;
  }
  return count;
}

/// Calls `add(column, value)` for each term of a row.
template <class T, class Add>
void for_each_term(const Csr<T>& a, const Csr<T>& b, Index row, Add add) {
  const auto [begin, end] = a.pattern.row(row);
  for (int i = begin; i < end; ++i) {
    const int upcoming = upcoming_terms(a.pattern, b.pattern, i);
    __builtin_prefetch(b.pattern.column_indices + upcoming);
    __builtin_prefetch(b.values + upcoming);
    const T factor = a.values[i];
    const EntryRange terms = b.pattern.row(a.pattern.column(i));
    for (int j = terms.begin; j < terms.end; ++j) add(b.pattern.column(j), factor * b.values[j]);
  }
}

/// A thread's memory for the row that it is filling.
template <class T>
struct RowStorage {
  std::vector<T> sums;
  std::vector<int> columns;
};

template <class T, class Slots>
void fill_row(const FillProduct<T> problem, Index row, Slots& slots, RowStorage<T>& storage) {
  const Index start = problem.row_starts[row];
  const auto size = static_cast<int>(problem.row_starts[row + 1] - start);
  if (size <= 0) return;
  const auto claim = slots.begin_row(size);
  if (storage.sums.size() < slots.size()) storage.sums.resize(slots.size());
  if (std::ssize(storage.columns) < size) storage.columns.resize(size);
  T* const sums = storage.sums.data();
  int* const columns = storage.columns.data();
  const auto check_length = [row](bool fits) {
    require(fits, Fault::bad_value, "csrRowPtrC is not that of this product: row ", row, " has another length");
  };

  int found = 0;
  for_each_term(problem.a, problem.b, row, [&](int column, T value) {
    const Slot slot = claim(column);
    if (slot.is_new) {
      check_length(found < size);
      columns[found++] = column;
      sums[slot.index] = value;
    } else {
      sums[slot.index] += value;
    }
  });
  check_length(found == size);

  slots.sort(columns, size);
  for (int i = 0; i < size; ++i) {
    problem.values[start + i] = sums[slots.slot_of(columns[i])];
    problem.column_indices.set(start + i, columns[i]);
  }
}

/// With the columns known there is nothing to stamp or sort. A sum is kept at its column or, in a result too wide for
/// that, at its position in the row, which a search finds.
template <bool IsDense, class T>
void refill_row(const RefillProduct<T> problem, Index row, Workspace& workspace) {
  const FillProduct<T>& product = problem.product;
  const Index start = product.row_starts[row];
  const Index size = product.row_starts[row + 1] - start;
  const Indices columns = product.column_indices.from(start);
  T* const sums = workspace.reserve<T>(IsDense ? product.b.pattern.columns : size + 1);
  for (Index i = 0; i < size; ++i) sums[IsDense ? columns[i] : i] = T{};
  for_each_term(product.a, product.b, row,
                [&](int column, T value) { sums[IsDense ? column : columns.count_below(size, column)] += value; });
  const T alpha = problem.alpha.get();
  const T beta = problem.beta.get();
  for (Index i = 0; i < size; ++i) {
    update(product.values[start + i], scaled(alpha, sums[IsDense ? columns[i] : i]), beta);
  }
}

}  // namespace

void run(const CountProduct& problem) {
  accumulate_rows(problem.a, problem.b, [&](auto slots) {
    return [&, slots = std::move(slots)](Index row) mutable {
      problem.row_starts.counts().set(row, count_row(problem.a, problem.b, row, slots));
    };
  });
  *problem.total = run(ScanCounts{problem.a.rows, problem.row_starts});
}

template <class T>
void run(const FillProduct<T>& problem) {
  accumulate_rows(problem.a.pattern, problem.b.pattern, [&](auto slots) {
    return [&, slots = std::move(slots), storage = RowStorage<T>()](Index row) mutable {
      fill_row(problem, row, slots, storage);
    };
  });
}

template <class T>
void run(const RefillProduct<T>& problem) {
  const CsrPattern& a = problem.product.a.pattern;
  const CsrPattern& b = problem.product.b.pattern;
  const bool is_dense = suits_dense_slots(a, b);
  for_each_row(a, b, [&] {
    thread_local Workspace kept;
    return [&, workspace = &kept](Index row) {
      is_dense ? refill_row<true>(problem, row, *workspace) : refill_row<false>(problem, row, *workspace);
    };
  });
}

SHEAF_SPARSE_RUNS(FillProduct);
SHEAF_SPARSE_RUNS(RefillProduct);

}  // namespace sheaf::cpu
