// A sparse matrix or vector times a dense one. Where a sum is cut depends on the matrix alone, never on the threads.
#include <vector>

#include "cpu/kernels.hpp"
#include "cpu/reduce.hpp"
#include "cpu/sparse/kernels.hpp"
#include "cpu/sparse/row_sums.hpp"

namespace sheaf::cpu {
namespace {

/// This many columns of B and C are worked on at once: a cache line of them.
template <class T>
constexpr int tile = 64 / sizeof(T);

/// CSR times `Width` columns, from `column` on. A `step` that is a constant lets the loop use vectors.
template <int Width, class T>
void multiply_tile(const SparseMultiply<T> problem, Index first, Index last, Index column, auto step) {
  const T alpha = problem.alpha.get();
  const T beta = problem.beta.get();
  for (Index row = first; row < last; ++row) {
    T sums[Width] = {};
    for (Index i = problem.a.row_indices[row], end = problem.a.row_indices[row + 1]; i < end; ++i) {
      const T value = conjugate_if(problem.conjugates_a, problem.values[i]);
      const T* const b = &problem.b(problem.a.column_indices[i], column);
      for (int j = 0; j < Width; ++j) sums[j] += value * conjugate_if(problem.conjugates_b, b[j * step]);
    }
    for (int j = 0; j < Width; ++j) update(problem.c(row, column + j), scaled(alpha, sums[j]), beta);
  }
}

template <class T>
void multiply_rows(const SparseMultiply<T>& problem, Index first, Index last) {
  const bool wide = problem.a.row_indices.wide;
  if (problem.n == 1 && problem.b.row_step == 1 && problem.c.row_step == 1 && !problem.conjugates_a &&
      !problem.conjugates_b && problem.a.column_indices.wide == wide) {
    return (wide ? RowSums<T, Index>::multiply : RowSums<T, int>::multiply)(problem, first, last);
  }
  constexpr Index block = 256;  // Rows whose entries stay in the cache from tile to tile.
  const Index step = problem.b.column_step;
  for (Index begin = first; begin < last; begin += block) {
    const Index end = std::min(last, begin + block);
    Index column = 0;
    for (; step == 1 && column + tile<T> <= problem.n; column += tile<T>) {
      multiply_tile<tile<T>>(problem, begin, end, column, std::integral_constant<Index, 1>{});
    }
    for (; column + 4 <= problem.n; column += 4) multiply_tile<4>(problem, begin, end, column, step);
    for (; column < problem.n; ++column) multiply_tile<1>(problem, begin, end, column, step);
  }
}

/// Each thread gets rows with an equal share of the work.
template <class T>
void gather(const SparseMultiply<T>& problem) {
  constexpr double grain = 4000;
  constexpr Index row_cost = 3;  // In entries.
  const Sparsity& a = problem.a;
  const Index work = a.entries + row_cost * a.rows;
  const int team = team_for(static_cast<double>(work) * static_cast<double>(problem.n), grain);
  const auto first_row = [&](int share) {
    Index low = share == team ? a.rows : 0;
    for (Index high = share == 0 ? 0 : a.rows; low < high;) {
      const Index middle = (low + high) / 2;
      if (a.row_indices[middle] + row_cost * middle < work * share / team) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  };
  parallel_shares(team, [&](int share) { multiply_rows(problem, first_row(share), first_row(share + 1)); });
}

/// Consecutive lines of a CSC or COO matrix, and the rows that their entries are in.
struct Part {
  Index first_line;
  Index last_line;
  Index low;
  Index high;
  Index offset;  ///< Of its sums, in rows.
};

/// In a banded or sorted matrix the parts' rows hardly overlap. Otherwise parts are merged until their sums take no
/// more room than the operands.
std::vector<Part> cut_into_parts(const Sparsity& a, int team) {
  constexpr Index entries_per_part = 1 << 14;
  constexpr Index most_parts = 64;
  const Index count = std::clamp<Index>(a.entries / entries_per_part, 1, most_parts);
  std::vector<Part> parts(static_cast<std::size_t>(count));
  parallel_jobs(team, count, [&](Index index) {
    Part part{a.lines() * index / count, a.lines() * (index + 1) / count, a.rows, 0, 0};
    for (Index line = part.first_line; line < part.last_line; ++line) {
      a.for_each(line, {}, [&](Index /*entry*/, Index row, Index /*column*/) {
        part.low = std::min(part.low, row);
        part.high = std::max(part.high, row + 1);
      });
    }
    parts.data()[index] = part;
  });
  while (true) {
    Index total = 0;
    for (Part& part : parts) part.offset = std::exchange(total, total + std::max<Index>(part.high - part.low, 0));
    if (total <= a.rows + a.entries) return parts;
    for (std::size_t i = 0; i < parts.size(); i += 2) {
      const Part& next = parts[std::min(i + 1, parts.size() - 1)];
      parts[i / 2] = {parts[i].first_line, next.last_line, std::min(parts[i].low, next.low),
                      std::max(parts[i].high, next.high), 0};
    }
    parts.resize((parts.size() + 1) / 2);
  }
}

/// One part's sums for `width` columns, from `first` on.
template <class T>
void sum_part(const SparseMultiply<T> problem, const Part& part, Index first, auto width, T* sums) {
  std::fill_n(sums, std::max<Index>(part.high - part.low, 0) * width, T{});
  for (Index line = part.first_line; line < part.last_line; ++line) {
    problem.a.for_each(line, {}, [&, low = part.low](Index entry, Index row, Index column) {
      if (problem.skips_diagonal && row == column) return;
      const T value = conjugate_if(problem.conjugates_a, problem.values[entry]);
      for (Index j = 0; j < width; ++j) {
        sums[(row - low) * width + j] += value * conjugate_if(problem.conjugates_b, problem.b(column, first + j));
      }
    });
  }
}

/// Each part adds up its terms apart, and then the parts are added to C in order.
template <class T>
void scatter(const SparseMultiply<T>& problem) {
  constexpr Index grain = 1 << 14;
  const int team = team_for(static_cast<double>(problem.a.entries), grain);
  const std::vector<Part> parts = cut_into_parts(problem.a, team);
  const Index rows = parts.back().offset + std::max<Index>(parts.back().high - parts.back().low, 0);
  const auto storage = std::make_unique_for_overwrite<T[]>(rows * std::min<Index>(problem.n, tile<T>));
  const T alpha = problem.alpha.get();
  run(problem.scaling());
  for (Index first = 0; first < problem.n; first += tile<T>) {
    const Index width = std::min<Index>(problem.n - first, tile<T>);
    parallel_jobs(team, std::ssize(parts), [&](Index index) {
      const Part& part = parts.data()[index];
      T* const sums = storage.get() + part.offset * width;
      if (width == 1) return sum_part(problem, part, first, std::integral_constant<Index, 1>{}, sums);
      sum_part(problem, part, first, width, sums);
    });
    parallel_ranges(problem.a.rows, ceil_div(grain * problem.a.rows, rows * width + 1), [&](Index begin, Index end) {
      for (const Part& part : parts) {
        for (Index row = std::max(begin, part.low); row < std::min(end, part.high); ++row) {
          const T* const sums = storage.get() + (part.offset + row - part.low) * width;
          for (Index j = 0; j < width; ++j) problem.c(row, first + j) += scaled(alpha, sums[j]);
        }
      }
    });
  }
}

}  // namespace

template <class T>
void run(const SparseMultiply<T>& problem) {
  if (problem.alpha.get() == T{}) return run(problem.scaling());
  // With few members the threads share each one; with many, each is a single thread's.
  const double work = static_cast<double>(problem.a.entries) * static_cast<double>(problem.n * problem.count);
  const int team = problem.count >= jobs_per_thread * threads() ? team_for(work, 4000) : 1;
  parallel_jobs(team, problem.count, [&](Index index) {
    (problem.a.format == Format::csr ? gather<T> : scatter<T>)(problem.member(index));
  });
}

template <class T>
void run(const SparseDot<T>& problem) {
  const auto part = [&](Index /*member*/, Index begin, Index end) {
    T sum{};
    for (Index i = begin; i < end; ++i) sum += kernels::term(problem, i);
    return sum;
  };
  reduce(problem.n, 1, part, [&](Index /*member*/, T total) { *problem.result = total; });
}

SHEAF_SPARSE_RUNS(SparseMultiply);
SHEAF_SPARSE_RUNS(SparseDot);

}  // namespace sheaf::cpu
