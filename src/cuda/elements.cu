#include "cuda/elements.cuh"
#include "cuda/kernels.hpp"

namespace sheaf::cuda {

template void run(const AddTerms<float>&, Stream);
template void run(const AddTerms<double>&, Stream);
template void run(const ListSlices<float>&, Stream);
template void run(const ListSlices<double>&, Stream);

}  // namespace sheaf::cuda
