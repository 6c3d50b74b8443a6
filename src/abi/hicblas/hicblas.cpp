#include "abi/hicblas/hicblas.hpp"

#include <algorithm>
#include <bit>

#include "abi/plan_cache.hpp"
#include "abi/products.hpp"
#include "ops/blas/gemm_sizes.hpp"
#include "ops/blas/operations.hpp"

namespace sheaf::abi {
namespace {

runtime::Context context_on(const std::size_t* stream) {
  return {.stream = std::bit_cast<Stream>(pointee("stream", stream))};
}

GemmGroup group_of(const GroupedShape& shape, int index) {
  return {.m = shape.m,
          .n = shape.n[index],
          .k = shape.k[index],
          .offset_a = shape.offset_a[index],
          .lda = shape.lda,
          .offset_b = shape.offset_b[index],
          .ldb = shape.ldb[index],
          .offset_c = shape.offset_c[index],
          .ldc = shape.ldc};
}

std::shared_ptr<const GroupedPlan> plan(const GroupedShape& shape) {
  std::vector<GemmGroup> groups;
  groups.reserve(static_cast<std::size_t>(shape.count));
  for (int index = 0; index < shape.count; ++index) groups.push_back(group_of(shape, index));
  return blas::plan_grouped_gemm(decode_letter("transa", shape.op_a), decode_letter("transb", shape.op_b), groups);
}

/// Whether planning `shape` would give this plan.
bool fits(const GroupedPlan& plan, const GroupedShape& shape) {
  if (plan.op_a != decode_letter("transa", shape.op_a) || plan.op_b != decode_letter("transb", shape.op_b))
    return false;
  auto planned = plan.groups.begin();
  for (int index = 0; index < shape.count; ++index) {
    const GemmGroup group = group_of(shape, index);
    if (group.is_empty()) continue;
    if (planned == plan.groups.end() || *planned++ != group) return false;
  }
  return planned == plan.groups.end();
}

template <class T>
void audit_product(const runtime::Context& context, const Gemm<T>& problem) {
  blas::check_gemm_sizes(problem);
  check::Audit audit(context.backend, context.stream);
  add_product(audit, problem, *problem.alpha.address != 0, {"A", "B", "C"});
  audit.finish();
}

void check_arrays(const runtime::Context& context, const GroupedShape& shape) {
  const auto on_host = [&](const char* name, const auto* array) {
    check_pointer(name, array);
    if (context.backend.is_checked) audit_array(context, name, array, shape.count, check::Reader::host);
  };
  on_host("n", shape.n);
  on_host("k", shape.k);
  on_host("ldb", shape.ldb);
  on_host("offset_a", shape.offset_a);
  on_host("offset_b", shape.offset_b);
  on_host("offset_c", shape.offset_c);
}

template <class T>
void audit_groups(const runtime::Context& context, const GroupedShape& shape, const GroupedGemm<T>& problem) {
  const auto& [plan, alpha, a, b, beta, c] = problem;
  check::Audit audit(context.backend, context.stream);
  for (int index = 0; index < shape.count; ++index) {
    const GemmGroup group = group_of(shape, index);
    if (group.is_empty()) continue;
    const Gemm<T> product{plan->op_a,
                          plan->op_b,
                          group.m,
                          group.n,
                          group.k,
                          {},
                          {strided(a), group.lda},
                          {strided(b), group.ldb},
                          {},
                          {strided(c), group.ldc},
                          1};
    add_product(audit, product, alpha != 0, in_group({"A", "B", "C"}, index, shape.count),
                {group.offset_a, group.offset_b, group.offset_c});
  }
  audit.finish();
}

/// By the resolution, the call site, m, and the size of an element.
using Plans = PlanCache<std::tuple<int, int, int, std::size_t>, GroupedPlan>;

}  // namespace

Op decode_letter(const char* name, char letter) {
  if (letter == 'N' || letter == 'n') return Op::none;
  if (letter == 'T' || letter == 't') return Op::transpose;
  if (letter == 'C' || letter == 'c') return Op::conjugate_transpose;
  fail(Fault::bad_enumerator, name, " is '", letter, "', but must be N, T or C");
}

template <class T>
void hicblas_batched(const Gemm<T>& problem, const std::size_t* stream) {
  const runtime::Context context = context_on(stream);
  if (context.backend.is_checked) audit_product(context, problem);
  blas::gemm(context, problem);
}

template <class T>
void hicblas_grouped(int resolution, int call_site, const GroupedShape& shape, GroupedGemm<T> problem,
                     const std::size_t* stream) {
  const runtime::Context context = context_on(stream);
  check_size("batch_count", shape.count);
  if (shape.count == 0) return;
  check_arrays(context, shape);

  problem.plan = Plans::instance().find(
      {resolution, call_site, shape.m, sizeof(T)}, [&](const GroupedPlan& kept) { return fits(kept, shape); },
      [&] { return plan(shape); });
  if (context.backend.is_checked) audit_groups(context, shape, problem);
  blas::grouped_gemm(context, problem);
  if (!context.is_capturing()) context.backend.streams.synchronize(context.stream);
}

void clean(int resolution) { Plans::instance().forget(resolution); }

template void hicblas_batched(const Gemm<float>&, const std::size_t*);
template void hicblas_batched(const Gemm<double>&, const std::size_t*);
template void hicblas_grouped(int, int, const GroupedShape&, GroupedGemm<float>, const std::size_t*);
template void hicblas_grouped(int, int, const GroupedShape&, GroupedGemm<double>, const std::size_t*);

}  // namespace sheaf::abi
