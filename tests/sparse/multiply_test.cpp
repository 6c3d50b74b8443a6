// Sparse vectors and matrices with dense ones.
#include "support/sparse_trial.hpp"

namespace sheaf::test::sparse {
namespace {

/// A sparse x and a dense y of one size.
struct VectorPair {
  explicit VectorPair(Trial& t, bool is_generic)
      : size(t.size()), x(t.entries(size, 1).merged()), y(t.dense(size, 1)), on_device(t.operand(y)) {
    Integers rows;
    Numbers numbers;
    for (const Entry& entry : x.list) rows.push_back(entry.row + t.base), numbers.push_back(entry.value);
    const bool is_wide = is_generic && t.random.coin();
    at = Array(is_wide ? Element::int64 : Element::int32, rows);
    values = t.array(numbers);
    void* made = nullptr;
    ok(hipsparseCreateSpVec(&made, size, x.size(), at.data(), values.data(),
                            is_wide ? HIPSPARSE_INDEX_64I : HIPSPARSE_INDEX_32I,
                            static_cast<hipsparseIndexBase_t>(t.base), t.type));
    vector = {made, hipsparseDestroySpVec};
  }

  /// Applies `step(x, y)` to the pairs on the host, and compares.
  void expect(const std::function<void(Number&, Number&)>& step) {
    Numbers numbers;
    for (Entry& entry : x.list) step(entry.value, y(entry.row, 0)), numbers.push_back(entry.value);
    EXPECT_EQ(values.numbers(), numbers);
    EXPECT_TRUE(same(on_device.read(), y));
  }

  Numbers dot(Op op) const { return (x.after(op) * y).values; }

  int size;
  Entries x;
  Dense y;
  DenseOperand on_device;
  Array at;
  Array values;
  std::shared_ptr<void> vector;
};

TEST(SparseVectors, AsArrays) {
  for_trials(48, [](Trial& t) {
    VectorPair v(t, false);
    const int nnz = v.x.size();
    const Array& y = v.on_device.values;
    const Number c = t.factor();
    const Number s = t.number();
    const Array result = t.scalar(not_a_number);
    t.call(SPARSE_TYPED(doti), {nnz, v.values, v.at, y, result, t.base});
    EXPECT_EQ(result.numbers(), v.dot(transposed));
    if (t.is_complex()) {
      t.call({Routine(hipsparseCdotci), Routine(hipsparseZdotci)}, {nnz, v.values, v.at, y, result, t.base});
      EXPECT_EQ(result.numbers(), v.dot(conjugated));
    } else {
      t.call({Routine(hipsparseSroti), Routine(hipsparseDroti)},
             {nnz, v.values, v.at, y, t.scalar(c), t.scalar(s), t.base});
      v.expect([&](Number& a, Number& b) { a = c * a + s * std::exchange(b, c * b - s * a); });
    }
    t.call(SPARSE_TYPED(axpyi), {nnz, t.scalar(c), v.values, v.at, y, t.base});
    v.expect([&](Number& a, Number& b) { b += c * a; });
    t.call(SPARSE_TYPED(gthrz), {nnz, y, v.values, v.at, t.base});
    v.expect([](Number& a, Number& b) { a = std::exchange(b, 0); });
    t.call(SPARSE_TYPED(sctr), {nnz, v.values, v.at, y, t.base});
    v.expect([](Number& a, Number& b) { b = a; });
    v.values.assign(Numbers(nnz, not_a_number));
    t.call(SPARSE_TYPED(gthr), {nnz, y, v.values, v.at, t.base});
    v.expect([](Number& a, Number& b) { a = b; });
  });
}

TEST(SparseVectors, AsDescriptors) {
  for_trials(48, [](Trial& t) {
    VectorPair v(t, true);
    const auto& y = v.on_device.vector;
    const Op op = t.op();
    const Array result = t.scalar(not_a_number);
    const Arguments dot{op, v.vector, y, result, t.type};
    t.call(SPARSE(SpVV), dot + Arguments{any(t.buffer(SPARSE(SpVV_bufferSize), dot))});
    EXPECT_EQ(result.numbers(), v.dot(op == plain ? transposed : op));

    const Number c = t.number();
    const Number s = t.factor();
    t.call(SPARSE(Rot), {t.scalar(c), t.scalar(s), v.vector, y});
    v.expect([&](Number& a, Number& b) { a = c * a + s * std::exchange(b, c * b - s * a); });
    t.call(SPARSE(Gather), {y, v.vector});
    v.expect([](Number& a, Number& b) { a = b; });
    v.y = t.before(s, v.size, 1);
    v.on_device.values.assign(v.y.values);
    t.call(SPARSE(Axpby), {t.scalar(c), v.vector, t.scalar(s), y});
    v.y = combined(c, v.x.dense(), s, v.y);
    v.expect([](Number& /*a*/, Number& /*b*/) {});
    v.y = t.dense(v.size, 1);
    v.on_device.values.assign(v.y.values);
    t.call(SPARSE(Scatter), {v.vector, y});
    v.expect([](Number& a, Number& b) { b = a; });
  });
}

TEST(SparseVectors, ALongDotProduct) {
  Trial t(5);
  const int size = 100'003;
  Integers at(size);
  for (int i = 0; i < size; ++i) at[i] = Index{i} * 7 % size;
  const Dense x = t.dense(size, 1);
  const Dense y = t.dense(size, 1);
  Number expected = 0;
  for (int i = 0; i < size; ++i) expected += x(i, 0) * y(at[i], 0);
  const Array result = t.scalar(0);
  t.call(SPARSE_TYPED(doti), {size, t.array(x.values), t.ints(at, t.base), t.array(y.values), result, t.base});
  EXPECT_EQ(result.numbers(), Numbers{expected});
}

/// The scalars and the result of C = alpha X + beta C.
struct Update {
  Update(Trial& t, int rows, int columns, bool by_rows = false)
      : alpha_value(t.factor()),
        beta_value(t.factor()),
        old(t.before(beta_value, rows, columns)),
        alpha(t.scalar(alpha_value)),
        beta(t.scalar(beta_value)),
        c(t.operand(old, by_rows)) {}

  testing::AssertionResult added(const Dense& x) const {
    return same(c.read(), combined(alpha_value, x, beta_value, old));
  }

  Number alpha_value;
  Number beta_value;
  Dense old;
  Array alpha;
  Array beta;
  DenseOperand c;
};

TEST(SparseMultiply, Csrmv) {
  for_trials(128, [](Trial& t) {
    const auto kind = static_cast<hipsparseMatrixType_t>(t.random.integer(0, 3));
    const bool is_mirrored = kind == HIPSPARSE_MATRIX_TYPE_SYMMETRIC || kind == HIPSPARSE_MATRIX_TYPE_HERMITIAN;
    const int m = t.size();
    const int n = is_mirrored ? m : t.size();
    Entries stored = t.entries(m, n).where([&](const Entry& x) { return !is_mirrored || x.row >= x.column; });
    for (Entry& x : stored.list) x.value = is_mirrored && x.row == x.column ? x.value.real() : x.value;
    Entries whole = stored;
    for (const Entry& x : stored.after(kind == HIPSPARSE_MATRIX_TYPE_HERMITIAN ? conjugated : transposed).list) {
      if (is_mirrored && x.row != x.column) whole.list.push_back(x);
    }
    const Op op = t.op();
    const Dense matrix = whole.dense().after(op);
    const Dense x = t.dense(matrix.columns, 1);
    const SparseOperand a = t.csr(stored);
    ok(hipsparseSetMatType(a.descr.get(), kind));
    const Update y(t, matrix.rows, 1);
    t.call(SPARSE_TYPED(csrmv),
           {op, m, n, a.entries, y.alpha, a.descr, a.values, a.major, a.minor, t.array(x.values), y.beta, y.c.values});
    EXPECT_TRUE(y.added(matrix * x));
  });
}

TEST(SparseMultiply, CsrmmAndGemmi) {
  for_trials(96, [](Trial& t) {
    const auto [m, n, k] = std::array{t.size(), t.size(), t.size()};
    const Entries stored = t.entries(m, k);
    const SparseOperand a = t.csr(stored);
    for (const bool has_op_b : {false, true}) {
      const Op op_a = t.op();
      const Op op_b = has_op_b ? t.op() : plain;
      const Dense matrix = stored.dense().after(op_a);
      const Dense right = t.dense(matrix.columns, n);
      const DenseOperand b = t.operand(right.after(op_b));
      const Update c(t, matrix.rows, n);
      const Arguments rest{m,       n,       k,        a.entries, c.alpha, a.descr,    a.values,
                           a.major, a.minor, b.values, b.ld,      c.beta,  c.c.values, c.c.ld};
      if (has_op_b) t.call(SPARSE_TYPED(csrmm2), Arguments{op_a, op_b} + rest);
      if (!has_op_b) t.call(SPARSE_TYPED(csrmm), Arguments{op_a} + rest);
      EXPECT_TRUE(c.added(matrix * right));
    }

    const SparseOperand columns = t.csr(stored, 0);
    const Dense left = t.dense(n, k);
    const DenseOperand dense = t.operand(left);
    const Update c(t, n, m);
    t.call(SPARSE_TYPED(gemmi), {n, m, k, a.entries, c.alpha, dense.values, dense.ld, columns.values, columns.major,
                                 columns.minor, c.beta, c.c.values, c.c.ld});
    EXPECT_TRUE(c.added(left * stored.dense().after(transposed)));
  });
}

TEST(SparseMultiply, Gemvi) {
  for_trials(48, [](Trial& t) {
    const VectorPair v(t, false);
    const Op op = t.op();
    const Dense matrix = t.dense(t.size(), v.size);
    const DenseOperand a = t.operand(matrix.after(op));
    const Update y(t, matrix.rows, 1);
    const Array buffer = t.buffer<int>(SPARSE_TYPED(gemvi_bufferSize), {op, a.rows, a.columns, v.x.size()});
    t.call(SPARSE_TYPED(gemvi), {op, a.rows, a.columns, y.alpha, a.values, a.ld, v.x.size(), v.values, v.at, y.beta,
                                 y.c.values, t.base, any(buffer)});
    EXPECT_TRUE(y.added(matrix * v.x.dense()));
  });
}

void check_spmv(Trial& t, const Entries& matrix, Op op, hipsparseFormat_t format) {
  const Dense x = t.dense(matrix.columns, 1);
  const SparseOperand a = t.operand(matrix.after(op), format);
  const DenseOperand vector = t.operand(x);
  const Update y(t, matrix.rows, 1);
  const Arguments arguments{op, y.alpha, a.matrix, vector.vector, y.beta, y.c.vector, t.type, t.random.integer(0, 4)};
  const Array buffer = t.buffer(SPARSE(SpMV_bufferSize), arguments);
  t.call(SPARSE(SpMV_preprocess), arguments + Arguments{any(buffer)});
  t.call(SPARSE(SpMV), arguments + Arguments{any(buffer)});
  EXPECT_TRUE(y.added(matrix * x)) << "format " << format << ", op " << op;
}

void check_spmm(Trial& t, const Entries& matrix, int n, hipsparseFormat_t format) {
  const auto [op_a, op_b] = std::array{t.op(), t.op()};
  const Dense right = t.dense(matrix.columns, n);
  const SparseOperand a = t.operand(matrix.after(op_a), format);
  const DenseOperand b = t.operand(right.after(op_b), t.random.coin());
  const Update c(t, matrix.rows, n, t.random.coin());
  const Arguments arguments{
      op_a, op_b, c.alpha, a.matrix, b.matrix, c.beta, c.c.matrix, t.type, HIPSPARSE_SPMM_ALG_DEFAULT};
  const Array buffer = t.buffer(SPARSE(SpMM_bufferSize), arguments);
  t.call(SPARSE(SpMM_preprocess), arguments + Arguments{any(buffer)});
  t.call(SPARSE(SpMM), arguments + Arguments{any(buffer)});
  EXPECT_TRUE(c.added(matrix * right)) << "format " << format << ", ops " << op_a << op_b;
}

TEST(SparseMultiply, SpmvAndSpmmInEveryFormat) {
  for_trials(256, [](Trial& t) {
    const auto [m, k] = std::array{t.size(), t.size()};
    const Entries matrix = t.entries(m, k);
    const Op op = t.op();
    check_spmv(t, matrix, op, t.format());
    const int n = t.random.coin() ? 1 : t.size();
    check_spmm(t, matrix, n, t.format());
  });
}

// Rows from empty to far longer than a tile, in a band or anywhere, reach every way of sharing the work.
TEST(SparseMultiply, LargeAndUnevenMatrices) {
  with_threads(4, [] {
    for (int number = 4; number < 12; ++number) {
      Trial t(number);
      const int size = 20'000;
      Entries matrix{size, size};
      for (int row = 0; row < size; ++row) {
        const int length = row % 5000 == 77 ? 9000 : row / 3000 == 2 ? 0 : t.random.integer(0, 1 << row / 4000);
        for (int i = 0; i < length; ++i) {
          const int column =
              number % 3 == 0 ? std::max(0, row - t.random.integer(0, 50)) : t.random.integer(0, size - 1);
          matrix.list.push_back({row, column, t.number()});
        }
      }
      check_spmv(t, matrix, plain, HIPSPARSE_FORMAT_CSR);
      const auto format = static_cast<hipsparseFormat_t>(1 + number / 2 % 4);
      check_spmv(t, matrix, number % 2 == 0 ? conjugated : transposed, format);
      check_spmm(t, matrix, 5, format);
    }
  });
}

void check_batch(Trial& t, int count) {
  const auto [m, n, k] = std::array{7, 3, 5};
  const bool shares_a = t.random.integer(0, 2) == 0;
  const bool shares_b = !shares_a && t.random.coin();
  const auto format = t.random.among({HIPSPARSE_FORMAT_CSR, HIPSPARSE_FORMAT_COO});
  const Op op = t.op();
  const Dense right = t.dense(k, n * count);
  Dense expected{m, n * count};
  Integers major;
  Integers minor;
  Numbers values;
  Entries matrix{m, k};
  for (int member = 0; member < count; ++member) {
    if (member == 0 || !shares_a) matrix = t.entries(m, k, 11);
    const auto first = right.values.begin() + (shares_b ? 0 : member * k * n);
    std::ranges::copy((matrix * Dense{k, n, {first, first + k * n}}).values, &expected(0, member * n));
    const Entries one = matrix.after(op).by_rows();
    for (const Entry& entry : one.list) {
      if (format == HIPSPARSE_FORMAT_COO) major.push_back(entry.row);
      minor.push_back(entry.column), values.push_back(entry.value);
    }
    for (int row = 0; row <= one.rows && format == HIPSPARSE_FORMAT_CSR; ++row) {
      major.push_back(std::ranges::lower_bound(one.list, row, {}, &Entry::row) - one.list.begin());
    }
  }
  const Array rows = t.ints(major, t.base);
  const Array columns = t.ints(minor, t.base);
  const Array numbers = t.array(values);
  const auto [stored_m, stored_k] = op == plain ? std::pair(m, k) : std::pair(k, m);
  const auto base = static_cast<hipsparseIndexBase_t>(t.base);
  const DenseOperand b = t.operand(right);
  const Update c(t, m, n * count);
  std::array<void*, 3> made{};
  if (format == HIPSPARSE_FORMAT_CSR) {
    ok(hipsparseCreateCsr(&made[0], stored_m, stored_k, 11, rows.data(), columns.data(), numbers.data(),
                          HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_32I, base, t.type));
    ok(hipsparseCsrSetStridedBatch(made[0], shares_a ? 1 : count, stored_m + 1, 11));
  } else {
    ok(hipsparseCreateCoo(&made[0], stored_m, stored_k, 11, rows.data(), columns.data(), numbers.data(),
                          HIPSPARSE_INDEX_32I, base, t.type));
    ok(hipsparseCooSetStridedBatch(made[0], shares_a ? 1 : count, 11));
  }
  ok(hipsparseCreateDnMat(&made[1], k, n, b.ld, b.values.data(), t.type, HIPSPARSE_ORDER_COL));
  ok(hipsparseCreateDnMat(&made[2], m, n, c.c.ld, c.c.values.data(), t.type, HIPSPARSE_ORDER_COL));
  const Arguments arguments{op, plain, c.alpha, made[0], made[1], c.beta, made[2], t.type, 0, any(nullptr)};
  ok(hipsparseDnMatSetStridedBatch(made[1], shares_b ? 1 : count, b.ld * n));
  EXPECT_EQ(t.status(SPARSE(SpMM), arguments), HIPSPARSE_STATUS_INVALID_VALUE);
  ok(hipsparseDnMatSetStridedBatch(made[2], count, c.c.ld * n));
  t.call(SPARSE(SpMM), arguments);
  EXPECT_TRUE(c.added(expected));
  ok(hipsparseDestroySpMat(made[0])), ok(hipsparseDestroyDnMat(made[1])), ok(hipsparseDestroyDnMat(made[2]));
}

TEST(SparseMultiply, BatchesOfEachOperand) {
  for_trials(32, [](Trial& t) { check_batch(t, t.random.among({2, 40})); });
}

TEST(SparseMultiply, MoreMembersRowsOrColumnsThanAGridDimensionHolds) {
  constexpr int many = 65'539;
  Trial t(4);
  check_batch(t, many);
  for (const auto format : {HIPSPARSE_FORMAT_CSR, HIPSPARSE_FORMAT_CSC, HIPSPARSE_FORMAT_COO}) {
    check_spmm(t, t.entries(2, 3, 5), many, format);
    check_spmm(t, t.entries(many, 3, many), 2, format);
    check_spmv(t, t.entries(many, many, many), t.op(), format);
  }
}

TEST(SparseMultiply, Sddmm) {
  for_trials(96, [](Trial& t) {
    const auto [m, n, k] = std::array{t.size(), t.size(), t.size()};
    const auto [op_a, op_b] = std::array{t.op(), t.op()};
    const auto [alpha, beta] = std::array{t.factor(), t.factor()};
    const Dense left = t.dense(m, k);
    const Dense right = t.dense(k, n);
    const DenseOperand a = t.operand(left.after(op_a), t.random.coin());
    const DenseOperand b = t.operand(right.after(op_b), t.random.coin());
    const Entries sampled = t.entries(m, n);
    const SparseOperand c = t.operand(sampled, t.format());
    Entries expected = c.read();
    const Dense product = left * right;
    for (auto& [row, column, value] : expected.list) value = alpha * product(row, column) + beta * value;
    if (beta == 0.0) c.values.assign(Numbers(c.entries, not_a_number));
    const std::array scalars{t.scalar(alpha), t.scalar(beta)};
    const Arguments arguments{op_a, op_b, scalars[0], a.matrix, b.matrix, scalars[1], c.matrix, t.type, 0};
    const Array buffer = t.buffer(SPARSE(SDDMM_bufferSize), arguments);
    t.call(SPARSE(SDDMM_preprocess), arguments + Arguments{any(buffer)});
    t.call(SPARSE(SDDMM), arguments + Arguments{any(buffer)});
    EXPECT_TRUE(c.read() == expected);
  });
}

TEST(SparseMultiply, OperandsThatDoNotFitAreNamed) {
  Trial t(5);
  const SparseOperand a = t.csr(t.entries(3, 4, 6));
  const DenseOperand x = t.operand(t.dense(4, 1));
  const Array one = t.scalar(1);
  EXPECT_EQ(t.status(SPARSE(SpMV), {plain, one, a.matrix, x.vector, one, x.vector, t.type, 0, nullptr}),
            HIPSPARSE_STATUS_INVALID_VALUE);
  EXPECT_EQ(last_error(), "hipsparseSpMV: the result is 4 by 1, but must be 3 by 1");
  EXPECT_EQ(t.status(SPARSE(SpMV), {plain, one, a.matrix, x.vector, one, x.vector, HIP_R_32F, 0, nullptr}),
            HIPSPARSE_STATUS_NOT_SUPPORTED);
  EXPECT_EQ(t.status(SPARSE_TYPED(csrmm),
                     {plain, 3, 1, 4, 6, one, a.descr, a.values, a.major, a.minor, x.values, 3, one, x.values, 3}),
            HIPSPARSE_STATUS_INVALID_VALUE);
  EXPECT_EQ(last_error(), "hipsparseDcsrmm: ldb is 3, but B has 4 rows");
}

TEST(SparseMultiply, ReplaysOnNewValuesWithTheSameBits) {
  Trial t(13);
  const Entries matrix = t.entries(300, 300, 9000);
  const SparseOperand a = t.csr(matrix);
  const DenseOperand x = t.operand(t.dense(300, 1));
  const std::array scalars{t.scalar(1), t.scalar(0)};
  const Stream stream;
  ok(hipsparseSetStream(t.handle, stream));
  for (const Op op : {transposed, plain}) {
    const DenseOperand y = t.operand(t.dense(300, 1));
    const Replay replay(stream, [&] {
      t.call(SPARSE(SpMV), {op, scalars[0], a.matrix, x.vector, scalars[1], y.vector, t.type, 0, nullptr});
    });
    const Dense fresh = t.dense(300, 1);
    x.values.assign(fresh.values);
    replay();
    EXPECT_TRUE(same(y.read(), matrix.after(op) * fresh));
    if (op != plain) continue;
    const auto sensitive = order_sensitive<double>(a.entries);
    a.values.assign({sensitive.begin(), sensitive.end()});
    with_threads(1, std::ref(replay));
    const Dense first = y.read();
    with_threads(3, std::ref(replay));
    EXPECT_TRUE(same(y.read(), first));
  }
}

}  // namespace
}  // namespace sheaf::test::sparse
