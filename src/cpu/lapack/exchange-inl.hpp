// Pivoting and sorting, in which each lane picks a row of its own.
#if defined(SHEAF_CPU_LAPACK_EXCHANGE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_LAPACK_EXCHANGE_INL
#undef SHEAF_CPU_LAPACK_EXCHANGE_INL
#else
#define SHEAF_CPU_LAPACK_EXCHANGE_INL
#endif

#include "cpu/lapack/group-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

/// The first position from `begin` to before `end` at which `key` is largest. It is in that range whatever the keys.
template <class T>
HWY_INLINE Vec<T> position_of_largest(Index begin, Index end, auto key) {
  Vec<T> here = all<T>(begin);
  Vec<T> position = here;
  Vec<T> largest = key(begin);
  for (Index i = begin + 1; i < end; ++i) {
    const Vec<T> candidate = key(i);
    here = here + all<T>(1);
    position = hn::IfThenElse(candidate > largest, here, position);
    largest = hn::Max(candidate, largest);
  }
  return position;
}

/// Swaps one row with another for each lane. It blends whole vectors, since a vector that is loaded soon after one of
/// its lanes was stored has to wait for the cache.
template <class R>
class Exchange {
 public:
  /// Each of `others` is `row`, or lies from `begin` to before `end`.
  HWY_INLINE Exchange(Index row, Vec<R> others, Index begin, Index end)
      : row_(row), steps_(smaller(end - begin, lanes)) {
    if (end - begin <= lanes) {
      for (Index step = 0; step < steps_; ++step) {
        others_[step] = begin + step;
        masks_[step] = others == all<R>(begin + step);
      }
      return;
    }
    R each[lanes];
    hn::StoreU(others, Tag<R>(), each);
    for (int lane = 0; lane < lanes; ++lane) {
      others_[lane] = static_cast<Index>(each[lane]);
      masks_[lane] = hn::Iota(Tag<R>(), 0) == all<R>(lane);
    }
  }

  template <class T>
  HWY_NOINLINE void apply(Index columns, Packed<T> a) const {
    constexpr int together = is_complex<T> ? 2 : 4;
    Index j = 0;
    for (; j + together <= columns; j += together) apply_to<together>(a.from(0, j));
    for (; j < columns; ++j) apply_to<1>(a.from(0, j));
  }

 private:
  static constexpr int lanes = full_lanes<R>;

  template <int Columns, class T>
  HWY_INLINE void apply_to(Packed<T> a) const {
    Pack<T> own[Columns];
#pragma GCC unroll 4
    for (int j = 0; j < Columns; ++j) own[j] = a(row_, j);
    for (Index step = 0, steps = steps_; step < steps; ++step) {
      const Packed<T> other = a.from(others_[step], 0);
      const Mask<R> mask = masks_[step];
#pragma GCC unroll 4
      for (int j = 0; j < Columns; ++j) {
        const Pack<T> old = other(0, j);
        other(0, j) = select(mask, own[j], old);
        own[j] = select(mask, old, own[j]);
      }
    }
#pragma GCC unroll 4
    for (int j = 0; j < Columns; ++j) a(row_, j) = own[j];
  }

  Index row_;
  Index steps_;
  Index others_[lanes];
  Mask<R> masks_[lanes];
};

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
