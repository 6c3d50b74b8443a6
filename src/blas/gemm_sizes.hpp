// The size rules of one matrix product.
#pragma once

#include "core/checks.hpp"
#include "core/problems/gemm.hpp"

namespace sheaf::blas {

inline void check_gemm_sizes(Op op_a, Op op_b, const GemmGroup& sizes) {
  check_size("m", sizes.m);
  check_size("n", sizes.n);
  check_size("k", sizes.k);
  check_leading_dimension("lda", sizes.lda, "A", stored_rows(op_a, sizes.m, sizes.k));
  check_leading_dimension("ldb", sizes.ldb, "B", stored_rows(op_b, sizes.k, sizes.n));
  check_leading_dimension("ldc", sizes.ldc, "C", sizes.m);
}

}  // namespace sheaf::blas
