// What the inputs of a solver must be like: definite, the factors of a regular matrix, and so on.
#pragma once

#include <functional>

#include "harness/call.hpp"

namespace sheaf::harness {

/// Gives an element from its row and column, and a random number of its type whose parts are between -1 and 1.
using SolverElements = std::function<Value(Index row, Index column, Value any)>;

SolverElements solver_elements(const Call& call, const Operand& operand);

}  // namespace sheaf::harness
