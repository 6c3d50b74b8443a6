// Conversions, sorts and descriptors.
#include "support/sparse_trial.hpp"

namespace sheaf::test::sparse {
namespace {

bool is_nonzero(const Entry& entry) { return entry.value != 0.0; }

Integers lengths(const Entries& matrix) {
  Integers counts(matrix.rows);
  for (const Entry& entry : matrix.list) ++counts[entry.row];
  return counts;
}

Integers each(const Entries& matrix, Index Entry::*field) {
  Integers found;
  for (const Entry& entry : matrix.list) found.push_back(entry.*field);
  return found;
}

/// CSR with poisoned arrays for so many entries.
SparseOperand room(Trial& t, int rows, int columns, Index entries) {
  SparseOperand result = t.csr({rows, columns});
  result.major.assign(Numbers(rows + 1U, -77));
  t.make_room(result, entries);
  return result;
}

TEST(SparseConversions, DenseAndCompressedArrays) {
  for_trials(48, [](Trial& t) {
    const auto [m, n] = std::array{t.size(), t.size()};
    const Entries matrix = t.entries(m, n);
    const DenseOperand a = t.operand(matrix.dense());
    for (const bool is_csr : {true, false}) {
      const Entries lines = matrix.after(is_csr ? plain : transposed);
      const Entries expected = lines.merged().where(is_nonzero);
      const SparseOperand c = room(t, lines.rows, lines.columns, expected.size());
      const Array counts = t.ints(Integers(lines.rows, -77));
      const Array total = t.count();
      t.call(SPARSE_TYPED(nnz), {is_csr ? HIPSPARSE_DIRECTION_ROW : HIPSPARSE_DIRECTION_COLUMN, m, n, c.descr, a.values,
                                 a.ld, counts, total});
      EXPECT_EQ(counts.integers(), lengths(expected));
      EXPECT_EQ(total.integers(), Integers{expected.size()});
      const Arguments source{m, n, c.descr, a.values, a.ld, counts, c.values};
      if (is_csr) t.call(SPARSE_TYPED(dense2csr), source + Arguments{c.major, c.minor});
      if (!is_csr) t.call(SPARSE_TYPED(dense2csc), source + Arguments{c.minor, c.major});
      EXPECT_TRUE(c.read() == expected);

      const SparseOperand x = t.csr(lines);
      const DenseOperand out = t.operand(t.before(0, m, n));
      if (is_csr) t.call(SPARSE_TYPED(csr2dense), {m, n, x.descr, x.values, x.major, x.minor, out.values, out.ld});
      if (!is_csr) t.call(SPARSE_TYPED(csc2dense), {m, n, x.descr, x.values, x.minor, x.major, out.values, out.ld});
      EXPECT_TRUE(same(out.read(), matrix.dense()));
    }
  });
}

TEST(SparseConversions, DenseAndSparseDescriptors) {
  for_trials(96, [](Trial& t) {
    const auto [m, n] = std::array{t.size(), t.size()};
    const Entries matrix = t.entries(m, n);
    const SparseOperand a = t.operand(matrix, t.format());
    const DenseOperand dense = t.operand(t.before(0, m, n), t.random.coin());
    Arguments arguments{a.matrix, dense.matrix, 0};
    Array buffer = t.buffer(SPARSE(SparseToDense_bufferSize), arguments);
    t.call(SPARSE(SparseToDense), arguments + Arguments{any(buffer)});
    EXPECT_TRUE(same(dense.read(), matrix.dense()));

    const auto format = static_cast<hipsparseFormat_t>(t.random.integer(1, 3));
    SparseOperand b = t.operand(Entries{m, n}, format);
    arguments = {dense.matrix, b.matrix, 0};
    buffer = t.buffer(SPARSE(DenseToSparse_bufferSize), arguments);
    t.call(SPARSE(DenseToSparse_analysis), arguments + Arguments{any(buffer)});
    std::array<Index, 3> size{};
    ok(hipsparseSpMatGetSize(b.matrix.get(), &size[0], &size[1], &size[2]));
    t.make_room(b, size[2]);
    t.call(SPARSE(DenseToSparse_convert), arguments + Arguments{any(buffer)});
    const Op op = format == HIPSPARSE_FORMAT_CSC ? transposed : plain;
    EXPECT_TRUE(b.read().after(op) == matrix.after(op).merged().where(is_nonzero));
  });
}

TEST(SparseConversions, Compression) {
  for_trials(48, [](Trial& t) {
    const auto [m, n] = std::array{t.size(), t.size()};
    Entries matrix = t.entries(m, n).by_rows();
    for (Entry& entry : matrix.list) entry.value *= t.random.integer(0, 5) > 0;
    const double tolerance = t.random.among({0.0, 1.0, 2.5});
    const Entries expected = matrix.where([&](const Entry& entry) { return std::abs(entry.value) > tolerance; });
    const SparseOperand a = t.csr(matrix);
    const Array counts = t.ints(Integers(m, -77));
    const Array total = t.count();
    const Arguments counting{m, a.descr, a.values, a.major, counts, total};
    EXPECT_EQ(t.status(SPARSE_TYPED(nnz_compress), counting + Arguments{-1.0}), HIPSPARSE_STATUS_INVALID_VALUE);
    t.call(SPARSE_TYPED(nnz_compress), counting + Arguments{tolerance});
    EXPECT_EQ(total.integers(), Integers{expected.size()});
    const SparseOperand c = room(t, m, n, expected.size());
    t.call(SPARSE_TYPED(csr2csr_compress),
           {m, n, a.descr, a.values, a.minor, a.major, a.entries, counts, c.values, c.minor, c.major, tolerance});
    EXPECT_TRUE(c.read() == expected);
  });
}

void check_conversions(Trial& t, const Entries& matrix) {
  const auto [m, n, nnz] = std::array{matrix.rows, matrix.columns, matrix.size()};
  const SparseOperand a = t.csr(matrix);
  const Array rows = t.ints(Integers(nnz, -77));
  t.call(SPARSE(Xcsr2coo), {a.major, nnz, m, rows, t.base});
  EXPECT_EQ(rows.integers(t.base), each(matrix.by_rows(), &Entry::row));
  const Array starts = t.ints(Integers(m + 1U, -77));
  t.call(SPARSE(Xcoo2csr), {rows, nnz, m, starts, t.base});
  EXPECT_EQ(starts.integers(), a.major.integers());

  const Entries expected = matrix.by_rows().after(transposed).by_rows();
  SparseOperand c = room(t, n, m, nnz);
  t.call(SPARSE_TYPED(csr2csc),
         {m, n, nnz, a.values, a.major, a.minor, c.values, c.minor, c.major, HIPSPARSE_ACTION_NUMERIC, t.base});
  EXPECT_TRUE(c.read() == expected);
  c = room(t, n, m, nnz);
  t.call(SPARSE_TYPED(csr2csc), {m, n, nnz, any(nullptr), a.major, a.minor, any(nullptr), c.minor, c.major,
                                 HIPSPARSE_ACTION_SYMBOLIC, t.base});
  EXPECT_EQ(c.minor.integers(t.base), each(expected, &Entry::column));
  c = room(t, n, m, nnz);
  const Arguments source{m, n, nnz, a.values, a.major, a.minor};
  const Arguments options{t.type, HIPSPARSE_ACTION_NUMERIC, t.base, HIPSPARSE_CSR2CSC_ALG1};
  const Array buffer = t.buffer(SPARSE(Csr2cscEx2_bufferSize), source + Arguments(3, any(nullptr)) + options);
  t.call(SPARSE(Csr2cscEx2), source + Arguments{c.values, c.major, c.minor} + options + Arguments{any(buffer)});
  EXPECT_TRUE(c.read() == expected);
}

void check_sorts(Trial& t, Entries matrix) {
  const auto [m, n, nnz] = std::array{matrix.rows, matrix.columns, matrix.size()};
  // An entry's value is its position, so the sorted values are the permutation.
  const auto numbered = [](Entries entries) {
    for (int i = 0; i < entries.size(); ++i) entries.list[i].value = i;
    return entries;
  };
  const Array permutation = t.ints(Integers(nnz, -77));
  const auto expect_permutation = [&](const Entries& sorted) {
    Numbers values;
    for (const Entry& entry : sorted.list) values.push_back(entry.value);
    EXPECT_EQ(permutation.numbers(), values);
  };
  for (const Op op : {plain, transposed}) {
    const Entries lines = numbered(matrix.after(op).by_rows());
    const SparseOperand a = t.csr(lines);
    t.call(SPARSE(CreateIdentityPermutation), {nnz, permutation});
    Array buffer = t.buffer(op == plain ? SPARSE(Xcsrsort_bufferSizeExt) : SPARSE(Xcscsort_bufferSizeExt),
                            {m, n, nnz, a.major, a.minor});
    t.call(op == plain ? SPARSE(Xcsrsort) : SPARSE(Xcscsort),
           {m, n, nnz, a.descr, a.major, a.minor, any(permutation), any(buffer)});
    EXPECT_EQ(a.minor.integers(t.base), each(lines.sorted(), &Entry::column));
    expect_permutation(lines.sorted());

    const Array rows = t.ints(each(matrix, &Entry::row), t.base);
    const Array columns = t.ints(each(matrix, &Entry::column), t.base);
    const bool has_permutation = t.random.coin();
    t.call(SPARSE(CreateIdentityPermutation), {nnz, permutation});
    buffer = t.buffer(SPARSE(Xcoosort_bufferSizeExt), {m, n, nnz, rows, columns});
    t.call(op == plain ? SPARSE(XcoosortByRow) : SPARSE(XcoosortByColumn),
           {m, n, nnz, rows, columns, any(has_permutation ? permutation : Array()), any(buffer)});
    const Entries sorted = numbered(matrix).after(op).sorted().after(op);
    EXPECT_EQ(rows.integers(t.base), each(sorted, &Entry::row));
    EXPECT_EQ(columns.integers(t.base), each(sorted, &Entry::column));
    if (has_permutation) expect_permutation(sorted);
  }

  matrix = matrix.by_rows();
  const SparseOperand a = t.csr(matrix);
  const auto info = make(hipsparseCreateCsru2csrInfo, hipsparseDestroyCsru2csrInfo);
  const Array buffer = t.buffer(SPARSE_TYPED(csru2csr_bufferSizeExt), {m, n, nnz, a.values, a.major, a.minor, info});
  const Arguments arguments{m, n, nnz, a.descr, a.values, a.major, a.minor, info, any(buffer)};
  EXPECT_EQ(t.status(SPARSE_TYPED(csr2csru), arguments),
            nnz > 0 ? HIPSPARSE_STATUS_INVALID_VALUE : HIPSPARSE_STATUS_SUCCESS);
  t.call(SPARSE_TYPED(csru2csr), arguments);
  EXPECT_TRUE(a.read() == matrix.sorted());
  t.call(SPARSE_TYPED(csr2csru), arguments);
  EXPECT_TRUE(a.read() == matrix);
}

TEST(SparseConversions, AmongSparseFormatsAndOrders) {
  const auto check = [](Trial& t, const Entries& matrix) {
    check_conversions(t, matrix);
    check_sorts(t, matrix);
  };
  for_trials(48, [&](Trial& t) {
    const auto [m, n] = std::array{t.size(), t.size() * t.random.among({1, 1000})};
    check(t, t.entries(m, n, t.probes ? 50 : -1));
  });
  with_threads(4, [&] {
    Trial t(5);
    check(t, t.entries(2048, 1024, 70'000));
  });
}

/// Expects a Get function to report the arguments that its Create function was given.
void check_round_trip(const Routine& create, const Routine& get, hipsparseStatus_t (*destroy)(const void*),
                      const Arguments& fields) {
  void* made = nullptr;
  create.probe(Arguments{&made} + fields);
  ok(create(Arguments{&made} + fields));
  std::vector<Index> found(fields.size());
  Arguments places{made};
  for (Index& place : found) places.emplace_back(&place);
  get.probe(places);
  ok(get(places));
  for (std::size_t i = 0; i < fields.size(); ++i) {
    EXPECT_EQ(found[i], fields[i].integer + reinterpret_cast<Index>(fields[i].pointer)) << "field " << i;
  }
  ok(destroy(made));
}

TEST(SparseDescriptors, ReportWhatTheyWereMadeFrom) {
  std::array<char, 3> places{};
  const Arguments arrays{&places[0], &places[1], &places[2]};
  const Arguments shape{5, 6, 4};
  const Arguments types{HIPSPARSE_INDEX_64I, HIPSPARSE_INDEX_BASE_ONE, HIP_C_32F};
  const Arguments compressed = shape + arrays + Arguments{HIPSPARSE_INDEX_32I} + types;
  const Arguments vector = Arguments{5, 4, arrays[0], arrays[1]} + types;
  const Arguments dense_vector{5, arrays[0], HIP_R_64F};
  const Arguments dense_matrix{5, 6, 7, arrays[0], HIP_C_64F, HIPSPARSE_ORDER_ROW};
#define ROUND_TRIP(name, kind, fields) \
  check_round_trip(Routine(hipsparseCreate##name), Routine(hipsparse##name##Get), hipsparseDestroy##kind, fields)
  ROUND_TRIP(Csr, SpMat, compressed), ROUND_TRIP(ConstCsr, SpMat, compressed);
  ROUND_TRIP(Csc, SpMat, compressed), ROUND_TRIP(ConstCsc, SpMat, compressed);
  ROUND_TRIP(Coo, SpMat, shape + arrays + types), ROUND_TRIP(ConstCoo, SpMat, shape + arrays + types);
  ROUND_TRIP(CooAoS, SpMat, (shape + Arguments{arrays[0], arrays[1]} + types));
  ROUND_TRIP(SpVec, SpVec, vector), ROUND_TRIP(ConstSpVec, SpVec, vector);
  ROUND_TRIP(DnVec, DnVec, dense_vector), ROUND_TRIP(ConstDnVec, DnVec, dense_vector);
  ROUND_TRIP(DnMat, DnMat, dense_matrix), ROUND_TRIP(ConstDnMat, DnMat, dense_matrix);
}

/// What a getter of `count` integers or addresses reports.
Integers get(const Routines& routine, const Arguments& first, int count = 1, const Arguments& last = {}) {
  Integers found(count);
  Arguments arguments = first;
  for (Index& place : found) arguments.emplace_back(&place);
  routine[0].probe(arguments + last);
  ok(routine[0](arguments + last));
  return found;
}

TEST(SparseDescriptors, Properties) {
  Trial t(5);
  const auto set = [](const Routines& routine, const Arguments& arguments) { get(routine, arguments, 0); };
  for (int format = 1; format <= 4; ++format) {
    const SparseOperand a = t.operand(t.entries(3, 4, 5), static_cast<hipsparseFormat_t>(format));
    EXPECT_EQ(get(SPARSE(SpMatGetFormat), {a.matrix}), Integers{format});
    EXPECT_EQ(get(SPARSE(SpMatGetSize), {a.matrix}, 3), (Integers{3, 4, 5}));
    EXPECT_EQ(get(SPARSE(SpMatGetIndexBase), {a.matrix}), Integers{1});
    const Routines setters{Routine(hipsparseCsrSetPointers), Routine(hipsparseCscSetPointers),
                           Routine(hipsparseCooSetPointers)};
    const Arguments pointers{a.matrix, a.major, a.values, a.values};
    for (int other = 1; other <= 3; ++other) {
      setters[other - 1].probe(pointers);
      EXPECT_EQ(setters[other - 1](pointers),
                other == format ? HIPSPARSE_STATUS_SUCCESS : HIPSPARSE_STATUS_INVALID_VALUE);
    }
    if (format == HIPSPARSE_FORMAT_CSR) set(SPARSE(CsrSetStridedBatch), {a.matrix, 2, 4, 5});
    if (format == HIPSPARSE_FORMAT_COO) set(SPARSE(CooSetStridedBatch), {a.matrix, 2, 5});
    EXPECT_EQ(get(SPARSE(SpMatGetStridedBatch), {a.matrix}), Integers{1 + format % 2});
  }

  const SparseOperand a = t.csr(t.entries(3, 4, 5));
  const DenseOperand x = t.operand(t.dense(3, 1));
  const int one = 1;
  for (const auto attribute : {HIPSPARSE_SPMAT_FILL_MODE, HIPSPARSE_SPMAT_DIAG_TYPE}) {
    EXPECT_EQ(get(SPARSE(SpMatGetAttribute), {a.matrix, attribute}, 1, {4}), Integers{0});
    set(SPARSE(SpMatSetAttribute), {a.matrix, attribute, &one, 4});
    EXPECT_EQ(get(SPARSE(SpMatGetAttribute), {a.matrix, attribute}, 1, {4}), Integers{1});
  }
  set(SPARSE(SpMatSetStridedBatch), {a.matrix, 9});
  EXPECT_EQ(get(SPARSE(SpMatGetStridedBatch), {a.matrix}), Integers{9});
  set(SPARSE(DnMatSetStridedBatch), {x.matrix, 3, 50});
  EXPECT_EQ(get(SPARSE(DnMatGetStridedBatch), {x.matrix}, 2), (Integers{3, 50}));
  EXPECT_EQ(hipsparseDnMatSetStridedBatch(x.matrix.get(), 2, 2), HIPSPARSE_STATUS_INVALID_VALUE);

  void* made = nullptr;
  ok(hipsparseCreateSpVec(&made, 3, 0, nullptr, nullptr, HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_BASE_ONE, t.type));
  const std::shared_ptr<void> vector(made, hipsparseDestroySpVec);
  EXPECT_EQ(get(SPARSE(SpVecGetIndexBase), {vector}), Integers{1});
  const Integers address{reinterpret_cast<Index>(&one)};
#define VALUES(kind, descriptor)                                         \
  set(SPARSE(kind##SetValues), {descriptor, &one});                      \
  EXPECT_EQ(get(SPARSE(kind##GetValues), {descriptor}), address);        \
  EXPECT_EQ(get(SPARSE(Const##kind##GetValues), {descriptor}), address); \
  EXPECT_EQ(hipsparseDestroy##kind(nullptr), HIPSPARSE_STATUS_INVALID_VALUE)
  VALUES(SpVec, vector);
  VALUES(SpMat, a.matrix);
  VALUES(DnVec, x.vector);
  VALUES(DnMat, x.matrix);

  std::array<char, 64> revision{};
  ok(hipsparseGetGitRevision(t.handle, revision.data()));
  EXPECT_EQ(revision.data(), "Sheaf " + std::string(sheaf_version()));
}

TEST(SparseDescriptors, RefuseSizesThatCannotBe) {
  void* made = nullptr;
  void* somewhere = &made;
  const auto csr = [&](Index rows, Index columns, Index entries, hipsparseIndexType_t width) {
    return hipsparseCreateCsr(&made, rows, columns, entries, somewhere, somewhere, somewhere, width, width,
                              HIPSPARSE_INDEX_BASE_ONE, HIP_R_32F);
  };
  EXPECT_EQ(csr(2, Index{1} << 31, 1, HIPSPARSE_INDEX_32I), HIPSPARSE_STATUS_INVALID_VALUE);
  EXPECT_EQ(last_error(), "hipsparseCreateCsr: cols is too large for 32-bit indices");
  EXPECT_EQ(csr(0, 2, 1, HIPSPARSE_INDEX_32I), HIPSPARSE_STATUS_INVALID_VALUE);
  EXPECT_EQ(csr(2, 2, 1, HIPSPARSE_INDEX_16U), HIPSPARSE_STATUS_NOT_SUPPORTED);
  EXPECT_EQ(hipsparseCreateDnMat(&made, 2, 3, 2, somewhere, HIP_R_32F, HIPSPARSE_ORDER_ROW),
            HIPSPARSE_STATUS_INVALID_VALUE);
  EXPECT_EQ(last_error(), "hipsparseCreateDnMat: ld is 2, but a row has 3 elements");
}

}  // namespace
}  // namespace sheaf::test::sparse
