// A batch of sums of equal length.
//
// A `Terms` has a type `Total`, and `of(member)`, which gives a function from a position to its term. A `Sink` is
// called with a member and its total. The order of the additions depends on the length alone: all loads are scalar,
// which with eight in flight for each lane is enough to saturate the memory.
#pragma once

#include "cuda/launch.cuh"

namespace sheaf::cuda {

template <class T>
struct PartialSums {
  using Total = T;

  T* values;
  Index per_member;

  __device__ auto of(Index member) const {
    return [first = values + member * per_member](Index i) { return first[i]; };
  }
  __device__ void operator()(Index chunk, T total) const { values[chunk] = total; }
};

/// A group of lanes sums one chunk of one member.
struct Chunking {
  static constexpr Index most_terms = 4096;

  Index n;
  Index per_member;
  Index total;
  int lane_bits;
};

template <class Terms, class Sink>
__global__ void __launch_bounds__(256) sum_chunks(Terms terms, Sink sink, Chunking chunking) {
  using Total = typename Terms::Total;
  constexpr int in_flight = sizeof(Total) <= 16 ? 8 : 2;
  const int lanes = 1 << chunking.lane_bits;
  const int lane = lane_index() & (lanes - 1);
  const Index chunk = thread_index() >> chunking.lane_bits;

  Total total{};
  if (chunk < chunking.total) {
    const Index member = chunking.per_member == 1 ? chunk : chunk / chunking.per_member;
    const Index first = (chunk - member * chunking.per_member) * Chunking::most_terms;
    const int size = static_cast<int>(min(Chunking::most_terms, chunking.n - first));
    const auto term = terms.of(member);
    for (int i = lane; i < size; i += in_flight * lanes) {
      Total loaded[in_flight];
#pragma unroll
      for (int j = 0; j < in_flight; ++j) loaded[j] = i + j * lanes < size ? term(first + i + j * lanes) : Total{};
#pragma unroll
      for (const Total& each : loaded) total += each;
    }
  }
  total = sum_over_lanes(total, lanes);
  if (lane == 0 && chunk < chunking.total) sink(chunk, total);
}

template <class Terms, class Sink>
void reduce(const Terms& terms, const Sink& sink, Index n, Index count, Stream stream) {
  constexpr int threads = 256;
  Chunking chunking{n, ceil_div(n, Chunking::most_terms), 0, 0};
  chunking.total = chunking.per_member * count;
  while (chunking.lane_bits < 5 && n > Index{8} << chunking.lane_bits) ++chunking.lane_bits;
  const Launch shape{ceil_div(chunking.total << chunking.lane_bits, threads), threads, stream};
  if (chunking.per_member == 1) return launch(sum_chunks<Terms, Sink>, shape, terms, sink, chunking);

  using Partial = PartialSums<typename Terms::Total>;
  const auto storage = scratch<typename Terms::Total>(stream, chunking.total);
  const Partial partial{storage.data(), chunking.per_member};
  launch(sum_chunks<Terms, Partial>, shape, terms, partial, chunking);
  reduce(partial, sink, chunking.per_member, count, stream);
}

}  // namespace sheaf::cuda
