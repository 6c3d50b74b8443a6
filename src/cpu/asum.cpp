#include <cmath>

#include "cpu/kernels.hpp"
#include "cpu/reduce.hpp"
#include "cpu/simd.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/asum.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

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
template <class R>
double sum_of_magnitudes(const R* x, Index n) {
  constexpr auto block = static_cast<Index>(512 * hn::MaxLanes(hn::ScalableTag<R>()));
  double sum = 0;
  for (Index i = 0; i < n; i += block) sum += sum_of_block(x + i, std::min(block, n - i));
  return sum;
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sheaf::cpu {

template <class T>
void run(const Asum<T>& problem) {
  using R = Real<T>;
  constexpr Index parts = is_complex<T> ? 2 : 1;
  const auto contiguous = SHEAF_SIMD(sum_of_magnitudes<R>);
  const Index step = problem.x.inc * parts;
  const auto chunk = [&](Index member, Index begin, Index end) -> double {
    const R* x = reinterpret_cast<const R*>(problem.x.batch[member]);
    if (step == parts) return contiguous(x + begin * parts, (end - begin) * parts);
    double sum = 0;
    for (Index i = begin; i < end; ++i) {
      for (Index part = 0; part < parts; ++part) sum += std::abs(x[i * step + part]);
    }
    return sum;
  };
  reduce(problem.n, problem.count, chunk,
         [&](Index member, double sum) { problem.results[member] = static_cast<R>(sum); });
}

template void run(const Asum<float>&);
template void run(const Asum<double>&);
template void run(const Asum<Complex<float>>&);
template void run(const Asum<Complex<double>>&);

}  // namespace sheaf::cpu
#endif
