// Products, solves and factorisations in BSR and general BSR, through both libraries.
#include "support/block_operand.hpp"
#include "support/checked.hpp"

namespace sheaf::test::sparse {
namespace {

void check_vector_product(Trial& t, const BlockOperand& a, Op op) {
  const Entries used = a.read().after(op);
  const Number alpha = t.factor();
  const Number beta = t.factor();
  const Dense x = t.dense(used.columns, 1);
  const Dense y = t.before(beta, used.rows, 1);
  const Array result = t.array(y.values);
  const std::array held{t.scalar(alpha), t.array(x.values), t.scalar(beta)};
  const Arguments matrix =
      Arguments{a.pattern.rows, a.pattern.columns, a.pattern.entries, held[0]} + a.arrays() + Arguments{a.shape.rows};
  const Arguments vectors{held[1], held[2], result};
  const Arguments options{a.shape.direction(), in_rocsparse(op)};
  if (a.shape.rows != a.shape.columns) {
    t.call(ROCSPARSE_TYPED(gebsrmv), options + matrix + Arguments{a.shape.columns} + vectors);
  } else if (t.random.coin()) {
    t.call(ROCSPARSE_TYPED(bsrmv), options + matrix + Arguments{any(nullptr)} + vectors);
  } else {
    t.call(SPARSE_TYPED(bsrmv), Arguments{a.shape.direction(), op} + matrix + vectors);
  }
  EXPECT_EQ(result.numbers(), combined(alpha, used * x, beta, y).values);
}

TEST(SparseBlocks, EverySideTimesAVector) {
  for (int side = 1; side <= 33; ++side) {
    for (int number = 4; number < 20; ++number) {
      SCOPED_TRACE(testing::Message() << "side " << side << ", trial " << number);
      Trial t(16 * side + number);
      const int blocks = 2 + 60 / side;
      check_vector_product(
          t, {t, t.entries(blocks, blocks + 1, (1 + number) * blocks / 3), {side, side, number / 8 % 2 == 0}}, plain);
    }
  }
}

TEST(SparseBlocks, TimesDenseOperands) {
  for_trials(48, [](Trial& t) {
    Shape shape = any_square(t);
    if (t.random.coin()) shape.columns = t.random.integer(1, 9);
    const BlockOperand a = any_blocks(t, few_blocks(t, shape.rows), few_blocks(t, shape.columns), shape);
    const Op op = t.op();
    check_vector_product(t, a, op);

    const Entries used = a.read().after(op);
    const Op op_b = t.op();
    const Number alpha = t.factor();
    const Number beta = t.factor();
    const Dense right = t.dense(used.columns, few_blocks(t, 8));
    const Dense before = t.before(beta, used.rows, right.columns);
    const DenseOperand b = t.operand(right.after(op_b));
    const DenseOperand c = t.operand(before);
    const std::array scalars{t.scalar(alpha), t.scalar(beta)};
    const Arguments matrix = Arguments{a.pattern.rows, c.columns, a.pattern.columns, a.pattern.entries, scalars[0]} +
                             a.arrays() + Arguments{shape.rows};
    const Arguments dense{b.values, b.ld, scalars[1], c.values, c.ld};
    if (shape.rows == shape.columns) {
      t.call(SPARSE_TYPED(bsrmm), Arguments{shape.direction(), op, op_b} + matrix + dense);
    } else {
      t.call(ROCSPARSE_TYPED(gebsrmm), Arguments{shape.direction(), in_rocsparse(op), in_rocsparse(op_b)} + matrix +
                                           Arguments{shape.columns} + dense);
    }
    EXPECT_TRUE(same(c.read(), combined(alpha, used * right, beta, before)));
  });
}

TEST(SparseBlocks, AMaskChoosesRowsWhichMayEndEarly) {
  for_trials(32, [](Trial& t) {
    const Shape shape = any_square(t);
    const int m = 1 + few_blocks(t, shape.rows);
    const BlockOperand a = any_blocks(t, m, m + 1, shape);
    Integers starts = a.pattern.major.integers(t.base);
    Integers ends(starts.begin() + 1, starts.end());
    starts.pop_back();
    const Entries all = a.read();
    const Dense x = t.dense(all.columns, 1);
    const Dense y = t.dense(all.rows, 1);
    const Number alpha = t.number();
    const Number beta = t.number();
    Dense expected = y;
    Integers mask;
    for (int row = m - 1; row >= 0; row -= 2) {
      mask.push_back(row);
      if (ends[row] > starts[row] && t.random.coin()) --ends[row];
      for (int i = row * shape.rows; i < (row + 1) * shape.rows; ++i) expected(i, 0) *= beta;
      for (Index at = starts[row] * shape.size(); at < ends[row] * shape.size(); ++at) {
        expected(all.list[at].row, 0) += alpha * all.list[at].value * x(all.list[at].column, 0);
      }
    }
    const Array result = t.array(y.values);
    t.call(SPARSE_TYPED(bsrxmv),
           {shape.direction(), plain, mask.size(), m, m + 1, a.pattern.entries, t.scalar(alpha), a.pattern.descr,
            a.values, t.ints(mask, t.base), t.ints(starts, t.base), t.ints(ends, t.base), a.pattern.minor, shape.rows,
            t.array(x.values), t.scalar(beta), result});
    EXPECT_EQ(result.numbers(), expected.values);
  });
}

TEST(SparseBlocks, SumsAndProducts) {
  for_trials(32, [](Trial& t) {
    const Shape shape = any_square(t);
    const int m = few_blocks(t, 2 * shape.rows);
    const int n = few_blocks(t, 2 * shape.rows);
    const int k = few_blocks(t, 2 * shape.rows);
    const std::array given{any_blocks(t, m, k, shape), any_blocks(t, k, n, shape), any_blocks(t, m, n, shape),
                           any_blocks(t, m, n, shape)};
    const auto pattern = [&](int i) {
      const SparseOperand& x = given.at(i).pattern;
      return Arguments{x.descr, x.entries, x.major, x.minor};
    };
    const auto whole = [&](int i) {
      Arguments listed = pattern(i);
      listed.insert(listed.begin() + 2, given.at(i).values);
      return listed;
    };
    const Number alpha = t.number();
    const Number beta = t.number();
    const std::array scalars{t.scalar(alpha), t.scalar(beta)};
    const Array total = t.count();
    BlockOperand c(t, {m, n}, shape);
    const auto filled = [&] {
      c.make_room(t, total.integers()[0]);
      return Arguments{c.pattern.descr, c.values, c.pattern.major, c.pattern.minor};
    };
    const auto check = [&](const Dense& first) {
      EXPECT_EQ(positions(c.pattern.read()), positions(c.pattern.read().merged()));
      EXPECT_TRUE(same(c.read().dense(), combined(alpha, first, beta, given[2].read().dense())));
    };
    const Arguments counted{c.pattern.descr, c.pattern.major, total};

    Arguments sizes{shape.direction(), m, n, shape.rows};
    t.call(ROCSPARSE(bsrgeam_nnzb), sizes + pattern(3) + pattern(2) + counted);
    t.call(ROCSPARSE_TYPED(bsrgeam),
           sizes + Arguments{scalars[0]} + whole(3) + Arguments{scalars[1]} + whole(2) + filled());
    check(given[3].read().dense());

    const auto info = make(rocsparse_create_mat_info, rocsparse_destroy_mat_info);
    const Arguments last{info, any(nullptr)};
    sizes = {shape.direction(), in_rocsparse(plain), in_rocsparse(plain), m, n, k, shape.rows};
    t.buffer(ROCSPARSE_TYPED(bsrgemm_buffer_size), sizes + Arguments{any(scalars[0])} + pattern(0) + pattern(1) +
                                                       Arguments{any(scalars[1])} + pattern(2) + Arguments{info});
    t.call(ROCSPARSE(bsrgemm_nnzb), sizes + pattern(0) + pattern(1) + pattern(2) + counted + last);
    t.call(ROCSPARSE_TYPED(bsrgemm),
           sizes + Arguments{scalars[0]} + whole(0) + whole(1) + Arguments{scalars[1]} + whole(2) + filled() + last);
    check(given[0].read() * given[1].read().dense());
  });
}

/// Hermitian, diagonally dominant, and sorted.
BlockOperand definite(Trial& t) {
  const Shape shape = any_square(t);
  const int m = few_blocks(t, 2 * shape.rows);
  Entries blocks = t.entries(m, m, m);
  for (const Entry& block : blocks.after(transposed).list) blocks.list.push_back(block);
  BlockOperand a(t, dominant(blocks).merged(), shape);
  Entries lower = a.read().where([](const Entry& x) { return x.row > x.column; });
  for (const Entry& entry : lower.after(conjugated).list) lower.list.push_back(entry);
  a.assign(dominant(lower).dense());
  return a;
}

TEST(SparseBlocks, TriangularSolves) {
  for_trials(32, [](Trial& t) {
    const BlockOperand a = definite(t);
    const bool is_upper = t.random.coin();
    ok(hipsparseSetMatFillMode(a.pattern.descr.get(), static_cast<hipsparseFillMode_t>(is_upper)));
    const Op op = t.op();
    const Entries used =
        a.read().where([&](const Entry& x) { return is_upper ? x.row <= x.column : x.row >= x.column; }).after(op);
    const Number alpha = t.number();
    const Array scalar = t.scalar(alpha);

    Dense solution = t.dense(used.rows, 1);
    const DenseOperand y = t.operand(t.before(0, used.rows, 1));
    const auto own = make(hipsparseCreateBsrsv2Info, hipsparseDestroyBsrsv2Info);
    Arguments sizes{a.shape.direction(), op, a.pattern.rows, a.pattern.entries};
    Arguments matrix = a.arrays() + Arguments{a.shape.rows, own};
    const Arguments last{0, any(nullptr)};
    t.buffer<int>(SPARSE_TYPED(bsrsv2_bufferSize), sizes + matrix);
    t.call(SPARSE_TYPED(bsrsv2_analysis), sizes + matrix + last);
    t.call(SPARSE_TYPED(bsrsv2_solve),
           sizes + Arguments{scalar} + matrix + Arguments{t.array((used * solution).values), y.values} + last);
    EXPECT_TRUE(same(y.read(), combined(alpha, solution, 0, {}), t.tolerance()));

    const Op op_x = t.random.among({plain, transposed});
    solution = t.dense(used.rows, few_blocks(t, 8));
    const DenseOperand b = t.operand((used * solution).after(op_x));
    const DenseOperand x = t.operand(t.before(0, b.rows, b.columns));
    const auto info = make(rocsparse_create_mat_info, rocsparse_destroy_mat_info);
    sizes = {a.shape.direction(), in_rocsparse(op), in_rocsparse(op_x),
             a.pattern.rows,      solution.columns, a.pattern.entries};
    matrix.back() = info;
    t.call(ROCSPARSE_TYPED(bsrsm_analysis), sizes + matrix + Arguments{0} + last);
    t.call(ROCSPARSE_TYPED(bsrsm_solve),
           sizes + Arguments{scalar} + matrix + Arguments{b.values, b.ld, x.values, x.ld} + last);
    EXPECT_TRUE(same(x.read().after(op_x), combined(alpha, solution, 0, {}), t.tolerance()));
  });
}

/// The product of incomplete factors is the matrix, wherever that has an element.
TEST(SparseBlocks, IncompleteFactors) {
  for_trials(32, [](Trial& t) {
    const BlockOperand a = definite(t);
    const Dense matrix = a.read().dense();
    const auto check = [&](const Entries& left, const Entries& right) {
      const Dense product = left * right.dense();
      Dense found = matrix;
      for (const Entry& at : a.read().list) found(at.row, at.column) = product(at.row, at.column);
      EXPECT_TRUE(same(found, matrix, t.tolerance()));
    };
    const Arguments given =
        Arguments{a.shape.direction(), a.pattern.rows, a.pattern.entries} + a.arrays() + Arguments{a.shape.rows};
    const auto own = make(hipsparseCreateBsrilu02Info, hipsparseDestroyBsrilu02Info);
    t.call(SPARSE_TYPED(bsrilu02_analysis), given + Arguments{own, 0, any(nullptr)});
    t.call(SPARSE_TYPED(bsrilu02), given + Arguments{own, 0, any(nullptr)});
    Entries lower = a.read().where([](const Entry& x) { return x.row > x.column; });
    for (int i = 0; i < lower.rows; ++i) lower.list.push_back({i, i, 1});
    check(lower, a.read().where([](const Entry& x) { return x.row <= x.column; }));

    a.assign(matrix);
    const auto info = make(rocsparse_create_mat_info, rocsparse_destroy_mat_info);
    t.call(ROCSPARSE_TYPED(bsric0_analysis), given + Arguments{info, 0, 0, any(nullptr)});
    t.call(ROCSPARSE_TYPED(bsric0), given + Arguments{info, 0, any(nullptr)});
    lower = a.read().where([](const Entry& x) { return x.row >= x.column; });
    check(lower, lower.after(conjugated));
  });
}

TEST(SparseBlocks, AZeroPivotIsReportedByItsBlockRow) {
  for (int number = 4; number < 12; ++number) {
    Trial t(number);
    const BlockOperand a(t, {3, 3, {{0, 0, 0}, {1, 1, 0}, {2, 2, 0}}}, {4, 4, true});
    Dense diagonal{12, 12};
    for (int i = 0; i < 12; ++i) diagonal(i, i) = i == 9 ? 0 : 1;
    a.assign(diagonal);
    const auto info = make(hipsparseCreateBsrilu02Info, hipsparseDestroyBsrilu02Info);
    t.call(SPARSE_TYPED(bsrilu02), Arguments{0, 3, 3} + a.arrays() + Arguments{4, info, 0, nullptr});
    const Array position = t.count();
    EXPECT_EQ(t.status(SPARSE(Xbsrilu02_zeroPivot), {info, position}), HIPSPARSE_STATUS_ZERO_PIVOT);
    EXPECT_EQ(position.integers(t.base), Integers{2});
    EXPECT_TRUE(
        refuses(t.status(ROCSPARSE_TYPED(bsrilu0), Arguments{0, 3, 3} + a.arrays() + Arguments{0, info, 0, nullptr}),
                int{rocsparse_status_invalid_size}, "a block is 0 by 0"));
  }
}

}  // namespace
}  // namespace sheaf::test::sparse
