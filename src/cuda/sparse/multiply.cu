// A sparse matrix or vector times a dense one.
#include "cuda/kernels.hpp"
#include "cuda/reduce.cuh"
#include "cuda/sparse/kernels.hpp"
#include "cuda/vendor/cusparse.hpp"

namespace sheaf::cuda {
namespace {

constexpr int threads = 256;

/// A block's share of the rows and entries together.
template <class T>
constexpr int tile = sizeof(T) <= 8 ? 2048 : 1024;

/// The first row that has at least `position` rows and entries before it. A warp searches, 32 ways at a time.
__device__ Index row_at(const Sparsity& a, Index position) {
  Index low = 0;
  for (Index high = a.rows; low < high;) {
    const Index step = (high - low + warp_size - 1) / warp_size;
    const Index probe = low + (lane_index() + 1) * step - 1;
    const int below = __popc(__ballot_sync(whole_warp, probe < high && a.row_indices[probe] + probe < position));
    high = min(high, low + (below + 1) * step - 1);
    low += below * step;
  }
  return low;
}

/// CSR times a vector, in one launch and with no analysis. A block takes the rows that start in its tile, streams
/// their products into shared memory, and adds them up there. Only its last row can reach beyond the tile.
/// With `origins`, they say where each entry's value is.
template <class T, class Column, bool HasOrigins = false>
__global__ void __launch_bounds__(threads) multiply_vector(SparseMultiply<T> problem, const int* origins) {
  __shared__ T products[tile<T>];
  __shared__ unsigned short starts[tile<T> + 1];
  __shared__ T overhangs[threads / warp_size];
  __shared__ Index bounds[2];
  __shared__ Index entry_bounds[2];
  const Sparsity& a = problem.a;
  const int thread = static_cast<int>(threadIdx.x);
  if (warp_index() < 2) {
    const Index row = row_at(a, (Index{blockIdx.x} + warp_index()) * tile<T>);
    if (lane_index() == 0) bounds[warp_index()] = row, entry_bounds[warp_index()] = a.row_indices[row];
  }
  __syncthreads();
  const Index first_row = bounds[0];
  const auto rows = static_cast<int>(bounds[1] - first_row);
  if (rows == 0) return;
  const T alpha = problem.alpha.get();
  const Index first = entry_bounds[0];
  const Index entries = alpha == T{} ? 0 : entry_bounds[1] - first;
  const auto held = static_cast<int>(min(entries, Index{tile<T>}));

  const Column* const columns = static_cast<const Column*>(a.column_indices.data) + first;
  const T* const values = problem.values + first;
  const T* const x = problem.b.data - a.column_indices.base;
  // All the loads of a round are in flight together.
  const auto for_round = [&](Index done, int size, auto use) {
    constexpr int each = tile<T> / threads;
    Column at[each];
    T factors[each];
#pragma unroll
    for (int i = 0; i < each; ++i) {
      const int mine = min(i * threads + thread, size - 1);
      at[i] = __ldcs(columns + done + mine);
      factors[i] = HasOrigins ? problem.values[__ldcs(origins + first + done + mine)]
                              : conjugate_if(problem.conjugates_a, values[done + mine]);
    }
#pragma unroll
    for (int i = 0; i < each; ++i) factors[i] = factors[i] * x[at[i]];
#pragma unroll
    for (int i = 0; i < each; ++i) {
      if (i * threads + thread < size) use(i * threads + thread, factors[i]);
    }
  };
#pragma unroll 2
  for (int i = thread; i <= rows; i += threads) {
    starts[i] = static_cast<unsigned short>(min(a.row_indices[first_row + i] - first, Index{held}));
  }
  if (held > 0) for_round(0, held, [&](int i, T product) { products[i] = product; });
  if (entries > held) {
    T sum{};
    for (Index done = held; done < entries; done += tile<T>) {
      for_round(done, static_cast<int>(min(entries - done, Index{tile<T>})), [&](int, T product) { sum += product; });
    }
    sum = sum_over_lanes(sum);
    if (lane_index() == 0) overhangs[warp_index()] = sum;
  }
  __syncthreads();

  // As many lanes to a row as there are to spare. The few rows that are long for those get the whole warp.
  const int shift = min(5, max(0, __clz(rows) - __clz(threads) - 1 + (__popc(rows) == 1)));
  const int lanes = 1 << shift;
  const int lane = thread & (lanes - 1);
  const T beta = problem.beta.get();
  const auto sum_row = [&](int begin, int end, int step) {
    T sum{};
#pragma unroll 4
    for (int i = begin; i < end; i += step) sum += products[i];
    return sum_over_lanes(sum, step);
  };
  for (int done = 0; done < rows; done += threads >> shift) {
    const int row = done + (thread >> shift);
    const int begin = starts[min(row, rows)];
    const int end = starts[min(row + 1, rows)];
    const bool is_long = end - begin > warp_size * lanes;
    T sum = sum_row(begin + lane, is_long ? begin : end, lanes);
    for (unsigned left = __ballot_sync(whole_warp, is_long && lane == 0); left != 0; left &= left - 1) {
      const int owner = __ffs(static_cast<int>(left)) - 1;
      const T whole = sum_row(from_lane(begin, owner) + lane_index(), from_lane(end, owner), warp_size);
      if (lane_index() == owner) sum = whole;
    }
    if (row >= rows || lane != 0) continue;
    if (row == rows - 1 && entries > held) {
      for (const T& overhang : overhangs) sum += overhang;
    }
    update(problem.c(first_row + row, 0), scaled(alpha, sum), beta);
  }
}

/// Any format, with a thread for each entry. Neighbours in one row add up their terms before one of them adds to C.
template <class T>
__global__ void __launch_bounds__(threads) scatter_entries(SparseMultiply<T> batch, Index blocks_per_member) {
  const T alpha = batch.alpha.get();
  if (alpha == T{}) return;
  const SparseMultiply<T> problem = batch.member(blockIdx.x / blocks_per_member);
  const Sparsity& a = problem.a;
  const Index wanted = blockIdx.x % blocks_per_member * threads + threadIdx.x;
  const Index entry = min(wanted, a.entries - 1);
  const Index row = a.format == Format::csr ? a.row_indices.count_below(a.rows, entry + 1) - 1 : a.row_indices[entry];
  const Index column =
      a.format == Format::csc ? a.column_indices.count_below(a.columns, entry + 1) - 1 : a.column_indices[entry];
  const bool counts = wanted == entry && !(problem.skips_diagonal && row == column);
  const T value = scaled(alpha, conjugate_if(problem.conjugates_a, problem.values[entry]));

  const int lane = lane_index();
  const Index previous_row = from_lane(row, lane - 1);
  const bool is_first = lane == 0 || previous_row != row;
  const unsigned later_firsts = __ballot_sync(whole_warp, is_first) >> lane >> 1;
  const int followers = later_firsts != 0 ? __ffs(static_cast<int>(later_firsts)) - 1 : warp_size - 1 - lane;
  const int longest = __reduce_max_sync(whole_warp, followers);
  for (Index j = 0; j < problem.n; ++j) {
    T sum = counts ? value * conjugate_if(problem.conjugates_b, problem.b(column, j)) : T{};
    for (int distance = 1; distance <= longest; distance *= 2) {
      const T next = from_lane(sum, lane + distance);
      if (distance <= followers) sum += next;
    }
    if (is_first) kernels::add_atomically(problem.c(row, j), sum);
  }
}

template <class T>
struct DotTerms {
  using Term = T;
  using Total = T;

  SparseDot<T> problem;

  __device__ auto from(Index /*member*/, Index first) const {
    return [this, first](int i) { return kernels::term(problem, first + i); };
  }
  __device__ void add(T& total, T term, int /*distance*/) const { total += term; }
};

}  // namespace

template <class T>
void run(const SparseMultiply<T>& problem, Stream stream) {
  const Sparsity& a = problem.a;
  if (a.format == Format::csr && problem.n == 1 && problem.count == 1 && problem.b.row_step == 1 &&
      !problem.conjugates_b) {
    return launch(a.column_indices.wide ? multiply_vector<T, Index> : multiply_vector<T, int>,
                  {ceil_div(a.rows + a.entries, tile<T>), threads, stream}, problem, static_cast<const int*>(nullptr));
  }
  if (run_in_cusparse(problem, stream)) return;
  run(problem.scaling(), stream);
  const Index blocks = ceil_div(a.entries, threads);
  launch(scatter_entries<T>, {blocks * problem.count, threads, stream}, problem, blocks);
}

template <class T>
void sum_terms(const RefillProduct<T>& problem, Stream stream) {
  const Sparsity& terms = problem.terms;
  SparseMultiply<T> sums{};
  sums.a = terms;
  sums.values = problem.product.a.values;
  sums.alpha = problem.alpha;
  sums.b = {problem.product.b.values, 1, 0};
  sums.beta = problem.beta;
  sums.c = {problem.product.values, 1, 0};
  launch(multiply_vector<T, int, true>, {ceil_div(terms.rows + terms.entries, tile<T>), threads, stream}, sums,
         problem.of_a);
}

template <class T>
void run(const SparseDot<T>& problem, Stream stream) {
  reduce(DotTerms<T>{problem}, PartialSums<T>{problem.result, 1}, problem.n, 1, stream);
}

SHEAF_SPARSE_RUNS(SparseMultiply);
SHEAF_SPARSE_RUNS(SparseDot);
#define INSTANTIATE(T) template void sum_terms(const RefillProduct<T>&, Stream);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::cuda
