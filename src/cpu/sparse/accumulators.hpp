// Two ways for a thread to gather one row of a sparse product. Both give each column a slot, in which the caller keeps
// the column's sum, and both then list the row's columns in rising order.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/base.hpp"

namespace sheaf::cpu {

struct Slot {
  int index;
  bool is_new;
};

/// A column's slot is its own number. A stamp says which row used it last, so nothing is cleared between rows.
class DenseSlots {
 public:
  explicit DenseSlots(Index columns)
      : stamps_(static_cast<std::size_t>(columns), -1),
        words_(stamps_.size() / 64 + 1),
        summary_(words_.size() / 64 + 1) {}

  /// Returns the function that finds a column's slot in this row.
  auto begin_row(Index /*most_columns*/) {
    return [stamps = stamps_.data(), stamp = ++stamp_](int column) {
      return Slot{column, std::exchange(stamps[column], stamp) != stamp};
    };
  }

  std::size_t size() const { return stamps_.size(); }

  static int slot_of(int column) { return column; }

  /// Sorts distinct columns through a bitmap, with a second level that skips its empty stretches.
  void sort(int* columns, int size) {
    std::size_t low = summary_.size();
    for (int i = 0; i < size; ++i) {
      const auto column = static_cast<std::size_t>(columns[i]);
      words_[column / 64] |= std::uint64_t{1} << column % 64;
      summary_[column / 4096] |= std::uint64_t{1} << column / 64 % 64;
      low = std::min(low, column / 4096);
    }
    for (const int* end = columns + size; columns != end; ++low) {
      for (auto used = std::exchange(summary_[low], 0); used != 0; used &= used - 1) {
        const std::size_t word = low * 64 + static_cast<std::size_t>(std::countr_zero(used));
        for (auto bits = std::exchange(words_[word], 0); bits != 0; bits &= bits - 1) {
          *columns++ = static_cast<int>(word * 64) + std::countr_zero(bits);
        }
      }
    }
  }

 private:
  int stamp_ = -1;
  std::vector<int> stamps_;
  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> summary_;
};

/// An open-addressed table of twice the row's size, for results too wide to give every column a slot.
class HashedSlots {
 public:
  explicit HashedSlots(Index /*columns*/) {}

  auto begin_row(Index most_columns) {
    keys_.assign(std::bit_ceil(static_cast<std::size_t>(std::min<Index>(2 * most_columns + 2, Index{1} << 31))), -1);
    shift_ = 32 - std::countr_zero(keys_.size());
    return [this](int column) {
      const int slot = slot_of(column);
      return Slot{slot, std::exchange(keys_.data()[slot], column) != column};
    };
  }

  std::size_t size() const { return keys_.size(); }

  int slot_of(int column) const {
    std::size_t slot = static_cast<std::uint32_t>(column) * 0x9e3779b1U >> shift_;  // Fibonacci hashing
    while (keys_[slot] != column && keys_[slot] != -1) slot = (slot + 1) & (keys_.size() - 1);
    return static_cast<int>(slot);
  }

  static void sort(int* columns, int size) { std::sort(columns, columns + size); }

 private:
  std::vector<int> keys_;
  int shift_ = 0;
};

}  // namespace sheaf::cpu
