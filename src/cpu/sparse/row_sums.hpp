// CSR times a contiguous vector, in the commonest case. Rows are short, so what counts is the work between them.
#pragma once

#include <bit>
#include <cstring>

#include "core/problems/sparse_dense.hpp"

namespace sheaf::cpu {

using TwoFloats [[gnu::vector_size(8)]] = float;
using TwoDoubles [[gnu::vector_size(16)]] = double;

/// `Integer` is the type of both arrays of indices. They are used as they are stored, so the addresses are shifted by
/// the base instead.
template <class T, class Integer>
class RowSums {
 public:
  static void multiply(const SparseMultiply<T>& problem, Index first, Index last) {
    RowSums(problem, problem.a.row_indices.base).rows(first, last);
  }

 private:
  /// Two real terms, or one complex sum. Wider vectors would need gathers, which are no faster.
  using Two = std::conditional_t<is_complex<T>, T, std::conditional_t<sizeof(T) == 4, TwoFloats, TwoDoubles>>;

  RowSums(const SparseMultiply<T>& problem, int base)
      : starts_(static_cast<const Integer*>(problem.a.row_indices.data)),
        columns_(static_cast<const Integer*>(problem.a.column_indices.data) - base),
        values_(problem.values - base),
        x_(problem.b.data - base),
        y_(problem.c.data),
        alpha_(problem.alpha.get()),
        beta_(problem.beta.get()) {}

  // clang-format off
  [[gnu::always_inline]] void rows(Index row, Index last) const {
    while (row < last) {
      const Index length = starts_[row + 1] - starts_[row];
      switch (length) {
        case 0:  row = run_of<0>(row, last); break;
        case 1:  row = run_of<1>(row, last); break;
        case 2:  row = run_of<2>(row, last); break;
        case 3:  row = run_of<3>(row, last); break;
        case 4:  row = run_of<4>(row, last); break;
        case 5:  row = run_of<5>(row, last); break;
        case 6:  row = run_of<6>(row, last); break;
        case 7:  row = run_of<7>(row, last); break;
        case 8:  row = run_of<8>(row, last); break;
        case 9:  row = run_of<9>(row, last); break;
        default: store(row, sum(starts_[row], length)), ++row;
      }
    }
  }
  // clang-format on

  /// Short rows of one length, as a stencil's are, get the same sums without their branches. Returns the next row.
  template <int Length>
  [[gnu::always_inline]] Index run_of(Index row, Index last) const {
    Index i = starts_[row];
    do {
      store(row, sum(i, Length));
      i += Length;
    } while (++row < last && starts_[row + 1] == i + Length);
    return row;
  }

  [[gnu::always_inline]] T sum(Index i, Index length) const {
    Two sums = -Two{};  // The compiler can drop an addition to minus zero.
    for (Index left = length; left >= 8; left -= 8) prefetch(i), sums += pairs<4>(i), i += 8;
    if (length & 4) prefetch(i), sums += pairs<2>(i), i += 4;
    if (length & 2) sums += pairs<1>(i), i += 2;
    return length & 1 ? total(sums) + term(i) : length > 0 ? total(sums) : T{};
  }

  T term(Index i) const { return values_[i] * x_[columns_[i]]; }

  static T total(Two sums) {
    if constexpr (is_complex<T>) {
      return sums;
    } else {
      return sums[0] + sums[1];
    }
  }

  template <int Count>
  [[gnu::always_inline]] Two pairs(Index i) const {
    if constexpr (Count > 1) {
      return pairs<Count / 2>(i) + pairs<Count / 2>(i + Count);
    } else if constexpr (is_complex<T>) {
      return term(i) + term(i + 1);
    } else {
      Two values;
      std::memcpy(&values, values_ + i, sizeof values);
      if constexpr (sizeof(Integer) == 8 || std::endian::native != std::endian::little) {
        return values * Two{x_[columns_[i]], x_[columns_[i + 1]]};
      } else {
        std::uint64_t both = 0;  // Loads set the pace, and this saves one.
        std::memcpy(&both, columns_ + i, sizeof both);
        return values * Two{x_[both & 0xffffffff], x_[both >> 32]};
      }
    }
  }

  /// The hardware's own prefetching stops at each page.
  [[gnu::always_inline]] void prefetch(Index i) const {
    constexpr Index distance = 256;
    __builtin_prefetch(values_ + i + distance);
    __builtin_prefetch(columns_ + i + distance);
  }

  void store(Index row, T value) const { update(y_[row], scaled(alpha_, value), beta_); }

  const Integer* starts_;
  const Integer* columns_;
  const T* values_;
  const T* x_;
  T* y_;
  T alpha_;
  T beta_;
};

}  // namespace sheaf::cpu
