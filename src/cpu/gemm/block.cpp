// One thread's GEMM: the choice of method, and cache blocking.
#include "cpu/gemm/block.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <functional>

#include "cpu/simd.hpp"
#include "cpu/workspace.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/gemm/block.cpp"
#include <hwy/foreach_target.h>
#include "cpu/gemm/direct-inl.hpp"
#include "cpu/gemm/dots-inl.hpp"
#include "cpu/gemm/few_terms-inl.hpp"
#include "cpu/gemm/pack-inl.hpp"
#include "cpu/gemm/strip-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {
namespace {

// A strip of A stays in L1 while a block of B streams past it from L2.
constexpr Index strip_bytes = 24 << 10;
constexpr Index deep_strips_bytes = 256 << 10;
constexpr Index b_block_bytes = 192 << 10;
constexpr Index a_block_bytes = 2 << 20;  // Packed A waits in L3.
constexpr Index small_bytes = 32 << 10;   // An operand of this size is as good as packed.
constexpr Index many_rows = 400;          // They repay turning the columns of B into panels.
constexpr Index band_rows = 768;

struct Method {
  Index depth;  ///< The slices of k whose products are added to C one after another.
  bool packs_a;
  bool packs_b;
};

/// Takes the sizes of the whole product, since `depth` decides the rounding.
template <class T>
Method choose_method(Index m, Index n, Index k, bool a_by_columns, bool b_by_columns) {
  constexpr Index strip_rows = tile_vectors * full_lanes<T>;
  const bool a_is_small = m * k <= elements<T>(small_bytes);
  const bool b_is_small = k * n <= elements<T>(small_bytes);
  const bool b_is_large = k * n > elements<T>(b_block_bytes);
  // If A is used once, reading it is all the time. A few columns at once is what the hardware's prefetcher can follow.
  if (a_by_columns && !a_is_small && n <= tile_columns && m > strip_rows) {
    return {std::clamp<Index>(elements<T>(small_bytes) / m, 8, 64), false, false};
  }
  // Much the same holds for a large transposed B that only a strip or two use, if C fits the cache meanwhile.
  if (!b_by_columns && b_is_large && m <= 2 * strip_rows && m * n <= elements<T>(2 * b_block_bytes)) {
    return {32, !a_by_columns, false};
  }
  // A strip or two use B so little that reading it is the time, and whole columns make one run for the lookahead. A
  // then waits in L2.
  const Index strips = ceil_div(m, strip_rows);
  const Index room = b_by_columns && strips <= 2 ? deep_strips_bytes / strips : strip_bytes;
  return {.depth = even_piece(k, elements<T>(room) / strip_rows),
          .packs_a = !a_by_columns || (!a_is_small && n > 2 * tile_columns),
          // Columns that are far apart evict each other from L2, which matters once many strips read them. A transposed
          // B is packed sooner, but a second strip finds it in L2 unless it is large.
          .packs_b = !b_is_small && (b_by_columns ? m > many_rows : strips > (b_is_large ? 1 : 2))};
}

template <class T>
void multiply_blocked(const Product<T>& p, const Method& method, const Footprints& afterwards) {
  thread_local Workspace a_space;
  thread_local Workspace b_space;
  constexpr Index strip_rows = tile_vectors * full_lanes<T>;
  // Where the tiles do not prefetch C, the lookahead must. Bands let it, and cost little if all of B stays in L2.
  const bool by_bands =
      method.depth < deep_tile && p.n > 2 * tile_columns && method.depth * p.n <= elements<T>(b_block_bytes);
  const Index height = even_piece(p.m, by_bands ? band_rows : elements<T>(a_block_bytes) / method.depth, strip_rows);
  // With few rows, C is a stream like B, and shares its room.
  const Index column_size = method.depth + (p.m <= many_rows || by_bands ? height : 0);
  // The strips of a shallow product do little but write C, so they keep to a quarter as many columns.
  const Index room = p.k <= shallow ? b_block_bytes / 4 : b_block_bytes;
  const Index width = even_piece(p.n, elements<T>(room) / column_size, 8);
  T* packed_a = method.packs_a ? a_space.reserve<T>(height * method.depth) : nullptr;
  T* packed_b = method.packs_b ? b_space.reserve<T>(width * method.depth) : nullptr;

  // What the piece at the given place needs that the one before it did not.
  const auto news_at = [&](Index l, Index top, Index left) -> Footprints {
    if (left >= p.n) left = 0, top += height;
    if (top >= p.m) top = 0, l += method.depth;
    if (l >= p.k) return afterwards;
    const Index depth = std::min(method.depth, p.k - l);
    const Index rows = std::min(height, p.m - top);
    const Index columns = std::min(width, p.n - left);
    return {left == 0 ? footprint(p.a.from(top, l), rows, depth) : Footprint{},
            footprint(p.b.from(l, left), depth, columns),
            l == 0 ? footprint(p.c.from(top, left), rows, columns) : Footprint{}};
  };

  Lookahead lookahead;
  for (Index l = 0; l < p.k; l += method.depth) {
    const Index depth = std::min(method.depth, p.k - l);
    for (Index top = 0; top < p.m; top += height) {
      const Index rows = std::min(height, p.m - top);
      const Strips<T> strips(rows);
      const bool packs_b = method.packs_b && rows > (p.b.row_step == 1 ? many_rows : full_lanes<T>);
      if (method.packs_a) pack<full_lanes<T>>(p.a.from(top, l), rows, depth, strip_height<T>, packed_a);
      for (Index left = 0; left < p.n; left += width) {
        const Index columns = std::min(width, p.n - left);
        const Footprints next = news_at(l, top, left + width);
        lookahead.aim(next, Lookahead::pace_for(next, course_of<T>(rows, columns, depth)));
        Strip<T> strip = first_strip(p, l, depth, left, columns);
        if (packs_b) {
          pack_b(p.b.from(l, left), depth, columns, packed_b);
          strip.b.first = packed_b;
          strip.b_step = tile_columns;
          strip.b_column_step = 1;
          strip.b_panel_step = tile_columns * depth;
        }
        strip.a.first = method.packs_a ? packed_a : &p.a(top, l);
        strip.c.first = &p.c(top, left);
        strips.multiply(strip, method.packs_a, lookahead);
      }
    }
  }
}

/// With too few rows to fill a vector, and B's rows contiguous, it pays to compute the transpose of C.
template <class T>
void multiply_transposed(const Product<T>& p, const Method& method, const Footprints& afterwards) {
  thread_local Workspace space;
  const Index width = even_piece(p.n, elements<T>(small_bytes / 2) / p.m, tile_vectors * full_lanes<T>);
  const Matrix<T> sums{space.reserve<T>(width * p.m), 1, width};
  for (Index left = 0; left < p.n; left += width) {
    const Index columns = std::min(width, p.n - left);
    multiply_blocked<T>({columns, p.m, p.k, p.alpha, p.b.from(0, left).transposed(), p.a.transposed(), 0, sums}, method,
                        left + width < p.n ? Footprints{} : afterwards);
    for (Index j = 0; j < columns; ++j) {
      for (Index i = 0; i < p.m; ++i) update(p.c(i, left + j), sums(j, i), p.beta);
    }
  }
}

/// Takes as many rows at a time as leave their part of A in L1.
template <class T>
HWY_NOINLINE void multiply_few_terms(const Product<T>& p, bool bypasses_cache) {
  thread_local Workspace space;
  constexpr Index height = elements<T>(strip_bytes) / few_terms;
  Strip<T> strip = first_strip(p, 0, p.k, 0, p.n);
  strip.bypasses_cache = bypasses_cache;
  for (Index top = 0; top < p.m; top += strip.rows) {
    strip.rows = p.m - top > height + full_lanes<T> ? height : p.m - top;
    strip.a.first = &p.a(top, 0);
    strip.c.first = &p.c(top, 0);
    if (p.a.row_step != 1) {
      T* packed = space.reserve<T>(strip.rows * p.k);
      pack<full_lanes<T>>(p.a.from(top, 0), strip.rows, p.k, std::identity{}, packed);
      strip.a.first = packed, strip.a_step = strip.rows;
    }
    multiply_in_order(strip);
  }
}

}  // namespace

template <class T>
void multiply_block(const Gemm<T>& problem, const Block& block) {
  const auto& [op_a, op_b, m, n, k, alpha, a, b, beta, c, count] = problem;
  const Index last = block.members.first + block.members.size - 1;
  if (k <= few_terms && block.rows.size > tile_vectors * full_lanes<T>) {
    const bool bypasses_cache = suits_bypass(problem, product_of(problem, block, last));
    for (Index member = block.members.first; member <= last; ++member) {
      multiply_few_terms(product_of(problem, block, member), bypasses_cache);
    }
    if (bypasses_cache) hwy::FlushStream();
    return;
  }
  const bool few_rows = 2 * m <= full_lanes<T>;
  // With many columns, dots win only where a tile's vectors would be half empty. With few, a copy of A is not repaid,
  // so they win only on a transposed A, which they read in place.
  const bool dots_pay = n >= 2 * dot_columns ? few_rows : op_a != Op::none;
  const bool by_dots = dots_pay && m <= 4 && op_b == Op::none && k >= 8 * full_lanes<T> &&
                       (n <= dot_columns || m * k <= elements<T>(b_block_bytes));
  const bool transposes = few_rows && op_b != Op::none && n >= 4 * full_lanes<T>;
  const Method method = transposes ? choose_method<T>(n, m, k, true, op_a != Op::none)
                                   : choose_method<T>(m, n, k, op_a == Op::none, op_b == Op::none);
  const Footprints afterwards = block.afterwards != nullptr ? opening(*block.afterwards) : Footprints{};
  if (!by_dots && !transposes && !method.packs_a && !method.packs_b && method.depth >= k &&
      (k + m) * n <= elements<T>(b_block_bytes)) {
    return multiply_directly(problem, block, afterwards);
  }
  for (Index member = block.members.first; member <= last; ++member) {
    const Product<T> p = product_of(problem, block, member);
    const Footprints next = member < last ? opening(product_of(problem, block, member + 1).footprints()) : afterwards;
    if (by_dots) {
      multiply_by_dots(p);
    } else if (transposes) {
      multiply_transposed(p, method, next);
    } else {
      multiply_blocked(p, method, next);
    }
  }
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sheaf::cpu {

template <class T>
BlockMultiplier<T> block_multiplier() {
  return SHEAF_SIMD(multiply_block<T>);
}

template BlockMultiplier<float> block_multiplier();
template BlockMultiplier<double> block_multiplier();

}  // namespace sheaf::cpu
#endif
