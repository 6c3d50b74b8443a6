// A matrix of blocks, or ELL, times a dense one.
#include <array>
#include <utility>

#include "cpu/sparse/kernels.hpp"

namespace sheaf::cpu {
namespace {

constexpr int largest_unrolled_block = 8;

template <class T>
using RowRange = void (*)(const BlockMultiply<T>& problem, Index first, Index last);

template <class T>
void multiply_any(const BlockMultiply<T>& problem, Index first, Index last) {
  const BlockRows a = problem.a.pattern;
  const T alpha = problem.alpha.get();
  for (Index index = first; index < last; ++index) {
    const Index top = problem.block_row(index) * a.shape.rows;
    for (Index j = 0; j < problem.n; ++j) {
      for (Index row = top; row < top + a.shape.rows; ++row) {
        T sum{};
        const auto add = [&](Index position, Index column) {
          sum += problem.a.values[position] * conjugate_if(problem.conjugates_b, problem.b(column, j));
        };
        if (alpha != T{}) a.for_each(row, add);
        update(problem.c(row, j), scaled(alpha, sum), problem.beta.get());
      }
    }
  }
}

/// Square blocks with 32-bit indices, times columns whose elements are adjacent. Each block is read in the order of
/// memory.
template <class T, int Side, bool ByRows>
void multiply_squares(const BlockMultiply<T>& problem, Index first, Index last) {
  constexpr Index size = Index{Side} * Side;
  constexpr Index ahead = 2048 / sizeof(T);  // The hardware's own prefetching stops at each page.
  const BlockRows a = problem.a.pattern;
  const int* const columns = static_cast<const int*>(a.column_indices.data);
  const T alpha = problem.alpha.get();
  const T beta = problem.beta.get();
  for (Index index = first; index < last; ++index) {
    const Index row = problem.block_row(index);
    const Index end = a.ends[row];
    for (Index k = 0; k < problem.n; ++k) {
      const T* const vector = &problem.b(0, k) - Index{a.column_indices.base} * Side;
      // Along a row, neighbouring elements have a sum each, so that they fill a vector.
      constexpr int lanes = ByRows && !is_complex<T> ? std::min<int>(16 / sizeof(T), Side) : 1;
      T sums[Side][lanes] = {};
      for (Index block = a.starts[row]; block < end; ++block) {
        const T* const values = problem.a.values + block * size;
        const T* const x = vector + Index{columns[block]} * Side;
        for (Index line = 0; line < size; line += 64 / sizeof(T)) __builtin_prefetch(values + ahead + line);
#pragma GCC unroll 64
        for (int at = 0; at < size; ++at) {
          const int j = ByRows ? at % Side : at / Side;
          sums[ByRows ? at / Side : at % Side][j % lanes] += values[at] * x[j];
        }
      }
      for (int i = 0; i < Side; ++i) {
        for (int lane = 1; lane < lanes; ++lane) sums[i][0] += sums[i][lane];
        update(problem.c(row * Side + i, k), scaled(alpha, sums[i][0]), beta);
      }
    }
  }
}

template <class T, int... Sides>
RowRange<T> unrolled(const BlockShape& shape, std::integer_sequence<int, Sides...> /*less one*/) {
  constexpr std::array by_rows{multiply_squares<T, Sides + 1, true>...};
  constexpr std::array by_columns{multiply_squares<T, Sides + 1, false>...};
  return (shape.by_rows ? by_rows : by_columns)[shape.rows - 1];
}

template <class T>
RowRange<T> method_for(const BlockMultiply<T>& problem) {
  constexpr int largest = is_complex<T> ? largest_unrolled_block / 2 : largest_unrolled_block;
  const BlockRows& a = problem.a.pattern;
  const bool is_plain =
      !a.is_padded() && a.column_indices.is_plain() && problem.b.row_step == 1 && !problem.conjugates_b;
  if (!is_plain || a.shape.rows != a.shape.columns || a.shape.rows > largest || problem.alpha.get() == T{}) {
    return multiply_any<T>;
  }
  return unrolled<T>(a.shape, std::make_integer_sequence<int, largest>{});
}

}  // namespace

template <class T>
void run(const BlockMultiply<T>& problem) {
  constexpr Index grain = 1 << 13;
  const BlockRows& a = problem.a.pattern;
  const Index work_per_row = (a.scalars() / a.rows + a.shape.rows) * problem.n;
  parallel_ranges(problem.block_rows, ceil_div(grain, work_per_row),
                  [&, method = method_for(problem)](Index first, Index last) { method(problem, first, last); });
}

SHEAF_SPARSE_RUNS(BlockMultiply);

}  // namespace sheaf::cpu
