// The sparse kernels that are written once for both back ends, element-wise or line-wise.
#include <bit>

#include "cuda/elements.cuh"
#include "cuda/sparse/kernels.hpp"

namespace sheaf::cuda {

template <class Problem>
__global__ void for_each_line(Problem problem, Index lines, int lanes) {
  const Index index = thread_index() / lanes;
  if (index < lines) kernels::line(problem, index, Lane{static_cast<int>(threadIdx.x) % lanes, lanes});
}

template <kernels::LineWise Problem>
void run(const Problem& problem, Stream stream) {
  constexpr int threads = 256;
  const Index lines = problem.lines();
  const auto mean = static_cast<unsigned>(std::clamp<Index>(problem.work() / lines, 4, threads));
  const int lanes = Problem::shares_lines ? static_cast<int>(std::bit_floor(mean)) : 1;
  launch(for_each_line<Problem>, {ceil_div(lines * lanes, threads), threads, stream}, problem, lines, lanes);
}

SHEAF_SPARSE_RUNS(JoinBlocks);
SHEAF_SPARSE_RUNS(SparseExchange);
SHEAF_SPARSE_RUNS(SparseGemv);
SHEAF_SPARSE_RUNS(Blend);
SHEAF_SPARSE_RUNS(SampleProduct);
SHEAF_SPARSE_RUNS(CountKept);
SHEAF_SPARSE_RUNS(CopyKept);
SHEAF_SPARSE_RUNS(AddToDense);
SHEAF_SPARSE_RUNS(ExpandBlocks);
SHEAF_SPARSE_RUNS(AddToBlocks);
SHEAF_SPARSE_RUNS(FillSlots);
SHEAF_SPARSE_RUNS(PadDiagonal);
SHEAF_SPARSE_RUNS(GatherRuns);
template void run(const SelectDigit<float>&, Stream);
template void run(const SelectDigit<double>&, Stream);
template void run(const CountBlocks&, Stream);
template void run(const Coarsen&, Stream);
template void run(const ListTerms&, Stream);
template void run(const NarrowCount&, Stream);
template void run(const Sequence&, Stream);
template void run(const CopyIndices&, Stream);
template void run(const ExpandRows&, Stream);
template void run(const FindStarts&, Stream);

}  // namespace sheaf::cuda
