#include "cuda/device/launch.cuh"
#include "cuda/fft/relayout.hpp"

namespace sheaf::cuda {
namespace {

template <class T>
__global__ void relayout(Relayout<T> problem, Index count) {
  for (Index index = thread_index(); index < count; index += Index{gridDim.x} * blockDim.x) {
    Index from = 0;
    Index to = 0;
    Index rest = index;
#pragma unroll
    for (int axis = 0; axis < Relayout<T>::most_axes; ++axis) {
      const auto [slower, position] = divide(rest, problem.sizes[axis]);
      from += position * problem.from.steps[axis];
      to += position * problem.to.steps[axis];
      rest = slower;
    }
    const bool is_complex = problem.from.imaginary != nullptr;
    const T real = problem.from.real[from];
    const T imaginary = is_complex ? problem.from.imaginary[from] : 0;
    problem.to.real[to] = problem.scale * real;
    if (is_complex) problem.to.imaginary[to] = problem.scale * imaginary;
  }
}

}  // namespace

template <class T>
void run(const Relayout<T>& problem, Stream stream) {
  constexpr int threads = 256;
  constexpr Index most_blocks = 1 << 20;
  Index count = 1;
  for (const Index size : problem.sizes) count *= size;
  launch(relayout<T>, {smaller(most_blocks, ceil_div(count, threads)), threads, stream}, problem, count);
}

template void run(const Relayout<float>&, Stream);
template void run(const Relayout<double>&, Stream);

}  // namespace sheaf::cuda
