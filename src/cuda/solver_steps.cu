#include "cuda/elements.cuh"
#include "cuda/kernels.hpp"
#include "kernels/solver_steps.hpp"

namespace sheaf::cuda {

#define INSTANTIATE(...) template void run(const __VA_ARGS__&, Stream);
INSTANTIATE(CopyIntegers)
INSTANTIATE(MergeInfo)
INSTANTIATE(FindSelection<float>)
INSTANTIATE(FindSelection<double>)
SHEAF_FOR_FOUR(INSTANTIATE, MeasureColumns)
SHEAF_FOR_FOUR(INSTANTIATE, Normalise)
SHEAF_FOR_FOUR(INSTANTIATE, GatherColumns)

}  // namespace sheaf::cuda
