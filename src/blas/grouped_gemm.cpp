#include "blas/gemm_sizes.hpp"
#include "blas/operations.hpp"

namespace sheaf::blas {

std::shared_ptr<const GroupedPlan> plan_grouped_gemm(Op op_a, Op op_b, const std::vector<GemmGroup>& groups) {
  std::vector<GemmGroup> kept;
  for (const GemmGroup& group : groups) {
    if (group.is_empty()) continue;
    try {
      check_gemm_sizes(op_a, op_b, group);
    } catch (const Error& error) {
      fail(error.fault(), "in group ", &group - groups.data() + 1, " of ", groups.size(), ", ", error.what());
    }
    kept.push_back(group);
  }
  return std::make_shared<const GroupedPlan>(op_a, op_b, std::move(kept));
}

template <class T>
void grouped_gemm(const Context& context, const GroupedGemm<T>& problem) {
  if (problem.plan->groups.empty() || (problem.alpha == 0 && problem.beta == 1)) return;
  check_pointer("C", problem.c);
  if (problem.alpha != 0) {
    check_pointer("A", problem.a);
    check_pointer("B", problem.b);
  }
  context.run(problem);
}

template void grouped_gemm(const Context&, const GroupedGemm<float>&);
template void grouped_gemm(const Context&, const GroupedGemm<double>&);

}  // namespace sheaf::blas
