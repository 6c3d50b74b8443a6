#include "cpu/vectors/loops.hpp"

#include <algorithm>

#include "cpu/prefetch.hpp"
#include "cpu/simd.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/vectors/loops.cpp"
#include <hwy/foreach_target.h>
#include "cpu/lanes-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {
namespace {

// Sums and products take complex elements as they lie in memory, as pairs of lanes, where a vector holds a pair.
template <class T>
constexpr Index parts = is_complex<T> ? 2 : 1;

template <class T>
constexpr bool fits_vectors = full_lanes<T> >= parts<T>;

/// The lanes for what is left after the whole vectors, before single elements.
template <class T>
constexpr int tail_lanes = std::min(full_lanes<T>, 4);

/// Each pair of lanes holds -1 and 1.
template <class Tag>
HWY_INLINE auto alternating(Tag d) {
  return hn::OddEven(hn::Set(d, 1), hn::Set(d, -1));
}

/// Returns the first element from `i` on that does not fill a vector. An element gets the same bits at any width.
template <int Width, int Terms, class T>
HWY_INLINE Index add_vectors(Index i, Index n, const T* alphas, const T* x, Index step, T* y) {
  using R = Real<T>;
  const hn::CappedTag<R, Width> d;
  hn::Vec<decltype(d)> re[Terms];
  [[maybe_unused]] hn::Vec<decltype(d)> im[Terms];
  for (int term = 0; term < Terms; ++term) {
    re[term] = hn::Set(d, real_part(alphas[term]));
    if constexpr (is_complex<T>) im[term] = hn::Mul(alternating(d), hn::Set(d, alphas[term].im));
  }
  for (; i + Width / parts<T> <= n; i += Width / parts<T>) {
    auto sum = hn::LoadU(d, reinterpret_cast<R*>(y + i));
#pragma GCC unroll 4
    for (int term = 0; term < Terms; ++term) {
      const auto elements = hn::LoadU(d, reinterpret_cast<const R*>(x + term * step + i));
      sum = hn::MulAdd(elements, re[term], sum);
      if constexpr (is_complex<T>) sum = hn::MulAdd(hn::Reverse2(d, elements), im[term], sum);
    }
    hn::StoreU(sum, d, reinterpret_cast<R*>(y + i));
  }
  return i;
}

template <int Terms, class T>
HWY_INLINE void add_terms(Index n, const T* alphas, const T* x, Index step, T* y) {
  if constexpr (fits_vectors<T>) {
    Index i = add_vectors<full_lanes<T>, Terms>(0, n, alphas, x, step, y);
    if constexpr (tail_lanes<T> < full_lanes<T>) i = add_vectors<tail_lanes<T>, Terms>(i, n, alphas, x, step, y);
    add_vectors<parts<T>, Terms>(i, n, alphas, x, step, y);
  } else {
    for (Index i = 0; i < n; ++i) {
      for (int term = 0; term < Terms; ++term) y[i] += x[term * step + i] * alphas[term];
    }
  }
}

template <class T>
void add_scaled(Index n, T alpha, const T* x, T* y) {
  add_terms<1>(n, &alpha, x, 0, y);
}

/// Adds to the `sums` of Columns vectors x, `step` apart, as many runs of Depth vectors as fit, and advances `i`.
template <int Width, int Depth, int Columns, class T>
HWY_INLINE void dot_vectors(Index& i, Index n, const T* x, Index step, const T* y, bool conjugates, T* sums) {
  using R = Real<T>;
  constexpr Index length = Width / parts<T>;
  if (i + Depth * length > n) return;
  const hn::CappedTag<R, Width> d;
  hn::Vec<decltype(d)> straight[Columns][Depth];  // Of like parts.
  hn::Vec<decltype(d)> crossed[Columns][Depth];
  for (int c = 0; c < Columns; ++c) {
    for (int v = 0; v < Depth; ++v) straight[c][v] = crossed[c][v] = hn::Zero(d);
  }
  for (; i + Depth * length <= n; i += Depth * length) {
#pragma GCC unroll 4
    for (int v = 0; v < Depth; ++v) {
      const auto right = hn::LoadU(d, reinterpret_cast<const R*>(y + i + v * length));
#pragma GCC unroll 4
      for (int c = 0; c < Columns; ++c) {
        const auto left = hn::LoadU(d, reinterpret_cast<const R*>(x + c * step + i + v * length));
        straight[c][v] = hn::MulAdd(left, right, straight[c][v]);
        if constexpr (is_complex<T>) crossed[c][v] = hn::MulAdd(left, hn::Reverse2(d, right), crossed[c][v]);
      }
    }
  }
  for (int c = 0; c < Columns; ++c) {
    for (int v = 1; v < Depth; ++v) {
      straight[c][0] = hn::Add(straight[c][0], straight[c][v]);
      crossed[c][0] = hn::Add(crossed[c][0], crossed[c][v]);
    }
    if constexpr (is_complex<T>) {
      auto& differences = conjugates ? crossed[c][0] : straight[c][0];
      differences = hn::Neg(hn::Mul(alternating(d), differences));
      sums[c].im += hn::GetLane(hn::SumOfLanes(d, crossed[c][0]));
    }
    *reinterpret_cast<R*>(sums + c) += hn::GetLane(hn::SumOfLanes(d, straight[c][0]));
  }
}

template <int Columns, class T>
HWY_INLINE void add_dots(Index n, const T* x, Index step, const T* y, bool conjugates, T* sums) {
  Index i = 0;
  if constexpr (fits_vectors<T>) {
    dot_vectors<full_lanes<T>, Columns == 1 ? 4 : 2 / parts<T>, Columns>(i, n, x, step, y, conjugates, sums);
    dot_vectors<tail_lanes<T>, 1, Columns>(i, n, x, step, y, conjugates, sums);
  }
  for (; i < n; ++i) {
    for (int c = 0; c < Columns; ++c) sums[c] += conjugate_if(conjugates, x[c * step + i]) * y[i];
  }
}

template <class T>
T dot(Index n, const T* x, const T* y, bool conjugates) {
  T sum{};
  add_dots<1>(n, x, 0, y, conjugates, &sum);
  return sum;
}

template <class R>
HWY_INLINE R sum_of_block(const R* x, Index n) {
  const hn::ScalableTag<R> d;
  constexpr auto lanes = static_cast<Index>(hn::MaxLanes(d));
  if (n < lanes) {
    R sum = 0;
    for (Index i = 0; i < n; ++i) sum += std::abs(x[i]);
    return sum;
  }
  // Four sums cover the latency of an addition at one load a cycle, which is more than any cache but L1 delivers.
  hn::Vec<decltype(d)> sums[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  Index i = n - n % (4 * lanes);
  for (const R* at = x; at != x + i; at += 4 * lanes) {
#pragma GCC unroll 4
    for (int v = 0; v < 4; ++v) sums[v] = hn::Add(sums[v], hn::Abs(hn::LoadU(d, at + v * lanes)));
  }
  for (; i + lanes <= n; i += lanes) sums[0] = hn::Add(sums[0], hn::Abs(hn::LoadU(d, x + i)));
  if (i < n) {
    // The last whole vector, without the lanes that are counted already.
    const auto counted = hn::FirstN(d, static_cast<std::size_t>(lanes - (n - i)));
    sums[1] = hn::Add(sums[1], hn::IfThenZeroElse(counted, hn::Abs(hn::LoadU(d, x + n - lanes))));
  }
  return hn::GetLane(hn::SumOfLanes(d, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]))));
}

/// A quarter is an even number of vectors. How many are read side by side does not affect the bits.
template <int Streams, class R>
R sum_of_quarters(const R* x, Index quarter) {
  const hn::ScalableTag<R> d;
  constexpr auto lanes = static_cast<Index>(hn::MaxLanes(d));
  auto total = hn::Zero(d);
  for (int first = 0; first < 4; first += Streams) {
    hn::Vec<decltype(d)> even[Streams];
    hn::Vec<decltype(d)> odd[Streams];
    for (int s = 0; s < Streams; ++s) even[s] = odd[s] = hn::Zero(d);
    for (const R *at = x + first * quarter, *end = at + quarter; at != end; at += 2 * lanes) {
#pragma GCC unroll 4
      for (int s = 0; s < Streams; ++s) {
        even[s] = hn::Add(even[s], hn::Abs(hn::LoadU(d, at + s * quarter)));
        odd[s] = hn::Add(odd[s], hn::Abs(hn::LoadU(d, at + s * quarter + lanes)));
      }
    }
    for (int s = 0; s < Streams; ++s) total = hn::Add(total, hn::Add(even[s], odd[s]));
  }
  return hn::GetLane(hn::SumOfLanes(d, total));
}

/// Most processors fetch further ahead for four streams than for one, but AMD's with AVX-512 lose by them.
inline bool prefers_one_stream() {
#if HWY_TARGET == HWY_AVX3
  return __builtin_cpu_is("amd");
#else
  return false;
#endif
}

template <class R>
HWY_INLINE R sum_of_any_block(const R* x, Index n) {
  if (n * Index{sizeof(R)} < 16 << 10) return sum_of_block(x, n);
  const Index quarter = (n - n % (8 * full_lanes<R>)) / 4;
  const R sum = prefers_one_stream() ? sum_of_quarters<1>(x, quarter) : sum_of_quarters<4>(x, quarter);
  return sum + sum_of_block(x + 4 * quarter, n - 4 * quarter);
}

/// However few lanes there are, each adds a bounded number of terms in the working precision.
template <class T>
double sum_of_magnitudes(Index n, const T* x) {
  constexpr Index block = Index{1024} * full_lanes<T>;
  const auto* reals = reinterpret_cast<const Real<T>*>(x);
  const Index size = parts<T> * n;
  double sum = 0;
  for (Index i = 0; i < size; i += block) sum += sum_of_any_block(reals + i, std::min(block, size - i));
  return sum;
}

/// A short sum ends in a chain of dependent steps, which keeps the processor from reaching far into the next members.
template <class T>
void sum_short_members(Index n, Batch<const T> x, Index count, Real<T>* sums) {
  const Index bytes = n * Index{sizeof(T)};
  const Index ahead = ceil_div(prefetch_distance, bytes);
  for (Index member = 0; member < count; ++member) {
    const Address later = address_of(x[std::min(member + ahead, count - 1)]);
    for (Index offset = 0; offset < bytes; offset += cache_line) prefetch(later + offset);
    sums[member] = sum_of_block(reinterpret_cast<const Real<T>*>(x[member]), parts<T> * n);
  }
}

/// The largest or smallest magnitude of at least a vector's elements, or NaN if any is.
template <class T>
HWY_INLINE Real<T> extreme_of_block(Index n, const T* x, bool wants_largest) {
  using V = Lanes<T>;
  const typename V::Tag d;
  const auto sign = hn::Set(d, wants_largest ? Real<T>{1} : Real<T>{-1});
  auto sum = V::load(x + n - V::count).magnitudes();  // Max may drop a NaN, but a sum keeps it.
  auto best = hn::Mul(sign, sum);
  for (Index i = 0; i + V::count < n; i += V::count) {
    prefetch(address_of(x + i) + prefetch_distance);
    const auto magnitudes = V::load(x + i).magnitudes();
    best = hn::Max(best, hn::Mul(sign, magnitudes));
    sum = hn::Add(sum, magnitudes);
  }
  const Real<T> total = hn::GetLane(hn::SumOfLanes(d, sum));
  if (std::isnan(total)) return total;
  // Highway's emulated MaxOfLanes never gives less than the lowest finite number.
  if (HWY_TARGET == HWY_EMU128 && hn::AllTrue(d, hn::IsInf(best))) return std::fabs(hn::GetLane(best));
  return std::fabs(hn::GetLane(hn::MaxOfLanes(d, best)));
}

/// The first of at least a vector's elements that has the given magnitude. Where it lies is a toss-up, so no branch
/// depends on that. Positions are counted in the elements' own type, which is exact for a block.
template <class T>
HWY_INLINE Index position_in_block(Index n, const T* x, Real<T> size) {
  using V = Lanes<T>;
  const typename V::Tag d;
  auto found = hn::Set(d, static_cast<Real<T>>(n - 1));
  const auto search = [&](Index i) HWY_ATTR {
    const auto positions = hn::Add(hn::Iota(d, 0), hn::Set(d, static_cast<Real<T>>(i)));
    found = hn::IfThenElse(hn::Eq(V::load(x + i).magnitudes(), hn::Set(d, size)), positions, found);
  };
  for (Index i = n - V::count; i > 0; i -= V::count) search(i);
  search(0);
  return static_cast<Index>(hn::GetLane(hn::MinOfLanes(d, found)));
}

/// Finds the best block with vectors, and then the element in it.
template <class T>
kernels::Candidate<Real<T>> find_extreme(Index n, const T* x, bool wants_largest) {
  using Candidate = kernels::Candidate<Real<T>>;
  constexpr Index block = 128;
  const auto rank = [=](Real<T> size) { return Candidate::rank_of(size, wants_largest); };
  Candidate best{};
  Real<T> extreme = 0;
  Index first = 0;
  for (; n - first >= full_lanes<T>; first += block) {
    const Real<T> size = extreme_of_block(std::min(block, n - first), x + first, wants_largest);
    if (rank(size) > best.rank) best = {rank(size), first}, extreme = size;
  }
  if (std::isnan(extreme)) {
    while (!std::isnan(magnitude(x[best.position]))) ++best.position;
  } else if (first > 0) {
    best.position += position_in_block(std::min(block, n - best.position), x + best.position, extreme);
  }
  for (Index i = first; i < n; ++i) best += {rank(magnitude(x[i])), i};
  return best;
}

}  // namespace

template <class T>
Loops<T> make_loops() {
  return {add_scaled<T>,        add_terms<4, T>,      dot<T>,         add_dots<4, T>,
          sum_of_magnitudes<T>, sum_short_members<T>, find_extreme<T>};
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sheaf::cpu {

template <class T>
const Loops<T>& loops() {
  static const Loops<T> chosen = SHEAF_SIMD(make_loops<T>)();
  return chosen;
}

#define INSTANTIATE(T) template const Loops<T>& loops();
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::cpu
#endif
