// The transform of a buffer: its stages in order, and those of the larger primes.
#if defined(SHEAF_CPU_FFT_STAGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_FFT_STAGES_INL
#undef SHEAF_CPU_FFT_STAGES_INL
#else
#define SHEAF_CPU_FFT_STAGES_INL
#endif

#include "cpu/fft/butterflies-inl.hpp"
#include "cpu/fft/factors.hpp"
#include "cpu/tuning/fft_tables.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::fft::HWY_NAMESPACE {

template <class T>
void transform(const Stages<T>& stages, Slot<T>* slots, Slot<T>* scratch, Prefetcher& prefetcher);

template <class T>
inline constexpr Index ticks_of_output_pair = ceil_div(2 * Index{sizeof(Slot<T>)}, cache_line);

/// Outputs k to k + Outputs - 1 and their mirror images, from the first element and the sums and differences.
template <int Outputs, class T>
HWY_INLINE void dense_outputs(const Stage<T>& stage, Slot<T>* x, Index k, const Slot<T>* folded,
                              Prefetcher& prefetcher) {
  using V = Value<T>;
  const Index radix = stage.radix;
  const Index stride = stage.stride;
  const Index half = radix / 2;
  V even[Outputs];
  V odd[Outputs];
  for (int i = 0; i < Outputs; ++i) even[i] = odd[i] = V::zero();
  const Complex<T>* roots = stage.matrix->data() + k - 1;
  for (Index j = 0; j < half; ++j, roots += half) {
    const V sum = folded[2 * j].get();
    for (int i = 0; i < Outputs; ++i) even[i] = plus_scaled(even[i], sum, hn::Set(Tag<T>(), roots[i].re));
    const V difference = folded[2 * j + 1].get();
    for (int i = 0; i < Outputs; ++i) odd[i] = plus_scaled(odd[i], difference, hn::Set(Tag<T>(), roots[i].im));
  }
  const V first = x->get();
  for (int i = 0; i < Outputs; ++i) {
    prefetcher.tick<ticks_of_output_pair<T>>();
    x[(k + i) * stride].put(plus_i(even[i] + first, odd[i]));
    x[(radix - k - i) * stride].put(minus_i(even[i] + first, odd[i]));
  }
}

/// A prime as two small matrix products. Three outputs at a time fill 12 registers, and two still hide the latency.
template <class T>
HWY_NOINLINE void dense_product(const Stage<T>& stage, Slot<T>* x, Slot<T>* folded, Prefetcher& shared) {
  const Index radix = stage.radix;
  const Index stride = stage.stride;
  const Index half = radix / 2;
  Prefetcher prefetcher = shared;
  Value<T> total = x->get();
  for (Index j = 0; j < half; ++j) {
    const Value<T> a = x[(j + 1) * stride].get();
    const Value<T> b = x[(radix - 1 - j) * stride].get();
    folded[2 * j].put(a + b);
    folded[2 * j + 1].put(a - b);
    total = total + (a + b);
  }
  Index k = 1;
  for (; (half + 1 - k) % 3 != 0; k += 2) dense_outputs<2>(stage, x, k, folded, prefetcher);
  for (; k <= half; k += 3) dense_outputs<3>(stage, x, k, folded, prefetcher);
  x->put(total);
  shared = prefetcher;
}

template <class T>
HWY_NOINLINE void multiply_spectra(const Rader<T>& rader, const Complex<T>* kernel, const Slot<T>* from, Slot<T>* to) {
  for (const Index place : rader.next) to[place].put(times(from++->get(), *kernel++));
}

template <class T>
HWY_NOINLINE void rader_transform(const Stage<T>& stage, Slot<T>* x, Slot<T>* scratch, Prefetcher& prefetcher) {
  using V = Value<T>;
  const Rader<T>& rader = *stage.rader;
  const Stages<T>& inner = *rader.convolution;
  const Index prime = stage.radix;
  const Index stride = stage.stride;
  const Index length = inner.size;
  const std::int32_t* const powers = rader.powers.data();
  const Complex<T>* const twists = rader.twists.data();
  const std::int32_t* const in = inner.in.data();
  const std::int32_t* const out = inner.out.data();
  Slot<T>* const sums = scratch;
  Slot<T>* const differences = sums + length;
  Slot<T>* const even = differences + length;
  Slot<T>* const odd = sums;
  scratch = even + length;

  for (Index j = 0; j < prime / 2; ++j) {
    const V a = x[powers[j] * stride].get();
    const V b = x[(prime - powers[j]) * stride].get();
    sums[in[j]].put(a + b);
    differences[in[j]].put(times(a - b, twists[j]));
  }
  for (Index j = prime / 2; j < length; ++j) sums[in[j]].put(V::zero());

  transform(inner, sums, scratch, prefetcher);
  const V first = x->get();
  x->put(first + sums->get());
  multiply_spectra(rader, rader.cosines.data(), sums, even);
  transform(inner, even, scratch, prefetcher);

  for (Index j = prime / 2; j < length; ++j) differences[in[j]].put(V::zero());
  transform(inner, differences, scratch, prefetcher);
  multiply_spectra(rader, rader.sines.data(), differences, odd);
  transform(inner, odd, scratch, prefetcher);

  for (Index q = 0; q < prime / 2; ++q) {
    const V a = even[out[q]].get() + first;
    const V b = times(odd[out[q]].get(), twists[q]);
    x[powers[q] * stride].put(a + b);
    x[(prime - powers[q]) * stride].put(a - b);
  }
}

/// For the radices whose squares are too rare to have butterflies with twiddles.
template <class T>
void apply_twiddles(const Stage<T>& stage, Slot<T>* slots, Index count) {
  for (Index block = 0; block < count; block += stage.radix * stage.stride) {
    const Complex<T>* twiddle = stage.twiddles.data();
    for (Index j = 0; j < stage.stride; ++j) {
      for (Index k = 1; k < stage.radix; ++k) {
        Slot<T>& slot = slots[block + j + k * stage.stride];
        slot.put(times(slot.get(), *twiddle++));
      }
    }
  }
}

template <class T>
void run_stage(const Stage<T>& stage, Slot<T>* slots, Index count, Slot<T>* scratch, Prefetcher& prefetcher) {
  const bool is_twiddled = !stage.twiddles.empty();
  if (is_twiddled) {
    if (stage.radix == 4) return butterflies<4, true>(stage, slots, count, prefetcher);
    if (stage.radix == 5) return butterflies<5, true>(stage, slots, count, prefetcher);
    if (stage.radix == 8) return butterflies<8, true>(stage, slots, count, prefetcher);
    if (stage.radix == 9) return butterflies<9, true>(stage, slots, count, prefetcher);
  }
  using Kernel = void (*)(const Stage<T>&, Slot<T>*, Index, Prefetcher&);
  static constexpr Kernel kernels[largest_butterfly + 1] = {nullptr,
                                                            nullptr,
                                                            butterflies<2, false>,
                                                            butterflies<3, false>,
                                                            butterflies<4, false>,
                                                            butterflies<5, false>,
                                                            nullptr,
                                                            butterflies<7, false>,
                                                            butterflies<8, false>,
                                                            butterflies<9, false>,
                                                            nullptr,
                                                            butterflies<11, false>,
                                                            nullptr,
                                                            butterflies<13, false>};
  if (stage.radix <= largest_butterfly) {
    kernels[stage.radix](stage, slots, count, prefetcher);
  } else {
    const auto kernel = stage.rader ? rader_transform<T> : dense_product<T>;
    for (Index block = 0; block < count; block += stage.radix * stage.stride) {
      for (Index j = 0; j < stage.stride; ++j) kernel(stage, slots + block + j, scratch, prefetcher);
    }
  }
  if (is_twiddled) apply_twiddles(stage, slots, count);
}

/// Depth first, so that a block which fits a cache is finished there.
template <class T>
HWY_NOINLINE void run_stages(const Stage<T>* stage, const Stage<T>* end, Slot<T>* slots, Index count, Slot<T>* scratch,
                             Prefetcher& prefetcher) {
  const Index block_slots = block_bytes / Index{sizeof(Slot<T>)};
  for (; stage != end; ++stage) {
    const Index block = stage->radix * stage->stride;
    if (count > block_slots && count > block) {
      const Index piece = larger(1, block_slots / block) * block;
      for (Index at = 0; at < count; at += piece) {
        run_stages(stage, end, slots + at, smaller(piece, count - at), scratch, prefetcher);
      }
      return;
    }
    run_stage(*stage, slots, count, scratch, prefetcher);
  }
}

template <class T>
void transform(const Stages<T>& stages, Slot<T>* slots, Slot<T>* scratch, Prefetcher& prefetcher) {
  run_stages(stages.list.data(), stages.list.data() + stages.list.size(), slots, stages.size, scratch, prefetcher);
}

/// How often `transform` ticks the prefetcher.
template <class T>
Index ticks_of(const Stages<T>& stages) {
  Index ticks = 0;
  for (const Stage<T>& stage : stages.list) {
    Index each = stage.radix <= largest_butterfly ? ticks_of_butterfly<T>(stage.radix)
                                                  : stage.radix / 2 * ticks_of_output_pair<T>;
    if (stage.rader) each = 4 * ticks_of(*stage.rader->convolution);
    ticks += stages.size / stage.radix * each;
  }
  return ticks;
}

}  // namespace sheaf::cpu::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
