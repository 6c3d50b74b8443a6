#include "cuda/gemm/tiled.cuh"

namespace sheaf::cuda {

template void multiply_tiled(const Gemm<float>&, Stream);
template void run(const RaggedGemm<float>&, Stream);

}  // namespace sheaf::cuda
