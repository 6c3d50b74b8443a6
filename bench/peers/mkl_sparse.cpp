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

/// On the arrays as they are, and after MKL has been allowed to reorganise them.
template <class Hint, class Call>
Contestants both_ways(const MatrixTimesVector& problem, matrix_descr kind, Hint hint, Call call) {
  Contestants contestants;
  for (const bool optimises : {false, true}) {
    const auto matrix = describe(problem.rows, problem.a);
    if (optimises) {
      mkl_ok(hint(matrix.get(), plain, kind, expected_calls));
      mkl_ok(mkl_sparse_optimize(matrix.get()));
    }
    contestants.push_back({optimises ? "MKL optimised" : "MKL", [=] { mkl_ok(call(matrix.get(), kind)); }});
  }
  return contestants;
}

Contestants product(const MatrixTimesVector& problem) {
  return both_ways(problem, {SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL, SPARSE_DIAG_NON_UNIT},
                   mkl_sparse_set_mv_hint,
                   [=](auto a, auto kind) { return mkl_sparse_d_mv(plain, 1, a, kind, problem.x, 0, problem.y); });
}

Contestants solve(const LowerSolve& problem) {
  return both_ways(problem, {SPARSE_MATRIX_TYPE_TRIANGULAR, SPARSE_FILL_MODE_LOWER, SPARSE_DIAG_NON_UNIT},
                   mkl_sparse_set_sv_hint,
                   [=](auto a, auto kind) { return mkl_sparse_d_trsv(plain, 1, a, kind, problem.x, problem.y); });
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
  const auto deliver = [=] {
    sparse_index_base_t base{};
    int rows = 0;
    int* ends = nullptr;
    CsrArrays found{};
    mkl_ok(mkl_sparse_d_export_csr(c->get(), &base, &rows, &rows, &found.starts, &ends, &found.columns, &found.values));
    found.entries = ends[x.rows - 1];
    x.take(found);
  };
  return {{"MKL", multiply, deliver}};
}

const Peer<MatrixTimesVector> product_double("cpu", product);
const Peer<LowerSolve> solve_double("cpu", solve);
const Peer<Square> square_double("cpu", square);

}  // namespace
}  // namespace sheaf::bench
