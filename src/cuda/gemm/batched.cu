// Picks the kernel for a batched product.
#include "cuda/gemm/complex.hpp"
#include "cuda/gemm/small_kernels.cuh"
#include "cuda/gemm/thin_kernel.cuh"
#include "cuda/gemm/tiled.hpp"
#include "cuda/kernels.hpp"

namespace sheaf::cuda {
namespace {

// Each of these declines a problem that it does not suit.

template <class T>
bool try_tiny(const Gemm<T>& problem, Stream stream) {
  if (std::max({problem.m, problem.n, problem.k}) > tiny_side) return false;
  const Index blocks = ceil_div(problem.count, small_kernel_threads / 16 * tiny_members_per_lane);
  launch(multiply_tiny<T>, {blocks, small_kernel_threads, stream}, problem);
  return true;
}

template <int Side, class T>
bool try_thin(const Gemm<T>& problem, Stream stream) {
  if (std::max(problem.m, problem.n) > Side || problem.k < 128) return false;
  const ThinProduct<T, Side> thin{problem};
  reduce(thin, thin, problem.k, problem.count, stream);
  return true;
}

template <int Down, int Across, int Steps, int Members, class T>
bool try_warps(const Gemm<T>& problem, Stream stream) {
  if (problem.m > Down * Fragment::rows || problem.n > Across * Fragment::columns || problem.k > 64 ||
      std::max(problem.a.ld, problem.b.ld) > 1 << 23) {
    return false;
  }
  const Index blocks = ceil_div(problem.count, small_kernel_threads / warp_size * Members);
  launch(multiply_by_warps<T, Down, Across, Steps, Members>, {blocks, small_kernel_threads, stream}, problem);
  return true;
}

template <class T>
void multiply_real(const Gemm<T>& p, Stream s) {
  if (try_tiny(p, s) || try_thin<2>(p, s) || try_thin<thin_side>(p, s)) return;
  // Smallest first. The depths and member counts were tuned on an H100, to keep enough bytes in flight.
  constexpr bool is_float = std::is_same_v<T, float>;
  if (try_warps<1, 1, 2, (is_float ? 4 : 1)>(p, s) || try_warps<2, 1, 4, (is_float ? 2 : 1)>(p, s) ||
      try_warps<1, 4, 2, 1>(p, s) || try_warps<5, 1, 3, 1>(p, s) || try_warps<3, 2, (is_float ? 5 : 2), 1>(p, s) ||
      try_warps<2, 3, 3, 1>(p, s) || try_warps<8, 1, 2, 1>(p, s) || try_warps<4, 2, 4, 1>(p, s)) {
    return;
  }
  multiply_tiled(p, s);
}

}  // namespace

template <class T>
void run(const Gemm<T>& problem, Stream stream) {
  if constexpr (is_complex<T>) {
    multiply_complex(problem, stream);
  } else {
    multiply_real(problem, stream);
  }
}

#define INSTANTIATE(...) template void run(const __VA_ARGS__&, Stream);
SHEAF_FOR_FOUR(INSTANTIATE, Gemm)

}  // namespace sheaf::cuda
