// A vector of real or complex elements, so that one loop serves both.
#if defined(SHEAF_CPU_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_LANES_INL
#undef SHEAF_CPU_LANES_INL
#else
#define SHEAF_CPU_LANES_INL
#endif

#include <hwy/highway.h>

#include "core/scalar.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
inline constexpr int full_lanes = static_cast<int>(hn::MaxLanes(hn::ScalableTag<Real<T>>()));

/// Each lane is computed alike whatever `Count` is, so a loop's tail gives the bits that its body would.
template <class T, int Count = full_lanes<T>>
struct Lanes {
  using R = Real<T>;
  using Tag = hn::CappedTag<R, Count>;
  static constexpr Index count = Count;

  hn::Vec<Tag> re;
  hn::Vec<Tag> im;  ///< Unused if T is real.

  static HWY_INLINE Lanes zero() { return {hn::Zero(Tag()), hn::Zero(Tag())}; }
  static HWY_INLINE Lanes all(T value) {
    return {hn::Set(Tag(), real_part(value)), hn::Set(Tag(), imaginary_part(value))};
  }

  static HWY_INLINE Lanes load(const T* from) {
    Lanes loaded = zero();
    if constexpr (!is_complex<T>) {
      loaded.re = hn::LoadU(Tag(), from);
    } else if constexpr (Count == 1) {
      loaded = all(*from);
    } else {
      hn::LoadInterleaved2(Tag(), &from->re, loaded.re, loaded.im);
    }
    return loaded;
  }

  HWY_INLINE void store(T* to) const {
    if constexpr (!is_complex<T>) {
      hn::StoreU(re, Tag(), to);
    } else if constexpr (Count == 1) {
      *to = {hn::GetLane(re), hn::GetLane(im)};
    } else {
      hn::StoreInterleaved2(re, im, Tag(), &to->re);
    }
  }

  /// Adds a b.
  HWY_INLINE void add(const Lanes& a, const Lanes& b) {
    re = hn::MulAdd(a.re, b.re, re);
    if constexpr (is_complex<T>) {
      re = hn::NegMulAdd(a.im, b.im, re);
      im = hn::MulAdd(a.im, b.re, hn::MulAdd(a.re, b.im, im));
    }
  }

  HWY_INLINE Lanes operator+(const Lanes& other) const { return {hn::Add(re, other.re), hn::Add(im, other.im)}; }
  HWY_INLINE Lanes operator-(const Lanes& other) const { return {hn::Sub(re, other.re), hn::Sub(im, other.im)}; }
  HWY_INLINE Lanes conjugated() const { return {re, hn::Neg(im)}; }
  HWY_INLINE auto magnitudes() const { return is_complex<T> ? hn::Add(hn::Abs(re), hn::Abs(im)) : hn::Abs(re); }

  HWY_INLINE T sum() const {
    if constexpr (is_complex<T>) {
      return {hn::GetLane(hn::SumOfLanes(Tag(), re)), hn::GetLane(hn::SumOfLanes(Tag(), im))};
    } else {
      return hn::GetLane(hn::SumOfLanes(Tag(), re));
    }
  }
};

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
