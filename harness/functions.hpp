// Every function of the catalogue, behind one signature.
#pragma once

#include <hipblas/hipblas.h>
#include <rocblas/rocblas.h>

#include "catalogue/catalogue.hpp"

namespace sheaf::harness {

struct Function : catalogue::Function {
  int (*call)(void* handle, const Word* words);  ///< Returns the library's status.
};

std::span<const Function> all_functions();

/// The first of those, whose operands can be made up from their words: all but the sparse ones and the size queries.
std::span<const Function> dense_functions();

// The two parts of those: the functions that a reference gives element by element, and those that are judged by
// residuals. In each, a function comes before those that ROCm forwards to it, and a 32-bit one before its twin.
std::span<const Function> functions();
std::span<const Function> solvers();

}  // namespace sheaf::harness
