// Checked mode in hipSPARSE. The trials of each routine also see to it that no array escapes the checks.
#include "support/checked.hpp"
#include "support/sparse_trial.hpp"

namespace sheaf::test::sparse {
namespace {

using CheckedSparse = Checked;

constexpr int refusal = HIPSPARSE_STATUS_INVALID_VALUE;

/// y = A x for a 2 by 3 matrix of three entries, in double precision and from base 1.
struct Product {
  int run() const {
    return t.status(SPARSE_TYPED(csrmv), {plain, 2, 3, 3, alpha, a.descr, a.values, a.major, a.minor, x, alpha, y});
  }

  int run_generic() {
    const DenseOperand right = t.operand(Dense{3, 1});
    const DenseOperand left = t.operand(Dense{2, 1});
    return t.status(SPARSE(SpMV), {plain, alpha, a.matrix, right.vector, alpha, left.vector, t.type, 0, nullptr});
  }

  Trial t{5};
  Entries entries{2, 3, {{0, 0, 1}, {0, 2, 2}, {1, 1, 3}}};
  SparseOperand a = t.csr(entries);
  Array alpha = t.scalar(1);
  Array x = t.array({1, 1, 1});
  Array y = t.array({0, 0});
};

TEST_F(CheckedSparse, MalformedArrays) {
  Product p;
  const auto with = [&](const Numbers& starts, const Numbers& columns) {
    p.a.major.assign(starts);
    p.a.minor.assign(columns);
    return p.run();
  };
  EXPECT_TRUE(refuses(with({0, 2, 3}, {1, 3, 2}), refusal, "RowPtrA starts at 0, but the index base is 1"));
  EXPECT_TRUE(refuses(with({1, 5, 4}, {1, 3, 2}), refusal, "RowPtrA decreases at position 2, from 5 to 4"));
  EXPECT_TRUE(refuses(with({1, 3, 3}, {1, 3, 2}), refusal, "counts 2 entries, but the matrix is said to have 3"));
  EXPECT_TRUE(refuses(with({1, 3, 4}, {1, 4, 2}), refusal,
                      "ColIndA holds 4 at position 1, but the most that it may hold is 3"));
  EXPECT_TRUE(refuses(with({1, 3, 4}, {1, 3, 0}), refusal,
                      "ColIndA holds 0 at position 2, but the least that it may hold is 1"));
  ok(with({1, 3, 4}, {1, 3, 2}));
  EXPECT_EQ(p.y.numbers(), (Numbers{3, 3}));
}

TEST_F(CheckedSparse, MalformedDescriptorsOfEachFormat) {
  Product p;
  const auto with = [&](hipsparseFormat_t format, const Numbers& major) {
    p.a = p.t.operand(p.entries, format);
    ok(p.run_generic());
    p.a.major.assign(major);
    return p.run_generic();
  };
  EXPECT_TRUE(refuses(with(HIPSPARSE_FORMAT_CSR, {1, 0, 4}), refusal, "hipsparseSpMV: matA (row offsets) decreases"));
  EXPECT_TRUE(refuses(with(HIPSPARSE_FORMAT_CSC, {1, 2, 3, 5}), refusal, "matA (column offsets) counts 4 entries"));
  EXPECT_TRUE(refuses(with(HIPSPARSE_FORMAT_COO, {1, 3, 2}), refusal, "matA (row indices) holds 3 at position 1"));
  EXPECT_TRUE(refuses(with(HIPSPARSE_FORMAT_COO_AOS, {1, 1, 1, 3, 2, 4}), refusal,
                      "matA (column indices) holds 4 at position 2"));
}

TEST_F(CheckedSparse, ExtentsPointerModesAndOverlaps) {
  Product p;
  const DeviceArray<double> two{1, 1};
  const auto run = [&](const void* x, const void* y) {
    return p.t.status(SPARSE_TYPED(csrmv),
                      {plain, 2, 3, 3, p.alpha, p.a.descr, p.a.values, p.a.major, p.a.minor, x, p.alpha, y});
  };
  EXPECT_TRUE(refuses(run(two.get(), p.y.data()), refusal, "x needs 24 bytes, but its block ends after 16"));
  EXPECT_TRUE(refuses(run(p.x.data(), p.x.data()), refusal, "y is written, but overlaps x"));
  EXPECT_TRUE(refuses(p.t.status(SPARSE_TYPED(sctr), {2, p.x, p.t.ints({1, 3}), two.get(), 1}), refusal,
                      "y needs 24 bytes, but its block ends after 16"));
  p.alpha = p.t.array({1});
  EXPECT_TRUE(refuses(p.run(), refusal, "alpha is @, which is in device memory, although the pointer mode is host"));
  p.alpha = p.t.scalar(1);
  ok(hipsparseSetPointerMode(p.t.handle, HIPSPARSE_POINTER_MODE_DEVICE));
  EXPECT_TRUE(refuses(p.run(), refusal, "registered memory, although the pointer mode is device"));
}

}  // namespace
}  // namespace sheaf::test::sparse
