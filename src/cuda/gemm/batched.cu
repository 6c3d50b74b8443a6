// Picks the kernel for a batched product.
#include "cuda/gemm/complex.hpp"
#include "cuda/gemm/element_kernel.cuh"
#include "cuda/gemm/patch_kernel.cuh"
#include "cuda/gemm/thin_kernel.cuh"
#include "cuda/gemm/tiled.hpp"
#include "cuda/gemm/warp_kernel.cuh"
#include "cuda/gemm/whole_kernel.cuh"
#include "cuda/kernels.hpp"

namespace sheaf::cuda {
namespace {

// Each of these declines a problem that it does not suit. The limits and the kernels' sizes were tuned on an H100.

/// A reduction needs a k that repays adding up its lanes.
template <class T>
bool try_reduction(const Gemm<T>& p, Stream s) {
  if constexpr (is_complex<T>) {
    return p.k >= 32 && (try_thin<2>(p, s) || try_thin<thin_side>(p, s));
  } else {
    const Index least_k = std::is_same_v<T, float> ? 52 : std::max(p.m, p.n) <= 2 ? 32 : 65;
    return p.k >= least_k && (try_thin<1>(p, s) || try_thin<2>(p, s) || try_thin<3>(p, s) || try_thin<thin_side>(p, s));
  }
}

/// Small members that share a block. Patches keep up with memory while their work is light. With more, they come after
/// a long reduction and the matrix instruction, and the element kernel is their rival, most closely at a k of 16.
template <class T>
bool try_end_to_end(const Gemm<T>& p, Stream s) {
  const Patches<T> patches = lightest_patches<1, 2, 3>(p);
  return patches.try_within(std::is_same_v<T, float> ? 7 : 4, s) ||
         (p.m * p.n <= 4 && p.k > 96 && try_reduction(p, s)) || try_whole(p, s) ||
         patches.try_within(p.k == 16 ? 8 : 12, s) || try_reduction(p, s);
}

template <class T>
bool try_whole_or_reduction(const Gemm<T>& p, Stream s) {
  if (moves_whole(p) && members_in_block(p) > 1) return try_end_to_end(p, s);
  return try_reduction(p, s) || try_whole(p, s);
}

/// The element kernel reads shared memory twice for each multiplication, so there must be few for each element moved.
template <class T>
bool try_little_arithmetic(const Gemm<T>& p, Stream s) {
  const double intensity = 1 / (1.0 / p.m + 1.0 / p.n + 1.0 / p.k);
  if constexpr (std::is_same_v<T, float>) {
    return intensity < 3.95 && (try_elements<8, 512, 128>(p, s, 24) || try_elements<4, 1024, 128>(p, s));
  } else {
    return intensity < 2.7 && (try_elements<4, 512, 128>(p, s, 24) || try_elements<4, 1024, 256>(p, s));
  }
}

/// A warp for each member, in the smallest tile that holds it. Deep members must be many, to keep enough loads in
/// flight.
template <class T>
bool try_small(const Gemm<T>& p, Stream s) {
  if (p.k > 64 && p.count < 2048) return false;
  if constexpr (std::is_same_v<T, float>) {
    return try_warps<1, 1, 8, 8>(p, s) || try_warps<2, 1, 4, 8>(p, s) || try_warps<1, 4, 2, 6>(p, s) ||
           try_warps<5, 1, 3, 5>(p, s) || (p.k <= 20 ? try_warps<3, 2, 5, 4>(p, s) : try_warps<3, 2, 3, 5>(p, s)) ||
           try_warps<2, 3, 3, 4>(p, s) || try_warps<8, 1, 2, 4>(p, s) || try_warps<4, 2, 4, 3>(p, s);
  } else {
    return try_warps<1, 1, 6, 7>(p, s) || try_warps<2, 1, 4, 7>(p, s) || try_warps<1, 4, 2, 5>(p, s) ||
           try_warps<5, 1, 3, 4>(p, s) || try_warps<3, 2, 2, 4>(p, s) || try_warps<2, 3, 3, 3>(p, s) ||
           try_warps<8, 1, 2, 3>(p, s) || try_warps<4, 2, 4, 2>(p, s);
  }
}

/// Several warps for each member that is shallow, and narrow one way, such as a tensor's along one of its axes.
template <class T>
bool try_slender(const Gemm<T>& p, Stream s) {
  constexpr int resident = std::is_same_v<T, float> ? 5 : 4;
  if (p.k > 32 || std::min(p.m, p.n) > 24) return false;
  if (p.n <= 16) return try_warps<5, 1, 3, resident, true>(p, s);
  if (p.m <= 16) return try_warps<2, 3, 3, resident - 1, true>(p, s);
  return try_warps<3, 2, 3, resident, true>(p, s);
}

template <class T>
void multiply_real(const Gemm<T>& p, Stream s) {
  if (try_whole_or_reduction(p, s) || try_little_arithmetic(p, s) || try_small(p, s) || try_slender(p, s)) {
    return;
  }
  multiply_tiled(p, s);
}

}  // namespace

template <class T>
void run(const Gemm<T>& problem, Stream stream) {
  if constexpr (is_complex<T>) {
    if (!try_reduction(problem, stream)) multiply_complex(problem, stream);
  } else {
    multiply_real(problem, stream);
  }
}

#define INSTANTIATE(...) template void run(const __VA_ARGS__&, Stream);
SHEAF_FOR_FOUR(INSTANTIATE, Gemm)

}  // namespace sheaf::cuda
