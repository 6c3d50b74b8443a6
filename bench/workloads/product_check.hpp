// The check of a timed GEMM. The tests compare every element; this must be quick on gigabytes.
#pragma once

#include <cmath>
#include <limits>

#include "device.hpp"

namespace sheaf::bench {

/// Whether every element of `count` products was written, and several thousand of them, with the first and last of
/// each product looked at, are within the bound of a plain dot product. A and B repeat the given periods.
template <class T, class ProductAt>
bool products_are_correct(Index count, ProductAt product_at, bool transposes_b, const std::vector<T>& a,
                          const std::vector<T>& b, const std::vector<T>& c) {
  const auto is_close = [&](const Product& p, Index i, Index j) {
    long double sum = 0;
    long double magnitude = 0;
    for (Index l = 0; l < p.k; ++l) {
      const Index in_b = p.b + (transposes_b ? j + l * p.ldb : l + j * p.ldb);
      const long double term = static_cast<long double>(a[(p.a + i + l * p.lda) % a.size()]) * b[in_b % b.size()];
      sum += term;
      magnitude += std::abs(term);
    }
    using Limits = std::numeric_limits<T>;
    return std::abs(c[p.c + i + j * p.ldc] - sum) <=
           (p.k + 2) * (Limits::epsilon() / 2 * magnitude + Limits::denorm_min());
  };

  std::mt19937_64 engine;
  const Index step = count / 1500 + 1;
  for (Index index = 0; index < count; ++index) {
    const Product p = product_at(index);
    for (Index j = 0; j < p.n; ++j) {
      const T* column = &c[p.c + j * p.ldc];
      if (std::any_of(column, column + p.m, [](T value) { return std::isnan(value); })) return false;
    }
    if ((count - 1 - index) % step != 0) continue;
    if (!is_close(p, 0, 0) || !is_close(p, p.m - 1, p.n - 1)) return false;
    for (Index sample = 0; sample < std::min<Index>(3000 * step / count, Index{p.m} * p.n); ++sample) {
      if (!is_close(p, static_cast<Index>(engine() % p.m), static_cast<Index>(engine() % p.n))) return false;
    }
  }
  return true;
}

}  // namespace sheaf::bench
