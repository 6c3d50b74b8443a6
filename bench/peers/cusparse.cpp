// cuSPARSE's generic SpGEMM, with its buffers allocated beforehand.
#include <cusparse.h>

#include <array>

#include "peers/cuda.hpp"

namespace sheaf::bench {
namespace {

class CusparseSquare {
 public:
  explicit CusparseSquare(const Square& x) : a_(matrix(x.rows, x.a)), x_(x) { run(); }

  /// The first run asks for the sizes of the buffers, and allocates them.
  void run() {
    const auto state = own(cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr);
    const auto c = matrix(x_.rows, {0, x_.c.starts, nullptr, nullptr});
    const auto call = [&](auto routine, auto... rest) {
      const double one = 1;
      const double zero = 0;
      cuda_ok(routine(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_.get(),
                      a_.get(), &zero, c.get(), CUDA_R_64F, CUSPARSE_SPGEMM_DEFAULT, state.get(), rest...));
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

 private:
  struct Buffer {
    std::size_t bytes = 0;
    std::shared_ptr<void> memory;
  };

  static std::shared_ptr<cusparseSpMatDescr> matrix(int rows, const CsrArrays& arrays) {
    cusparseSpMatDescr_t made = nullptr;
    cuda_ok(cusparseCreateCsr(&made, rows, rows, arrays.entries, arrays.starts, arrays.columns, arrays.values,
                              CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    return {made, cusparseDestroySpMat};
  }

  std::shared_ptr<cusparseContext> handle_ = own(cusparseCreate, cusparseDestroy);
  std::shared_ptr<cusparseSpMatDescr> a_;
  Square x_;
  std::array<Buffer, 2> buffers_;
};

Contestants square(const Square& x) {
  return {{"cuSPARSE", [product = std::make_shared<CusparseSquare>(x)] { product->run(); }}};
}

const Peer<Square> square_double("cuda", square);

}  // namespace
}  // namespace sheaf::bench
