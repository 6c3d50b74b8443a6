// The BLAS operations. Each takes a problem as the caller stated it, checks it in rocBLAS's order, returns early
// if there is nothing to do, and hands the whole batch to the back end.
#pragma once

#include "runtime/context.hpp"

namespace sheaf::blas {

using runtime::Context;

template <class T>
void asum(const Context& context, Asum<T> problem);

template <class T>
void gemm(const Context& context, Gemm<T> problem);

/// Checks the groups of a ragged batch, and leaves out those with an m, n or k of zero, unchecked.
std::shared_ptr<const GroupedPlan> plan_grouped_gemm(Op op_a, Op op_b, const std::vector<GemmGroup>& groups);

template <class T>
void grouped_gemm(const Context& context, const GroupedGemm<T>& problem);

}  // namespace sheaf::blas
