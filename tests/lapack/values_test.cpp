// Every function of rocSOLVER and hipSOLVER on seeded random problems, judged by its residuals.
#include <cstring>

#include "lapack/solver_calls.hpp"
#include "support/moved.hpp"
#include "support/pages.hpp"

namespace sheaf::test {
namespace {

class SolverValues : public testing::TestWithParam<std::string> {
 protected:
  static void check(const std::vector<const harness::Function*>& functions, int rounds, int least, int most) {
    ASSERT_FALSE(functions.empty());
    Random random(static_cast<std::uint64_t>(most));
    std::uint64_t seed = 0;
    for (const harness::Function* function : functions) {
      for (int round = 0; round < rounds; ++round)
        ASSERT_TRUE(gives_reference_result(draw_solver(*function, least, most, random), round % 2 == 1, ++seed));
    }
  }
};

TEST_P(SolverValues, InEverySpelling) { check(solvers_named(GetParam()), 3, 2, 7); }

TEST_P(SolverValues, AtSmallAndEmptySizes) { check(solvers_named(GetParam(), true), 40, 0, 4); }

TEST_P(SolverValues, AroundAPanel) { check(solvers_named(GetParam(), true), 3, 10, 45); }

/// There a factorisation recurses, and an eigenproblem goes to LAPACK or to the vendor.
TEST_P(SolverValues, PastTheSmallOrders) {
  std::vector<const harness::Function*> functions = solvers_named(GetParam(), true);
  // The CPU has a real and a complex precision, and the families take turns with their widths.
  std::size_t turn = GetParam().size();
  if (on_cpu()) std::erase_if(functions, [&](const auto* /*function*/) { return turn++ % 2 == 0; });
  check(functions, on_cpu() ? 1 : 2, 129, 140);
}

TEST_P(SolverValues, BetweenGuardPages) {
  if (!on_cpu()) GTEST_SKIP() << "guard pages are host memory";
  const std::vector<const harness::Function*> functions = solvers_named(GetParam());
  Random random(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  const Blas handle;
  for (std::size_t trial = 0; trial < 48; ++trial) {
    const Call call = draw_solver(*functions[7 * trial % functions.size()], 1, random.among({4, 9, 19}), random);
    const Operands operands(call, Numbers::varied, false, trial);
    const Moved moved(operands, false, [&](const Piece& piece) {
      const auto block = std::make_shared<Fenced>(piece.bytes, random.integer(0, 3) > 0);
      std::memcpy(block->data(), piece.home, piece.bytes);
      return std::shared_ptr<void>(block, block->data());
    });
    ASSERT_EQ(moved.run(handle), 0) << describe(call) << ": " << last_error();
    moved.bring_back();
    ASSERT_TRUE(is_right(operands));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, SolverValues, testing::ValuesIn(solver_families()),
                         [](const auto& each) { return each.param; });

/// Adds to each number that the call has written, apart from its integers.
void spoil_outputs(const Operands& operands) {
  for (const harness::Operand& operand : operands.call.routine().operands) {
    const Datatype type = operands.call.type(operand);
    const Values before = operands.before(operand, 0);
    const Values now = operands.now(operand, 0);
    for (Index at = 0; at < std::ssize(now) && type != Datatype::i32 && type != Datatype::i64; ++at) {
      if (now[at] == before[at] || std::isnan(now[at].real()) || operand.name == "residual") continue;
      Value typed;
      harness::store(type, &typed, now[at] + 0.003);
      ok(hipMemcpy(operands.address(operand, 0) + at * size_of(type), &typed, size_of(type), hipMemcpyDefault));
    }
  }
}

TEST(SolverJudge, NoticesResultsThatAreSlightlyWrong) {
  Random random;
  for (const harness::Function* function : one_solver_of_each()) {
    const Call call = draw_solver(*function, 4, 4, random).set_letter("erange", 'A').set_letter("srange", 'A').pack();
    const Operands operands(Call(call).set("k1", 1).set("k2", 9).pack(), Numbers::varied, false);
    solve(operands);
    spoil_outputs(operands);
    EXPECT_FALSE(is_right(operands)) << describe(call);
  }
}

void check_at_both_ends(const char* name, int least, int most) {
  Random random;
  const Call call = draw_solver(Call::named(name).function(), least, most, random).set_letter("evect", 'V').pack();
  const int exponent = size_of(call.function().types[1]) == 4 ? 95 : 950;
  for (const int sign : {-1, 1}) {
    Operands operands(call, Numbers::varied, false);
    scale(operands, "A", std::ldexp(1, sign * exponent));
    solve(operands);
    EXPECT_TRUE(is_right(operands)) << ", scaled by 2^" << sign * exponent;
  }
}

/// The squares of these elements overflow, or underflow.
TEST(SolverRange, OfWhatIsForwarded) {
  for (const char* name :
       {"rocsolver_ssytrd", "rocsolver_zhetrd", "rocsolver_sgebrd", "rocsolver_dgebrd", "rocsolver_cgebrd",
        "rocsolver_zgebrd", "rocsolver_ssytrf", "rocsolver_zsytrf", "rocsolver_cgelqf", "rocsolver_dgeqlf"}) {
    check_at_both_ends(name, 20, 20);
  }
  for (const char* name : {"rocsolver_ssyevd", "rocsolver_zheev", "rocsolver_cgesvd", "rocsolver_dgesvdj"})
    check_at_both_ends(name, 129, 131);
}

TEST(SolverRange, OfFactorisationsThatAVendorMayTake) {
  if (on_cpu()) GTEST_SKIP() << "the CPU has no vendor for them";
  for (const char* name : {"rocsolver_sgetrf", "rocsolver_zgetrf_npvt", "rocsolver_cgeqrf", "rocsolver_dgeqrf",
                           "rocsolver_spotrf", "rocsolver_zpotrf"})
    check_at_both_ends(name, 512, 530);
}

/// The reflection of such a column needs a scaled norm.
TEST(SolverRange, OfOneColumnInAReduction) {
  for (const char* name : {"rocsolver_ssytrd", "rocsolver_chetrd_batched", "rocsolver_sgebrd", "rocsolver_cgebrd"}) {
    constexpr int n = 40;
    Operands operands(Call::named(name).set("m", n).set("n", n).set_letter("uplo", 'L').pack(), Numbers::varied, false);
    scale(operands, "A", std::ldexp(1, -72), true);
    solve(operands);
    EXPECT_TRUE(is_right(operands));
  }
}

TEST(SolverShapes, ThatAVendorMayTake) {
  if (on_cpu()) GTEST_SKIP() << "the CPU has no vendor for them";
  for (const char* name : {"rocsolver_dgetrf", "rocsolver_cgetrf", "rocsolver_dgetrf_npvt", "rocsolver_sgeqrf"}) {
    for (const auto& [m, n] : {std::pair{260, 520}, {520, 260}}) {
      EXPECT_TRUE(gives_reference_result(Call::named(name).set("m", m).set("n", n).pack(), false, 1));
    }
  }
}

}  // namespace
}  // namespace sheaf::test
