// Picks the solvers from the catalogue, and draws arguments that agree with each other.
#pragma once

#include "support/outcome.hpp"

namespace sheaf::test {

std::vector<std::string> solver_families();

/// The functions of a family. With `first_spellings`, only one of each precision for each routine of that name.
std::vector<const harness::Function*> solvers_named(std::string_view family, bool first_spellings = false);

/// One function of each routine, with the precisions and forms taking turns.
std::vector<const harness::Function*> one_solver_of_each();

/// Sizes are from `least` to `most`, unless another bounds them.
Call draw_solver(const harness::Function& function, int least, int most, Random& random);

/// Whether a call of a small order leaves Sheaf's own kernels.
bool is_forwarded(const Call& call);

/// Runs the operands on a new handle, and waits.
void solve(const Operands& operands);

/// Multiplies the members of an operand, or only what is below the diagonal in their first column.
void scale(Operands& operands, std::string_view name, double factor, bool only_first_column = false);

}  // namespace sheaf::test
