// MKL's sparse routines enter twice: on the arrays as they are, and after it has been allowed to reorganise them.
#include <mkl_service.h>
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

template <class Hint, class Call>
Contestants both_ways(const MatrixTimesVector& problem, matrix_descr kind, Hint hint, Call call) {
  Contestants contestants;
  for (const bool optimises : {false, true}) {
    const CsrArrays& a = problem.a;
    sparse_matrix_t made = nullptr;
    mkl_ok(mkl_sparse_d_create_csr(&made, SPARSE_INDEX_BASE_ZERO, problem.rows, problem.rows, a.starts, a.starts + 1,
                                   a.columns, a.values));
    const std::shared_ptr<sparse_matrix> matrix(made, mkl_sparse_destroy);
    if (optimises) {
      mkl_ok(hint(made, plain, kind, expected_calls));
      mkl_ok(mkl_sparse_optimize(made));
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

const Peer<MatrixTimesVector> product_double("cpu", product);
const Peer<LowerSolve> solve_double("cpu", solve);
const Description description("cpu", [] {
  MKLVersion version;
  mkl_get_version(&version);
  return "MKL " + std::to_string(version.MajorVersion) + "." + std::to_string(version.UpdateVersion);
});

}  // namespace
}  // namespace sheaf::bench
