// MKL's sparse routines.
#include <mkl_spblas.h>

#include <memory>
#include <stdexcept>

#include "peers.hpp"

namespace sheaf::bench {
namespace {

constexpr auto plain = SPARSE_OPERATION_NON_TRANSPOSE;
constexpr int expected_calls = 10'000;

void mkl_ok(sparse_status_t status) {
  if (status != SPARSE_STATUS_SUCCESS) throw std::runtime_error("MKL failed with status " + std::to_string(status));
}

std::shared_ptr<sparse_matrix> describe(int rows, const CsrArrays& a) {
  sparse_matrix_t made = nullptr;
  mkl_ok(
      mkl_sparse_d_create_csr(&made, SPARSE_INDEX_BASE_ZERO, rows, rows, a.starts, a.starts + 1, a.columns, a.values));
  return {made, mkl_sparse_destroy};
}

std::shared_ptr<sparse_matrix> describe(const MatrixTimesVector& x) { return describe(x.rows, x.a); }

/// MKL takes blocks by columns only with indices that count from one.
std::shared_ptr<sparse_matrix> describe(const BlocksTimesVector& x) {
  const auto shifted = std::make_shared<std::vector<int>>(x.a.starts, x.a.starts + x.rows + 1);
  shifted->insert(shifted->end(), x.a.columns, x.a.columns + x.a.entries);
  for (int& index : *shifted) index += x.by_rows ? 0 : 1;
  int* const starts = shifted->data();
  sparse_matrix_t made = nullptr;
  mkl_ok(mkl_sparse_d_create_bsr(&made, x.by_rows ? SPARSE_INDEX_BASE_ZERO : SPARSE_INDEX_BASE_ONE,
                                 x.by_rows ? SPARSE_LAYOUT_ROW_MAJOR : SPARSE_LAYOUT_COLUMN_MAJOR, x.rows, x.rows,
                                 x.side, starts, starts + 1, starts + x.rows + 1, x.a.values));
  return {made, [shifted](sparse_matrix_t matrix) { mkl_sparse_destroy(matrix); }};
}

/// On the arrays as they are, and after MKL has been allowed to reorganise them.
template <class Hint, class Call>
Contestants both_ways(const auto& problem, matrix_descr kind, Hint hint, Call call) {
  Contestants contestants;
  for (const bool optimises : {false, true}) {
    const auto matrix = describe(problem);
    if (optimises) {
      mkl_ok(hint(matrix.get(), plain, kind, expected_calls));
      mkl_ok(mkl_sparse_optimize(matrix.get()));
    }
    contestants.push_back({optimises ? "MKL optimised" : "MKL", [=] { mkl_ok(call(matrix.get(), kind)); }});
  }
  return contestants;
}

template <class Problem>
Contestants product(const Problem& problem) {
  return both_ways(problem, {SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL, SPARSE_DIAG_NON_UNIT},
                   mkl_sparse_set_mv_hint,
                   [=](auto a, auto kind) { return mkl_sparse_d_mv(plain, 1, a, kind, problem.x, 0, problem.y); });
}

Contestants solve(const LowerSolve& problem) {
  return both_ways(problem, {SPARSE_MATRIX_TYPE_TRIANGULAR, SPARSE_FILL_MODE_LOWER, SPARSE_DIAG_NON_UNIT},
                   mkl_sparse_set_sv_hint,
                   [=](auto a, auto kind) { return mkl_sparse_d_trsv(plain, 1, a, kind, problem.x, problem.y); });
}

void deliver(const Square& x, sparse_matrix_t c) {
  sparse_index_base_t base{};
  int rows = 0;
  int* ends = nullptr;
  CsrArrays found{};
  mkl_ok(mkl_sparse_d_export_csr(c, &base, &rows, &rows, &found.starts, &ends, &found.columns, &found.values));
  found.entries = ends[x.rows - 1];
  x.take(found);
}

Contestants square(const Square& x) {
  const auto a = describe(x.rows, x.a);
  const auto c = std::make_shared<std::shared_ptr<sparse_matrix>>();
  const auto multiply = [=] {
    c->reset();
    sparse_matrix_t made = nullptr;
    mkl_ok(mkl_sparse_spmm(plain, a.get(), a.get(), &made));
    c->reset(made, mkl_sparse_destroy);
    mkl_ok(mkl_sparse_order(made));
  };
  return {{"MKL", multiply, [=] { deliver(x, c->get()); }}};
}

/// The second of MKL's two stages. Its columns come unsorted, and sorting them for the check is not timed.
Contestants repeated_square(const RepeatedSquare& x) {
  const auto stage = [a = describe(x.rows, x.a)](sparse_request_t request, sparse_matrix_t c) {
    constexpr matrix_descr kind{SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL, SPARSE_DIAG_NON_UNIT};
    mkl_ok(mkl_sparse_sp2m(plain, kind, a.get(), plain, kind, a.get(), request, &c));
    return c;
  };
  const std::shared_ptr<sparse_matrix> c(stage(SPARSE_STAGE_NNZ_COUNT, nullptr), mkl_sparse_destroy);
  const auto sorted = [=] {
    mkl_ok(mkl_sparse_order(c.get()));
    deliver(x, c.get());
  };
  return {{"MKL, second stage", [=] { stage(SPARSE_STAGE_FINALIZE_MULT, c.get()); }, sorted}};
}

const Peer<MatrixTimesVector> product_double("cpu", product<MatrixTimesVector>);
const Peer<BlocksTimesVector> block_product_double("cpu", product<BlocksTimesVector>);
const Peer<LowerSolve> solve_double("cpu", solve);
const Peer<Square> square_double("cpu", square);
const Peer<RepeatedSquare> repeated_square_double("cpu", repeated_square);

}  // namespace
}  // namespace sheaf::bench
