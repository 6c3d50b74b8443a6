// Adds up a row of a sparse product by sorting its terms. It touches memory in proportion to the terms alone, however
// far apart their columns are. The interface is that of accumulators.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/base.hpp"

namespace sheaf::cpu {

template <class T>
class SortedTerms {
 public:
  explicit SortedTerms(Index columns) : column_bits_(static_cast<int>(std::bit_width<std::uint64_t>(columns))) {}

  /// `count`, the number of terms, must be below 2^32.
  template <class Terms>
  int gather(Terms terms, Index count) {
    count_ = count, shift_ = 0;
    if (std::ssize(values_) < count) values_.resize(count), keys_.resize(count), spare_.resize(count);
    Index i = 0;
    terms([&i, keys = keys_.data(), values = values_.data()](Index column, T value) {
      keys[i] = static_cast<Key>(column << 32 | i);
      values[i++] = value;
    });
    sort_keys();
    size_ = count > 0 ? 1 : 0;
    for (i = 1; i < count; ++i) size_ += column_of(keys_[i]) != column_of(keys_[i - 1]);
    return size_;
  }

  /// The terms come in the order of the last row's, so its sorted keys serve again.
  template <class Terms>
  int gather_shifted(Terms terms, int shift) {
    T* next = values_.data();
    terms([&next](Index /*column*/, T value) { *next++ = value; });
    shift_ += shift;
    return size_;
  }

  template <class Put>
  void hand_over(Put put) const {
    const T* const values = values_.data();
    const int shift = shift_;
    Index position = 0;
    for (const Key *key = keys_.data(), *end = key + count_; key != end;) {
      const int column = column_of(*key);
      T sum = values[term_of(*key)];
      while (++key != end && column_of(*key) == column) sum += values[term_of(*key)];
      put(position++, column + shift, sum);
    }
  }

 private:
  /// A column, and below it the number of the term. A column's terms therefore keep their order.
  using Key = std::uint64_t;

  static int column_of(Key key) { return static_cast<int>(key >> 32); }
  static std::uint32_t term_of(Key key) { return static_cast<std::uint32_t>(key); }

  /// A radix sort, which has no branches to mispredict. A digit has about as many values as there are keys.
  void sort_keys() {
    constexpr Index few_keys = 16;
    constexpr int widest_digit = 9;
    const Index count = count_;
    if (count <= few_keys) return std::sort(keys_.begin(), keys_.begin() + count);
    const Index passes = ceil_div(column_bits_, std::min<Index>(widest_digit, std::bit_width<Key>(count) + 1));
    const auto width = static_cast<int>(ceil_div(column_bits_, passes));
    const Key mask = (Key{1} << width) - 1;
    std::array<std::uint32_t, 1 << widest_digit> places;
    for (int low = 32; low < 32 + column_bits_; low += width, keys_.swap(spare_)) {
      const Key* const from = keys_.data();
      Key* const to = spare_.data();
      std::fill_n(places.begin(), mask + 1, 0);
#pragma GCC unroll 4
      for (Index i = 0; i < count; ++i) ++places[from[i] >> low & mask];
      std::uint32_t before = 0;
#pragma GCC unroll 4
      for (Key digit = 0; digit <= mask; ++digit) before += std::exchange(places[digit], before);
#pragma GCC unroll 4
      for (Index i = 0; i < count; ++i) to[places[from[i] >> low & mask]++] = from[i];
    }
  }

  int column_bits_;
  std::vector<Key> keys_;
  std::vector<Key> spare_;
  std::vector<T> values_;
  Index count_ = 0;
  int size_ = 0;
  int shift_ = 0;
};

}  // namespace sheaf::cpu
