#include "cpu/vectors/loops.hpp"

#include <algorithm>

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

/// The width for what is left after the whole vectors, before single elements.
template <class T>
constexpr int tail_lanes = std::min(full_lanes<T>, 4);

/// Returns the first element from `i` on that does not fill a vector.
template <class V, int Terms, class T>
HWY_INLINE Index add_vectors(Index i, Index n, const T* alphas, const T* x, Index step, T* y) {
  V factors[Terms];
  for (int term = 0; term < Terms; ++term) factors[term] = V::all(alphas[term]);
  for (; i + V::count <= n; i += V::count) {
    V sum = V::load(y + i);
#pragma GCC unroll 4
    for (int term = 0; term < Terms; ++term) sum.add(V::load(x + term * step + i), factors[term]);
    sum.store(y + i);
  }
  return i;
}

template <int Terms, class T>
HWY_INLINE void add_terms(Index n, const T* alphas, const T* x, Index step, T* y) {
  Index i = add_vectors<Lanes<T>, Terms>(0, n, alphas, x, step, y);
  if constexpr (tail_lanes<T> < full_lanes<T>)
    i = add_vectors<Lanes<T, tail_lanes<T>>, Terms>(i, n, alphas, x, step, y);
  add_vectors<Lanes<T, 1>, Terms>(i, n, alphas, x, step, y);
}

template <class T>
void add_scaled(Index n, T alpha, const T* x, T* y) {
  add_terms<1>(n, &alpha, x, 0, y);
}

/// Advances `i` over as many runs of `Sums` vectors as fit.
template <class V, int Sums, bool Conjugates, class T>
HWY_INLINE T dot_vectors(Index& i, Index n, const T* x, const T* y) {
  if (i + Sums * V::count > n) return {};
  V sums[Sums];
  for (V& sum : sums) sum = V::zero();
  for (; i + Sums * V::count <= n; i += Sums * V::count) {
#pragma GCC unroll 4
    for (int v = 0; v < Sums; ++v) {
      const V left = V::load(x + i + v * V::count);
      sums[v].add(Conjugates ? left.conjugated() : left, V::load(y + i + v * V::count));
    }
  }
  for (int v = 1; v < Sums; ++v) sums[0] = sums[0] + sums[v];
  return sums[0].sum();
}

template <bool Conjugates, class T>
HWY_INLINE T dot_all(Index n, const T* x, const T* y) {
  Index i = 0;
  T sum = dot_vectors < Lanes<T>, is_complex<T> ? 2 : 4, Conjugates > (i, n, x, y);
  sum += dot_vectors<Lanes<T, tail_lanes<T>>, 1, Conjugates>(i, n, x, y);
  for (; i < n; ++i) sum += conjugate_if(Conjugates, x[i]) * y[i];
  return sum;
}

template <class T>
T dot(Index n, const T* x, const T* y, bool conjugates) {
  return is_complex<T> && conjugates ? dot_all<is_complex<T>>(n, x, y) : dot_all<false>(n, x, y);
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
  Index i = 0;
  for (; i + 4 * lanes <= n; i += 4 * lanes) {
#pragma GCC unroll 4
    for (int v = 0; v < 4; ++v) sums[v] = hn::Add(sums[v], hn::Abs(hn::LoadU(d, x + i + v * lanes)));
  }
  for (; i + lanes <= n; i += lanes) sums[0] = hn::Add(sums[0], hn::Abs(hn::LoadU(d, x + i)));
  if (i < n) {
    // The last whole vector, without the lanes that are counted already.
    const auto counted = hn::FirstN(d, static_cast<std::size_t>(lanes - (n - i)));
    sums[1] = hn::Add(sums[1], hn::IfThenZeroElse(counted, hn::Abs(hn::LoadU(d, x + n - lanes))));
  }
  return hn::GetLane(hn::SumOfLanes(d, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]))));
}

/// However few lanes there are, each adds a bounded number of terms in the working precision.
template <class T>
double sum_of_magnitudes(Index n, const T* x) {
  constexpr Index block = Index{512} * full_lanes<T>;
  const auto* parts = reinterpret_cast<const Real<T>*>(x);
  const Index size = is_complex<T> ? 2 * n : n;
  double sum = 0;
  for (Index i = 0; i < size; i += block) sum += sum_of_block(parts + i, std::min(block, size - i));
  return sum;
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
    const auto magnitudes = V::load(x + i).magnitudes();
    best = hn::Max(best, hn::Mul(sign, magnitudes));
    sum = hn::Add(sum, magnitudes);
  }
  const Real<T> total = hn::GetLane(hn::SumOfLanes(d, sum));
  return std::isnan(total) ? total : std::fabs(hn::GetLane(hn::MaxOfLanes(d, best)));
}

/// Finds the best block with vectors, and then the element in it.
template <class T>
kernels::Candidate<Real<T>> find_extreme(Index n, const T* x, bool wants_largest) {
  using Candidate = kernels::Candidate<Real<T>>;
  constexpr Index block = 128;
  const auto rank = [=](Real<T> size) { return Candidate::rank_of(size, wants_largest); };
  Candidate best{};
  for (Index first = 0; first < n; first += block) {
    const Index size = std::min(block, n - first);
    if (size >= full_lanes<T>) {
      best += {rank(extreme_of_block(size, x + first, wants_largest)), first};
    } else {
      for (Index i = first; i < n; ++i) best += {rank(magnitude(x[i])), i};
    }
  }
  while (best.position + 1 < n && rank(magnitude(x[best.position])) != best.rank) ++best.position;
  return best;
}

}  // namespace

template <class T>
Loops<T> make_loops() {
  return {add_scaled<T>, add_terms<4, T>, dot<T>, sum_of_magnitudes<T>, find_extreme<T>};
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
