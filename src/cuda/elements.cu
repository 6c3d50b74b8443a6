// The dense kernels that are written once for both back ends.
#include "cuda/columns.cuh"
#include "cuda/elements.cuh"
#include "cuda/kernels.hpp"

namespace sheaf::cuda {

#define INSTANTIATE(...) template void run(const __VA_ARGS__&, Stream);
SHEAF_FOR_ELEMENT_WISE_PROBLEMS(INSTANTIATE)
SHEAF_FOR_COLUMN_WISE_PROBLEMS(INSTANTIATE)
SHEAF_FOR_FOUR(INSTANTIATE, RankUpdate)

}  // namespace sheaf::cuda
