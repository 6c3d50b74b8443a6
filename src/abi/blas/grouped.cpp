#include "abi/blas/grouped.hpp"

#include "abi/blas/handle.hpp"

namespace sheaf::abi {
namespace {

template <class T>
std::vector<Gemm<T>> batches_of(const Groups<T>& groups) {
  check_pointer("transa_array", groups.op_a);
  check_pointer("transb_array", groups.op_b);
  check_pointer("m_array", groups.m);
  check_pointer("n_array", groups.n);
  check_pointer("k_array", groups.k);
  check_pointer("alpha_array", groups.alpha);
  check_pointer("lda_array", groups.lda);
  check_pointer("ldb_array", groups.ldb);
  check_pointer("beta_array", groups.beta);
  check_pointer("ldc_array", groups.ldc);
  check_pointer("group_size", groups.sizes);
  std::vector<Gemm<T>> batches;
  Index first = 0;
  for (int i = 0; i < groups.count; first += groups.sizes[i++]) {
    batches.push_back({decode("an entry of transa_array", groups.op_a[i]),
                       decode("an entry of transb_array", groups.op_b[i]),
                       groups.m[i],
                       groups.n[i],
                       groups.k[i],
                       {groups.alpha + i},
                       {scattered(groups.a).after(first), groups.lda[i]},
                       {scattered(groups.b).after(first), groups.ldb[i]},
                       {groups.beta + i},
                       {scattered(groups.c).after(first), groups.ldc[i]},
                       groups.sizes[i]});
  }
  return batches;
}

}  // namespace

template <class T>
hipblasStatus_t gemm_grouped(void* handle, const Groups<T>& groups) {
  BlasHandle& state = blas_handle(handle);
  if (state.workspace.query) return HIPBLAS_STATUS_SUCCESS;
  check_size("group_count", groups.count);
  if (groups.count == 0) return HIPBLAS_STATUS_SUCCESS;
  std::vector<Gemm<T>> batches = batches_of(groups);
  blas::check_batches(state, batches);
  if (!state.is_watched()) {
    blas::multiply_batches(state, batches, state.plans);
    return HIPBLAS_STATUS_SUCCESS;
  }

  // To the logs and the numerical checks, each group is a batched call.
  const auto batched = std::get<sizeof(T) == sizeof(double)>(std::pair(&hipblasSgemmBatched, &hipblasDgemmBatched));
  for (int i = 0; i < groups.count; ++i) {
    const Gemm<T>& batch = batches[i];
    const hipblasStatus_t status =
        batched(handle, groups.op_a[i], groups.op_b[i], groups.m[i], groups.n[i], groups.k[i], groups.alpha + i,
                batch.a.batch.pointers, groups.lda[i], batch.b.batch.pointers, groups.ldb[i], groups.beta + i,
                batch.c.batch.pointers, groups.ldc[i], groups.sizes[i]);
    if (status != HIPBLAS_STATUS_SUCCESS) return status;
  }
  return HIPBLAS_STATUS_SUCCESS;
}

template hipblasStatus_t gemm_grouped(void*, const Groups<float>&);
template hipblasStatus_t gemm_grouped(void*, const Groups<double>&);

}  // namespace sheaf::abi
