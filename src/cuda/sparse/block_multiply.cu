// A matrix of blocks, or ELL, times a dense one. A few lanes share each row of elements, and take its columns in turn.
// In either direction of the blocks, a warp then reads elements that lie together.
#include <array>
#include <bit>

#include "cuda/device/launch.cuh"
#include "cuda/sparse/kernels.hpp"

namespace sheaf::cuda {
namespace {

constexpr int threads = 256;
constexpr int largest_unrolled_block = 8;

/// The terms that a lane has in flight.
constexpr int depth = 4;

template <class T>
__global__ void __launch_bounds__(threads) multiply_any_blocks(const BlockMultiply<T> problem, int lanes) {
  const BlockRows& a = problem.a.pattern;
  const Index rows = problem.block_rows * a.shape.rows;
  const auto [k, wanted] = divide(thread_index() / lanes, rows);
  const auto [index, i] = divide(wanted, a.shape.rows);
  const T alpha = problem.alpha.get();
  const bool exists = k < problem.n;
  const Index row = problem.block_row(index);
  const BlockRows::Span span = exists && alpha != T{} ? a.row(row) : BlockRows::Span{};
  const int lane = lane_index() & (lanes - 1);
  const Index width = a.shape.columns;
  const auto [skipped, leap] = divide(lanes, width);
  auto [block, j] = divide(lane, width);
  T sum{};
  for (block = span.begin + block * span.step; block < span.end;) {
    if (const Index column = a.column_indices[block]; a.has_column(column)) {
      sum += problem.a.values[block * a.shape.size() + i * a.shape.row_step() + j * a.shape.column_step()] *
             conjugate_if(problem.conjugates_b, problem.b(column * width + j, k));
    }
    j += leap;
    block += (j >= width ? skipped + 1 : skipped) * span.step;
    if (j >= width) j -= width;
  }
  sum = sum_over_lanes(sum, lanes);
  if (exists && lane == 0) update(problem.c(row * a.shape.rows + i, k), scaled(alpha, sum), problem.beta.get());
}

/// Square blocks with 32-bit indices, times one vector whose elements are adjacent.
template <class T, int Side>
__global__ void __launch_bounds__(threads) multiply_square_blocks(const BlockMultiply<T> problem, int lanes) {
  const BlockRows& a = problem.a.pattern;
  const Index wanted = thread_index() >> (__ffs(lanes) - 1);
  const bool exists = wanted / Side < problem.block_rows;
  const Index row = exists ? problem.block_row(wanted / Side) : 0;
  const auto i = static_cast<int>(wanted % Side);
  const T alpha = problem.alpha.get();
  const Index first = a.starts[row];
  const auto length = static_cast<unsigned>(exists && alpha != T{} ? (a.ends[row] - first) * Side : 0);
  const int* const columns = static_cast<const int*>(a.column_indices.data) + first;
  const T* const values = problem.a.values + first * (Side * Side) + (a.shape.by_rows ? i * Side : i);
  const T* const x = problem.b.data - a.column_indices.base * Side;
  const int step = a.shape.by_rows ? 1 : Side;
  const int lane = lane_index() & (lanes - 1);
  T sum{};
  for (unsigned done = lane; done < length; done += depth * lanes) {
    T factors[depth];
    Index at[depth];
#pragma unroll
    for (int term = 0; term < depth; ++term) {
      const unsigned own = min(done + term * lanes, length - 1);
      at[term] = Index{__ldg(columns + own / Side)} * Side + own % Side;
      factors[term] = values[Index{own / Side} * (Side * Side) + own % Side * step];
    }
#pragma unroll
    for (int term = 0; term < depth; ++term) factors[term] = factors[term] * x[at[term]];
#pragma unroll
    for (int term = 0; term < depth; ++term) {
      if (done + term * lanes < length) sum += factors[term];
    }
  }
  sum = sum_over_lanes(sum, lanes);
  if (exists && lane == 0) update(problem.c(row * Side + i, 0), scaled(alpha, sum), problem.beta.get());
}

template <class T, int... Sides>
auto unrolled(Index side, std::integer_sequence<int, Sides...> /*less one*/) {
  return std::array{multiply_square_blocks<T, Sides + 1>...}[side - 1];
}

}  // namespace

template <class T>
void run(const BlockMultiply<T>& problem, Stream stream) {
  const BlockRows& a = problem.a.pattern;
  const Index sums = problem.block_rows * a.shape.rows * problem.n;
  // A lane gets a few rounds of terms, or fewer if the rows cannot fill the GPU. ELL has its neighbouring rows
  // together.
  const Gpu& gpu = Gpu::current();
  const Index length = a.blocks * a.shape.columns / a.rows;
  const Index spare = smaller(Index{gpu.processors} * gpu.threads_per_processor / sums, length / 2);
  const Index wanted = larger(spare, a.is_padded() && a.shape.size() == 1 ? 1 : length / (3 * depth) + 1);
  const auto lanes = static_cast<int>(std::bit_ceil(static_cast<unsigned>(smaller(wanted, warp_size))));
  const bool is_plain = !a.is_padded() && a.column_indices.is_plain() && problem.n == 1 && problem.b.row_step == 1 &&
                        !problem.conjugates_b && a.blocks < (Index{1} << 31) / largest_unrolled_block;
  const bool is_unrolled = is_plain && a.shape.rows == a.shape.columns && a.shape.rows <= largest_unrolled_block;
  launch(is_unrolled ? unrolled<T>(a.shape.rows, std::make_integer_sequence<int, largest_unrolled_block>{})
                     : multiply_any_blocks<T>,
         {ceil_div(sums * lanes, threads), threads, stream}, problem, lanes);
}

SHEAF_SPARSE_RUNS(BlockMultiply);

}  // namespace sheaf::cuda
