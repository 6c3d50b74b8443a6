// rocSPARSE's generic routines, in every format. Its descriptors are hipSPARSE's, so the trials' own serve too.
#include <map>

#include "support/block_operand.hpp"
#include "support/checked.hpp"

namespace sheaf::test::sparse {
namespace {

constexpr auto narrow = rocsparse_indextype_i32;

int type_of(const Trial& t) { return std::array{151, 152, 154, 155}.at(static_cast<int>(t.precision)); }

/// Goes through the three stages, as a program does.
void staged(const Trial& t, const Routines& routine, const Arguments& operands) {
  const Arguments arguments = operands + Arguments{type_of(t), 0};
  std::size_t bytes = 0;
  t.call(routine, arguments + Arguments{1, &bytes, any(nullptr)});
  const Array buffer = Array::buffer(bytes);
  for (const int stage : {2, 3}) t.call(routine, arguments + Arguments{stage, any(nullptr), any(buffer)});
}

/// A descriptor, with the arrays that it points to.
struct Described {
  Described(const Routine& create, const Arguments& arguments, std::vector<Array> kept = {}) : arrays(std::move(kept)) {
    void* made = nullptr;
    ok(create(Arguments{&made} + arguments));
    matrix = {made, hipsparseDestroySpMat};
  }

  rocsparse_spmat_descr get() const { return static_cast<rocsparse_spmat_descr>(matrix.get()); }

  std::vector<Array> arrays;
  std::shared_ptr<void> matrix;
};

Described describe(const Trial& t, const BlockOperand& a) {
  return {Routine(rocsparse_create_bsr_descr),
          {a.pattern.rows, a.pattern.columns, a.pattern.entries, a.shape.direction(), a.shape.rows, a.pattern.major,
           a.pattern.minor, a.values, narrow, narrow, t.base, type_of(t)}};
}

/// The same matrix in ELL or blocked ELL, whose padding holds NaN.
Described describe_slots(Trial& t, const BlockOperand& a) {
  const auto [rows, columns, side] = std::tuple(a.pattern.rows, a.pattern.columns, a.shape.rows);
  const Index size = a.shape.size();
  const Numbers given = a.values.numbers();
  Integers indices(Index{rows} * columns, -1);
  Numbers values(indices.size() * size, not_a_number);
  Integers lengths(rows);
  for (Index block = 0; const Entry& at : a.pattern.read().list) {
    const Index slot = lengths[at.row]++ * rows + at.row;
    indices[slot] = at.column + t.base;
    std::copy_n(given.begin() + block++ * size, size, values.begin() + slot * size);
  }
  const bool is_wide = t.random.coin();
  const std::vector kept{Array(is_wide ? Element::int64 : Element::int32, indices), t.array(values)};
  const Arguments types{is_wide ? rocsparse_indextype_i64 : narrow, t.base, type_of(t)};
  if (side == 1)
    return {Routine(rocsparse_create_ell_descr), Arguments{rows, columns, kept[0], kept[1], columns} + types, kept};
  const Arguments sizes{rows * side, columns * side};
  const Arguments slots{side, columns * side, kept[0], kept[1]};
  if (a.shape.by_rows) return {Routine(rocsparse_create_bell_descr), sizes + Arguments{0} + slots + types, kept};
  return {Routine(hipsparseCreateBlockedEll),
          sizes + slots + Arguments{is_wide ? HIPSPARSE_INDEX_64I : HIPSPARSE_INDEX_32I, t.base, t.type}, kept};
}

BlockOperand distinct_blocks(Trial& t) {
  const Shape shape = t.random.coin() ? any_square(t) : Shape{1, 1, true};
  return {t, t.entries(few_blocks(t, shape.rows), few_blocks(t, shape.rows)).merged(), shape};
}

Dense as_dense(Trial& t, const std::shared_ptr<void>& matrix, int rows, int columns) {
  const DenseOperand found = t.operand(t.before(0, rows, columns), t.random.coin());
  std::size_t bytes = 0;
  t.call(ROCSPARSE(sparse_to_dense), {matrix, found.matrix, 0, &bytes, any(nullptr)});
  const Array buffer = Array::buffer(bytes);
  t.call(ROCSPARSE(sparse_to_dense), {matrix, found.matrix, 0, any(nullptr), any(buffer)});
  return found.read();
}

TEST(GenericRocsparse, BlocksAndSlotsMeetDenseOperands) {
  for_trials(64, [](Trial& t) {
    const BlockOperand blocks = distinct_blocks(t);
    const Described a = t.random.coin() ? describe(t, blocks) : describe_slots(t, blocks);
    const Entries stored = blocks.read();
    EXPECT_TRUE(same(as_dense(t, a.matrix, stored.rows, stored.columns), stored.dense()));

    const Op op = t.op();
    const Op op_b = t.op();
    const Entries used = stored.after(op);
    const Number alpha = t.factor();
    const Number beta = t.factor();
    const std::array scalars{t.scalar(alpha), t.scalar(beta)};
    for (const int n : {1, 3}) {
      const Dense right = t.dense(used.columns, n);
      const Dense before = t.before(beta, used.rows, n);
      const DenseOperand b = n == 1 ? t.operand(right) : t.operand(right.after(op_b), t.random.coin());
      const DenseOperand c = t.operand(before, n > 1 && t.random.coin());
      if (n == 1) staged(t, ROCSPARSE(spmv), {in_rocsparse(op), scalars[0], a.matrix, b.vector, scalars[1], c.vector});
      if (n > 1)
        staged(t, ROCSPARSE(spmm),
               {in_rocsparse(op), in_rocsparse(op_b), scalars[0], a.matrix, b.matrix, scalars[1], c.matrix});
      EXPECT_TRUE(same(c.read(), combined(alpha, used * right, beta, before)));
    }

    const std::array factors{t.dense(stored.rows, 2), t.dense(2, stored.columns)};
    const Dense product = factors[0] * factors[1];
    t.call(ROCSPARSE(sddmm), {in_rocsparse(plain), in_rocsparse(plain), scalars[0], t.operand(factors[0]).matrix,
                              t.operand(factors[1]).matrix, scalars[1], a.matrix, type_of(t), 0, any(nullptr)});
    Entries sampled = stored;
    for (Entry& x : sampled.list) x.value = alpha * product(x.row, x.column) + beta * x.value;
    EXPECT_TRUE(same(as_dense(t, a.matrix, stored.rows, stored.columns), sampled.dense()));
  });
}

TEST(GenericRocsparse, Solves) {
  for_trials(32, [](Trial& t) {
    const int m = t.size();
    const Entries lower = dominant(t.entries(m, m).where([](const Entry& x) { return x.row > x.column; }));
    const SparseOperand a = t.operand(lower, t.format());
    const Op op = t.op();
    const Array one = t.scalar(1);
    for (const int n : {1, 3}) {
      const Dense solution = t.dense(m, n);
      const DenseOperand b = t.operand(lower.after(op) * solution);
      const DenseOperand x = t.operand(t.before(0, m, n));
      if (n == 1) staged(t, ROCSPARSE(spsv), {in_rocsparse(op), one, a.matrix, b.vector, x.vector});
      if (n > 1) staged(t, ROCSPARSE(spsm), {in_rocsparse(op), in_rocsparse(plain), one, a.matrix, b.matrix, x.matrix});
      EXPECT_TRUE(same(x.read(), solution, t.tolerance()));
    }
  });
}

Index entries_of(rocsparse_const_spmat_descr matrix) {
  std::array<int64_t, 3> sizes{};
  ok(rocsparse_spmat_get_size(matrix, sizes.data(), &sizes[1], &sizes[2]));
  return sizes[2];
}

TEST(GenericRocsparse, SpgemmWholeOrInHalves) {
  for_trials(32, [](Trial& t) {
    const int side = t.random.among({1, 1, 2, 5});
    const auto [m, n, k] = std::array{few_blocks(t, side), few_blocks(t, side), few_blocks(t, side)};
    const auto shape = [&] { return Shape{side, side, t.random.coin()}; };
    const std::array given{any_blocks(t, m, k, shape()), any_blocks(t, k, n, shape()), any_blocks(t, m, n, shape())};
    const std::array described{describe(t, given[0]), describe(t, given[1]), describe(t, given[2])};
    BlockOperand c(t, {m, n}, shape());
    const Described result = describe(t, c);
    const Number alpha = t.number();
    const Number beta = t.random.coin() ? t.number() : 0;
    const std::array scalars{t.scalar(alpha), t.scalar(beta)};
    const auto run = [&](rocsparse_spgemm_stage stage) {
      t.call(ROCSPARSE(spgemm), {in_rocsparse(plain), in_rocsparse(plain), any(scalars[0]), described[0].matrix,
                                 described[1].matrix, beta == 0.0 ? any(nullptr) : any(scalars[1]), described[2].matrix,
                                 result.matrix, type_of(t), 0, stage, any(nullptr), any(nullptr)});
    };
    run(rocsparse_spgemm_stage_nnz);
    c.make_room(t, entries_of(result.get()));
    ok(rocsparse_bsr_set_pointers(result.get(), c.pattern.major.data(), c.pattern.minor.data(), c.values.data()));
    const bool in_halves = t.random.coin();
    if (in_halves) run(rocsparse_spgemm_stage_symbolic);
    run(in_halves ? rocsparse_spgemm_stage_numeric : rocsparse_spgemm_stage_compute);
    EXPECT_TRUE(same(c.read().dense(),
                     combined(alpha, given[0].read() * given[1].read().dense(), beta, given[2].read().dense())));
  });
}

/// Makes room for what an analysis has found.
void allocate(const Trial& t, Described& target, rocsparse_format format, int lines, Index block_size) {
  const Index entries = entries_of(target.get());
  const Index first = format == rocsparse_format_coo       ? entries
                      : format == rocsparse_format_coo_aos ? 2 * entries
                                                           : lines + 1;
  target.arrays = {t.ints(Integers(first, -7)), t.ints(Integers(entries, -7)),
                   t.array(Numbers(entries * block_size, not_a_number))};
  const Arguments all{target.matrix, target.arrays[0], target.arrays[1], target.arrays[2]};
  const std::map<rocsparse_format, std::pair<Routine, Arguments>> setters{
      {rocsparse_format_coo, {Routine(rocsparse_coo_set_pointers), all}},
      {rocsparse_format_coo_aos, {Routine(rocsparse_coo_aos_set_pointers), {all[0], all[1], all[3]}}},
      {rocsparse_format_csr, {Routine(rocsparse_csr_set_pointers), all}},
      {rocsparse_format_csc, {Routine(rocsparse_csc_set_pointers), all}},
      {rocsparse_format_ell, {Routine(rocsparse_ell_set_pointers), {all[0], all[2], all[3]}}},
      {rocsparse_format_bsr, {Routine(rocsparse_bsr_set_pointers), all}}};
  ok(setters.at(format).first(setters.at(format).second));
}

Described empty(const Trial& t, rocsparse_format format, int m, int n, int side) {
  const Arguments none{m, n, 0, nullptr, nullptr};
  const Arguments types{narrow, t.base, type_of(t)};
  switch (format) {
    case rocsparse_format_coo:
      return {Routine(rocsparse_create_coo_descr), none + Arguments{nullptr} + types};
    case rocsparse_format_coo_aos:
      return {Routine(rocsparse_create_coo_aos_descr), none + types};
    case rocsparse_format_ell:
      return {Routine(rocsparse_create_ell_descr), Arguments{m, n, nullptr, nullptr, 0} + types};
    case rocsparse_format_bsr:
      return {Routine(rocsparse_create_bsr_descr),
              Arguments{m / side, n / side, 0, 1, side, nullptr, nullptr, nullptr, narrow} + types};
    default:
      return {
          format == rocsparse_format_csr ? Routine(rocsparse_create_csr_descr) : Routine(rocsparse_create_csc_descr),
          none + Arguments{nullptr, narrow} + types};
  }
}

TEST(GenericRocsparse, AMatrixSurvivesAChainOfFormats) {
  for_trials(32, [](Trial& t) {
    const int side = t.random.integer(1, 4);
    const int m = side * few_blocks(t, side);
    const int n = side * few_blocks(t, side);
    const Dense expected = t.entries(m, n).dense();
    const DenseOperand dense = t.operand(expected, t.random.coin());
    Described source = empty(t, rocsparse_format_csr, m, n, 1);
    std::size_t bytes = 0;
    const Array buffer = Array::buffer(256);
    t.call(ROCSPARSE(dense_to_sparse), {dense.matrix, source.matrix, 0, any(nullptr), any(buffer)});
    allocate(t, source, rocsparse_format_csr, m, 1);
    t.call(ROCSPARSE(dense_to_sparse), {dense.matrix, source.matrix, 0, any(&bytes), any(buffer)});
    for (int step = 0; step < 3; ++step) {
      const auto format = t.random.among({rocsparse_format_coo, rocsparse_format_coo_aos, rocsparse_format_csr,
                                          rocsparse_format_csc, rocsparse_format_ell, rocsparse_format_bsr});
      const int own_side = format == rocsparse_format_bsr ? side : 1;
      Described target = empty(t, format, m, n, side);
      rocsparse_sparse_to_sparse_descr made = nullptr;
      ok(rocsparse_create_sparse_to_sparse_descr(&made, source.get(), target.get(),
                                                 rocsparse_sparse_to_sparse_alg_default));
      const std::shared_ptr<_rocsparse_sparse_to_sparse_descr> state(made, rocsparse_destroy_sparse_to_sparse_descr);
      t.call(ROCSPARSE(sparse_to_sparse), {made, source.matrix, target.matrix, 0, any(0), any(nullptr)});
      allocate(t, target, format, (format == rocsparse_format_csc ? n : m) / own_side, Index{own_side} * own_side);
      t.call(ROCSPARSE(sparse_to_sparse), {made, source.matrix, target.matrix, 1, any(0), any(nullptr)});
      source = target;
      rocsparse_format found{};
      ok(rocsparse_spmat_get_format(source.get(), &found));
      EXPECT_EQ(found, format);
      EXPECT_TRUE(same(as_dense(t, source.matrix, m, n), expected));
    }
  });
}

TEST(GenericRocsparse, DescriptorsReportTheirFieldsAndRefuseBadOnes) {
  std::array<int, 2> memory{};
  void* const columns = memory.data();
  void* const values = &memory[1];
  const Routine create(rocsparse_create_bell_descr);
  const Arguments types{rocsparse_indextype_i64, 1, rocsparse_datatype_f32_c};
  const Described a(create, Arguments{6, 9, rocsparse_direction_row, 3, 6, columns, values} + types);
  std::array<int64_t, 4> sizes{};
  std::array<void*, 2> arrays{};
  std::array<int, 4> options{};
  const Routine get(rocsparse_bell_get);
  const Arguments fields{a.matrix,      sizes.data(), &sizes[1],   options.data(), &sizes[2],  &sizes[3],
                         arrays.data(), &arrays[1],   &options[1], &options[2],    &options[3]};
  ok(get(fields));
  EXPECT_EQ(sizes, (std::array<int64_t, 4>{6, 9, 3, 6}));
  EXPECT_EQ(arrays, (std::array{columns, values}));
  EXPECT_EQ(options,
            (std::array<int, 4>{rocsparse_direction_row, rocsparse_indextype_i64, 1, rocsparse_datatype_f32_c}));

  const auto unsorted = rocsparse_storage_mode_unsorted;
  ok(rocsparse_spmat_set_attribute(a.get(), rocsparse_spmat_storage_mode, &unsorted, sizeof unsorted));
  ok(rocsparse_spmat_get_attribute(a.get(), rocsparse_spmat_storage_mode, options.data(), sizeof(int)));
  EXPECT_EQ(options[0], unsorted);
  EXPECT_TRUE(refuses(rocsparse_ell_set_pointers(a.get(), columns, values), rocsparse_status_invalid_value,
                      "is blocked ELL, not ELL"));

  void* made = nullptr;
  const auto refused = [&](const Arguments& arguments, int status, const char* words) {
    return refuses(create(Arguments{&made} + arguments), status, words);
  };
  EXPECT_TRUE(refused(Arguments{7, 9, 0, 3, 6, columns, values} + types, rocsparse_status_invalid_size, "must divide"));
  EXPECT_TRUE(refused(Arguments{6, 9, 0, 0, 6, columns, values} + types, rocsparse_status_invalid_size, "must divide"));
  EXPECT_TRUE(refused(Arguments{6, 9, 0, 3, 12, columns, values} + types, rocsparse_status_invalid_size, "4 slots"));
  EXPECT_TRUE(refused(Arguments{6, 9, 0, 3, 6, nullptr, values} + types, rocsparse_status_invalid_pointer, "is null"));
  EXPECT_TRUE(refused({6, 9, 0, 3, 6, columns, values, narrow, 1, rocsparse_datatype_i8_r},
                      rocsparse_status_not_implemented, "data_type is 160"));
}

}  // namespace
}  // namespace sheaf::test::sparse
