// Banded systems, with a thread for each.
#include "cuda/launch.cuh"
#include "cuda/sparse/cusparse.hpp"
#include "cuda/sparse/kernels.hpp"
#include "kernels/sparse/bands.hpp"

namespace sheaf::cuda {
namespace {

constexpr int threads = 128;

/// The systems' rows of U are interleaved.
template <int HalfWidth, class T>
__global__ void __launch_bounds__(threads) solve_bands(SolveBands<T> problem, T* storage) {
  const Index system = thread_index();
  if (system >= problem.count) return;
  kernels::solve_band<HalfWidth>(problem, system,
                                 Matrix<T>{storage + system, problem.count, problem.count * problem.order});
}

}  // namespace

template <class T>
void run(const SolveBands<T>& problem, Stream stream) {
  if (run_in_cusparse(problem, stream)) return;
  const auto storage = scratch<T>(stream, problem.order * problem.count * (2 * problem.half_width + 1));
  launch(problem.half_width == 1 ? solve_bands<1, T> : solve_bands<2, T>,
         {ceil_div(problem.count, threads), threads, stream}, problem, storage.data());
}

SHEAF_SPARSE_RUNS(SolveBands);

}  // namespace sheaf::cuda
