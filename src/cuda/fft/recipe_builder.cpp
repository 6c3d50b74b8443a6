#include "cuda/fft/recipe_builder.hpp"

#include <numeric>

#include "kernels/roots_of_unity.hpp"

namespace sheaf::cuda {
namespace {

template <class T>
Complex<T> root(Index power, Index order) {
  const Complex<double> exact = kernels::root_of_unity(power, order);
  return {static_cast<T>(exact.re), static_cast<T>(exact.im)};
}

/// Rader's order of the numbers below a prime: the powers of a generator, and then 0. In it the matrix of the transform
/// depends only on the sum of its indices, and a number is half of the powers away from its negative.
std::vector<Index> rader_order(int prime) {
  for (Index generator = 2;; ++generator) {
    std::vector<Index> powers{1};
    for (Index power = generator; power != 1; power = power * generator % prime) powers.push_back(power);
    powers.push_back(0);
    if (std::ssize(powers) == prime) return powers;
  }
}

/// The frequency at each position after passes that decimate in frequency.
std::vector<Index> digit_reversed(const std::vector<int>& radices) {
  std::vector<Index> order{0};
  for (const int radix : radices) {
    std::vector<Index> finer;
    for (const Index low : order) {
      for (Index digit = 0; digit < radix; ++digit) finer.push_back(low + digit * std::ssize(order));
    }
    order = std::move(finer);
  }
  return order;
}

/// Every sum, modulo `length`, of one of `outer` and `step` times one of `inner`.
std::vector<Index> combine(const std::vector<Index>& outer, std::vector<Index> inner, Index step, Index length) {
  for (Index& index : inner) index = index * step % length;
  std::vector<Index> sums;
  sums.reserve(outer.size() * inner.size());
  for (const Index high : outer) {
    for (const Index low : inner) sums.push_back(high + low < length ? high + low : high + low - length);
  }
  return sums;
}

/// The multiple of length / axis that leaves 1 on division by the axis.
Index crt_unit(Index axis, Index length) {
  Index unit = 0;
  while (unit % axis != 1 % axis) unit += length / axis;
  return unit;
}

/// A pass along an axis, or along one digit of it, whose inner neighbours have `span` points.
FftPass pass_over(const FftChoice& choice, PassKind kind, int radix, Index span) {
  const int run = choice.factors.run();
  const auto slots = [&](Index points) { return static_cast<int>(points + points / run * ((run | 1) - run)); };
  FftPass pass{};
  pass.kind = kind;
  pass.radix = radix;
  pass.stride = slots(span);
  pass.group_pitch = slots(span * radix);
  pass.group = IntDivisor(span);
  pass.run = IntDivisor(run);
  pass.padding = (run | 1) - run;
  pass.columns_per_row = static_cast<int>((choice.is_bluestein ? 2 : 1) * choice.factors.length() / radix);
  return pass;
}

}  // namespace

template <class T>
FftRecipe RecipeBuilder<T>::add(Index length, const FftChoice& choice) {
  const Index points = choice.points;
  FftRecipe recipe{};
  recipe.length = static_cast<int>(length);
  recipe.points = static_cast<int>(points);
  recipe.slots_per_row = static_cast<int>(choice.slots_per_row());
  recipe.per_point = IntDivisor(points);
  recipe.per_pair = IntDivisor(points / 2 + 1);
  if (length % 2 == 0) recipe.real_roots = add_powers(length, points / 2 + 1);
  recipe.passes = std::ssize(passes);
  add_butterflies(choice);
  if (choice.is_bluestein) {
    const Index padded = choice.factors.length();
    recipe.padded = static_cast<int>(padded);
    recipe.places = add_chirp(points);
    if (!odd_roots_.contains(padded)) odd_roots_[padded] = add_powers(2 * padded, padded);
    recipe.odd_roots = odd_roots_[padded];
    add_convolution(choice);
  } else {
    recipe.places = add_places(choice.factors);
    add_dense_passes(choice);
  }
  recipe.pass_count = static_cast<int>(std::ssize(passes) - recipe.passes);
  return recipe;
}

template <class T>
void RecipeBuilder<T>::add_butterflies(const FftChoice& choice) {
  const Index dense_points = choice.factors.primes.empty() ? 1 : choice.factors.run();
  Index span = choice.factors.length();
  for (const int radix : choice.factors.radices) {
    span /= radix;
    const Index rest = span / dense_points;
    FftPass pass = pass_over(choice, rest > 1 ? PassKind::in_frequency : PassKind::plain, radix, span);
    pass.twiddles_per_power = static_cast<int>(rest);
    if (rest > 1) pass.table = twiddles(radix, rest);
    passes.push_back(pass);
  }
}

template <class T>
void RecipeBuilder<T>::add_dense_passes(const FftChoice& choice) {
  Index span = choice.factors.run();
  for (const int prime : choice.factors.primes) {
    span /= prime;
    const DenseTeam team = choose_team(prime, choice);
    FftPass pass = pass_over(choice, PassKind::dense, prime, span);
    pass.team_warps = static_cast<short>(team.warps);
    pass.tiles_per_warp = static_cast<short>(team.tiles_per_warp);
    pass.table = dense_table(prime);
    passes.push_back(pass);
  }
}

/// Turns the last pass into the convolution, and retraces the others, so that nothing has to be reordered.
template <class T>
void RecipeBuilder<T>::add_convolution(const FftChoice& choice) {
  const std::size_t middle = passes.size() - 1;
  passes[middle].kind = PassKind::convolution;
  passes[middle].table = filter_size;
  filter_size += 2 * choice.factors.length();
  for (std::size_t back = 1; back < choice.factors.radices.size(); ++back) {
    FftPass pass = passes[middle - back];
    pass.kind = PassKind::in_time;
    passes.push_back(pass);
  }
}

/// A point's coordinate on each axis is its remainder, and a frequency is the sum of its coordinates' fractions.
template <class T>
Index RecipeBuilder<T>::add_places(const FftFactors& factors) {
  const Index length = factors.length();
  std::vector<Index> frequencies = digit_reversed(factors.radices);
  const Index outer = std::ssize(frequencies);
  std::vector<Index> points(frequencies.size());
  std::iota(points.begin(), points.end(), 0);
  points = combine({0}, points, crt_unit(outer, length), length);
  frequencies = combine({0}, frequencies, length / outer, length);
  for (const int prime : factors.primes) {
    const std::vector<Index> order = rader_order(prime);
    points = combine(points, order, crt_unit(prime, length), length);
    frequencies = combine(frequencies, order, length / prime, length);
  }

  const Index start = std::ssize(slots);
  slots.resize(start + 2 * length);
  const int run = factors.run();
  for (int position = 0; position < length; ++position) {
    const int slot = position / run * (run | 1) + position % run;
    slots[start + points[position]] = slot;
    slots[start + length + frequencies[position]] = slot;
  }
  return start;
}

template <class T>
Index RecipeBuilder<T>::add_chirp(Index points) {
  const Index start = std::ssize(roots);
  for (Index n = 0; n < points; ++n) roots.push_back(root<T>(n * n, 2 * points));
  return start;
}

template <class T>
Index RecipeBuilder<T>::add_powers(Index order, Index count) {
  const Index start = std::ssize(roots);
  for (Index power = 0; power < count; ++power) roots.push_back(root<T>(power, order));
  return start;
}

template <class T>
Index RecipeBuilder<T>::twiddles(int radix, Index span) {
  const auto [entry, is_new] = twiddles_.try_emplace({radix, span}, std::ssize(roots));
  for (const int exponent : twiddle_exponents) {
    if (!is_new || exponent >= radix) break;
    for (Index column = 0; column < span; ++column) roots.push_back(root<T>(exponent * column, radix * span));
  }
  return entry->second;
}

/// The matrix by the sum of its indices, which runs on past the edge of the last tiles.
template <class T>
Index RecipeBuilder<T>::dense_table(int prime) {
  const auto [entry, is_new] = dense_tables_.try_emplace(prime, std::ssize(dense_roots));
  if (is_new) {
    const std::vector<Index> order = rader_order(prime);
    for (int sum = 0; sum < prime + (most_tiles_per_warp + 1) * pairs_per_tile; ++sum) {
      dense_roots.push_back(root<double>(order[sum % (prime - 1)], prime));
    }
  }
  return entry->second;
}

template class RecipeBuilder<float>;
template class RecipeBuilder<double>;

}  // namespace sheaf::cuda
