// Conversions to and from blocks, ELL and the hybrid format, and pruning and colouring.
#include <set>

#include "support/block_operand.hpp"
#include "support/checked.hpp"

namespace sheaf::test::sparse {
namespace {

Arguments arrays(const SparseOperand& a) { return {a.descr, a.values, a.major, a.minor}; }

/// Whether `c` has just the blocks that `source` reaches, sorted, and its values.
void expect_blocks_of(const BlockOperand& c, Entries source) {
  Entries reached{c.pattern.rows, c.pattern.columns};
  for (const Entry& x : source.list) reached.list.push_back({x.row / c.shape.rows, x.column / c.shape.columns, 0});
  EXPECT_EQ(positions(c.pattern.read()), reached.merged());
  source.rows = reached.rows * c.shape.rows;
  source.columns = reached.columns * c.shape.columns;
  EXPECT_TRUE(same(c.read().dense(), source.dense()));
}

BlockOperand room_for(Trial& t, const Entries& source, Shape shape) {
  return {
      t, {(source.rows + shape.rows - 1) / shape.rows, (source.columns + shape.columns - 1) / shape.columns}, shape};
}

TEST(SparseBlockConversions, FromCsr) {
  for_trials(48, [](Trial& t) {
    const Entries source = t.entries(t.size(), t.size());
    const SparseOperand a = t.csr(source, t.random.integer(0, 1));
    const Array total = t.count();
    Shape shape = any_square(t);
    const Arguments sizes{shape.direction(), a.rows, a.columns};
    const Arguments pattern = sizes + Arguments{a.descr, a.major, a.minor};

    BlockOperand c = room_for(t, source, shape);
    t.call(SPARSE(Xcsr2bsrNnz), pattern + Arguments{shape.rows, c.pattern.descr, c.pattern.major, total});
    c.make_room(t, total.integers()[0]);
    t.call(SPARSE_TYPED(csr2bsr), sizes + arrays(a) + Arguments{shape.rows} + c.arrays());
    expect_blocks_of(c, source);

    shape.columns = t.random.integer(1, 9);
    c = room_for(t, source, shape);
    t.call(ROCSPARSE(csr2gebsr_nnz),
           pattern + Arguments{c.pattern.descr, c.pattern.major, shape.rows, shape.columns, total, any(nullptr)});
    c.make_room(t, total.integers()[0]);
    t.call(ROCSPARSE_TYPED(csr2gebsr),
           sizes + arrays(a) + c.arrays() + Arguments{shape.rows, shape.columns, any(nullptr)});
    expect_blocks_of(c, source);
  });
}

TEST(SparseBlockConversions, FromBlocks) {
  for_trials(32, [](Trial& t) {
    const Shape shape{any_square(t).rows, t.random.integer(1, 6), t.random.coin()};
    const BlockOperand a = any_blocks(t, few_blocks(t, shape.rows), few_blocks(t, shape.columns), shape);
    const Entries source = a.read();
    const Arguments sizes{a.pattern.rows, a.pattern.columns};
    const Arguments sides{shape.rows, shape.columns};

    SparseOperand csr = t.csr({source.rows, source.columns}, t.random.integer(0, 1));
    t.make_room(csr, source.size());
    t.call(SPARSE_TYPED(gebsr2csr), Arguments{shape.direction()} + sizes + a.arrays() + sides + arrays(csr));
    EXPECT_EQ(csr.read(), source.by_rows());

    const Shape other{t.random.integer(1, 7), t.random.integer(1, 7), shape.by_rows};
    BlockOperand c = room_for(t, source, other);
    const Array total = t.count();
    const Arguments head = Arguments{shape.direction()} + sizes + Arguments{a.pattern.entries};
    t.call(SPARSE(Xgebsr2gebsrNnz),
           head + Arguments{a.pattern.descr, a.pattern.major, a.pattern.minor} + sides +
               Arguments{c.pattern.descr, c.pattern.major, other.rows, other.columns, total, any(nullptr)});
    c.make_room(t, total.integers()[0]);
    t.call(ROCSPARSE_TYPED(gebsr2gebsr),
           head + a.arrays() + sides + c.arrays() + Arguments{other.rows, other.columns, any(nullptr)});
    expect_blocks_of(c, source);

    // Blocks move as they are, so read in the other direction they are transposed.
    BlockOperand by_columns(t, {a.pattern.columns, a.pattern.rows}, {shape.columns, shape.rows, !shape.by_rows});
    by_columns.make_room(t, a.pattern.entries);
    t.call(ROCSPARSE_TYPED(gebsr2gebsc),
           sizes + Arguments{a.pattern.entries, a.values, a.pattern.major, a.pattern.minor} + sides +
               Arguments{by_columns.values, by_columns.pattern.minor, by_columns.pattern.major,
                         rocsparse_action_numeric, t.base, any(nullptr)});
    EXPECT_TRUE(same(by_columns.read().dense(), source.dense().after(transposed)));
  });
}

TEST(SparseBlockConversions, PaddingGetsADiagonal) {
  for_trials(16, [](Trial& t) {
    const BlockOperand a(t, {2, 2, {{0, 0, 0}, {1, 1, 0}, {1, 0, 0}}}, {3, 3, t.random.coin()});
    Dense expected = a.read().dense();
    expected(4, 4) = expected(5, 5) = 9;
    t.call(ROCSPARSE_TYPED(bsrpad_value), Arguments{4, 2, 3, 3, 9.0} + a.arrays());
    EXPECT_TRUE(same(a.read().dense(), expected));
    EXPECT_EQ(t.status(ROCSPARSE_TYPED(bsrpad_value), Arguments{3, 2, 3, 3, 9.0} + a.arrays()),
              rocsparse_status_invalid_size);
  });
}

/// `multiply` takes the op, alpha, x, beta and y.
void check_product(Trial& t, const Entries& matrix,
                   const std::function<void(Op, Array, Array, Array, Array)>& multiply) {
  const Op op = t.op();
  const Entries used = matrix.after(op);
  const Number alpha = t.factor();
  const Number beta = t.factor();
  const Dense x = t.dense(used.columns, 1);
  const Dense y = t.before(beta, used.rows, 1);
  const Array result = t.array(y.values);
  multiply(op, t.scalar(alpha), t.array(x.values), t.scalar(beta), result);
  EXPECT_EQ(result.numbers(), combined(alpha, used * x, beta, y).values);
}

TEST(SparseEll, ThereAndBackWithAProduct) {
  for_trials(48, [](Trial& t) {
    const Entries source = t.entries(t.size(), t.size()).by_rows();
    const SparseOperand a = t.csr(source, t.random.integer(0, 1));
    SparseOperand back = t.csr({a.rows, a.columns});
    const Array count = t.count();
    t.call(ROCSPARSE(csr2ell_width), {a.rows, a.descr, a.major, back.descr, count});

    Integers lengths(a.rows + 1);
    for (const Entry& x : source.list) ++lengths[x.row];
    const Index width = std::ranges::max(lengths);
    ASSERT_EQ(count.integers(), Integers{width});
    Integers expected(a.rows * width, -1);
    std::ranges::fill(lengths, 0);
    for (const Entry& x : source.list) expected[lengths[x.row]++ * a.rows + x.row] = x.column + t.base;
    const Array values = t.array(Numbers(expected.size(), not_a_number));
    const Array columns = t.ints(Integers(expected.size(), -7));
    t.call(ROCSPARSE_TYPED(csr2ell), {a.rows, a.descr, a.values, a.major, a.minor, back.descr, width, values, columns});
    ASSERT_EQ(columns.integers(), expected);

    check_product(t, source, [&](Op op, const Array& alpha, const Array& x, const Array& beta, const Array& y) {
      t.call(ROCSPARSE_TYPED(ellmv),
             {in_rocsparse(op), a.rows, a.columns, alpha, back.descr, values, columns, width, x, beta, y});
    });
    t.call(ROCSPARSE(ell2csr_nnz), {a.rows, a.columns, back.descr, width, columns, back.descr, back.major, count});
    t.make_room(back, count.integers()[0]);
    t.call(ROCSPARSE_TYPED(ell2csr), Arguments{a.rows, a.columns, back.descr, width, values, columns} + arrays(back));
    EXPECT_EQ(back.read(), source);
  });
}

TEST(SparseHybrid, KeepsACopyOfItsMatrix) {
  for_trials(32, [](Trial& t) {
    const Entries source = t.entries(t.size(), t.size()).by_rows();
    const SparseOperand a = t.csr(source);
    auto made = make(hipsparseCreateHybMat, hipsparseDestroyHybMat);
    t.call(SPARSE_TYPED(csr2hyb),
           Arguments{a.rows, a.columns} + arrays(a) + Arguments{made, any(0), t.random.integer(0, 1)});
    const auto hybrid = make(rocsparse_create_hyb_mat, rocsparse_destroy_hyb_mat);
    ok(rocsparse_copy_hyb_mat(static_cast<rocsparse_hyb_mat>(hybrid.get()),
                              static_cast<rocsparse_hyb_mat>(made.get())));
    made.reset();
    a.values.assign(Numbers(a.entries, not_a_number));
    check_product(t, source, [&](Op op, const Array& alpha, const Array& x, const Array& beta, const Array& y) {
      t.call(SPARSE_TYPED(hybmv), {op, alpha, a.descr, hybrid, x, beta, y});
    });
    SparseOperand back = t.csr({a.rows, a.columns}, t.random.integer(0, 1));
    t.make_room(back, a.entries);
    t.call(ROCSPARSE_TYPED(hyb2csr), {back.descr, hybrid, back.values, back.major, back.minor, any(nullptr)});
    EXPECT_EQ(back.read(), source);
  });
}

TEST(SparseHybrid, RefusesWhatItCannotHoldOrHasNotGot) {
  Trial t(5);
  const SparseOperand a = t.csr({9, 9, {{0, 0, 1}, {0, 1, 1}, {0, 2, 1}}});
  const auto hybrid = make(rocsparse_create_hyb_mat, rocsparse_destroy_hyb_mat);
  const int invalid = rocsparse_status_invalid_value;
  EXPECT_TRUE(refuses(t.status(ROCSPARSE_TYPED(csr2hyb),
                               Arguments{9, 9} + arrays(a) + Arguments{hybrid, 0, rocsparse_hyb_partition_max}),
                      invalid, "is 3, but must be from 0 to 1"));
  EXPECT_TRUE(refuses(t.status(ROCSPARSE_TYPED(hyb2csr), {a.descr, hybrid, a.values, a.major, a.minor, nullptr}),
                      invalid, "has not been through csr2hyb"));
}

TEST(SparseCoo, FromDenseAndBack) {
  for_trials(32, [](Trial& t) {
    const Entries source = t.entries(t.size(), t.size()).merged().where([](const Entry& x) { return x.value != 0.0; });
    const DenseOperand a = t.operand(source.dense());
    Integers counts(a.rows);
    for (const Entry& x : source.list) ++counts[x.row];
    SparseOperand coo = t.csr({a.rows, a.columns});
    t.make_room(coo, source.size());
    coo.format = HIPSPARSE_FORMAT_COO;
    coo.major = t.ints(Integers(source.size(), -7));
    t.call(ROCSPARSE_TYPED(dense2coo),
           {a.rows, a.columns, coo.descr, a.values, a.ld, t.ints(counts), coo.values, coo.major, coo.minor});
    EXPECT_EQ(coo.read(), source);
    const DenseOperand back = t.operand(t.before(0, a.rows, a.columns));
    t.call(ROCSPARSE_TYPED(coo2dense),
           Arguments{a.rows, a.columns, coo.entries} + arrays(coo) + Arguments{back.values, back.ld});
    EXPECT_TRUE(same(back.read(), source.dense()));
  });
}

/// The magnitude that so many percent of the values do not exceed.
double percentile(const Numbers& values, double percentage) {
  std::multiset<double> magnitudes;
  for (const Number value : values) magnitudes.insert(std::abs(value));
  const auto rank = static_cast<Index>(std::ceil(static_cast<double>(values.size()) * percentage / 100)) - 1;
  return values.empty() ? 0 : *std::next(magnitudes.begin(), std::max<Index>(rank, 0));
}

TEST(SparsePruning, ByThresholdAndByPercentage) {
  for_trials(64, [](Trial& t) {
    if (t.is_complex()) return;
    Entries source = t.entries(t.size(), t.size()).merged();
    for (Entry& x : source.list) x.value *= t.random.integer(1, 4000) / 64.0;
    const SparseOperand a = t.csr(source, t.random.integer(0, 1));
    const DenseOperand dense = t.operand(source.dense());
    const Arguments from_csr = Arguments{a.rows, a.columns, a.entries} + arrays(a);
    const Arguments from_dense{a.rows, a.columns, dense.values, dense.ld};
    const auto check = [&](const Routines& count, const Routines& fill, const Arguments& head, const Arguments& last,
                           double bound) {
      SparseOperand c = t.csr({a.rows, a.columns});
      const Array total = t.count();
      t.call(count, head + Arguments{c.descr, c.major, total} + last);
      t.make_room(c, total.integers()[0]);
      Arguments result = arrays(c);
      if (c.entries == 0) result[1] = result[3] = nullptr;
      if (c.entries > 0 || !t.probes) t.call(fill, head + result + last);
      EXPECT_EQ(c.read(), source.where([&](const Entry& x) { return std::abs(x.value) > bound; }));
    };
    const double bound = t.random.among({0.0, 7.0, 30.5});
    const Array threshold = t.scalar(bound);
    const Arguments no_buffer{any(nullptr)};
    check(SPARSE_REAL(pruneCsr2csrNnz), SPARSE_REAL(pruneCsr2csr), from_csr + Arguments{threshold}, no_buffer, bound);
    check(ROCSPARSE_REAL(prune_dense2csr_nnz), ROCSPARSE_REAL(prune_dense2csr), from_dense + Arguments{threshold},
          no_buffer, bound);

    const double percentage = t.random.among({0.0, 25.0, 50.0, 93.75, 100.0});
    const auto info = make(hipsparseCreatePruneInfo, hipsparseDestroyPruneInfo);
    const Arguments last{info, any(nullptr)};
    check(ROCSPARSE_REAL(prune_csr2csr_nnz_by_percentage), ROCSPARSE_REAL(prune_csr2csr_by_percentage),
          from_csr + Arguments{percentage}, last, percentile(a.values.numbers(), percentage));
    check(SPARSE_REAL(pruneDense2csrNnzByPercentage), SPARSE_REAL(pruneDense2csrByPercentage),
          from_dense + Arguments{percentage}, last, percentile(source.dense().values, percentage));
    EXPECT_EQ(t.status(ROCSPARSE_REAL(prune_csr2csr_nnz_by_percentage),
                       from_csr + Arguments{101.0, a.descr, t.ints(Integers(a.rows + 1)), t.count()} + last),
              rocsparse_status_invalid_value);
  });
}

void check_colouring(Trial& t, Entries graph) {
  for (const Entry& edge : graph.after(transposed).list) graph.list.push_back(edge);
  const SparseOperand a = t.csr(graph);
  const auto info = make(hipsparseCreateColorInfo, hipsparseDestroyColorInfo);
  const Array colours = t.ints(Integers(a.rows, -7));
  const Array order = t.ints(Integers(a.rows, -7));
  const double fraction = 1;
  int count = -7;
  t.call(SPARSE_TYPED(csrcolor),
         Arguments{a.rows, a.entries} + arrays(a) + Arguments{&fraction, &count, colours, any(order), info});
  const Integers found = colours.integers();
  for (const Entry& edge : graph.list) EXPECT_TRUE(edge.row == edge.column || found[edge.row] != found[edge.column]);
  const std::set<Index> used(found.begin(), found.end());
  EXPECT_TRUE(std::ssize(used) == count && (used.empty() || (*used.begin() == 0 && *used.rbegin() == count - 1)));
  Integers expected;
  for (int row = 0; row < a.rows; ++row) expected.push_back(row);
  std::ranges::stable_sort(expected, {}, [&](Index row) { return found[row]; });
  EXPECT_EQ(order.integers(), expected);
}

TEST(SparseColouring, NeighboursDiffer) {
  for_trials(16, [](Trial& t) {
    const int m = t.size();
    check_colouring(t, t.entries(m, m));
  });
  Trial t(5);
  check_colouring(t, t.entries(150, 150, 40'000));  // It needs more colours than a word has bits.
}

}  // namespace
}  // namespace sheaf::test::sparse
