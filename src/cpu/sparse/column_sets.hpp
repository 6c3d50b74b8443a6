// The columns that a thread has met in one row of a sparse product. Whether a term's column is new is a toss-up, so
// only the hash table branches on it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "core/base.hpp"

namespace sheaf::cpu {

/// Says which row met each column last, so they are cleared only when the stamps have run out.
class Stamps {
 public:
  explicit Stamps(Index columns) : stamps_(columns) {}

  /// Returns the function that enters a column, and tells whether it was new.
  auto begin_row() {
    if (stamp_ == std::numeric_limits<Stamp>::max()) std::ranges::fill(stamps_, stamp_ = 0);
    return [stamps = stamps_.data(), stamp = ++stamp_](Index column) {
      return std::exchange(stamps[column], stamp) != stamp;
    };
  }

 private:
  using Stamp = std::uint16_t;  // Small, so that many fit the cache.

  Stamp stamp_ = 0;
  std::vector<Stamp> stamps_;
};

/// An open-addressed table of twice the row's size, for results too wide to give every column a place.
class ColumnTable {
 public:
  /// Returns the function that enters a column, and tells whether it was new.
  auto begin_row(Index most_columns) {
    keys_.assign(std::bit_ceil(static_cast<std::size_t>(std::min<Index>(2 * most_columns + 2, Index{1} << 31))), -1);
    shift_ = 32 - std::countr_zero(keys_.size());
    return [this](Index column) { return std::exchange(keys_[slot_of(column)], static_cast<int>(column)) != column; };
  }

  std::size_t size() const { return keys_.size(); }

  std::size_t slot_of(Index column) const {
    std::size_t slot = static_cast<std::uint32_t>(column) * 0x9e3779b1U >> shift_;  // Fibonacci hashing
    while (keys_[slot] != column && keys_[slot] != -1) slot = (slot + 1) & (keys_.size() - 1);
    return slot;
  }

 private:
  std::vector<int> keys_;
  int shift_ = 0;
};

/// A bit for each column, which gives them in rising order without a sort.
class Bitmap {
 public:
  explicit Bitmap(Index columns)
      : words_(columns / 64 + 1), summary_(words_.size() / 64 + 1), used_(words_.size() + 1) {}

  /// Calls `enter_all(enter)`, and writes the columns that were entered to `out`. Returns their number. The caller's
  /// guess of that only chooses the method.
  template <class EnterAll>
  int list(Index guess, EnterAll enter_all, int* out) {
    Word* const words = words_.data();
    int* used = used_.data();
    if (std::ssize(words_) <= 2 * guess) {
      enter_all([words](std::size_t column) { set(words, column); });
      for (int i = 0; i < std::ssize(words_); ++i) *used = i, used += words[i] != 0 ? 1 : 0;
    } else {
      // A second level skips the empty stretches.
      Word* const summary = summary_.data();
      std::size_t low = summary_.size();
      std::size_t high = 0;
      enter_all([words, summary, &low, &high](std::size_t column) {
        set(words, column);
        set(summary, column / 64);
        low = std::min(low, column / 4096);
        high = std::max(high, column / 4096);
      });
      for (std::size_t i = low; i <= high; ++i) used = drain(summary, static_cast<int>(i), used);
    }
    int* end = out;
    for (const int* word = used_.data(); word != used; ++word) end = drain(words, *word, end);
    return static_cast<int>(end - out);
  }

 private:
  using Word = std::uint64_t;

  static void set(Word* words, std::size_t bit) { words[bit / 64] |= Word{1} << bit % 64; }

  /// Clears a word, and writes the numbers of its bits.
  static int* drain(Word* words, int word, int* out) {
    for (Word bits = std::exchange(words[word], 0); bits != 0; bits &= bits - 1)
      *out++ = word * 64 + std::countr_zero(bits);
    return out;
  }

  std::vector<Word> words_;
  std::vector<Word> summary_;
  std::vector<int> used_;
};

}  // namespace sheaf::cpu
