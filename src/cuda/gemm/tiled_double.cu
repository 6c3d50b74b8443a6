#include "cuda/gemm/tiled.cuh"

namespace sheaf::cuda {

template void multiply_tiled(const Gemm<double>&, Stream);
template void run(const RaggedGemm<double>&, Stream);

}  // namespace sheaf::cuda
