// What each map of level 1 does to a pair of elements.
//
// A Mapping is made for one member, and holds the values of its scalars. It says which vectors it reads and writes,
// and whether it leaves this member untouched.
#pragma once

#include "core/problems/level1.hpp"

namespace sheaf::kernels {

template <bool ReadsX, bool WritesX, bool ReadsY>
struct Access {
  static constexpr bool reads_x = ReadsX;
  static constexpr bool writes_x = WritesX;
  static constexpr bool reads_y = ReadsY;  ///< Every map writes y.

  bool is_idle = false;
};

template <class Map>
struct Mapping;

template <>
struct Mapping<Assign> : Access<true, false, false> {
  SHEAF_PORTABLE Mapping(Assign /*map*/, Index /*member*/) {}

  template <class W>
  SHEAF_PORTABLE void operator()(W& x, W& y) const {
    y = x;
  }
};

template <>
struct Mapping<Exchange> : Access<true, true, true> {
  SHEAF_PORTABLE Mapping(Exchange /*map*/, Index /*member*/) {}

  template <class W>
  SHEAF_PORTABLE void operator()(W& x, W& y) const {
    const W old = x;
    x = y;
    y = old;
  }
};

template <class S>
struct Mapping<Scale<S>> : Access<false, false, true> {
  S alpha;

  SHEAF_PORTABLE Mapping(const Scale<S>& map, Index /*member*/) : alpha(map.alpha.get()) {
    is_idle = alpha == from_real<S>(1);
  }

  template <class W>
  SHEAF_PORTABLE void operator()(W& /*x*/, W& y) const {
    y = alpha * y;
  }
};

template <class S>
struct Mapping<AddScaled<S>> : Access<true, false, true> {
  S alpha;

  SHEAF_PORTABLE Mapping(const AddScaled<S>& map, Index /*member*/) : alpha(map.alpha.get()) { is_idle = alpha == S{}; }

  SHEAF_PORTABLE void operator()(S& x, S& y) const { y += alpha * x; }
};

template <class S>
struct Mapping<Rotate<S>> : Access<true, true, true> {
  Real<S> c;
  S s;

  SHEAF_PORTABLE Mapping(const Rotate<S>& map, Index /*member*/) : c(map.c.get()), s(map.s.get()) {}

  template <class W>
  SHEAF_PORTABLE void operator()(W& x, W& y) const {
    const W old = x;
    x = c * old + s * y;
    y = c * y - conjugate(s) * old;
  }
};

/// The flag says which elements of the matrix are given: -1 all, 0 those off the diagonal, 1 those on it, and -2 none.
template <class R>
struct Mapping<RotateModified<R>> : Access<true, true, true> {
  R h11, h21, h12, h22;

  SHEAF_PORTABLE Mapping(const RotateModified<R>& map, Index member) {
    const bool is_known = map.parameters.first == nullptr && map.parameters.pointers == nullptr;
    const auto parameter = [&](int i) { return is_known ? map.known[i] : map.parameters[member][i]; };
    const R flag = parameter(0);
    is_idle = flag == -2;
    h11 = flag == 0 ? 1 : parameter(1);
    h21 = flag > 0 ? -1 : parameter(2);
    h12 = flag > 0 ? 1 : parameter(3);
    h22 = flag == 0 ? 1 : parameter(4);
  }

  SHEAF_PORTABLE void operator()(R& x, R& y) const {
    const R old = x;
    x = h11 * old + h12 * y;
    y = h21 * old + h22 * y;
  }
};

/// Whether several elements of the problem write to one place.
template <class T, class Map>
bool must_go_in_order(const Pairwise<T, Map>& problem) {
  return problem.y.inc == 0 || (Mapping<Map>::writes_x && problem.x.inc == 0);
}

/// Maps elements `begin` to `end` of one member, in order.
template <class T, class Map>
SHEAF_PORTABLE void map_range(const Pairwise<T, Map>& problem, Index member, Index begin, Index end) {
  using M = Mapping<Map>;
  const M mapping(problem.map, member);
  if (mapping.is_idle) return;
  T* x = M::reads_x ? problem.x.batch[member] : nullptr;
  T* y = problem.y.batch[member];
  const auto loop = [&](Index incx, Index incy) {
    for (Index i = begin; i < end; ++i) {
      Wide<T> first{};
      Wide<T> second{};
      if constexpr (M::reads_x) first = static_cast<Wide<T>>(x[i * incx]);
      if constexpr (M::reads_y) second = static_cast<Wide<T>>(y[i * incy]);
      mapping(first, second);
      y[i * incy] = static_cast<T>(second);
      if constexpr (M::writes_x) x[i * incx] = static_cast<T>(first);
    }
  };
  if (problem.x.inc == 1 && problem.y.inc == 1) return loop(1, 1);  // This copy is vectorised.
  loop(problem.x.inc, problem.y.inc);
}

}  // namespace sheaf::kernels
