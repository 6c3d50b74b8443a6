// Triangular solves, incomplete factorisations and banded systems. A right-hand side is made from a known solution.
#include <map>

#include "support/sparse_trial.hpp"

namespace sheaf::test::sparse {
namespace {

constexpr auto policy = HIPSPARSE_SOLVE_POLICY_USE_LEVEL;

/// A stored matrix, of which a solve uses one triangle. With a unit diagonal the other entries are made small.
struct Triangular {
  Triangular(Trial& t, const Entries& entries)
      : fill(static_cast<hipsparseFillMode_t>(t.random.coin())),
        diagonal(static_cast<hipsparseDiagType_t>(t.random.coin())),
        op(t.op()),
        stored(dominant(entries)),
        used(stored) {
    const bool is_unit = diagonal == HIPSPARSE_DIAG_TYPE_UNIT;
    for (Entry& entry : stored.list) entry.value /= is_unit ? 128 : 1;
    used = stored.where([&](const Entry& x) {
      return x.row == x.column ? !is_unit : (x.row > x.column) == (fill == HIPSPARSE_FILL_MODE_LOWER);
    });
    for (int i = 0; i < used.rows && is_unit; ++i) used.list.push_back({i, i, 1});
    used = used.after(op);
  }

  SparseOperand describe(const SparseOperand& a) const {
    ok(hipsparseSetMatFillMode(a.descr.get(), fill));
    ok(hipsparseSetMatDiagType(a.descr.get(), diagonal));
    ok(hipsparseSpMatSetAttribute(a.matrix.get(), HIPSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    ok(hipsparseSpMatSetAttribute(a.matrix.get(), HIPSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
    return a;
  }

  hipsparseFillMode_t fill;
  hipsparseDiagType_t diagonal;
  Op op;
  Entries stored;
  Entries used;
};

Arguments arrays(const SparseOperand& a) { return {a.descr, a.values, a.major, a.minor}; }

/// The zero-based row of the first zero pivot, or -1.
Index pivot(Trial& t, const Routines& routine, const std::shared_ptr<void>& info) {
  const Array position = t.count();
  const auto status = t.status(routine, {info, position});
  const Index found = position.integers()[0];
  EXPECT_EQ(status, found == -1 ? HIPSPARSE_STATUS_SUCCESS : HIPSPARSE_STATUS_ZERO_PIVOT);
  if (found == -1) t.call(routine, {info, position});
  return found == -1 ? -1 : found - t.base;
}

/// The analysis sees no values, as when it comes before a factorisation.
void check_csrsv2(Trial& t, const Triangular& matrix) {
  const SparseOperand a = matrix.describe(t.csr(matrix.stored));
  const Numbers values = a.values.numbers();
  const auto info = make(hipsparseCreateCsrsv2Info, hipsparseDestroyCsrsv2Info);
  const Arguments shape{matrix.op, a.rows, a.entries};
  const Arguments operands = arrays(a) + Arguments{info};
  t.buffer<int>(SPARSE_TYPED(csrsv2_bufferSize), shape + operands);
  const Array buffer = t.buffer(SPARSE_TYPED(csrsv2_bufferSizeExt), shape + operands);
  a.values.assign(Numbers(a.entries, not_a_number));
  t.call(SPARSE_TYPED(csrsv2_analysis), shape + operands + Arguments{policy, any(buffer)});
  a.values.assign(values);

  const Number alpha = t.number();
  const Dense solution = t.dense(a.rows, 1);
  const DenseOperand f = t.operand(matrix.used * solution);
  const DenseOperand x = t.random.coin() ? f : t.operand(t.before(0, a.rows, 1));
  const Array scalar = t.scalar(alpha);
  t.call(SPARSE_TYPED(csrsv2_solve),
         shape + Arguments{scalar} + operands + Arguments{f.values, x.values, policy, any(buffer)});
  EXPECT_TRUE(same(x.read(), combined(alpha, solution, 0, {}), t.tolerance()));
  EXPECT_EQ(pivot(t, SPARSE(Xcsrsv2_zeroPivot), info), -1);
}

void check_csrsm2(Trial& t, const Triangular& matrix, int columns) {
  const SparseOperand a = matrix.describe(t.csr(matrix.stored));
  const auto info = make(hipsparseCreateCsrsm2Info, hipsparseDestroyCsrsm2Info);
  const Op op_b = t.op();
  const Number alpha = t.number();
  const Array scalar = t.scalar(alpha);
  const Dense solution = t.dense(a.rows, columns);
  const DenseOperand b = t.operand((matrix.used * solution).after(op_b));
  const Arguments arguments = Arguments{any(0), matrix.op, op_b, a.rows, columns, a.entries, scalar} + arrays(a) +
                              Arguments{b.values, b.ld, info, policy};
  const Array buffer = t.buffer(SPARSE_TYPED(csrsm2_bufferSizeExt), arguments);
  t.call(SPARSE_TYPED(csrsm2_analysis), arguments + Arguments{any(buffer)});
  t.call(SPARSE_TYPED(csrsm2_solve), arguments + Arguments{any(buffer)});
  EXPECT_TRUE(
      same(b.read().after(op_b == plain ? plain : transposed), combined(alpha, solution, 0, {}), t.tolerance()));
  EXPECT_EQ(pivot(t, SPARSE(Xcsrsm2_zeroPivot), info), -1);
}

TEST(TriangularSolves, OfArrays) {
  for_trials(96, [](Trial& t) {
    const int m = t.size();
    const Triangular matrix(t, t.entries(m, m));
    check_csrsv2(t, matrix);
    check_csrsm2(t, matrix, t.size());
  });
}

TEST(TriangularSolves, OfDescriptors) {
  for_trials(96, [](Trial& t) {
    const int m = t.size();
    const Triangular matrix(t, t.entries(m, m));
    const SparseOperand a = matrix.describe(t.operand(matrix.stored, t.format()));
    const Number alpha = t.number();
    const Array scalar = t.scalar(alpha);

    Dense solution = t.dense(m, 1);
    const DenseOperand x = t.operand(matrix.used * solution);
    const DenseOperand y = t.operand(t.before(0, m, 1));
    const auto vector_plan = make(hipsparseSpSV_createDescr, hipsparseSpSV_destroyDescr);
    Arguments arguments{matrix.op, scalar, a.matrix, x.vector, y.vector, t.type, 0, vector_plan};
    Array buffer = t.buffer(SPARSE(SpSV_bufferSize), arguments);
    if (t.probes || t.random.coin()) t.call(SPARSE(SpSV_analysis), arguments + Arguments{any(buffer)});
    t.call(SPARSE(SpSV_solve), arguments);
    EXPECT_TRUE(same(y.read(), combined(alpha, solution, 0, {}), t.tolerance()));

    const Op op_b = t.op();
    solution = t.dense(m, t.size());
    const DenseOperand b = t.operand((matrix.used * solution).after(op_b), t.random.coin());
    const DenseOperand c = t.operand(t.before(0, m, solution.columns), t.random.coin());
    const auto matrix_plan = make(hipsparseSpSM_createDescr, hipsparseSpSM_destroyDescr);
    arguments = {matrix.op, op_b, scalar, a.matrix, b.matrix, c.matrix, t.type, 0, matrix_plan};
    buffer = t.buffer(SPARSE(SpSM_bufferSize), arguments);
    t.call(SPARSE(SpSM_analysis), arguments + Arguments{any(buffer)});
    t.call(SPARSE(SpSM_solve), arguments + Arguments{any(buffer)});
    EXPECT_TRUE(same(c.read(), combined(alpha, solution, 0, {}), t.tolerance()));
  });
}

TEST(TriangularSolves, WideLevelsAndLongChains) {
  with_threads(8, [] {
    for (int number = 4; number < 10; ++number) {
      Trial t(number);
      const int m = 60'000;
      Entries entries = t.entries(m, m, 2 * m);
      for (int i = 1; i < 3000 && number % 2 == 1; ++i)
        entries.list.insert(entries.list.end(), {{i, i - 1, 1}, {i - 1, i, 1}});
      const Triangular matrix(t, entries);
      check_csrsv2(t, matrix);
      if (number < 6) check_csrsm2(t, matrix, 3);
    }
  });
}

/// On the CPU, sorted rows have a kernel of their own, and the threads follow each other through a grid.
TEST(TriangularSolves, OfSortedRowsAndGrids) {
  const auto check = [](Trial& t, const Entries& entries) {
    Triangular matrix(t, entries);
    matrix.stored = matrix.stored.merged();
    check_csrsv2(t, matrix);
  };
  for_trials(64, [&](Trial& t) {
    const int m = t.size();
    check(t, t.entries(m, m));
  });
  for (int number = 4; number < 12; ++number) {
    Trial t(4 * number + number % 2);
    constexpr int side = 48;
    Entries grid{side * side * side, side * side * side};
    for (int row = 0; row < grid.rows; ++row) {
      for (const int step : {1, side, side * side}) {
        if (row / step % side == 0) continue;
        grid.list.insert(grid.list.end(), {{row, row - step, t.number()}, {row - step, row, t.number()}});
      }
    }
    with_threads(6 + number % 3, [&] { check(t, grid); });
  }
}

TEST(TriangularSolves, ReportTheFirstZeroPivot) {
  for_trials(16, [](Trial& t) {
    // The diagonal lacks row 3, and is zero in row 1.
    const SparseOperand a = t.csr({5, 5, {{0, 0, 1}, {1, 1, 0}, {2, 2, 1}, {3, 0, 1}, {4, 4, 1}}});
    const auto info = make(hipsparseCreateCsrsv2Info, hipsparseDestroyCsrsv2Info);
    const Array x = t.array(Numbers(5, 1));
    const Array one = t.scalar(1);
    const Op op = t.op();
    const auto solve = [&](int m) {
      return t.status(SPARSE_TYPED(csrsv2_solve),
                      Arguments{op, m, 5, one} + arrays(a) + Arguments{info, x, x, policy, nullptr});
    };
    EXPECT_EQ(pivot(t, SPARSE(Xcsrsv2_zeroPivot), info), -1);
    t.call(SPARSE_TYPED(csrsv2_analysis), Arguments{op, 5, 5} + arrays(a) + Arguments{info, policy, any(nullptr)});
    EXPECT_EQ(pivot(t, SPARSE(Xcsrsv2_zeroPivot), info), 3);
    ok(solve(5));
    EXPECT_EQ(pivot(t, SPARSE(Xcsrsv2_zeroPivot), info), 1);
    ok(hipsparseSetMatDiagType(a.descr.get(), HIPSPARSE_DIAG_TYPE_UNIT));
    ok(solve(5));
    EXPECT_EQ(pivot(t, SPARSE(Xcsrsv2_zeroPivot), info), -1);
    EXPECT_EQ(solve(4), HIPSPARSE_STATUS_INVALID_VALUE);
    ok(hipsparseSetMatType(a.descr.get(), HIPSPARSE_MATRIX_TYPE_SYMMETRIC));
    EXPECT_EQ(solve(5), HIPSPARSE_STATUS_NOT_SUPPORTED);
  });
}

TEST(TriangularSolves, ReplayWithOneInfoForATriangleAndItsTranspose) {
  Trial t(5);
  const SparseOperand a = t.csr({2, 2, {{0, 0, 1}, {1, 0, 2}, {1, 1, 1}}});
  const auto info = make(hipsparseCreateCsrsv2Info, hipsparseDestroyCsrsv2Info);
  const Array x = t.array({0, 0});
  const Array one = t.scalar(1);
  const Stream stream;
  ok(hipsparseSetStream(t.handle, stream));
  for (const Op op : {plain, transposed})
    t.call(SPARSE_TYPED(csrsv2_analysis), Arguments{op, 2, 3} + arrays(a) + Arguments{info, policy, nullptr});
  const Replay replay(stream, [&] {
    for (const Op op : {plain, transposed})
      t.call(SPARSE_TYPED(csrsv2_solve), Arguments{op, 2, 3, one} + arrays(a) + Arguments{info, x, x, policy, nullptr});
  });
  for (const double scale : {1, 2}) {
    x.assign({7 * scale, 17 * scale});
    replay();
    EXPECT_EQ(x.numbers(), (Numbers{scale, 3 * scale}));
  }
}

struct Factorised {
  Entries factors;
  Index structural_pivot;
  Index numerical_pivot;
};

Factorised factorise(Trial& t, bool is_lu, const Entries& matrix, const Number* boost = nullptr) {
  const SparseOperand a = t.csr(matrix);
  const auto info = is_lu ? make(hipsparseCreateCsrilu02Info, hipsparseDestroyCsrilu02Info)
                          : make(hipsparseCreateCsric02Info, hipsparseDestroyCsric02Info);
  const Routines report = is_lu ? SPARSE(Xcsrilu02_zeroPivot) : SPARSE(Xcsric02_zeroPivot);
  const Arguments operands = Arguments{a.rows, a.entries} + arrays(a) + Arguments{info};
  t.buffer<int>(is_lu ? SPARSE_TYPED(csrilu02_bufferSize) : SPARSE_TYPED(csric02_bufferSize), operands);
  const Array buffer =
      t.buffer(is_lu ? SPARSE_TYPED(csrilu02_bufferSizeExt) : SPARSE_TYPED(csric02_bufferSizeExt), operands);
  const Array tolerance(Element::d, Numbers{0.5}, t.on_device);
  const Array replacement = t.scalar(boost != nullptr ? *boost : 0);
  if (is_lu) t.call(SPARSE_TYPED(csrilu02_numericBoost), {info, any(1), tolerance, replacement});
  if (is_lu && boost == nullptr) ok(t.status(SPARSE_TYPED(csrilu02_numericBoost), {info, 0, nullptr, nullptr}));
  const Arguments arguments = operands + Arguments{policy, any(buffer)};
  t.call(is_lu ? SPARSE_TYPED(csrilu02_analysis) : SPARSE_TYPED(csric02_analysis), arguments);
  const Index structural = pivot(t, report, info);
  t.call(is_lu ? SPARSE_TYPED(csrilu02) : SPARSE_TYPED(csric02), arguments);
  return {a.read(), structural, pivot(t, report, info)};
}

/// The factors' product equals the matrix wherever that has an entry, which is what defines them.
void check_factorisations(Trial& t, const Entries& entries) {
  Entries hermitian = entries;
  std::ranges::copy(entries.after(conjugated).list, std::back_inserter(hermitian.list));
  for (const bool is_lu : {true, false}) {
    const Entries matrix = dominant(is_lu ? entries : hermitian).merged();
    const auto [factors, structural, numerical] = factorise(t, is_lu, matrix);
    EXPECT_EQ(std::pair(structural, numerical), std::pair(Index{-1}, Index{-1}));
    std::vector<std::map<Index, Number>> lower(matrix.rows);
    std::vector<std::map<Index, Number>> upper_by_columns(matrix.rows);
    for (const auto& [row, column, value] : factors.list) {
      if (column <= row) lower[row][column] = is_lu && column == row ? 1 : value;
      if (is_lu && column >= row) upper_by_columns[column][row] = value;
      if (!is_lu && column <= row) upper_by_columns[row][column] = std::conj(value);
    }
    Dense expected{matrix.size(), 1};
    Dense found = expected;
    for (int i = 0; i < matrix.size(); ++i) {
      const auto& [row, column, value] = matrix.list[i];
      expected(i, 0) = value;
      for (const auto& [inner, x] : lower[row]) {
        if (upper_by_columns[column].contains(inner)) found(i, 0) += x * upper_by_columns[column][inner];
      }
      if (!is_lu && column > row) found(i, 0) = factors.list[i].value;  // The upper triangle stays as it was.
    }
    EXPECT_TRUE(same(found, expected, t.tolerance() / 8)) << (is_lu ? "ILU" : "IC");
  }
}

TEST(IncompleteFactorisations, MatchTheMatrixOnItsPattern) {
  for_trials(48, [](Trial& t) {
    const int m = t.size();
    check_factorisations(t, t.entries(m, m));
  });
  with_threads(4, [] {
    Trial t(5);
    check_factorisations(t, t.entries(70'000, 70'000, 70'000));
  });
}

TEST(IncompleteFactorisations, ReportOrBoostZeroPivots) {
  for_trials(16, [](Trial& t) {
    const Entries singular{3, 3, {{0, 0, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, 1}, {1, 2, 2}, {2, 1, 2}, {2, 2, 3}}};
    for (const bool is_lu : {true, false}) {
      const Factorised zero = factorise(t, is_lu, singular);
      EXPECT_EQ(std::pair(zero.structural_pivot, zero.numerical_pivot), std::pair(Index{-1}, Index{1}));
      const Factorised missing = factorise(t, is_lu, {3, 3, {{0, 0, 1}, {1, 1, 1}, {2, 0, 1}}});
      EXPECT_EQ(std::pair(missing.structural_pivot, missing.numerical_pivot), std::pair(Index{2}, Index{2}));
      EXPECT_THROW(factorise(t, is_lu, {2, 2, {{0, 0, 1}, {1, 1, 1}, {1, 0, 1}}}), std::runtime_error);
      EXPECT_NE(last_error().find("row " + std::to_string(1 + t.base) + " are not sorted"), std::string::npos);
    }
    EXPECT_EQ(factorise(t, false, {2, 2, {{0, 0, 1}, {1, 0, 2}, {1, 1, 1}}}).numerical_pivot, 1);  // Indefinite.
    const Number boost = 4;
    const Factorised boosted = factorise(t, true, singular, &boost);
    EXPECT_EQ(boosted.numerical_pivot, -1);
    EXPECT_EQ(boosted.factors.dense().values, (Numbers{1, 1, 0, 1, 4, 0.5, 0, 2, 2}));
  });
}

/// Each column of `diagonals[d]` is one system's. If pivoting is needed, the weight alternates beside the diagonal,
/// which is zero.
struct Bands {
  Bands(Trial& t, int width, int m, int count, bool shares_matrix, bool needs_pivoting)
      : diagonals(width, Dense{m, count}), solution(t.dense(m, count)), sides{m, count} {
    for (int d = 0; d < width; ++d) {
      for (int j = 0; j < count; ++j) {
        for (int i = 0; i < m; ++i) {
          const int column = i + d - width / 2;
          if (column < 0 || column >= m) continue;
          const int heavy = needs_pivoting && (i ^ 1) < m ? i ^ 1 : i;
          const Number fresh = column == heavy ? 40.0 + t.number() : column == i ? 0 : t.number();
          diagonals[d](i, j) = shares_matrix && j > 0 ? diagonals[d](i, 0) : fresh;
          sides(i, j) += diagonals[d](i, j) * solution(column, j);
        }
      }
    }
  }

  std::vector<Dense> diagonals;
  Dense solution;
  Dense sides;
};

void check_one_matrix(Trial& t, int m, int n) {
  for (const bool pivots : {true, false}) {
    const Bands bands(t, 3, m, n, true, pivots);
    const std::array arrays{t.array(bands.diagonals[0].values), t.array(bands.diagonals[1].values),
                            t.array(bands.diagonals[2].values)};
    const DenseOperand b = t.operand(bands.sides);
    const Arguments arguments{m, n, arrays[0], arrays[1], arrays[2], b.values, b.ld};
    const Array buffer =
        t.buffer(pivots ? SPARSE_TYPED(gtsv2_bufferSizeExt) : SPARSE_TYPED(gtsv2_nopivot_bufferSizeExt), arguments);
    t.call(pivots ? SPARSE_TYPED(gtsv2) : SPARSE_TYPED(gtsv2_nopivot), arguments + Arguments{any(buffer)});
    EXPECT_TRUE(same(b.read(), bands.solution, t.tolerance())) << pivots;
  }
}

void check_strided(Trial& t, int m, int count) {
  const Bands bands(t, 3, m, count, false, false);
  const auto padded = [&](const Dense& matrix) {
    t.random = Random(matrix.rows);  // The same padding for all.
    return t.operand(matrix);
  };
  const std::array arrays{padded(bands.diagonals[0]), padded(bands.diagonals[1]), padded(bands.diagonals[2]),
                          padded(bands.sides)};
  const Arguments arguments{m,     arrays[0].values, arrays[1].values, arrays[2].values, arrays[3].values,
                            count, arrays[3].ld};
  const Array buffer = t.buffer(SPARSE_TYPED(gtsv2StridedBatch_bufferSizeExt), arguments);
  t.call(SPARSE_TYPED(gtsv2StridedBatch), arguments + Arguments{any(buffer)});
  EXPECT_TRUE(same(arrays[3].read(), bands.solution, t.tolerance()));
}

void check_interleaved(Trial& t, int m, int count) {
  for (const int width : {3, 5}) {
    const Bands bands(t, width, m, count, false, t.random.coin());
    std::vector<Array> arrays;
    arrays.reserve(bands.diagonals.size());
    for (const Dense& diagonal : bands.diagonals) arrays.push_back(t.array(diagonal.after(transposed).values));
    arrays.push_back(t.array(bands.sides.after(transposed).values));
    const Arguments arguments = Arguments{any(0), m} + Arguments(arrays.begin(), arrays.end()) + Arguments{count};
    const Array buffer = t.buffer(width == 3 ? SPARSE_TYPED(gtsvInterleavedBatch_bufferSizeExt)
                                             : SPARSE_TYPED(gpsvInterleavedBatch_bufferSizeExt),
                                  arguments);
    t.call(width == 3 ? SPARSE_TYPED(gtsvInterleavedBatch) : SPARSE_TYPED(gpsvInterleavedBatch),
           arguments + Arguments{any(buffer)});
    EXPECT_TRUE(same({count, m, arrays.back().numbers()}, bands.solution.after(transposed), t.tolerance())) << width;
  }
}

TEST(BandedSolvers, OneMatrix) {
  for_trials(48, [](Trial& t) {
    const auto [m, n] = std::array{t.size() * t.random.among({1, 50}), t.size()};
    check_one_matrix(t, m, n);
  });
}

TEST(BandedSolvers, Strided) {
  for_trials(32, [](Trial& t) {
    const auto [m, count] = std::array{t.size() * t.random.among({1, 50}), t.size()};
    check_strided(t, m, count);
  });
}

TEST(BandedSolvers, Interleaved) {
  for_trials(32, [](Trial& t) {
    const auto [m, count] = std::array{t.size(), t.size() * t.random.among({1, 20})};
    check_interleaved(t, m, count);
  });
}

TEST(Solvers, TakeMoreSystemsThanAGridDimensionHolds) {
  constexpr int count = 65'539;
  Trial t(4);
  check_csrsm2(t, Triangular(t, t.entries(3, 3, 6)), count);
  check_interleaved(t, 3, count);
  for (const int m : {3, 32}) {  // On a GPU, cuSPARSE takes the longer ones.
    check_one_matrix(t, m, count);
    check_strided(t, m, count);
  }
}

}  // namespace
}  // namespace sheaf::test::sparse
