// The terms and sinks of level 1's reductions.
#include "cuda/kernels.hpp"
#include "cuda/reduce.cuh"
#include "kernels/totals.hpp"

namespace sheaf::cuda {
namespace {

/// A function from a distance to the element there. Knowing that the increment is 1 makes the distances part of the
/// load instructions.
template <bool Contiguous, class T>
__device__ auto reader(const Vectors<const T>& x, Index member, Index first) {
  const Index inc = Contiguous ? 1 : x.inc;
  return [start = x.batch[member] + first * inc, inc](int i) { return static_cast<Wide<T>>(load(start + i * inc)); };
}

template <class T, bool Contiguous>
struct Magnitudes {
  using Total = Real<T>;

  Asum<T> problem;

  __device__ auto from(Index member, Index first) const {
    return [x = reader<Contiguous>(problem.x, member, first)](int i) { return magnitude(x(i)); };
  }
  __device__ void operator()(Index member, Total total) const { problem.results[member] = total; }
};

template <class W>
struct SumOfSquares : kernels::Squares<Real<W>> {
  using kernels::Squares<Real<W>>::operator+=;
  __device__ void operator+=(W element) { add_square(*this, element); }
};

template <class T, bool Contiguous>
struct Squares {
  using Total = SumOfSquares<Wide<T>>;

  Nrm2<T> problem;

  __device__ auto from(Index member, Index first) const { return reader<Contiguous>(problem.x, member, first); }
  __device__ void operator()(Index member, const Total& total) const {
    problem.results[member] = static_cast<Real<T>>(total.root());
  }
};

template <class T, class Result, bool Contiguous>
struct Products {
  using Total = Wide<Result>;

  Dot<T, Result> problem;

  __device__ auto from(Index member, Index first) const {
    return [x = reader<Contiguous>(problem.x, member, first), y = reader<Contiguous>(problem.y, member, first),
            conjugates = problem.conjugates](int i) {
      return conjugate_if(conjugates, static_cast<Total>(x(i))) * static_cast<Total>(y(i));
    };
  }
  __device__ void operator()(Index member, Total total) const { problem.results[member] = static_cast<Result>(total); }
};

template <class T, bool Contiguous>
struct Candidates {
  using Total = kernels::Candidate<Real<T>>;

  Extreme<T> problem;

  /// The terms of one lane come in order, so the first of equals stays without a look at the positions.
  struct Run {
    decltype(reader<Contiguous>(problem.x, 0, 0)) x;
    Index first;
    bool wants_largest;

    __device__ Real<T> operator()(int i) const { return magnitude(x(i)); }
    __device__ void add(Total& best, Real<T> size, int i) const {
      if (const auto rank = Total::rank_of(size, wants_largest); rank > best.rank) best = {rank, i};
    }
    /// Until then a position is a distance, which takes half the instructions to keep.
    __device__ void finish(Total& best) const { best.position = first + static_cast<int>(best.position); }
  };

  __device__ Run from(Index member, Index first) const {
    return {reader<Contiguous>(problem.x, member, first), first, problem.wants_largest};
  }
  __device__ void operator()(Index member, const Total& best) const { problem.store(member, best.position + 1); }
};

template <class Fast, class General, class Problem>
void reduce_either(bool is_contiguous, const Problem& problem, Stream stream) {
  const General sink{problem};
  if (is_contiguous) return reduce(Fast{problem}, sink, problem.n, problem.count, stream);
  reduce(sink, sink, problem.n, problem.count, stream);
}

}  // namespace

template <class T>
void run(const Asum<T>& problem, Stream stream) {
  reduce_either<Magnitudes<T, true>, Magnitudes<T, false>>(problem.x.inc == 1, problem, stream);
}

template <class T>
void run(const Nrm2<T>& problem, Stream stream) {
  reduce_either<Squares<T, true>, Squares<T, false>>(problem.x.inc == 1, problem, stream);
}

template <class T, class Result>
void run(const Dot<T, Result>& problem, Stream stream) {
  const bool is_contiguous = problem.x.inc == 1 && problem.y.inc == 1;
  reduce_either<Products<T, Result, true>, Products<T, Result, false>>(is_contiguous, problem, stream);
}

template <class T>
void run(const Extreme<T>& problem, Stream stream) {
  reduce_either<Candidates<T, true>, Candidates<T, false>>(problem.x.inc == 1, problem, stream);
}

#define INSTANTIATE(...) template void run(const __VA_ARGS__&, Stream);
SHEAF_FOR_FOUR(INSTANTIATE, Asum)
SHEAF_FOR_FOUR(INSTANTIATE, Nrm2)
SHEAF_FOR_FOUR(INSTANTIATE, Dot)
SHEAF_FOR_FOUR(INSTANTIATE, Extreme)
INSTANTIATE(Nrm2<Half>)
INSTANTIATE(Nrm2<BFloat16>)
INSTANTIATE(Dot<Half>)
INSTANTIATE(Dot<BFloat16>)
INSTANTIATE(Dot<float, double>)

}  // namespace sheaf::cuda
