#include "cpu/conversions.hpp"

#include <limits>

#include "cpu/simd.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/conversions.cpp"
#include <hwy/foreach_target.h>
#include "cpu/lanes-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {
namespace {

template <class From, class To>
void convert(Index n, const From* from, To* to) {
  Index i = 0;
  // Where there is no instruction for Half, Highway's substitute truncates, and has no infinities.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  const hn::ScalableTag<float> d;
  const hn::Rebind<hwy::float16_t, decltype(d)> halves;
  constexpr Index lanes = full_lanes<float>;
  if constexpr (std::is_same_v<From, Half>) {
    for (; i + lanes <= n; i += lanes) {
      hn::StoreU(hn::PromoteTo(d, hn::LoadU(halves, reinterpret_cast<const hwy::float16_t*>(from + i))), d, to + i);
    }
  } else if constexpr (std::is_same_v<To, Half>) {
    // Half drops a NaN's payload, and the instruction would keep it.
    const auto nan = hn::Set(d, std::numeric_limits<float>::quiet_NaN());
    for (; i + lanes <= n; i += lanes) {
      const auto x = hn::LoadU(d, from + i);
      const auto rounded = hn::DemoteTo(halves, hn::IfThenElse(hn::IsNaN(x), hn::CopySign(nan, x), x));
      hn::StoreU(rounded, halves, reinterpret_cast<hwy::float16_t*>(to + i));
    }
  }
#endif
  for (; i < n; ++i) to[i] = static_cast<To>(from[i]);
}

}  // namespace

template <class T>
Conversions<T> make_conversions() {
  return {convert<T, float>, convert<float, T>};
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sheaf::cpu {

template <class T>
const Conversions<T>& conversions() {
  static const Conversions<T> chosen = SHEAF_SIMD(make_conversions<T>)();
  return chosen;
}

template const Conversions<Half>& conversions();
template const Conversions<BFloat16>& conversions();

}  // namespace sheaf::cpu
#endif
