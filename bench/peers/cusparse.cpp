// cuSPARSE's generic routines, with their buffers allocated beforehand.
#include <cusparse.h>

#include <array>

#include "peers/cuda.hpp"

namespace sheaf::bench {
namespace {

constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr double one = 1;
constexpr double zero = 0;

std::shared_ptr<cusparseSpMatDescr> matrix(int rows, const CsrArrays& arrays) {
  cusparseSpMatDescr_t made = nullptr;
  cuda_ok(cusparseCreateCsr(&made, rows, rows, arrays.entries, arrays.starts, arrays.columns, arrays.values,
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  return {made, cusparseDestroySpMat};
}

std::shared_ptr<cusparseDnVecDescr> vector(int size, double* values) {
  cusparseDnVecDescr_t made = nullptr;
  cuda_ok(cusparseCreateDnVec(&made, size, values, CUDA_R_64F));
  return {made, cusparseDestroyDnVec};
}

class CusparseSquare {
 public:
  explicit CusparseSquare(const Square& x) : a_(matrix(x.rows, x.a)), x_(x) { run(); }

  /// The first run asks for the sizes of the buffers, and allocates them.
  void run() {
    const auto state = own(cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr);
    const auto c = matrix(x_.rows, {0, x_.c.starts, nullptr, nullptr});
    const auto call = [&](auto routine, auto... rest) {
      cuda_ok(routine(handle_.get(), plain, plain, &one, a_.get(), a_.get(), &zero, c.get(), CUDA_R_64F,
                      CUSPARSE_SPGEMM_DEFAULT, state.get(), rest...));
    };
    const auto stage = [&](auto routine, Buffer& buffer) {
      if (buffer.memory == nullptr) {
        call(routine, &buffer.bytes, nullptr);
        buffer.memory = cuda_memory(buffer.bytes);
      }
      call(routine, &buffer.bytes, buffer.memory.get());
    };
    stage(cusparseSpGEMM_workEstimation, buffers_[0]);
    stage(cusparseSpGEMM_compute, buffers_[1]);
    cuda_ok(cusparseCsrSetPointers(c.get(), x_.c.starts, x_.c.columns, x_.c.values));
    call(cusparseSpGEMM_copy);
    await_null_stream();
  }

  std::size_t workspace() const { return buffers_[0].bytes + buffers_[1].bytes; }

 private:
  struct Buffer {
    std::size_t bytes = 0;
    std::shared_ptr<void> memory;
  };

  std::shared_ptr<cusparseContext> handle_ = own(cusparseCreate, cusparseDestroy);
  std::shared_ptr<cusparseSpMatDescr> a_;
  Square x_;
  std::array<Buffer, 2> buffers_;
};

Contestants square(const Square& x) {
  const auto product = std::make_shared<CusparseSquare>(x);
  return {{.name = "cuSPARSE", .run = [=] { product->run(); }, .workspace = [=] { return product->workspace(); }}};
}

Contestants repeated_square(const RepeatedSquare& x) {
  const auto handle = own(cusparseCreate, cusparseDestroy);
  const auto plan = own(cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr);
  const auto a = matrix(x.rows, x.a);
  const auto c = matrix(x.rows, {0, x.c.starts, nullptr, nullptr});
  const auto stage = [&](auto routine, auto... buffers) {
    cuda_ok(routine(handle.get(), plain, plain, a.get(), a.get(), c.get(), CUSPARSE_SPGEMM_DEFAULT, plan.get(),
                    buffers...));
  };
  std::array<std::size_t, 5> bytes{};
  std::array<std::shared_ptr<void>, 5> buffers;
  const auto buffer = [&](int i) { return (buffers.at(i) = cuda_memory(bytes.at(i))).get(); };
  stage(cusparseSpGEMMreuse_workEstimation, &bytes[0], nullptr);
  stage(cusparseSpGEMMreuse_workEstimation, &bytes[0], buffer(0));
  stage(cusparseSpGEMMreuse_nnz, &bytes[1], nullptr, &bytes[2], nullptr, &bytes[3], nullptr);
  stage(cusparseSpGEMMreuse_nnz, &bytes[1], buffer(1), &bytes[2], buffer(2), &bytes[3], buffer(3));
  cuda_ok(cusparseCsrSetPointers(c.get(), x.c.starts, x.c.columns, x.c.values));
  stage(cusparseSpGEMMreuse_copy, &bytes[4], nullptr);
  stage(cusparseSpGEMMreuse_copy, &bytes[4], buffer(4));
  return {{"cuSPARSE", [=, kept = buffers] {
             cuda_ok(cusparseSpGEMMreuse_compute(handle.get(), plain, plain, &one, a.get(), a.get(), &zero, c.get(),
                                                 CUDA_R_64F, CUSPARSE_SPGEMM_DEFAULT, plan.get()));
             await_null_stream();
           }}};
}

Contestant product_by(const char* name, cusparseSpMVAlg_t algorithm, const MatrixTimesVector& problem) {
  const auto call = [algorithm, handle = own(cusparseCreate, cusparseDestroy), a = matrix(problem.rows, problem.a),
                     x = vector(problem.rows, problem.x),
                     y = vector(problem.rows, problem.y)](auto routine, auto last) {
    cuda_ok(routine(handle.get(), plain, &one, a.get(), x.get(), &zero, y.get(), CUDA_R_64F, algorithm, last));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  const auto buffer = cuda_memory(bytes);
  call(cusparseSpMV_preprocess, buffer.get());
  return {name, [=] { call(cusparseSpMV, buffer.get()), await_null_stream(); }};
}

Contestants product(const MatrixTimesVector& problem) {
  return {product_by("cuSPARSE ALG1", CUSPARSE_SPMV_CSR_ALG1, problem),
          product_by("cuSPARSE ALG2", CUSPARSE_SPMV_CSR_ALG2, problem)};
}

Contestants block_product(const BlocksTimesVector& x) {
  return {{"cuSPARSE", [x, handle = own(cusparseCreate, cusparseDestroy),
                        descr = own(cusparseCreateMatDescr, cusparseDestroyMatDescr)] {
             cuda_ok(cusparseDbsrmv(handle.get(), x.by_rows ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN, plain,
                                    x.rows, x.rows, x.a.entries, &one, descr.get(), x.a.values, x.a.starts, x.a.columns,
                                    x.side, x.x, &zero, x.y));
             await_null_stream();
           }}};
}

Contestants solve(const LowerSolve& problem) {
  const auto call = [handle = own(cusparseCreate, cusparseDestroy), a = matrix(problem.rows, problem.a),
                     x = vector(problem.rows, problem.x), y = vector(problem.rows, problem.y),
                     plan = own(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr)](auto routine, auto... last) {
    cuda_ok(routine(handle.get(), plain, &one, a.get(), x.get(), y.get(), CUDA_R_64F, CUSPARSE_SPSV_ALG_DEFAULT,
                    plan.get(), last...));
  };
  std::size_t bytes = 0;
  call(cusparseSpSV_bufferSize, &bytes);
  const auto buffer = cuda_memory(bytes);
  call(cusparseSpSV_analysis, buffer.get());
  return {{"cuSPARSE", [call, buffer] { call(cusparseSpSV_solve), await_null_stream(); }}};
}

const Peer<Square> square_double("cuda", square);
const Peer<RepeatedSquare> repeated_square_double("cuda", repeated_square);
const Peer<MatrixTimesVector> product_double("cuda", product);
const Peer<BlocksTimesVector> block_product_double("cuda", block_product);
const Peer<LowerSolve> solve_double("cuda", solve);

}  // namespace
}  // namespace sheaf::bench
