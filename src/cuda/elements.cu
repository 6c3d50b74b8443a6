// Runs the element-wise kernels.
#include <algorithm>

#include "cuda/kernels.hpp"
#include "cuda/launch.cuh"

namespace sheaf::cuda {
namespace {

template <class Problem>
__global__ void for_each_element(Problem problem, Extents extents) {
  const Index size = extents.rows * extents.columns * extents.members;
  for (Index index = thread_index(); index < size; index += Index{gridDim.x} * blockDim.x) {
    const Index line = index / extents.rows;
    kernels::element(problem, {index % extents.rows, line % extents.columns, line / extents.columns});
  }
}

}  // namespace

template <kernels::ElementWise Problem>
void run(const Problem& problem, Stream stream) {
  constexpr int threads = 256;
  constexpr Index most_blocks = 1 << 20;
  const Extents extents = problem.extents();
  const Index blocks = std::min(most_blocks, ceil_div(extents.rows * extents.columns * extents.members, threads));
  launch(for_each_element<Problem>, {blocks, threads, stream}, problem, extents);
}

template void run(const AddTerms<float>&, Stream);
template void run(const AddTerms<double>&, Stream);
template void run(const ListSlices<float>&, Stream);
template void run(const ListSlices<double>&, Stream);
template void run(const GatherValues<float>&, Stream);
template void run(const GatherValues<double>&, Stream);
template void run(const GatherValues<Complex<float>>&, Stream);
template void run(const GatherValues<Complex<double>>&, Stream);
template void run(const EmptyRows&, Stream);
template void run(const NarrowCount&, Stream);

}  // namespace sheaf::cuda
