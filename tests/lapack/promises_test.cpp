// What holds for every solver: capture, failed allocations, checked mode, and life without LAPACK.
#include <rocsolver/rocsolver.h>

#include "lapack/solver_calls.hpp"
#include "support/allocation_failure.hpp"
#include "support/checked.hpp"
#include "support/gate.hpp"
#include "support/moved.hpp"

namespace sheaf::test {
namespace {

/// It brings a value to the host, or on a GPU goes to a library that may.
bool must_wait(const Call& call) {
  const int nev = call.routine().find("nev");
  const bool counts_on_host = nev >= 0 && call.routine().parameters[nev].kind == Kind::output;
  return counts_on_host || call.routine().name == "stein" || (!on_cpu() && is_forwarded(call));
}

TEST(SolverPromises, ACallIsCapturedOrElseRefusedWithoutHarm) {
  const Stream stream;
  const Blas handle;
  ok(rocblas_set_stream(handle, stream));
  Random random;
  for (const harness::Function* function : one_solver_of_each()) {
    const Call call = draw_solver(*function, 33, 40, random);
    const Operands operands(call, Numbers::varied, false);
    int status = 0;
    const Replay replay(stream, [&] { status = operands.run(handle); });
    ASSERT_EQ(status != 0, must_wait(call)) << describe(call) << ": " << last_error();
    if (status != 0) {
      EXPECT_NE(last_error().find("captured"), std::string::npos) << last_error();
      replay();
      ok(operands.run(handle));
      EXPECT_TRUE(is_right(operands));
      continue;
    }
    for (int turn = 0; turn < 2; ++turn) {
      operands.reset();
      replay();
      EXPECT_TRUE(is_right(operands));
    }
  }
}

TEST(SolverPromises, ACallDoesNotWaitForItsStream) {
  const Stream stream;
  const Blas handle;
  ok(rocblas_set_stream(handle, stream));
  Random random;
  for (const harness::Function* function : one_solver_of_each()) {
    const Call call = draw_solver(*function, 5, 9, random);
    if (must_wait(call)) continue;
    const Operands operands(call, Numbers::varied, false);
    solve(operands);  // CUDA waits when it first loads a kernel.
    operands.reset();
    {
      const Gate gate(stream);
      ok(operands.run(handle));
    }
    ASSERT_TRUE(is_right(operands));
    ASSERT_FALSE(HasFailure()) << describe(call);
  }
}

TEST(SolverPromises, EachAllocationMayFail) {
  if (!on_cpu()) GTEST_SKIP() << "the failures would reach CUDA's own allocations";
  Random random;
  int failures = 0;
  for (const harness::Function* function : one_solver_of_each()) {
    const Operands operands(draw_solver(*function, 5, 9, random), Numbers::varied, false);
    const int status = has_rocblas_statuses(*function) ? int{rocblas_status_memory_error} : HIPBLAS_STATUS_ALLOC_FAILED;
    const auto undo = [&](bool succeeded) {
      EXPECT_TRUE(!succeeded || is_right(operands));
      operands.reset();
    };
    expect_no_leak([&] {
      const Blas handle;
      failures += fail_each_allocation(
          status, [&] { return operands.run(handle); }, undo);
    });
    ASSERT_FALSE(HasFailure()) << describe(operands.call);
  }
  EXPECT_GT(failures, 500);
}

TEST(SolverPromisesDeathTest, WithoutLapackOnlyTheCallsThatNeedItFail) {
  const auto program = [] {
    setenv("SHEAF_LAPACK", "no-such-lapack.so", 1);
    setenv("SHEAF_BACKEND", "cpu", 1);
    Random random;
    const Blas handle;
    std::vector<Call> calls{sized(Call::named("rocsolver_dsygvd"), 129, 129, 0)};
    for (const harness::Function* function : one_solver_of_each())
      calls.push_back(draw_solver(*function, 5, 9, random));
    for (const Call& call : calls) {
      const Operands operands(call, Numbers::varied, false);
      const int status = operands.run(handle);
      const int refusal =
          has_rocblas_statuses(call.function()) ? int{rocblas_status_not_implemented} : HIPBLAS_STATUS_NOT_SUPPORTED;
      const bool needs_lapack = is_forwarded(call) || call["n"] > 128;
      if (!(needs_lapack ? refuses(status, refusal, "needs LAPACK, which is missing") : is_right(operands))) {
        std::cerr << describe(call) << ": " << last_error();
        std::_Exit(1);
      }
    }
    std::_Exit(0);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "");
}

using CheckedSolvers = Checked;

std::shared_ptr<void> copy_of(const Piece& piece, Index missing_bytes) {
  void* block = nullptr;
  const Index bytes = piece.bytes - missing_bytes;
  ok(hipMalloc(&block, std::max<Index>(bytes, 1)));
  ok(hipMemcpy(block, piece.home, bytes, hipMemcpyDefault));
  return {block, hipFree};
}

TEST_F(CheckedSolvers, EachBlockMayHaveExactlyItsSizeAndNoByteLess) {
  Random random;
  const Blas handle;
  int refusals = 0;
  for (const harness::Function* function : one_solver_of_each()) {
    const Operands operands(draw_solver(*function, 2, 6, random), Numbers::varied, false);
    SCOPED_TRACE(describe(operands.call));
    std::vector<std::string> names;
    const Moved whole(operands, false, [&](const Piece& piece) {
      const auto is_its = [&](int at) {
        return function->routine.parameters[at].spelling == piece.name.substr(0, piece.name.find(' '));
      };
      const bool is_empty = piece.bytes == 0 || operands.call.span(*std::ranges::find_if(
                                                    function->routine.operands, is_its, &harness::Operand::data)) == 0;
      if (!is_empty && std::ranges::any_of(function->order, is_its)) names.push_back(piece.name);
      return copy_of(piece, 0);
    });
    for (const std::string& name : names) {
      const Moved moved(operands, false,
                        [&](const Piece& piece) { return copy_of(piece, piece.name == name ? 1 : 0); });
      ASSERT_TRUE(refuses(moved.run(handle), 3, function->name + (": " + name) + " needs"));  // In both libraries.
      ++refusals;
    }
    ASSERT_EQ(whole.run(handle), 0) << last_error();
    whole.bring_back();
    ASSERT_TRUE(is_right(operands));
  }
  EXPECT_GT(refusals, 250);
}

}  // namespace
}  // namespace sheaf::test
