// The values and patterns of sparse products.
#include <map>

#include "support/sparse.hpp"

namespace sheaf::test {
namespace {

using Wide = std::complex<long double>;
using Rows = std::map<int, std::vector<std::pair<int, Wide>>>;

template <class T>
Rows rows_after(hipsparseOperation_t op, const Csr<T>& matrix) {
  Rows rows;
  for (int row = 0; row < matrix.rows; ++row) {
    for (int entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
      const Wide value(matrix.values[entry]);
      if (op == HIPSPARSE_OPERATION_NON_TRANSPOSE) {
        rows[row].emplace_back(matrix.indices[entry], value);
      } else {
        rows[matrix.indices[entry]].emplace_back(row, op == HIPSPARSE_OPERATION_TRANSPOSE ? value : std::conj(value));
      }
    }
  }
  return rows;
}

/// Compares with a product of ordered maps in extended precision. The bound is that of a plain dot product, in which
/// a complex multiplication counts as three roundings.
template <class T>
testing::AssertionResult is_correct(const Csr<T>& a, const Csr<T>& b, ProductOptions options = {}) {
  struct Entry {
    Wide sum;
    long double magnitude = 0;
    int terms = 0;
  };
  const long double rounding = std::numeric_limits<decltype(std::abs(T{}))>::epsilon() / 2;
  const Csr<T> c = SparseProduct<T>(a, b, options).result();
  Rows left = rows_after(options.op_a, a);
  Rows right = rows_after(options.op_b, b);
  int at = 0;
  for (int row = 0; row < c.rows; ++row) {
    std::map<int, Entry> expected;
    for (const auto& [inner, x] : left[row]) {
      for (const auto& [column, y] : right[inner]) {
        Entry& entry = expected[column];
        entry = {entry.sum + x * y, entry.magnitude + std::sqrt(std::norm(x * y)), entry.terms + 1};
      }
    }
    if (c.starts[row] != at || c.starts[row + 1] != at + std::ssize(expected)) {
      return testing::AssertionFailure() << "row " << row << " spans " << c.starts[row] << " to " << c.starts[row + 1]
                                         << ", not " << expected.size() << " entries from " << at;
    }
    for (const auto& [column, entry] : expected) {
      const long double bound = (entry.terms + 2) * rounding * entry.magnitude;
      if (c.indices.at(at) != column || !(std::abs(Wide(c.values[at]) - entry.sum) <= bound)) {
        return testing::AssertionFailure() << "row " << row << " has " << c.values[at] << " in column " << c.indices[at]
                                           << ", not " << entry.sum << " in column " << column;
      }
      ++at;
    }
  }
  if (at == std::ssize(c.indices)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the count is " << c.indices.size() << ", not " << at;
}

template <class T>
class Csrgemm : public testing::Test {};
using Elements = testing::Types<float, double, std::complex<float>, std::complex<double>>;
TYPED_TEST_SUITE(Csrgemm, Elements, );

TYPED_TEST(Csrgemm, EveryBaseTransposeAndPointerMode) {
  Random random;
  for (int trial = 0; trial < 144; ++trial) {
    const ProductOptions options{static_cast<hipsparseOperation_t>(trial % 3),
                                 static_cast<hipsparseOperation_t>(trial / 3 % 3),
                                 trial / 9 % 2,
                                 trial / 18 % 2,
                                 trial / 36 % 2,
                                 trial >= 72};
    const int k = random.integer(1, 70);
    const auto operand = [&](bool has_k_rows) {
      const int other = random.integer(1, 70);
      const int longest = random.among({1, 4, 12});
      const auto length = [&] { return random.integer(0, longest); };
      return random_csr<TypeParam>(has_k_rows ? k : other, has_k_rows ? other : k, length, random);
    };
    const auto a = operand(options.op_a != HIPSPARSE_OPERATION_NON_TRANSPOSE);
    const auto b = operand(options.op_b == HIPSPARSE_OPERATION_NON_TRANSPOSE);
    ASSERT_TRUE(is_correct(a, b, options)) << "trial " << trial;
  }
}

// Row lengths from none to thousands, in results from narrow to as wide as can be, reach every accumulator.
TYPED_TEST(Csrgemm, RowsOfEveryLengthInResultsOfEveryWidth) {
  Random random;
  for (const int columns : {3, 100, 450, 3000, 70'000, 900'000, std::numeric_limits<int>::max() - 1}) {
    const auto in_a = [&] { return random.integer(0, 1 << random.integer(0, 9)); };
    const auto in_b = [&] { return random.integer(0, 1 << random.integer(0, columns < 1'000'000 ? 8 : 3)); };
    const auto a = random_csr<TypeParam>(70, 600, in_a, random);
    const auto b = random_csr<TypeParam>(600, columns, in_b, random);
    ASSERT_TRUE(is_correct(a, b, {.base_a = 1, .base_b = 1, .base_c = columns % 2})) << columns << " columns";
  }
}

TEST(CsrgemmOfDoubles, EveryRowLengthAroundTheAccumulatorsLimits) {
  Random random;
  int length = 0;
  Csr<double> identity{4000, 4000, {0}, {}, random.reals<double>(4000)};
  for (int row = 0; row < identity.rows; ++row) {
    identity.indices.push_back(row);
    identity.starts.push_back(row + 1);
  }
  EXPECT_TRUE(is_correct(random_csr<double>(
                             600, 4000, [&] { return length++; }, random),
                         identity));
  for (const int size :
       {31, 32, 33, 127, 128, 129, 511, 512, 513, 767, 768, 769, 2047, 2048, 2049, 3072, 3073, 16385}) {
    EXPECT_TRUE(is_correct(all_ones<double>(3, 1), all_ones<double>(1, size))) << size;
  }
}

TEST(CsrgemmOfDoubles, ManyShortRows) {
  Random random;
  const auto a = random_csr<double>(
      100'003, 100'003, [&] { return random.integer(0, 7); }, random);
  EXPECT_TRUE(is_correct(a, a));
  EXPECT_TRUE(is_correct(a, a, {.op_a = HIPSPARSE_OPERATION_TRANSPOSE}));
}

/// Each row has the columns of the one before, or those plus 1, but for a few rows in which one column is astray.
Csr<double> nearly_regular(int rows, int columns, int rows_per_node, Random& random) {
  Csr<double> matrix{rows, columns, {0}, {}, {}};
  for (int row = 0; row < rows; ++row) {
    for (const int offset : {0, 1, -1, 30, -30, 1}) {
      const int column = row / rows_per_node + offset;
      if (column < 0 || column >= columns) continue;
      matrix.indices.push_back(random.integer(0, 300) == 0 ? random.integer(0, columns - 1) : column);
    }
    matrix.starts.push_back(static_cast<int>(matrix.indices.size()));
  }
  matrix.values = random.reals<double>(matrix.starts.back());
  return matrix;
}

TEST(CsrgemmOfDoubles, RowsThatNearlyRepeatTheOneBefore) {
  Random random;
  for (const int columns : {5000, 1 << 26}) {
    for (const auto& [in_a, in_b] : {std::pair{1, 1}, {1, 3}, {3, 1}}) {
      EXPECT_TRUE(is_correct(nearly_regular(5000, 5000, in_a, random), nearly_regular(5000, columns, in_b, random),
                             {.base_a = 1, .base_b = in_b % 3}))
          << columns << " columns, " << in_a << " and " << in_b << " rows for a node";
    }
  }
}

TEST(CsrgemmOfDoubles, RepeatingRowsWhoseColumnsAreFarApart) {
  Random random;
  for (const int columns : {200'000, 1 << 26}) {
    auto b = nearly_regular(5000, 5000, 1, random);
    b.columns = columns;
    for (int entry = 0; entry < std::ssize(b.indices); ++entry) b.indices[entry] += entry % 6 * (columns / 7);
    for (const int in_a : {1, 3}) {
      auto a = nearly_regular(5000, 5000, in_a, random);
      for (int entry = 0; entry < std::ssize(a.indices); ++entry) (a.indices[entry] += entry % 6 * 700) %= 5000;
      EXPECT_TRUE(is_correct(a, b, {.base_b = 1})) << columns << " columns, " << in_a << " rows for a node";
    }
  }
}

TEST(CsrgemmOfDoubles, ColumnsComeOutSorted) {
  const Csr<double> b{3, 4, {0, 1, 2, 6}, {3, 0, 2, 0, 3, 1}, {1, 2, 1, 1, 1, 1}};
  EXPECT_EQ(SparseProduct(all_ones<double>(1, 3), b).result(), (Csr<double>{1, 4, {0, 4}, {0, 1, 2, 3}, {3, 1, 1, 2}}));
}

TEST(CsrgemmOfDoubles, CancelledEntriesStayAndSpecialValuesSpread) {
  constexpr double tiny = std::numeric_limits<double>::denorm_min();
  const Csr<double> b{2, 3, {0, 3, 6}, {0, 1, 2, 0, 1, 2}, {1, infinity<double>, tiny, -1, 1, tiny}};
  EXPECT_EQ(SparseProduct(all_ones<double>(1, 2), b).result(),
            (Csr<double>{1, 3, {0, 3}, {0, 1, 2}, {0, infinity<double>, 2 * tiny}}));
}

TEST(CsrgemmOfDoubles, EmptyProductsHaveRowPointersAtTheBase) {
  const Csr<double> no_entries{3, 3, {0, 0, 0, 0}, {}, {}};
  const Csr<double> corner{3, 3, {0, 1, 1, 1}, {2}, {5}};
  for (const int base : {0, 1}) {
    const ProductOptions options{.base_c = base, .count_on_device = base == 1};
    EXPECT_EQ(SparseProduct(no_entries, corner, options).result(), no_entries);
    EXPECT_EQ(SparseProduct(corner, no_entries, options).result(), no_entries);
    EXPECT_EQ(SparseProduct(all_ones<double>(3, 0), all_ones<double>(0, 3), options).result(), no_entries);
    EXPECT_EQ(SparseProduct(corner, all_ones<double>(3, 0), options).result(), all_ones<double>(3, 0));
    EXPECT_EQ(SparseProduct(all_ones<double>(0, 10), all_ones<double>(10, 0), options).result(),
              all_ones<double>(0, 0));
    const SparseProduct disjoint(corner, corner, options);
    EXPECT_EQ(disjoint.result(), no_entries);
    EXPECT_EQ(disjoint.fill(nullptr, nullptr), HIPSPARSE_STATUS_SUCCESS);
  }
}

TEST(CsrgemmOfDoubles, SameBitsOnEveryRun) {
  Random random;
  for (const int length : {8, 60, 200, 40'000}) {
    auto a = random_csr<double>(
        40, 500, [&] { return length; }, random);
    a.values = order_sensitive<double>(std::ssize(a.values));
    const auto b = random_csr<double>(
        500, length / 2, [] { return 4; }, random);
    const SparseProduct product(a, b);
    const auto first = product.result();
    for (int run = 0; run < 5; ++run) ASSERT_EQ(product.result().values, first.values);
  }
}

TEST(CsrgemmOfDoubles, ReplaysOnNewValues) {
  const Csr<double> s{2, 2, {0, 2, 3}, {0, 1, 1}, {1, 2, 3}};
  const SparseProduct product(s, s, {.op_a = HIPSPARSE_OPERATION_TRANSPOSE, .count_on_device = true});
  const DeviceArray<int> entries(1);
  const DeviceArray<int> indices(4);
  const DeviceArray<double> values(4);
  const Stream stream;
  ok(hipsparseSetStream(product.handle, stream));
  const Replay replay(stream, [&] {
    ok(product.count(entries.get()));
    ok(product.fill(indices.get(), values.get()));
  });
  replay();
  EXPECT_EQ(values.host(), (std::vector<double>{1, 2, 2, 13}));
  product.a.values.assign({2, 4, 6});
  replay();
  EXPECT_EQ(entries.host()[0], 4);
  EXPECT_EQ(values.host(), (std::vector<double>{2, 4, 4, 26}));
}

}  // namespace
}  // namespace sheaf::test
