#include "cuda/sparse/cusparse.hpp"

#include <cusparse.h>

#include <map>
#include <tuple>

#include "cuda/device.hpp"
#include "cuda/vendor.hpp"

#define SHEAF_CUSPARSE(name) SHEAF_VENDOR(library, cusparse##name)

/// The one of a routine's four precisions that suits T.
#define SHEAF_CUSPARSE_TYPED(name) \
  std::get<precision<T>>(          \
      std::tuple(SHEAF_CUSPARSE(S##name), SHEAF_CUSPARSE(D##name), SHEAF_CUSPARSE(C##name), SHEAF_CUSPARSE(Z##name)))

namespace sheaf::cuda {
namespace {

constexpr VendorLibrary library{"cusparse", CUSPARSE_VER_MAJOR};

bool is_installed() {
  static const bool found = library.is_installed();
  return found;
}

template <class T>
constexpr std::size_t precision = (is_complex<T> ? 2 : 0) + (sizeof(Real<T>) == 8 ? 1 : 0);

template <class T>
constexpr cudaDataType data_type = std::array{CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F}[precision<T>];

template <class T>
auto* native_values(const T* values) {
  using Native = std::tuple_element_t<precision<T>, std::tuple<float, double, cuComplex, cuDoubleComplex>>;
  return reinterpret_cast<Native*>(const_cast<T*>(values));
}

/// cuSPARSE's complex types are aligned to their whole size, and Fortran's need not be.
template <class... T>
bool are_aligned(const T*... pointers) {
  return ((reinterpret_cast<std::uintptr_t>(pointers) % sizeof(T) == 0) && ...);
}

void check(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  fail(status == CUSPARSE_STATUS_ALLOC_FAILED ? Fault::out_of_memory : Fault::internal, "cuSPARSE reports ",
       SHEAF_CUSPARSE(GetErrorString)(status));
}

/// The current GPU's handle, for one thread at a time. Calls only queue work, so none holds it for long.
class Handle {
 public:
  explicit Handle(Stream stream, bool scalars_on_device = false) : lock_(mutex) {
    static auto& handles = *new std::map<Index, cusparseHandle_t>;  // Never destroyed: CUDA may be gone by then.
    cusparseHandle_t& kept = handles[Gpu::current().serial];
    if (kept == nullptr) {
      const auto create = SHEAF_CUSPARSE(Create);
      cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;  // The first call may be one that is captured.
      cudaThreadExchangeStreamCaptureMode(&mode);
      const cusparseStatus_t status = create(&kept);
      cudaThreadExchangeStreamCaptureMode(&mode);
      check(status);
    }
    handle_ = kept;
    check(SHEAF_CUSPARSE(SetStream)(handle_, native(stream)));
    check(SHEAF_CUSPARSE(SetPointerMode)(
        handle_, scalars_on_device ? CUSPARSE_POINTER_MODE_DEVICE : CUSPARSE_POINTER_MODE_HOST));
  }

  cusparseHandle_t get() const { return handle_; }

 private:
  static inline std::mutex mutex;
  std::scoped_lock<std::mutex> lock_;
  cusparseHandle_t handle_;
};

template <class Object, class Destroy, class... Parameters, class... Arguments>
auto describe(cusparseStatus_t (*create)(Object**, Parameters...), Destroy destroy, Arguments... arguments) {
  Object* made = nullptr;
  check(create(&made, arguments...));
  return std::unique_ptr<Object, Destroy>(made, destroy);
}

/// Calls `run` with the workspace that `ask` reports for the same arguments.
template <class Ask, class Run, class... Arguments>
void with_workspace(Stream stream, Ask ask, Run run, Arguments... arguments) {
  std::size_t bytes = 0;
  check(ask(arguments..., &bytes));
  check(run(arguments..., scratch<std::byte>(stream, static_cast<Index>(bytes)).data()));
}

template <class T>
auto describe_dense(Index rows, Index columns, Matrix<T> matrix) {
  const bool by_columns = matrix.row_step == 1 && matrix.column_step >= rows;
  return describe(SHEAF_CUSPARSE(CreateDnMat), SHEAF_CUSPARSE(DestroyDnMat), rows, columns,
                  by_columns ? matrix.column_step : matrix.row_step, native_values(matrix.data),
                  data_type<std::remove_const_t<T>>, by_columns ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW);
}

}  // namespace

/// cuSPARSE takes COO only if it is sorted, and a conjugate only with a transpose.
template <class T>
bool run_in_cusparse(const SparseMultiply<T>& problem, Stream stream) {
  const bool is_transposed = problem.a.format == Format::csc;
  const Sparsity a = is_transposed ? problem.a.transposed() : problem.a;
  const bool conjugates_a = problem.conjugates_a;
  if (a.format == Format::coo || a.row_indices.wide != a.column_indices.wide || problem.count > 1 ||
      problem.skips_diagonal || (conjugates_a && !is_transposed) || problem.conjugates_b ||
      a.entries > a.rows * a.columns ||
      !are_aligned(problem.values, problem.b.data, problem.c.data, problem.alpha.address, problem.beta.address) ||
      !is_installed()) {
    return false;
  }

  const bool on_device = problem.alpha.address != nullptr;
  const Handle handle(stream, on_device);
  const cusparseIndexType_t index_type = a.row_indices.wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
  const auto matrix = describe(SHEAF_CUSPARSE(CreateCsr), SHEAF_CUSPARSE(DestroySpMat), a.rows, a.columns, a.entries,
                               a.row_indices.data, a.column_indices.data, native_values(problem.values), index_type,
                               index_type, static_cast<cusparseIndexBase_t>(a.row_indices.base), data_type<T>);
  const cusparseOperation_t op = conjugates_a    ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                                 : is_transposed ? CUSPARSE_OPERATION_TRANSPOSE
                                                 : CUSPARSE_OPERATION_NON_TRANSPOSE;
  alignas(sizeof(T)) const T scalars[] = {problem.alpha.value, problem.beta.value};
  const T* const alpha = on_device ? problem.alpha.address : &scalars[0];
  const T* const beta = on_device ? problem.beta.address : &scalars[1];
  if (problem.n == 1 && problem.b.row_step == 1 && problem.c.row_step == 1) {
    const auto vector = [](Index size, const T* values) {
      return describe(SHEAF_CUSPARSE(CreateDnVec), SHEAF_CUSPARSE(DestroyDnVec), size, native_values(values),
                      data_type<T>);
    };
    with_workspace(stream, SHEAF_CUSPARSE(SpMV_bufferSize), SHEAF_CUSPARSE(SpMV), handle.get(), op, alpha, matrix.get(),
                   vector(problem.a.columns, problem.b.data).get(), beta, vector(problem.a.rows, problem.c.data).get(),
                   data_type<T>, CUSPARSE_SPMV_ALG_DEFAULT);
  } else {
    with_workspace(stream, SHEAF_CUSPARSE(SpMM_bufferSize), SHEAF_CUSPARSE(SpMM), handle.get(), op,
                   CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, matrix.get(),
                   describe_dense(problem.a.columns, problem.n, problem.b).get(), beta,
                   describe_dense(problem.a.rows, problem.n, problem.c).get(), data_type<T>, CUSPARSE_SPMM_ALG_DEFAULT);
  }
  return true;
}

/// cuSPARSE shares a long system among many threads. For short or interleaved ones, a thread each is as good.
template <class T>
bool run_in_cusparse(const SolveBands<T>& problem, Stream stream) {
  constexpr Index least_order = 32;
  const auto [lower, main, upper] = std::tuple(problem.diagonals[0], problem.diagonals[1], problem.diagonals[2]);
  const bool is_batch = problem.diagonal_stride != 0;
  if (problem.half_width != 1 || problem.x.row_step != 1 || problem.order < least_order ||
      (is_batch && problem.must_pivot) || !are_aligned(lower, main, upper, problem.x.data) || !is_installed()) {
    return false;
  }

  const Handle handle(stream);
  const auto m = static_cast<int>(problem.order);
  const auto count = static_cast<int>(problem.count);
  const auto stride = static_cast<int>(problem.x.column_step);
  const auto [dl, d, du] = std::tuple(native_values(lower), native_values(main), native_values(upper));
  auto* const x = native_values(problem.x.data);
  if (is_batch) {
    with_workspace(stream, SHEAF_CUSPARSE_TYPED(gtsv2StridedBatch_bufferSizeExt),
                   SHEAF_CUSPARSE_TYPED(gtsv2StridedBatch), handle.get(), m, dl, d, du, x, count, stride);
  } else if (problem.must_pivot) {
    with_workspace(stream, SHEAF_CUSPARSE_TYPED(gtsv2_bufferSizeExt), SHEAF_CUSPARSE_TYPED(gtsv2), handle.get(), m,
                   count, dl, d, du, x, stride);
  } else {
    with_workspace(stream, SHEAF_CUSPARSE_TYPED(gtsv2_nopivot_bufferSizeExt), SHEAF_CUSPARSE_TYPED(gtsv2_nopivot),
                   handle.get(), m, count, dl, d, du, x, stride);
  }
  return true;
}

template bool run_in_cusparse(const SparseMultiply<float>&, Stream);
template bool run_in_cusparse(const SparseMultiply<double>&, Stream);
template bool run_in_cusparse(const SparseMultiply<Complex<float>>&, Stream);
template bool run_in_cusparse(const SparseMultiply<Complex<double>>&, Stream);
template bool run_in_cusparse(const SolveBands<float>&, Stream);
template bool run_in_cusparse(const SolveBands<double>&, Stream);
template bool run_in_cusparse(const SolveBands<Complex<float>>&, Stream);
template bool run_in_cusparse(const SolveBands<Complex<double>>&, Stream);

}  // namespace sheaf::cuda
