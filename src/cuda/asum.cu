#include "cuda/kernels.hpp"
#include "cuda/reduce.cuh"

namespace sheaf::cuda {
namespace {

/// Knowing that the increment is 1 makes the distances part of the load instructions.
template <class T, bool Contiguous>
struct Magnitudes {
  using Total = Real<T>;

  Vectors<const T> x;

  __device__ auto from(Index member, Index first) const {
    const Index inc = Contiguous ? 1 : x.inc;
    return [start = x.batch[member] + first * inc, inc](int i) {
      if constexpr (is_complex<T>) {
        return fabs(__ldg(&start[i * inc].re)) + fabs(__ldg(&start[i * inc].im));
      } else {
        return fabs(__ldg(&start[i * inc]));
      }
    };
  }
};

}  // namespace

template <class T>
void run(const Asum<T>& problem, Stream stream) {
  const PartialSums<Real<T>> results{problem.results, 1};
  if (problem.x.inc == 1) return reduce(Magnitudes<T, true>{problem.x}, results, problem.n, problem.count, stream);
  reduce(Magnitudes<T, false>{problem.x}, results, problem.n, problem.count, stream);
}

template void run(const Asum<float>&, Stream);
template void run(const Asum<double>&, Stream);
template void run(const Asum<Complex<float>>&, Stream);
template void run(const Asum<Complex<double>>&, Stream);

}  // namespace sheaf::cuda
