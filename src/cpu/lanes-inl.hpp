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

/// The real and the imaginary parts are vectors of their own.
template <class T>
struct Lanes {
  using R = Real<T>;
  using Tag = hn::ScalableTag<R>;
  static constexpr Index count = full_lanes<T>;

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
    } else if constexpr (count == 1) {
      loaded = all(*from);
    } else {
      hn::LoadInterleaved2(Tag(), &from->re, loaded.re, loaded.im);
    }
    return loaded;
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
  HWY_INLINE auto magnitudes() const { return is_complex<T> ? hn::Add(hn::Abs(re), hn::Abs(im)) : hn::Abs(re); }
};

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
