// One thread's GEMM: the choice of method, cache blocking and packing.
#include "cpu/gemm/block.hpp"

#include <algorithm>

#include "cpu/simd.hpp"
#include "cpu/workspace.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/gemm/block.cpp"
#include <hwy/foreach_target.h>
#include "cpu/gemm/dots-inl.hpp"
#include "cpu/gemm/strip-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {
namespace {

// A strip of A stays in L1 while a block of B streams past it from L2.
constexpr Index strip_bytes = 24 << 10;
constexpr Index b_block_bytes = 192 << 10;
constexpr Index a_block_bytes = 2 << 20;  // Packed A waits in L3.
constexpr Index small_bytes = 32 << 10;   // An operand of this size is as good as packed.
constexpr Index many_rows = 400;          // They repay turning the columns of B into panels.

template <class T>
constexpr Index elements(Index bytes) {
  return bytes / static_cast<Index>(sizeof(T));
}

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
  // If A is used once, reading it is all the time. A few columns at once is what the hardware's prefetcher can follow.
  if (a_by_columns && !a_is_small && n <= tile_columns && m > strip_rows) return {8, false, false};
  // Much the same holds for a large transposed B that only a strip or two use, if C fits the cache meanwhile.
  if (!b_by_columns && k * n > elements<T>(b_block_bytes) && m <= 2 * strip_rows &&
      m * n <= elements<T>(2 * b_block_bytes)) {
    return {32, !a_by_columns, false};
  }
  return {.depth = even_piece(k, elements<T>(strip_bytes) / strip_rows),
          .packs_a = !a_by_columns || (!a_is_small && n > 2 * tile_columns),
          // Columns that are far apart evict each other from L2, which matters once many strips read them.
          .packs_b = !b_is_small && m > (b_by_columns ? many_rows : strip_rows)};
}

/// Copies a matrix to `out` as panels of rows, each of them column-major. `height(left)` is that of the next panel.
template <int Width, class T, class Height>
void pack(Matrix<const T> from, Index rows, Index depth, Height height, T* out) {
  const hn::CappedTag<T, Width> d;
  constexpr auto lanes = static_cast<Index>(hn::MaxLanes(d));
  const Index run = from.row_step == 1 ? 8 : depth;  // Columns at a time, so that reads are a few sequential streams.
  for (Index first = 0; first < depth; first += run) {
    const Index last = std::min(depth, first + run);
    for (Index row = 0, panel = 0; row < rows; row += panel) {
      panel = height(rows - row);
      for (Index l = first; l < last; ++l) {
        const T* in = &from(row, l);
        T* to = out + row * depth + l * panel;
        if (from.row_step == 1 && panel >= lanes) {
          for (Index i = 0; i + lanes < panel; i += lanes) hn::StoreU(hn::LoadU(d, in + i), d, to + i);
          hn::StoreU(hn::LoadU(d, in + panel - lanes), d, to + panel - lanes);
        } else {
          for (Index i = 0; i < panel; ++i) to[i] = in[i * from.row_step];
        }
      }
    }
  }
}

/// The last panel is as wide as the others, so that one step serves all.
template <class T>
void pack_b(Matrix<const T> b, Index depth, Index columns, T* out) {
  const Index whole = columns / tile_columns * tile_columns;
  const auto width = [](Index /*left*/) { return Index{tile_columns}; };
  pack<tile_columns>(b.transposed(), whole, depth, width, out);
  for (Index j = whole; j < columns; ++j) {
    for (Index l = 0; l < depth; ++l) out[whole * depth + l * tile_columns + j - whole] = b(l, j);
  }
}

/// The top strip of the given slice of k and columns of C, with the operands in place. Its height is yet to be set.
template <class T>
HWY_INLINE Strip<T> first_strip(const Product<T>& p, Index l, Index depth, Index left, Index columns) {
  return {.rows = 0,
          .columns = columns,
          .depth = depth,
          .alpha = p.alpha,
          .a = &p.a(0, l),
          .a_step = p.a.column_step,
          .b = p.b.from(l, left),
          .b_panel_step = tile_columns * p.b.column_step,
          .beta = l == 0 ? p.beta : T{1},
          .c = &p.c(0, left),
          .ldc = p.c.column_step};
}

template <class T>
void multiply_blocked(const Product<T>& p, const Method& method) {
  thread_local Workspace a_space;
  thread_local Workspace b_space;
  constexpr Index strip_rows = tile_vectors * full_lanes<T>;
  const Index height = even_piece(p.m, elements<T>(a_block_bytes) / method.depth, strip_rows);
  const Index width = even_piece(p.n, elements<T>(b_block_bytes) / method.depth, 8);
  T* packed_a = method.packs_a ? a_space.reserve<T>(height * method.depth) : nullptr;
  T* packed_b = method.packs_b ? b_space.reserve<T>(width * method.depth) : nullptr;

  for (Index l = 0; l < p.k; l += method.depth) {
    const Index depth = std::min(method.depth, p.k - l);
    for (Index top = 0; top < p.m; top += height) {
      const Index rows = std::min(height, p.m - top);
      const bool packs_b = method.packs_b && rows > (p.b.row_step == 1 ? many_rows : full_lanes<T>);
      if (method.packs_a) pack<full_lanes<T>>(p.a.from(top, l), rows, depth, strip_height<T>, packed_a);
      for (Index left = 0; left < p.n; left += width) {
        const Index columns = std::min(width, p.n - left);
        Strip<T> strip = first_strip(p, l, depth, left, columns);
        if (packs_b) {
          pack_b(strip.b, depth, columns, packed_b);
          strip.b = {packed_b, tile_columns, 1};
          strip.b_panel_step = tile_columns * depth;
        }
        for (Index row = 0; row < rows; row += strip.rows) {
          strip.rows = strip_height<T>(rows - row);
          strip.a = method.packs_a ? packed_a + row * depth : &p.a(top + row, l);
          if (method.packs_a) strip.a_step = strip.rows;
          strip.c = &p.c(top + row, left);
          strip_kernel<T>(strip.rows)(strip);
        }
      }
    }
  }
}

/// With too few rows to fill a vector, and B's rows contiguous, it pays to compute the transpose of C.
template <class T>
void multiply_transposed(const Product<T>& p, const Method& method) {
  thread_local Workspace space;
  const Index width = even_piece(p.n, elements<T>(small_bytes / 2) / p.m, tile_vectors * full_lanes<T>);
  const Matrix<T> sums{space.reserve<T>(width * p.m), 1, width};
  for (Index left = 0; left < p.n; left += width) {
    const Index columns = std::min(width, p.n - left);
    multiply_blocked<T>({columns, p.m, p.k, p.alpha, p.b.from(0, left).transposed(), p.a.transposed(), 0, sums},
                        method);
    for (Index j = 0; j < columns; ++j) {
      for (Index i = 0; i < p.m; ++i) update(p.c(i, left + j), sums(j, i), p.beta);
    }
  }
}

}  // namespace

template <class T>
void multiply_block(const Gemm<T>& problem, const Block& block) {
  const auto& [op_a, op_b, m, n, k, alpha, a, b, beta, c, count] = problem;
  const bool few_rows = 2 * m <= full_lanes<T>;
  const bool by_dots = few_rows && m <= 4 && op_b == Op::none && n >= 2 * dot_columns && k >= 8 * full_lanes<T> &&
                       m * k <= elements<T>(b_block_bytes);
  const bool transposes = few_rows && op_b != Op::none && n >= 4 * full_lanes<T>;
  const Method method = transposes ? choose_method<T>(n, m, k, true, op_a != Op::none)
                                   : choose_method<T>(m, n, k, op_a == Op::none, op_b == Op::none);
  const bool is_direct =
      !transposes && !method.packs_a && !method.packs_b && method.depth >= k && k * n <= elements<T>(b_block_bytes);
  const Index top = block.rows.first;
  const Index left = block.columns.first;
  const Index rows = block.rows.size;
  for (Index member = block.members.first; member < block.members.first + block.members.size; ++member) {
    const Product<T> p{.m = rows,
                       .n = block.columns.size,
                       .k = k,
                       .alpha = alpha.value,
                       .a = a.member(member, op_a).from(top, 0),
                       .b = b.member(member, op_b).from(0, left),
                       .beta = beta.value,
                       .c = c.member(member).from(top, left)};
    if (by_dots) {
      multiply_by_dots(p);
    } else if (is_direct) {
      Strip<T> strip = first_strip(p, 0, k, 0, p.n);
      for (Index row = 0; row < rows; row += strip.rows, strip.a += strip.rows, strip.c += strip.rows) {
        strip.rows = strip_height<T>(rows - row);
        strip_kernel<T>(strip.rows)(strip);
      }
    } else if (transposes) {
      multiply_transposed(p, method);
    } else {
      multiply_blocked(p, method);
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
