// y = alpha op(A) x + beta y. Sums along rows give a thread to each row, and sums down columns are a reduction.
#include "cuda/kernels.hpp"
#include "cuda/reduce.cuh"

namespace sheaf::cuda {
namespace {

constexpr int threads = 256;

/// One of the two sums of a problem. As a sink it takes the index of an element of y, counted through the batch.
template <class T>
struct Sums {
  using Total = T;
  static constexpr int turns = sizeof(T) == 8 ? 2 : 4;

  MatrixVector<T> problem;
  Layout layout;
  bool adds_diagonal;

  __device__ bool reads() const { return !(problem.alpha.get() == T{}); }

  __device__ void operator()(Index index, T total) const {
    const auto [member, i] = divide(index, problem.y_length());
    if (adds_diagonal && reads()) total += problem.diagonal_term(member, i);
    update(problem.y(member, i), scaled(problem.alpha.get(), total), problem.beta.get());
  }

  struct Term {
    T a;
    T x;
  };

  /// The terms down a column.
  __device__ auto from(Index index, Index first) const {
    const auto [member, j] = divide(index, layout.columns);
    const Index top = layout.first_row(j) + first;
    const int size = reads() ? static_cast<int>(smaller(layout.end_row(j) - top, 1 << 30)) : 0;
    const T* a = size > 0 ? problem.a.batch[member] + layout.start(j) + top : nullptr;
    const T* x = size > 0 ? &problem.x(member, top) : nullptr;
    return [a, x, size, inc = problem.x.inc](int i) {
      return i < size ? Term{load(a + i), load(x + i * inc)} : Term{};
    };
  }

  __device__ void add(T& total, Term factors, int /*distance*/) const {
    total += conjugate_if(problem.conjugates(), factors.a) * factors.x;
  }
};

/// Each row is cut into `slices` of `span` columns. With several, their sums go to `partial`.
template <class T>
__global__ void __launch_bounds__(threads)
    sum_rows(const __grid_constant__ Sums<T> sums, Index slices, Index span, T* partial) {
  constexpr int in_flight = 64 / sizeof(T);
  const MatrixVector<T>& problem = sums.problem;
  const Layout& layout = sums.layout;
  const auto [slice, index] = divide(thread_index(), layout.rows * problem.count);
  if (slice >= slices) return;
  const auto [member, i] = divide(index, layout.rows);

  T total{};
  if (sums.reads()) {
    // The rows of a warp start on one column, so that they read neighbouring elements.
    Index j = layout.first_column(i / warp_size * warp_size) + slice * span;
    const Index first = layout.first_column(i);
    const Index end = smaller(layout.end_column(i), j + span);
    const T* a = problem.a.batch[member] + layout.start(j) + i;
    const T* x = &problem.x(member, j);
    Index step = layout.step + layout.growth * j;
    const bool is_plain = layout.growth == 0 && problem.x.inc == 1;  // The addresses then cost next to nothing.
    for (; j < end; j += in_flight) {
      T elements[in_flight] = {};
      T factors[in_flight] = {};
      const int skipped = static_cast<int>(larger(first - j, 0));
      const int size = static_cast<int>(smaller(end - j, in_flight));
      if (is_plain && skipped == 0 && size == in_flight) {
#pragma unroll
        for (int l = 0; l < in_flight; ++l, a += step) {
          elements[l] = load(a);
          factors[l] = load(x + l);
        }
        x += in_flight;
      } else {
#pragma unroll
        for (int l = 0; l < in_flight; ++l, a += step += layout.growth, x += problem.x.inc) {
          if (l < skipped || l >= size) continue;
          elements[l] = load(a);
          factors[l] = load(x);
        }
      }
#pragma unroll
      for (int l = 0; l < in_flight; ++l) total += elements[l] * factors[l];
    }
  }
  if (slices == 1) return sums(index, total);
  partial[index * slices + slice] = total;
}

template <class T>
void add_rows(const Sums<T>& sums, Stream stream) {
  constexpr Index enough_threads = 1 << 19;
  constexpr Index least_span = 64;
  const Index rows = sums.layout.rows * sums.problem.count;
  const Index width = larger(1, smaller(sums.layout.columns, sums.layout.width() + warp_size));
  const Index span = larger(least_span, round_up(ceil_div(width, ceil_div(enough_threads, rows)), 16));
  const Index slices = ceil_div(width, span);
  const Launch shape{ceil_div(rows * slices, threads), threads, stream};
  if (slices == 1) return launch(sum_rows<T>, shape, sums, slices, span, static_cast<T*>(nullptr));
  const auto partial = scratch<T>(stream, rows * slices);
  launch(sum_rows<T>, shape, sums, slices, span, partial.data());
  reduce(PartialSums<T>{partial.data(), slices}, sums, slices, rows, stream);
}

}  // namespace

template <class T>
void run(const MatrixVector<T>& problem, Stream stream) {
  Sums<T> sums{problem, problem.summed(), true};
  if (problem.sums_rows()) {
    add_rows(sums, stream);
    sums.adds_diagonal = false;
    sums.problem.beta = Scalar<T>::real(1);
  }
  if (!problem.sums_columns()) return;
  reduce(sums, sums, larger(1, sums.layout.height()), sums.layout.columns * problem.count, stream);
}

#define INSTANTIATE(...) template void run(const __VA_ARGS__&, Stream);
SHEAF_FOR_FOUR(INSTANTIATE, MatrixVector)

}  // namespace sheaf::cuda
