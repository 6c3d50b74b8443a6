#include "cuda/kernels.hpp"
#include "cuda/reduce.cuh"

namespace sheaf::cuda {
namespace {

template <class T>
struct Magnitudes {
  using Total = Real<T>;

  Vectors<const T> x;

  __device__ auto of(Index member) const {
    return [first = x.batch[member], inc = x.inc](Index i) {
      const T value = first[i * inc];
      if constexpr (is_complex<T>) {
        return fabs(value.re) + fabs(value.im);
      } else {
        return fabs(value);
      }
    };
  }
};

}  // namespace

template <class T>
void run(const Asum<T>& problem, Stream stream) {
  reduce(Magnitudes<T>{problem.x}, PartialSums<Real<T>>{problem.results, 1}, problem.n, problem.count, stream);
}

template void run(const Asum<float>&, Stream);
template void run(const Asum<double>&, Stream);
template void run(const Asum<Complex<float>>&, Stream);
template void run(const Asum<Complex<double>>&, Stream);

}  // namespace sheaf::cuda
