#include "cpu/fft/bundle.hpp"

#include "cpu/simd.hpp"
#include "cpu/workspace.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/fft/bundle.cpp"
#include <hwy/foreach_target.h>
#include "cpu/fft/real-inl.hpp"
#include "cpu/fft/stages-inl.hpp"
#include "cpu/fft/transfers-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::fft::HWY_NAMESPACE {
namespace {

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
  const bool is_complex = domain == FftDomain::complex;
  const bool from_modes = domain == FftDomain::complex_to_real;
  const bool to_modes = domain == FftDomain::real_to_complex;
  const Index pitch = stages.size + (is_halved ? 1 : 0);
  auto* const buffers = space.reserve<Slot<T>>(bundle.vectors * pitch + stages.scratch_slots);
  Slot<T>* const scratch = buffers + bundle.vectors * pitch;

  const auto transfer = [&](const Bundle::Side& side, const Strided<T>& data, bool has_modes, const Places& places) {
    const Index exchange = is_complex && lines.request.sign > 0 ? lanes<T> : 0;
    return Transfer<T>{.bundle = bundle,
                       .side = side,
                       .data = is_halved && !has_modes ? data.in_pairs() : data,
                       .size = has_modes ? plan.length / 2 + 1 : stages.size,
                       .places = places.data(),
                       .re = buffers->parts + exchange,
                       .im = buffers->parts + lanes<T> - exchange,
                       .pitch = pitch * 2 * lanes<T>};
  };
  move<Way::in>(transfer(bundle.in, in, from_modes, stages.in));
  Prefetcher prefetcher(bundle.upcoming, bundle.upcoming.bytes > 0 ? bundle.vectors * ticks_of(stages) : 0);
  // Short complex lines go through each stage together.
  const Index together =
      is_complex && bundle.vectors * pitch * Index{sizeof(Slot<T>)} <= block_bytes ? bundle.vectors : 1;
  for (Index first = 0; first < bundle.vectors; first += together) {
    Slot<T>* const slots = buffers + first * pitch;
    if (is_halved && from_modes) untangle(plan, slots, true, scale);
    if (!is_halved && !is_complex) complete(stages, slots, from_modes);
    transform(stages, slots, scratch, prefetcher, together);
    if (is_halved && to_modes) untangle(plan, slots, false, scale);
    for (Index vector = first; lines.twiddles != nullptr && vector < first + together; ++vector) {
      twiddle(stages, *lines.twiddles, bundle.first + vector, buffers + vector * pitch);
    }
    for (Index slot = 0; !is_halved && scale != 1 && slot < together * pitch; ++slot) {
      slots[slot].put(scaled(slots[slot].get(), hn::Set(Tag<T>(), scale)));
    }
  }
  move<Way::out>(transfer(bundle.out, out, to_modes, stages.out));
}

template <class T>
BundleKernel<T> kernel() {
  static_assert(lanes<T> <= Bundle::most_lanes);
  return {lanes<T>, transform_bundle<T>, untangle_row<T>};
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
