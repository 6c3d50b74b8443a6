#include "cuda/elements.cuh"
#include "cuda/sparse/kernels.hpp"

namespace sheaf::cuda {

template void run(const GatherValues<float>&, Stream);
template void run(const GatherValues<double>&, Stream);
template void run(const GatherValues<Complex<float>>&, Stream);
template void run(const GatherValues<Complex<double>>&, Stream);
template void run(const EmptyRows&, Stream);
template void run(const NarrowCount&, Stream);

}  // namespace sheaf::cuda
