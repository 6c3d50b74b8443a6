// Picks the kernel for a batched product.
#include "cuda/gemm/small_kernels.cuh"
#include "cuda/gemm/thin_kernel.cuh"
#include "cuda/gemm/tiled.hpp"
#include "cuda/kernels.hpp"

namespace sheaf::cuda {
namespace {

/// Declines a member that does not fit.
template <int Down, int Across, int Steps, class T>
bool try_warps(const Gemm<T>& problem, Stream stream) {
  if (problem.m > Down * Fragment::rows || problem.n > Across * Fragment::columns) return false;
  const Index blocks = ceil_div(problem.count, small_kernel_threads / warp_size);
  launch(multiply_by_warps<T, Down, Across, Steps>, {blocks, small_kernel_threads, stream}, problem);
  return true;
}

}  // namespace

template <class T>
void run(const Gemm<T>& problem, Stream stream) {
  const Index side = std::max(problem.m, problem.n);
  if (side <= tiny_side && problem.k <= tiny_side) {
    const Index blocks = ceil_div(problem.count, small_kernel_threads / 16 * tiny_members_per_lane);
    return launch(multiply_tiny<T>, {blocks, small_kernel_threads, stream}, problem);
  }
  if (side <= thin_side && problem.k >= 128) {
    const ThinProduct<T> thin{problem};
    return reduce(thin, thin, problem.k, problem.count, stream);
  }
  if (problem.k <= 64 && (try_warps<1, 1, 2>(problem, stream) || try_warps<2, 1, 4>(problem, stream) ||
                          try_warps<3, 2, 3>(problem, stream) || try_warps<4, 2, 4>(problem, stream))) {
    return;
  }
  multiply_tiled(problem, stream);
}

template void run(const Gemm<float>&, Stream);
template void run(const Gemm<double>&, Stream);

}  // namespace sheaf::cuda
