// Analyses, triangular solves and incomplete factorisations, each in one launch. A row waits for just the rows that it
// needs. Blocks draw their rows in order, so whatever a row waits for is already running.
#include <bit>
#include <cuda/atomic>

#include "cuda/device/launch.cuh"
#include "cuda/sparse/kernels.hpp"
#include "kernels/sparse/sweeps.hpp"

namespace sheaf::cuda {
namespace {

constexpr int threads = 128;

template <class Word>
using Shared = ::cuda::atomic_ref<Word, ::cuda::thread_scope_device>;

/// Calls `work(index)` in whole blocks until the indices reach `size`. The counter of tickets starts at all ones.
template <class Work>
__device__ void for_each_in_order(unsigned* tickets, Index size, Work work) {
  __shared__ unsigned ticket;
  while (true) {
    if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1) + 1;
    __syncthreads();
    const Index first = Index{ticket} * threads;
    if (first >= size) return;
    work(first + threadIdx.x);
    __syncthreads();
  }
}

/// Enough threads to load the next few levels while one is being finished. More would only poll, and so slow the rest.
Launch few_levels(const Sweep& sweep, Index size, Stream stream) {
  constexpr Index levels_in_flight = 6;
  const Index processors = Gpu::current().processors;
  const Index wanted = sweep.levels > 0 ? ceil_div(size * levels_in_flight, sweep.levels * threads) : 8 * processors;
  return {std::min(ceil_div(size, threads), std::clamp(wanted, processors, 8 * processors)), threads, stream};
}

constexpr unsigned is_pending = ~0U;

/// A thread takes a row, and raises the row's flag when it is done.
template <class Problem>
__global__ void __launch_bounds__(threads) sweep_rows(Problem problem, unsigned* flags) {
  const Sweep& sweep = problem.sweep;
  for_each_in_order(flags + sweep.a.rows, sweep.a.rows, [&](Index position) {
    if (position >= sweep.a.rows) return;
    const Index row = sweep.order != nullptr ? sweep.order[position] : sweep.natural_row(position);
    kernels::step(problem, row, 0, [&](int other) {
      const Shared<unsigned> flag(flags[other]);
      while (flag.load(::cuda::memory_order_relaxed) == is_pending) continue;
      static_cast<void>(flag.load(::cuda::memory_order_acquire));
    });
    Shared<unsigned>(flags[row]).store(0, ::cuda::memory_order_release);
  });
}

/// An element of a solution that is its own flag, so that it needs no fence: each part is all ones until it is known.
template <class T>
class Mailbox {
 public:
  __device__ bool take(T& value) {
    Word found[parts];
    bool is_known = true;
    for (int i = 0; i < parts; ++i) {
      found[i] = Shared<Word>(words_[i]).load(::cuda::memory_order_relaxed);
      is_known &= found[i] != ~Word{};
    }
    memcpy(&value, found, sizeof(T));
    return is_known;
  }

  __device__ T await() {
    T value;
    while (!take(value)) continue;
    return value;
  }

  /// All ones is a NaN, and is sent as another.
  __device__ void put(T value) {
    Word given[parts];
    memcpy(given, &value, sizeof(T));
    for (int i = 0; i < parts; ++i) {
      Shared<Word>(words_[i]).store(min(given[i], ~Word{1}), ::cuda::memory_order_relaxed);
    }
  }

 private:
  using Word = std::conditional_t<sizeof(Real<T>) == 4, unsigned, unsigned long long>;
  static constexpr int parts = sizeof(T) / sizeof(Word);

  Word words_[parts];
};

/// One lane's share of a row: it holds a few entries, and adds them in order once all their unknowns have arrived.
template <class T>
struct RowShare {
  static constexpr int held = 4;

  int next;
  int end;
  int awaited[held];  ///< Rows, or -1.
  T values[held];
  T unknowns[held];
  T rest{};
  T pivot{};

  __device__ void load(const SparseSolve<T>& problem, Index row, int lanes) {
#pragma unroll
    for (int i = 0; i < held; ++i) {
      const bool exists = i * lanes < end - next;
      awaited[i] = exists ? problem.sweep.a.column(next + i * lanes) : -1;
      values[i] = exists ? kernels::value_of(problem, next + i * lanes) : T{};
    }
#pragma unroll
    for (int i = 0; i < held; ++i) {
      if (awaited[i] == row) pivot += values[i];
      if (!problem.sweep.needs(row, awaited[i])) awaited[i] = -1;
      if (awaited[i] < 0) values[i] = T{};
      unknowns[i] = T{};
    }
    next += min(held * lanes, end - next);
  }

  /// Whether the held entries have now been added.
  __device__ bool poll(Mailbox<T>* solution, Index step) {
    bool arrived[held];
#pragma unroll
    for (int i = 0; i < held; ++i) arrived[i] = awaited[i] < 0 || solution[awaited[i] * step].take(unknowns[i]);
    bool is_complete = true;
#pragma unroll
    for (int i = 0; i < held; ++i) {
      if (arrived[i]) awaited[i] = -1;
      is_complete &= arrived[i];
    }
    if (!is_complete) return false;
#pragma unroll
    for (int i = 0; i < held; ++i) rest -= values[i] * unknowns[i];
    return true;
  }
};

/// `lanes` lanes take one row of one right-hand side. A warp polls as one, since its rows may need each other.
template <class T>
__global__ void __launch_bounds__(threads) solve_rows(SparseSolve<T> problem, int lanes, Mailbox<T>* solution) {
  const Sweep& sweep = problem.sweep;
  const Index columns = problem.columns;
  const Index size = sweep.a.rows * columns;
  const int lane = lane_index() & (lanes - 1);
  const unsigned group = whole_warp >> (warp_size - lanes) << (lane_index() - lane);
  for_each_in_order(reinterpret_cast<unsigned*>(solution + size), size * lanes, [&](Index index) {
    const Index unknown = index >> (__ffs(lanes) - 1);
    const Index position = columns == 1 ? unknown : unknown / columns;
    const Index column = unknown - position * columns;
    bool is_solved = unknown >= size;
    const Index row = is_solved ? 0 : sweep.order[position];
    const EntryRange entries = is_solved ? EntryRange{} : sweep.spans[row];
    RowShare<T> mine{entries.begin + min(lane, entries.size()), entries.end};
    if (lane == 0 && !is_solved) mine.rest = kernels::right_side(problem, row, column);
    mine.load(problem, row, lanes);
    for (bool is_summed = is_solved; !__all_sync(whole_warp, is_solved);) {
      if (!is_summed && mine.poll(solution + column, columns)) {
        is_summed = mine.next == mine.end;
        if (!is_summed) mine.load(problem, row, lanes);
      }
      const bool is_ready = (__ballot_sync(whole_warp, is_summed) & group) == group && !is_solved;
      if (!__any_sync(whole_warp, is_ready)) continue;
      const T rest = sum_over_lanes(mine.rest, lanes);
      const T pivot = sum_over_lanes(mine.pivot, lanes);
      if (is_ready && lane == 0) {
        const T x = kernels::unknown_of(problem, row, column, rest, pivot,
                                        [&](int other) { return solution[other * columns + column].await(); });
        solution[row * columns + column].put(x);
        if (!problem.keeps_x_if_singular) problem.x(row, column) = x;
      }
      is_solved |= is_ready;
    }
  });
}

template <class T>
__global__ void __launch_bounds__(threads) store_unless_singular(SparseSolve<T> problem, Mailbox<T>* solution) {
  const auto [row, column] = divide(thread_index(), problem.columns);
  if (row >= problem.sweep.a.rows || problem.sweep.report->zero_pivot != SweepReport::none) return;
  problem.x(row, column) = solution[thread_index()].await();
}

/// With one more element, for the tickets.
template <class T, class Use>
void with_all_ones(Index size, Stream stream, Use use) {
  const auto array = scratch<T>(stream, size + 1);
  memory().fill({.to = array.data(), .byte = 0xff, .width = (size + 1) * sizeof(T)}, stream);
  use(array.data());
}

}  // namespace

template <kernels::Sweeping Problem>
void run(const Problem& problem, Stream stream) {
  const Index rows = problem.sweep.a.rows;
  with_all_ones<unsigned>(rows, stream, [&](unsigned* flags) {
    launch(sweep_rows<Problem>, few_levels(problem.sweep, rows, stream), problem, flags);
  });
}

template <class T>
void run(const SparseSolve<T>& problem, Stream stream) {
  // A row should fit the lanes' registers. Where levels are too narrow to fill the GPU, long rows get more lanes.
  // So do all rows if one is so long that it would hold up the rest.
  constexpr Index busy_threads = 8192;
  constexpr Index rounds_of_longest = 8;
  constexpr Index most_threads = 1 << 22;
  const Sweep& sweep = problem.sweep;
  const Index size = sweep.a.rows * problem.columns;
  const Index fitting = ceil_div(smaller(sweep.a.entries / sweep.a.rows, sweep.longest_span), RowShare<T>::held);
  const Index for_longest = smaller(sweep.longest_span / (rounds_of_longest * RowShare<T>::held), most_threads / size);
  const Index spare = busy_threads * sweep.levels / size;
  const auto lanes = static_cast<int>(
      std::bit_ceil<unsigned>(std::clamp<Index>(std::max({fitting, spare, for_longest}), 1, warp_size)));
  with_all_ones<Mailbox<T>>(size, stream, [&](Mailbox<T>* solution) {
    launch(solve_rows<T>, few_levels(sweep, size * lanes, stream), problem, lanes, solution);
    if (!problem.keeps_x_if_singular) return;
    launch(store_unless_singular<T>, {ceil_div(size, threads), threads, stream}, problem, solution);
  });
}

template void run(const FindLevels&, Stream);
template void run(const FindColours&, Stream);
SHEAF_SPARSE_RUNS(SparseSolve);
SHEAF_SPARSE_RUNS(IncompleteLu);
SHEAF_SPARSE_RUNS(IncompleteCholesky);

}  // namespace sheaf::cuda
