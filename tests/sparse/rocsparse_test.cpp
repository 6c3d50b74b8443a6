// rocSPARSE. Its handles and descriptors are hipSPARSE's, so the trials' own serve.
#include "support/checked.hpp"
#include "support/sparse_trial.hpp"

namespace sheaf::test::sparse {
namespace {

using Handle = Owned<rocsparse_handle, rocsparse_create_handle, rocsparse_destroy_handle>;
using Descriptor = Owned<rocsparse_mat_descr, rocsparse_create_mat_descr, rocsparse_destroy_mat_descr>;

TEST(SparseInRocsparse, Csrmv) {
  for_trials(48, [](Trial& t) {
    const Op op = t.op();
    const int operation = in_rocsparse(op);
    const bool is_symmetric = t.random.integer(0, 3) == 0;
    const int m = t.size();
    const int n = is_symmetric ? m : t.size();
    const Entries stored = t.entries(m, n).where([&](const Entry& at) { return !is_symmetric || at.row >= at.column; });
    Entries whole = stored;
    for (const auto& [row, column, value] : stored.list) {
      if (is_symmetric && row != column) whole.list.push_back({column, row, value});
    }
    whole = whole.after(op);

    const SparseOperand a = t.csr(stored);
    const auto type = is_symmetric ? rocsparse_matrix_type_symmetric : rocsparse_matrix_type_general;
    ok(rocsparse_set_mat_type(static_cast<rocsparse_mat_descr>(a.descr.get()), type));
    const Number alpha = t.factor();
    const Number beta = t.factor();
    const Dense x = t.dense(whole.columns, 1);
    const Dense y = t.before(beta, whole.rows, 1);
    const Array result = t.array(y.values);

    std::shared_ptr<void> info;
    const Arguments shape{operation, m, n, a.entries};
    const Arguments matrix{a.descr, a.values, a.major, a.minor};
    if (t.random.coin()) {
      info = make(rocsparse_create_mat_info, rocsparse_destroy_mat_info);
      t.call(ROCSPARSE_TYPED(csrmv_analysis), shape + matrix + Arguments{info});
    }
    t.call(ROCSPARSE_TYPED(csrmv), shape + Arguments{t.scalar(alpha)} + matrix +
                                       Arguments{any(info), t.array(x.values), t.scalar(beta), result});
    EXPECT_EQ(result.numbers(), combined(alpha, whole * x, beta, y).values);
    if (info) t.call({Routine(rocsparse_csrmv_clear)}, {info});
  });
}

TEST(SparseInRocsparse, CsrmvRefusesWhatRocmDoes) {
  const Handle handle;
  const Descriptor descr;
  const DeviceArray<int> starts{0, 1, 1};
  const DeviceArray<int> columns{2};
  const DeviceArray<double> value{5};
  const DeviceArray<double> x{1, 2, 3};
  const DeviceArray<double> y{1, 1};
  const double two = 2;
  const auto multiply = [&](int n, const double* vector) {
    return rocsparse_dcsrmv(handle, rocsparse_operation_none, 2, n, 1, &two, descr, value.get(), starts.get(),
                            columns.get(), nullptr, vector, &two, y.get());
  };
  EXPECT_TRUE(refuses(multiply(-1, nullptr), rocsparse_status_invalid_size, "rocsparse_dcsrmv: n is -1"));
  EXPECT_TRUE(refuses(multiply(3, nullptr), rocsparse_status_invalid_pointer, "x is null"));
  ok(rocsparse_set_mat_type(descr, rocsparse_matrix_type_hermitian));
  EXPECT_TRUE(refuses(multiply(3, x.get()), rocsparse_status_not_implemented, "Hermitian"));
  ok(rocsparse_set_mat_type(descr, rocsparse_matrix_type_triangular));
  EXPECT_TRUE(refuses(multiply(3, x.get()), rocsparse_status_invalid_size, "must be square"));
  ok(rocsparse_set_mat_type(descr, rocsparse_matrix_type_general));
  ok(rocsparse_set_mat_storage_mode(descr, rocsparse_storage_mode_unsorted));
  EXPECT_TRUE(refuses(multiply(3, x.get()), rocsparse_status_requires_sorted_storage, "unsorted"));
  EXPECT_EQ(y.host(), (std::vector<double>{1, 1}));
  ok(rocsparse_set_mat_storage_mode(descr, rocsparse_storage_mode_sorted));
  ok(multiply(3, x.get()));
  EXPECT_EQ(y.host(), (std::vector<double>{32, 2}));
}

TEST(SparseInRocsparse, CoomvAndGemmi) {
  for_trials(32, [](Trial& t) {
    const Op op = t.op();
    const Entries stored = t.entries(t.size(), t.size());
    const SparseOperand a = t.csr(stored);
    Integers rows;
    for (const Entry& entry : stored.by_rows().list) rows.push_back(entry.row);
    const Number alpha = t.factor();
    const Number beta = t.factor();
    const Entries used = stored.after(op);
    const Dense x = t.dense(used.columns, 1);
    const Dense y = t.before(beta, used.rows, 1);
    const Array result = t.array(y.values);
    t.call(ROCSPARSE_TYPED(coomv), {in_rocsparse(op), a.rows, a.columns, a.entries, t.scalar(alpha), a.descr, a.values,
                                    t.ints(rows, t.base), a.minor, t.array(x.values), t.scalar(beta), result});
    EXPECT_EQ(result.numbers(), combined(alpha, used * x, beta, y).values);

    const Dense left = t.dense(t.size(), a.columns);
    const Dense before = t.before(beta, left.rows, a.rows);
    const DenseOperand dense = t.operand(left);
    const DenseOperand c = t.operand(before);
    t.call(ROCSPARSE_TYPED(gemmi),
           {in_rocsparse(plain), in_rocsparse(transposed), c.rows, c.columns, a.columns, a.entries, t.scalar(alpha),
            dense.values, dense.ld, a.descr, a.values, a.major, a.minor, t.scalar(beta), c.values, c.ld});
    EXPECT_TRUE(same(c.read(), combined(alpha, left * stored.dense().after(transposed), beta, before)));
  });
}

TEST(SparseInRocsparse, TheHalvesOfAProductServeManyValues) {
  for_trials(32, [](Trial& t) {
    const int m = t.size();
    const int n = t.size();
    const int k = t.size();
    const Op op = t.op();
    const std::array given{t.entries(m, k), t.entries(k, n), t.entries(m, n)};
    const std::array operands{t.csr(given[0].after(op)), t.csr(given[1]), t.csr(given[2])};
    const auto patterns = [&](std::initializer_list<int> which, bool with_values) {
      Arguments listed;
      for (const int i : which) {
        const SparseOperand& x = operands.at(i);
        listed = listed + Arguments{x.descr, x.entries} + (with_values ? Arguments{x.values} : Arguments{}) +
                 Arguments{x.major, x.minor};
      }
      return listed;
    };
    const auto info = make(rocsparse_create_mat_info, rocsparse_destroy_mat_info);
    const Arguments shape{in_rocsparse(op), in_rocsparse(plain), m, n, k};
    const Array one = t.scalar(1);
    const bool adds = t.probes || t.random.coin();
    const Array buffer =
        t.buffer(ROCSPARSE_TYPED(csrgemm_buffer_size), shape + Arguments{any(one)} + patterns({0, 1}, false) +
                                                           Arguments{adds ? any(one) : any(nullptr)} +
                                                           patterns({2}, false) + Arguments{info});
    SparseOperand c = t.csr({m, n});
    const Array total = t.count();
    const Arguments all = shape + patterns({0, 1, 2}, false) + Arguments{c.descr};
    t.call(ROCSPARSE(csrgemm_nnz), all + Arguments{c.major, total, info, any(buffer)});
    t.make_room(c, total.integers()[0]);
    t.call(ROCSPARSE(csrgemm_symbolic), all + Arguments{c.entries, c.major, c.minor, info, any(buffer)});
    for (int round = 0; round < 2; ++round) {
      const Number alpha = t.number();
      const Number beta = adds ? t.number() : 0;
      t.call(ROCSPARSE_TYPED(csrgemm_numeric),
             shape + Arguments{t.scalar(alpha)} + patterns({0, 1}, true) + Arguments{t.scalar(beta)} +
                 patterns({2}, true) + Arguments{c.descr, c.entries, c.values, c.major, c.minor, info, any(buffer)});
      EXPECT_EQ(c.read(), c.read().merged());
      EXPECT_TRUE(same(c.read().dense(), combined(alpha, given[0] * given[1].dense(), beta, given[2].dense())));
    }
  });
}

/// [4 1; 2 p], whose second pivot is p - 1/2.
TEST(SparseInRocsparse, OneInfoServesEveryRoutineAndReportsTheLast) {
  for_trials(16, [](Trial& t) {
    const auto info = make(rocsparse_create_mat_info, rocsparse_destroy_mat_info);
    const auto copy = make(rocsparse_create_mat_info, rocsparse_destroy_mat_info);
    const auto pivot = [&](const Routines& routine, const std::shared_ptr<void>& of) {
      const Array position = t.count();
      t.status(routine, {of, position});
      return position.integers()[0];
    };
    const SparseOperand lu = t.csr({2, 2, {{0, 0, 4}, {0, 1, 1}, {1, 0, 2}, {1, 1, 0.75}}});
    const SparseOperand lower = t.csr({3, 3, {{0, 0, 1}, {1, 1, 2}, {2, 0, 1}, {2, 2, 0}}});
    const Arguments factorised{2, 4, lu.descr, lu.values, lu.major, lu.minor, info};
    const Arguments solved{lower.descr, lower.values, lower.major, lower.minor, info};
    const Arguments policies{rocsparse_analysis_policy_reuse, rocsparse_solve_policy_auto, any(nullptr)};
    t.call(ROCSPARSE_TYPED(csrilu0_analysis), factorised + policies);
    t.call(ROCSPARSE_TYPED(csrsv_analysis), Arguments{in_rocsparse(plain), 3, 4} + solved + policies);

    t.call(ROCSPARSE(csrilu0_set_tolerance), {info, 0.3});
    t.call(ROCSPARSE_TYPED(csrilu0), factorised + Arguments{rocsparse_solve_policy_auto, any(nullptr)});
    EXPECT_EQ(lu.values.numbers(), (Numbers{4, 1, 0.5, 0.25}));
    EXPECT_EQ(pivot(ROCSPARSE(csrilu0_zero_pivot), info), -1);
    EXPECT_EQ(pivot(ROCSPARSE(csrilu0_singular_pivot), info), 1 + t.base);
    ok(rocsparse_copy_mat_info(static_cast<rocsparse_mat_info>(copy.get()),
                               static_cast<rocsparse_mat_info>(info.get())));

    t.call(ROCSPARSE_TYPED(csrsv_solve),
           Arguments{in_rocsparse(plain), 3, 4, t.scalar(1)} + solved +
               Arguments{t.array({1, 1, 1}), t.array({0, 0, 0}), rocsparse_solve_policy_auto, any(nullptr)});
    EXPECT_EQ(pivot(ROCSPARSE(csrsm_zero_pivot), info), 2 + t.base);
    EXPECT_EQ(pivot(ROCSPARSE(csrilu0_singular_pivot), copy), 1 + t.base);
    t.call(ROCSPARSE(csrsv_clear), {any(nullptr), info});
    EXPECT_EQ(pivot(ROCSPARSE(csrsm_zero_pivot), info), -1);

    // The tolerance has the real type of the precision.
    const Array tolerance(t.precision == Element::s || t.precision == Element::c ? Element::s : Element::d,
                          Numbers{0.3}, t.on_device);
    const Array boost = t.scalar(2);
    lu.values.assign({4, 1, 2, 0.75});
    t.call(ROCSPARSE_TYPED(csrilu0_numeric_boost), {info, any(1), tolerance, boost});
    t.call(ROCSPARSE_TYPED(csrilu0), factorised + Arguments{rocsparse_solve_policy_auto, any(nullptr)});
    EXPECT_EQ(lu.values.numbers(), (Numbers{4, 1, 0.5, 2}));
  });
}

TEST(SparseInRocsparse, IterativeLuGivesTheFactorsAtOnce) {
  for_trials(8, [](Trial& t) {
    const SparseOperand a = t.csr({2, 2, {{0, 0, 4}, {0, 1, 1}, {1, 0, 2}, {1, 1, 3}}});
    const Array factors = t.array(Numbers(4, not_a_number));
    int iterations = 50;
    t.call(ROCSPARSE_TYPED(csritilu0_compute),
           {0, any(0), &iterations, 1e-6, 2, 4, a.major, a.minor, a.values, factors, t.base, any(0), any(nullptr)});
    EXPECT_EQ(factors.numbers(), (Numbers{4, 1, 0.5, 2.5}));
    EXPECT_EQ(a.values.numbers(), (Numbers{4, 1, 2, 3}));
    EXPECT_EQ(iterations, 0);
    const SparseOperand singular = t.csr({2, 2, {{0, 0, 4}, {1, 0, 2}}});
    EXPECT_EQ(t.status(ROCSPARSE(csritilu0_preprocess),
                       {0, 0, 50, 2, 2, singular.major, singular.minor, t.base, rocsparse_datatype_f32_r, 0, nullptr}),
              rocsparse_status_zero_pivot);
  });
}

TEST(SparseInRocsparse, InterleavedSystemsMayHaveGaps) {
  for_trials(32, [](Trial& t) {
    const int m = t.size();
    const int count = t.size();
    const Dense solution = t.dense(count, m);
    std::array bands{t.dense(count, m), t.dense(count, m), t.dense(count, m)};
    Dense sides{count, m};
    for (int system = 0; system < count && m > 0; ++system) {
      bands[0](system, 0) = bands[2](system, m - 1) = 0;
      for (int i = 0; i < m; ++i) {
        bands[1](system, i) += 16;
        for (int j = std::max(i - 1, 0); j < std::min(i + 2, m); ++j)
          sides(system, i) += bands.at(j - i + 1)(system, i) * solution(system, j);
      }
    }
    const int stride = count + t.random.integer(0, 3);
    const auto spaced = [&](const Dense& dense) {
      Numbers values(static_cast<std::size_t>(stride) * m, not_a_number);
      for (Index i = 0; i < m; ++i) std::copy_n(dense.values.begin() + i * count, count, values.begin() + i * stride);
      return t.array(values);
    };
    const DenseOperand x{count, m, stride, false, spaced(sides), nullptr, nullptr};
    t.call(ROCSPARSE_TYPED(gtsv_interleaved_batch),
           {0, m, spaced(bands[0]), spaced(bands[1]), spaced(bands[2]), x.values, count, stride, any(nullptr)});
    EXPECT_TRUE(same(x.read(), solution, t.tolerance()));
  });
}

TEST(SparseInRocsparse, Permutations) {
  for_trials(16, [](Trial& t) {
    const int n = t.size();
    Integers identity;
    Integers rotated;
    Integers inverse;
    for (int i = 0; i < n; ++i)
      identity.push_back(i), rotated.push_back((i + 1) % n), inverse.push_back((i + n - 1) % n);
    const Array wide(Element::int64, Integers(n, -7));
    t.call(ROCSPARSE(set_identity_permutation), {n, wide, rocsparse_indextype_i64});
    EXPECT_EQ(wide.integers(), identity);
    const Array found = t.ints(Integers(n, -7));
    t.call(ROCSPARSE(inverse_permutation), {n, t.ints(rotated, t.base), found, t.base});
    EXPECT_EQ(found.integers(t.base), inverse);
    t.call(ROCSPARSE(isctr), {n, t.ints(identity, -3), t.ints(inverse, t.base), found, t.base});
    EXPECT_EQ(found.integers(-3), rotated);
  });
}

TEST(SparseInRocsparse, HandlesAndDescriptors) {
  const Handle handle;
  const Stream stream;
  hipStream_t found = nullptr;
  rocsparse_pointer_mode mode{};
  int version = 0;
  ok(rocsparse_set_stream(handle, stream));
  ok(rocsparse_get_stream(handle, &found));
  ok(rocsparse_set_pointer_mode(handle, rocsparse_pointer_mode_device));
  ok(rocsparse_get_pointer_mode(handle, &mode));
  ok(rocsparse_get_version(handle, &version));
  EXPECT_EQ(std::tuple(found, mode, version), std::tuple(hipStream_t{stream}, rocsparse_pointer_mode_device, 300200));
  EXPECT_EQ(rocsparse_set_stream(nullptr, stream), rocsparse_status_invalid_handle);
  EXPECT_STREQ(rocsparse_get_status_name(rocsparse_status_zero_pivot), "rocsparse_status_zero_pivot");

  const auto properties = [](rocsparse_mat_descr descr) {
    return std::array<int, 5>{rocsparse_get_mat_type(descr), rocsparse_get_mat_fill_mode(descr),
                              rocsparse_get_mat_diag_type(descr), rocsparse_get_mat_index_base(descr),
                              rocsparse_get_mat_storage_mode(descr)};
  };
  const Descriptor changed;
  const Descriptor copy;
  EXPECT_EQ(properties(changed), (std::array{0, 0, 0, 0, 0}));
  ok(rocsparse_set_mat_type(changed, rocsparse_matrix_type_triangular));
  ok(rocsparse_set_mat_fill_mode(changed, rocsparse_fill_mode_upper));
  ok(rocsparse_set_mat_diag_type(changed, rocsparse_diag_type_unit));
  ok(rocsparse_set_mat_index_base(changed, rocsparse_index_base_one));
  ok(rocsparse_set_mat_storage_mode(changed, rocsparse_storage_mode_unsorted));
  ok(rocsparse_copy_mat_descr(copy, changed));
  EXPECT_EQ(properties(copy), (std::array{3, 1, 1, 1, 1}));
  EXPECT_EQ(rocsparse_set_mat_type(copy, std::bit_cast<rocsparse_matrix_type>(4)), rocsparse_status_invalid_value);
  EXPECT_EQ(rocsparse_set_mat_type(nullptr, rocsparse_matrix_type_general), rocsparse_status_invalid_pointer);
}

}  // namespace
}  // namespace sheaf::test::sparse
