// Gustavson's row-by-row product. A row belongs to one thread, which adds its terms in the order of A's entries, so
// the bits do not depend on the threads.
#include "core/error.hpp"
#include "cpu/parallel.hpp"
#include "cpu/sparse/accumulators.hpp"
#include "cpu/sparse/kernels.hpp"

namespace sheaf::cpu {
namespace {

/// Dense slots cost their set-up, and miss the cache once they outgrow it.
bool suits_dense_slots(const CsrPattern& a, const CsrPattern& b) {
  constexpr Index most_columns = 1 << 22;
  return b.columns <= std::min(most_columns, 4096 + 16 * (a.entries + b.entries));
}

/// Calls `work(row)` for each row of A, where `work` is what `hire(slots)` gave the thread for its accumulator.
template <class Hire>
void for_each_row(const CsrPattern& a, const CsrPattern& b, Hire hire) {
  constexpr double products_per_thread = 20'000;
  constexpr Index jobs_for_each = 64;  // The cost of a row is unknown, and in a graph it is very uneven.
  const double mean_row = static_cast<double>(b.entries) / static_cast<double>(b.rows);
  const int team = team_for(static_cast<double>(a.entries) * (1 + mean_row), products_per_thread);
  const Index piece = ceil_div(a.rows, team * jobs_for_each);
  const auto spread = [&]<class Slots>(std::type_identity<Slots>) {
    parallel_workers(team, ceil_div(a.rows, piece), [&] {
      return [&, work = hire(Slots(b.columns))](Index job) mutable {
        for (Index row = job * piece; row < std::min(a.rows, (job + 1) * piece); ++row) work(row);
      };
    });
  };
  if (suits_dense_slots(a, b)) return spread(std::type_identity<DenseSlots>{});
  spread(std::type_identity<HashedSlots>{});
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

template <class T, class Slots>
void fill_row(const FillProduct<T> problem, Index row, Slots& slots, std::vector<T>& storage) {
  const auto& [a, b, base, row_starts, column_indices, values] = problem;
  const int size = row_starts[row + 1] - row_starts[row];
  if (size <= 0) return;
  const auto claim = slots.begin_row(size);
  if (storage.size() < slots.size()) storage.resize(slots.size());
  T* const sums = storage.data();
  const int start = row_starts[row] - base;
  int* const columns = column_indices + start;
  const auto check_length = [row](bool fits) {
    require(fits, Fault::bad_value, "csrRowPtrC is not that of this product: row ", row, " has another length");
  };

  int found = 0;
  const auto [begin, end] = a.pattern.row(row);
  for (int i = begin; i < end; ++i) {
    const int upcoming = upcoming_terms(a.pattern, b.pattern, i);
    __builtin_prefetch(b.pattern.column_indices + upcoming);
    __builtin_prefetch(b.values + upcoming);
    const T factor = a.values[i];
    const EntryRange terms = b.pattern.row(a.pattern.column(i));
    for (int j = terms.begin; j < terms.end; ++j) {
      const int column = b.pattern.column(j);
      const Slot slot = claim(column);
      if (slot.is_new) {
        check_length(found < size);
        columns[found++] = column;
        sums[slot.index] = factor * b.values[j];
      } else {
        sums[slot.index] += factor * b.values[j];
      }
    }
  }
  check_length(found == size);

  slots.sort(columns, size);
  for (int i = 0; i < size; ++i) {
    values[start + i] = sums[slots.slot_of(columns[i])];
    columns[i] += base;
  }
}

}  // namespace

void run(const CountProduct& problem) {
  for_each_row(problem.a, problem.b, [&](auto slots) {
    return [&, slots = std::move(slots)](Index row) mutable {
      problem.row_starts[row + 1] = count_row(problem.a, problem.b, row, slots);
    };
  });
  Index total = 0;
  problem.row_starts[0] = problem.base;
  for (Index row = 1; row <= problem.a.rows; ++row) {
    total += problem.row_starts[row];
    problem.row_starts[row] = static_cast<int>(total + problem.base);
  }
  *problem.total = total;
}

template <class T>
void run(const FillProduct<T>& problem) {
  for_each_row(problem.a.pattern, problem.b.pattern, [&](auto slots) {
    return [&, slots = std::move(slots), sums = std::vector<T>()](Index row) mutable {
      fill_row(problem, row, slots, sums);
    };
  });
}

template void run(const FillProduct<float>&);
template void run(const FillProduct<double>&);
template void run(const FillProduct<Complex<float>>&);
template void run(const FillProduct<Complex<double>>&);

}  // namespace sheaf::cpu
