// Members that have no answer: they set their own info, keep what LAPACK would, and leave the others right.
#include "harness/residuals.hpp"
#include "lapack/solver_calls.hpp"

namespace sheaf::test {
namespace {

Index info_of(const Operands& operands, Index member) {
  return static_cast<Index>(operands.now(operand_of(operands.call, "info"), member)[0].real());
}

void expect_right(const Operands& operands, Index member) {
  harness::Verdict verdict;
  judge_by_residuals(operands, member, reference_routine, verdict);
  EXPECT_EQ(verdict.fault, "") << describe(operands.call);
}

void expect_kept(const Operands& operands, std::string_view name, Index member) {
  const harness::Operand& operand = operand_of(operands.call, name);
  EXPECT_TRUE(std::ranges::equal(operands.now(operand, member), operands.before(operand, member), [](Value a, Value b) {
    return a == b || (std::isnan(a.real()) && std::isnan(b.real()));
  })) << describe(operands.call);
}

/// The middle one of three members has a zero for its third row and column.
TEST(SolverFailures, ASingularMemberKeepsItsOperand) {
  for (const Index n : {5, 131}) {
    for (const auto& [name, kept] : {std::pair{"rocsolver_dgesv_batched", "B"},
                                     {"rocsolver_cposv_strided_batched", "B"},
                                     {"rocsolver_sgels_batched", "B"},
                                     {"rocsolver_sgetri_strided_batched", "A"},
                                     {"rocsolver_dpotri_batched", "A"},
                                     {"rocsolver_ctrtri_batched", "A"}}) {
      Operands operands(sized(Call::named(name), n, n, 2, 3), Numbers::varied, false);
      for (Index i = 0; i < n; ++i) {
        operands.change("A", 1, i + 2 * n, 0);
        operands.change("A", 1, 2 + i * n, 0);
      }
      operands.reset();
      solve(operands);
      EXPECT_EQ(info_of(operands, 1), 3) << name;
      expect_kept(operands, kept, 1);
      expect_right(operands, 2);
    }
  }
}

TEST(SolverFailures, AMetricThatIsNotDefiniteIsReportedPastTheOrder) {
  for (const Index n : {6, 130}) {
    for (const char* name : {"rocsolver_dsygvd_batched", "rocsolver_chegvx_strided_batched"}) {
      Operands operands(sized(Call::named(name), n, n, 0, 2), Numbers::varied, false);
      operands.change("B", 0, 3 * (n + 1), -1);
      operands.reset();
      solve(operands);
      EXPECT_EQ(info_of(operands, 0), n + 4) << name;
      expect_kept(operands, "A", 0);
      expect_right(operands, 1);
    }
  }
}

/// LAPACK itself would hang, or stop the program, over some of these.
TEST(SolverFailures, WhatIsForwardedSurvivesNanAndInfinity) {
  for (const double poison : {nan<double>, infinity<double>}) {
    for (const char* name : {"rocsolver_dsyevd_strided_batched", "rocsolver_cgesvd_batched", "rocsolver_ssytrf_batched",
                             "rocsolver_zlasyf", "rocsolver_dsterf", "rocsolver_csteqr", "rocsolver_dstedc",
                             "rocsolver_sstebz", "rocsolver_dstein", "rocsolver_zbdsqr", "rocsolver_dbdsvdx"}) {
      const Call call = sized(Call::named(name).set("nb", 8).set("nu", 3), 130, 130, 0, 2);
      Operands operands(call, Numbers::varied, false);
      operands.change(call.has("A") ? "A" : "D", 0, 0, poison);
      operands.reset();
      solve(operands);
      // cuSOLVER's sytrf only passes the NaN on.
      const double corner = operands.now(call.routine().operands.front(), 0)[0].real();
      EXPECT_TRUE(info_of(operands, 0) > 0 || (call.routine().name == "sytrf" && !std::isfinite(corner))) << name;
      if (call.count() > 1) expect_right(operands, 1);
    }
  }
}

}  // namespace
}  // namespace sheaf::test
