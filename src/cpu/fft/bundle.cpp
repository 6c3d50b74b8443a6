#include "cpu/fft/bundle.hpp"

#include "cpu/simd.hpp"
#include "cpu/workspace.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/fft/bundle.cpp"
#include <hwy/foreach_target.h>
#include "cpu/fft/stages-inl.hpp"
#include "cpu/fft/transfers-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::fft::HWY_NAMESPACE {
namespace {

/// Turns the transform of a halved line into its modes. With `is_inverse` it goes the other way, and also reverses the
/// order, so that the same stages then compute the inverse.
template <class T>
void untangle(const LinePlan<T>& plan, Slot<T>* slots, bool is_inverse, T scale) {
  using V = Value<T>;
  const Tag<T> d;
  const Index size = plan.stages->size;
  const std::int32_t* const places = (is_inverse ? plan.stages->in : plan.stages->out).data();
  const Complex<T>* const factors = plan.untangling.data();
  const V first = slots->get();
  if (is_inverse) {
    const auto nyquist = slots[size].get().re;
    slots->put(scaled(V{hn::Add(first.re, nyquist), hn::Sub(first.re, nyquist)}, hn::Set(d, scale)));
  } else {
    slots->put({hn::Mul(hn::Add(first.re, first.im), hn::Set(d, scale)), hn::Zero(d)});
    slots[size].put({hn::Mul(hn::Sub(first.re, first.im), hn::Set(d, scale)), hn::Zero(d)});
  }
  const auto weight = hn::Set(d, is_inverse ? scale : scale / 2);
  for (Index k = 1; 2 * k <= size; ++k) {
    Slot<T>& low = slots[places[k]];
    Slot<T>& high = slots[places[size - k]];
    const V a = (is_inverse ? high : low).get();
    const V b = (is_inverse ? low : high).get();
    const V even{hn::Add(a.re, b.re), hn::Sub(a.im, b.im)};
    const V odd = scaled(times(V{hn::Sub(a.re, b.re), hn::Add(a.im, b.im)}, factors[k]), weight);
    low.put(plus_scaled(odd, even, weight));
    high.put({hn::MulSub(even.re, weight, odd.re), hn::NegMulAdd(even.im, weight, odd.im)});
  }
}

/// Completes a real line of odd length to a complex one. The modes are reversed, as in `untangle`.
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

template <class T>
void twiddle(const Stages<T>& stages, const PassTwiddles<T>& twiddles, Index vector, Slot<T>* slots) {
  const Tag<T> d;
  const Index size = stages.size;
  const std::int32_t* const places = stages.out.data();
  const Complex<T>* const of_vector = twiddles.of_vectors.data() + vector * size;
  const T* of_lanes = twiddles.of_lanes.data();
  for (Index k = 0; k < size; ++k, of_lanes += 2 * lanes<T>) {
    const Value<T> factor = times(Value<T>{hn::LoadU(d, of_lanes), hn::LoadU(d, of_lanes + lanes<T>)}, of_vector[k]);
    slots[places[k]].put(times(slots[places[k]].get(), factor));
  }
}

template <class T>
void transform_bundle(const Lines<T>& lines, const Bundle& bundle) {
  thread_local Workspace space;
  const LinePlan<T>& plan = *lines.plan;
  const Stages<T>& stages = *plan.stages;
  const auto& [domain, sign, scale, in, out] = lines.request;
  const bool is_halved = stages.size < plan.length;
  const Index vectors = ceil_div(bundle.count, lanes<T>);
  const Index pitch = stages.size + 1;
  auto* const buffers = space.reserve<Slot<T>>(vectors * pitch + stages.scratch_slots);

  const auto transfer = [&](const Strided<T>& data, bool has_modes, const Index* offsets, const Places& places) {
    const Index exchange = domain == FftDomain::complex && sign > 0 ? lanes<T> : 0;
    return Transfer<T>{is_halved && !has_modes ? data.in_pairs() : data,
                       offsets,
                       bundle.count,
                       has_modes ? plan.length / 2 + 1 : stages.size,
                       places.data(),
                       buffers->parts + exchange,
                       buffers->parts + lanes<T> - exchange,
                       pitch * 2 * lanes<T>};
  };
  const bool from_modes = domain == FftDomain::complex_to_real;
  const bool to_modes = domain == FftDomain::real_to_complex;
  move<Way::in>(transfer(in, from_modes, bundle.in.data(), stages.in));
  Prefetcher prefetcher(bundle.upcoming, vectors * ticks_of(stages));
  for (Index vector = 0; vector < vectors; ++vector) {
    Slot<T>* const slots = buffers + vector * pitch;
    if (is_halved && from_modes) untangle(plan, slots, true, scale);
    if (!is_halved && domain != FftDomain::complex) complete(stages, slots, from_modes);
    transform(stages, slots, buffers + vectors * pitch, prefetcher);
    if (is_halved && to_modes) untangle(plan, slots, false, scale);
    if (lines.twiddles != nullptr) twiddle(stages, *lines.twiddles, bundle.first / lanes<T> + vector, slots);
    if (is_halved || scale == 1) continue;
    for (Index slot = 0; slot < stages.size; ++slot)
      slots[slot].put(scaled(slots[slot].get(), hn::Set(Tag<T>(), scale)));
  }
  move<Way::out>(transfer(out, to_modes, bundle.out.data(), stages.out));
}

template <class T>
BundleKernel<T> kernel() {
  return {lanes<T>, transform_bundle<T>};
}

}  // namespace
}  // namespace sheaf::cpu::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sheaf::cpu::fft {

template <class T>
BundleKernel<T> bundle_kernel() {
  static const BundleKernel<T> chosen = SHEAF_SIMD(kernel<T>)();
  return chosen;
}

template BundleKernel<float> bundle_kernel();
template BundleKernel<double> bundle_kernel();

}  // namespace sheaf::cpu::fft
#endif
