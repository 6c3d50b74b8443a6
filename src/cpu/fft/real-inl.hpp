// What a real transform does besides a complex one.
#if defined(SHEAF_CPU_FFT_REAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_FFT_REAL_INL
#undef SHEAF_CPU_FFT_REAL_INL
#else
#define SHEAF_CPU_FFT_REAL_INL
#endif

#include "cpu/fft/bundle.hpp"
#include "cpu/fft/slots-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::fft::HWY_NAMESPACE {

/// Turns elements k and size - k of the transform of a row's pairs into those modes of the row, with `weight` half the
/// scale. Given the modes in exchanged order, and the whole scale, it undoes that and leaves the order reversed.
template <class V, class Weight>
HWY_INLINE void untangle_pair(V& a, V& b, const V& factor, Weight weight) {
  const V even{hn::Add(a.re, b.re), hn::Sub(a.im, b.im)};
  const V odd = scaled(times(V{hn::Sub(a.re, b.re), hn::Add(a.im, b.im)}, factor), weight);
  a = plus_scaled(odd, even, weight);
  b = {hn::MulSub(even.re, weight, odd.re), hn::NegMulAdd(even.im, weight, odd.im)};
}

/// For a vector of lines in a buffer.
template <class T>
void untangle(const LinePlan<T>& plan, Slot<T>* slots, bool is_inverse, T scale) {
  using V = Value<T>;
  const Tag<T> d;
  const Index size = plan.stages->size;
  const std::int32_t* const places = (is_inverse ? plan.stages->in : plan.stages->out).data();
  const Complex<T>* const factors = plan.untangling.data();
  const V first = slots->get();
  const auto second = is_inverse ? slots[size].get().re : first.im;
  const V ends = scaled(V{hn::Add(first.re, second), hn::Sub(first.re, second)}, hn::Set(d, scale));
  slots->put({ends.re, is_inverse ? ends.im : hn::Zero(d)});
  slots[size].put({ends.im, hn::Zero(d)});
  const auto weight = hn::Set(d, is_inverse ? scale : scale / 2);
  for (Index k = 1; 2 * k <= size; ++k) {
    Slot<T>& low = slots[places[k]];
    Slot<T>& high = slots[places[size - k]];
    V a = (is_inverse ? high : low).get();
    V b = (is_inverse ? low : high).get();
    untangle_pair(a, b, V::all(factors[k]), weight);
    low.put(a);
    high.put(b);
  }
}

template <class T>
HWY_INLINE Value<T> reversed(const Value<T>& value) {
  return {hn::Reverse(Tag<T>(), value.re), hn::Reverse(Tag<T>(), value.im)};
}

/// For one row in memory, with the vectors along it. What is left over, or is not contiguous, goes through slots.
template <class T>
void untangle_row(const Untangling<T>& shared, Index begin, Index end) {
  using V = Value<T>;
  const auto [size, factors, is_inverse, scale, in, out] = shared;
  const auto weight = hn::Set(Tag<T>(), is_inverse ? scale : scale / 2);
  Index k = begin;
  if constexpr (lanes<T> != 1) {
    const auto* const from = reinterpret_cast<const Complex<T>*>(in.re);
    for (; in.is_contiguous() && out.is_contiguous() && k + lanes<T> <= end; k += lanes<T>) {
      const Index mirror = size - k - (lanes<T> - 1);
      V a = V::load(from + k);
      V b = reversed<T>(V::load(from + mirror));
      if (is_inverse) std::swap(a, b);
      untangle_pair(a, b, V::load(factors + k), weight);
      b = reversed<T>(b);
      hn::StoreInterleaved2(a.re, a.im, Tag<T>(), out.re + 2 * k);
      hn::StoreInterleaved2(b.re, b.im, Tag<T>(), out.re + 2 * mirror);
    }
  }
  for (; k < end; k += lanes<T>) {
    const Index count = smaller(lanes<T>, end - k);
    HWY_ALIGN Slot<T> slots[3]{};
    for (Index lane = 0; lane < count; ++lane) {
      slots[is_inverse ? 1 : 0].by_lane().put(lane, in.get(k + lane));
      slots[is_inverse ? 0 : 1].by_lane().put(lane, in.get(size - k - lane));
      slots[2].by_lane().put(lane, factors[k + lane]);
    }
    V a = slots[0].get();
    V b = slots[1].get();
    untangle_pair(a, b, slots[2].get(), weight);
    slots[0].put(a);
    slots[1].put(b);
    for (Index lane = 0; lane < count; ++lane) {
      out.put(k + lane, slots[0].by_lane().get(lane));
      out.put(size - k - lane, slots[1].by_lane().get(lane));
    }
  }
}

/// Completes a real line of odd length to a complex one. The modes are reversed, as by `untangle`.
template <class T>
void complete(const Stages<T>& stages, Slot<T>* slots, bool is_inverse) {
  const Tag<T> d;
  const Index size = stages.size;
  for (Index slot = 0; slot < (is_inverse ? 1 : size); ++slot) hn::Store(hn::Zero(d), d, slots[slot].parts + lanes<T>);
  for (Index k = 1; is_inverse && 2 * k < size; ++k) {
    const Value<T> mode = slots[stages.in[k]].get();
    slots[stages.in[size - k]].put(mode);
    slots[stages.in[k]].put({mode.re, hn::Neg(mode.im)});
  }
}

}  // namespace sheaf::cpu::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
