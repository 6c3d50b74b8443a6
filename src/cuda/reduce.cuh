// A batch of sums of equal length.
//
// A `Terms` has a type `Total`, and `from(member, first)`, which gives a function from a further distance to the term
// there. That function may have a method `add(total, term, distance)` in place of `+=`, and a method
// `finish(total)` for when it has added its last.
// A `Sink` is called with a member and its total. The order of the additions depends on the sizes alone: all
// loads are scalar, and enough of them are in flight to saturate the memory at any alignment.
#pragma once

#include "cuda/launch.cuh"

namespace sheaf::cuda {

/// Sums in memory, as terms and as a sink.
template <class T>
struct PartialSums {
  using Total = T;

  T* values;
  Index per_member;

  __device__ auto from(Index member, Index first) const {
    return [start = values + member * per_member + first](int i) { return start[i]; };
  }
  __device__ void operator()(Index chunk, T total) const { values[chunk] = total; }
};

/// A group of lanes sums one chunk of one member.
struct Chunking {
  Index n;
  Index size;
  Index per_member;
  Index total;
};

template <int Lanes, class Terms, class Sink>
__global__ void __launch_bounds__(256) sum_chunks(Terms terms, Sink sink, Chunking chunking) {
  using Total = typename Terms::Total;
  using Term = decltype(terms.from(0, 0)(0));
  constexpr int in_flight = sizeof(Term) <= 4 && Lanes > 4 ? 16 : sizeof(Term) <= 16 ? 8 : sizeof(Term) <= 32 ? 4 : 2;
  const int lane = lane_index() % Lanes;
  const Index chunk = thread_index() / Lanes;

  Total total{};
  if (chunk < chunking.total) {
    const Index member = chunking.per_member == 1 ? chunk : divide(chunk, chunking.per_member).quotient;
    const Index first = (chunk - member * chunking.per_member) * chunking.size;
    const int size = static_cast<int>(min(chunking.size, chunking.n - first)) - lane;
    const auto term = terms.from(member, first + lane);
    for (int i = 0; i < size; i += in_flight * Lanes) {
      Term loaded[in_flight] = {};
#pragma unroll
      for (int j = 0; j < in_flight; ++j) {
        if (j * Lanes < size - i) loaded[j] = term(i + j * Lanes);
      }
#pragma unroll
      for (int j = 0; j < in_flight; ++j) {
        if constexpr (requires { term.add(total, loaded[j], 0); }) {
          if (j * Lanes < size - i) term.add(total, loaded[j], i + j * Lanes);
        } else {
          total += loaded[j];
        }
      }
    }
    if constexpr (requires { term.finish(total); }) term.finish(total);
  }
  total = sum_over_lanes(total, Lanes);
  if (lane == 0 && chunk < chunking.total) sink(chunk, total);
}

template <class Terms, class Sink>
void launch_chunks(const Terms& terms, const Sink& sink, const Chunking& chunking, Stream stream) {
  const auto with = [&](auto kernel, int lanes) {
    constexpr int threads = 256;
    launch(kernel, {ceil_div(chunking.total * lanes, threads), threads, stream}, terms, sink, chunking);
  };
  if (chunking.n <= 15) return with(sum_chunks<1, Terms, Sink>, 1);
  if (chunking.n <= 64) return with(sum_chunks<4, Terms, Sink>, 4);
  if (chunking.n <= 256) return with(sum_chunks<8, Terms, Sink>, 8);
  with(sum_chunks<warp_size, Terms, Sink>, warp_size);
}

template <class Terms, class Sink>
void reduce(const Terms& terms, const Sink& sink, Index n, Index count, Stream stream) {
  // Short chunks keep a GPU busy when there are few members, and long ones save a second pass when there are many.
  const Index size = n <= 2048 || n * count >= 1 << 25 ? 4096 : 1024;
  const Chunking chunking{n, size, ceil_div(n, size), ceil_div(n, size) * count};
  if (chunking.per_member == 1) return launch_chunks(terms, sink, chunking, stream);

  const auto storage = scratch<typename Terms::Total>(stream, chunking.total);
  const PartialSums<typename Terms::Total> partial{storage.data(), chunking.per_member};
  launch_chunks(terms, partial, chunking, stream);
  reduce(partial, sink, chunking.per_member, count, stream);
}

}  // namespace sheaf::cuda
