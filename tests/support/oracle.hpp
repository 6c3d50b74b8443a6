// Runs BLAS routines by their descriptions, and holds them against reference BLAS and LAPACK.
#pragma once

#include "calls/verdict.hpp"
#include "support/device.hpp"

namespace sheaf::test {

using calls::Call;
using calls::Numbers;
using calls::Operands;
using calls::Value;
using catalogue::Kind;

void* reference_routine(const std::string& symbol);

/// The routine and the arguments, for a failure's message.
std::string describe(const Call& call);

/// Whether the operands, on which their call has run, hold the reference's result.
testing::AssertionResult is_right(const Operands& operands);

/// Runs the call on made-up operands.
testing::AssertionResult gives_reference_result(const Call& call, bool on_device = false, std::uint64_t seed = 1);

/// The values of its datatype arguments, in their order, for each combination that a family computes.
std::vector<std::vector<Datatype>> type_combinations(const catalogue::Family& family);

Call& set_types(Call& call, const std::vector<Datatype>& types);

/// Sets all its sizes, and packs its operands.
Call sized(Call call, Index m, Index n, Index k, Index count = 1);

}  // namespace sheaf::test
