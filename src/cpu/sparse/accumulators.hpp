// Adds up one row of a sparse product as its terms come. `terms(add)` calls `add(column, value)` for each term.
// `gather` returns the number of columns if that is the `size` expected, and otherwise some other number.
#pragma once

#include <memory>

#include "core/scalar.hpp"
#include "cpu/sparse/column_sets.hpp"

namespace sheaf::cpu {

/// A column's sum is at its own number. Between rows every sum is -0, which a first term replaces exactly.
template <class T>
class DenseSums {
 public:
  explicit DenseSums(Index columns)
      : bitmap_(columns), sums_(columns, -T{}), columns_(std::make_unique_for_overwrite<int[]>(columns)) {}

  template <class Terms>
  int gather(Terms terms, int size) {
    const auto enter_all = [&](auto enter) {
      terms([enter, sums = sums_.data()](Index column, T value) { sums[column] += value, enter(column); });
    };
    return size_ = bitmap_.list(size, enter_all, columns_.get());
  }

  /// For a row whose columns are those of the last one, plus `shift`.
  template <class Terms>
  int gather_shifted(Terms terms, int shift) {
    terms([sums = sums_.data()](Index column, T value) { sums[column] += value; });
    shift_ += shift;
    return size_;
  }

  /// Calls `put(i, column, sum)` for each column, in rising order, and is then ready for the next row.
  template <class Put>
  void hand_over(Put put) {
    T* const sums = sums_.data();
    int* const columns = columns_.get();
    const int shift = std::exchange(shift_, 0);
    for (Index i = 0, size = size_; i < size; ++i) {
      const int column = columns[i] += shift;
      put(i, column, std::exchange(sums[column], -T{}));
    }
  }

 private:
  Bitmap bitmap_;
  std::vector<T> sums_;
  std::unique_ptr<int[]> columns_;
  int size_ = 0;
  int shift_ = 0;
};

template <class T>
class HashedSums {
 public:
  explicit HashedSums(Index /*columns*/) {}

  template <class Terms>
  int gather(Terms terms, int size) {
    const auto is_new = table_.begin_row(size);
    sums_.assign(table_.size(), -T{});
    columns_.clear();
    shift_ = 0;
    terms([&](Index column, T value) {
      if (std::ssize(columns_) > size) return;  // Before the table fills up.
      if (is_new(column)) columns_.push_back(static_cast<int>(column));
      sums_[table_.slot_of(column)] += value;
    });
    std::ranges::sort(columns_);
    return static_cast<int>(columns_.size());
  }

  /// The table stays that of the last row that was gathered.
  template <class Terms>
  int gather_shifted(Terms terms, int shift) {
    shift_ += shift;
    terms([&](Index column, T value) { sums_[table_.slot_of(column - shift_)] += value; });
    return static_cast<int>(columns_.size());
  }

  template <class Put>
  void hand_over(Put put) {
    for (Index i = 0; i < std::ssize(columns_); ++i) {
      put(i, columns_[i] + shift_, std::exchange(sums_[table_.slot_of(columns_[i])], -T{}));
    }
  }

 private:
  ColumnTable table_;
  std::vector<T> sums_;
  std::vector<int> columns_;
  int shift_ = 0;
};

}  // namespace sheaf::cpu
