#include "cuda/tuning/fft_choice.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <ranges>

#include "core/error.hpp"
#include "cuda/tuning/least.hpp"

namespace sheaf::cuda {
namespace {

/// Slots are counted in 31 bits, and Bluestein's method needs a little over two for each point.
constexpr Index most_points = Index{3} << 28;

Index product(const std::vector<int>& factors) {
  return std::accumulate(factors.begin(), factors.end(), Index{1}, std::multiplies{});
}

int tiles_of(int prime) { return static_cast<int>(ceil_div(prime / 2, pairs_per_tile)); }

/// The fewest radices of at most `limit` whose product is `length`, and of those the most even. They fall.
std::optional<std::vector<int>> split(Index length, int limit = largest_radix) {
  if (length == 1) return std::vector<int>{};
  if (length <= limit) return std::vector{static_cast<int>(length)};
  std::optional<std::vector<int>> best;
  for (int radix = limit; radix >= 2; --radix) {
    if (length % radix != 0) continue;
    if (best && std::pow(radix, best->size()) < static_cast<double>(length)) break;
    auto rest = split(length / radix, radix);
    if (!rest || (best && rest->size() >= best->size())) continue;
    rest->insert(rest->begin(), radix);
    best = std::move(rest);
  }
  return best;
}

/// What is left of a length without the factors that have butterflies.
Index rough_part(Index length) {
  for (int factor = 2; factor <= largest_radix; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length;
}

/// Nothing if a prime factor is too large for a dense product, or is a square and so no axis of its own.
std::optional<FftFactors> factorise(Index points, int largest_prime) {
  FftFactors factors;
  Index rest = rough_part(points);
  for (int prime = largest_radix + 1; prime <= largest_prime && rest > 1; prime += 2) {
    if (rest % prime != 0) continue;
    rest /= prime;
    if (rest % prime == 0) return std::nullopt;
    factors.primes.push_back(prime);
  }
  if (rest > 1) return std::nullopt;
  factors.radices = *split(points / product(factors.primes));
  std::ranges::reverse(factors.radices);  // The longest run wastes least on padding.
  return factors;
}

/// The cheapest length that holds the points. Its last radix is the largest, which the convolution is fused with.
FftFactors pad(Index points) {
  constexpr std::size_t tried = 8;
  std::vector<std::vector<int>> candidates;
  for (Index runs = ceil_div(points, largest_radix); candidates.size() < tried; ++runs) {
    if (rough_part(runs) == 1) candidates.push_back(*split(runs));
  }
  std::vector<int> radices = *least(candidates, [](const std::vector<int>& outer) {
    // The outer passes run twice. Filling the row, the convolution and emptying it cost about as much as two more.
    double passes = 2;
    for (const int radix : outer) passes += radix == 11 || radix == 13 ? 1.2 : 1;
    return passes * static_cast<double>(product(outer));
  });
  radices.push_back(largest_radix);
  return {radices, {}};
}

/// The share of the columns in the tiles of the largest dense product that hold data.
double tile_use(const FftChoice& choice, Index rows) {
  if (choice.factors.primes.empty()) return 1;
  const Index columns = rows * choice.points / choice.factors.primes.back();
  return static_cast<double>(columns) / static_cast<double>(round_up(columns, columns_per_tile));
}

/// Gives the choice the smallest block that suits it. A dense product's outputs must all fit the block's registers,
/// since they replace its inputs.
void choose_block(FftChoice& choice, Index point_bytes, const GpuLimits& gpu, const FftTable& table) {
  constexpr int reserved_bytes = 1 << 10;  // By CUDA, for each block.
  const int tiles = choice.factors.primes.empty() ? 0 : tiles_of(choice.factors.primes.back());
  for (choice.threads = table.least_threads;; choice.threads *= 2) {
    const int blocks = resident_fft_threads / choice.threads;
    const Index bytes = blocks == 1 ? gpu.shared_bytes_per_block
                                    : smaller(choice.threads * fft_shared_bytes_per_thread,
                                              gpu.shared_bytes_per_processor / blocks - reserved_bytes);
    const Index most = smaller(bytes / (choice.slots_per_row() * point_bytes), most_rows_per_block);
    choice.is_shared = most > 0;
    // More rows make up for slightly emptier tiles.
    choice.rows = *least(std::views::iota(1, static_cast<int>(larger(most, 1)) + 1), [&](int rows) {
      return (1 + 0.2 * static_cast<double>(most) / rows) / tile_use(choice, rows);
    });
    const bool suits = choice.is_shared && tiles <= choice.threads / warp_size * most_tiles_per_warp;
    if (suits || blocks == 1) return;
  }
}

}  // namespace

Index FftFactors::length() const { return product(radices) * product(primes); }

int FftFactors::run() const {
  if (!primes.empty()) return static_cast<int>(product(primes));
  return radices.empty() ? 1 : radices.back();
}

FftChoice choose_fft(Index length, Index point_bytes, const GpuLimits& gpu, const FftTable& table) {
  FftChoice choice{};
  choice.points = length % 2 == 0 ? length / 2 : length;
  require(choice.points <= most_points, Fault::not_supported, "a row of ", length, " points is too long for a GPU");
  const auto factors = factorise(choice.points, table.largest_dense_prime);
  choice.is_bluestein = !factors;
  choice.factors = factors ? *factors : pad(choice.points);
  choose_block(choice, point_bytes, gpu, table);
  return choice;
}

bool outruns_vendor(Index length, Index rows, Index point_bytes, const GpuLimits& gpu, const FftTable& table) {
  if (length * rows < least_uniform_points || rows < gpu.processors || !gpu.has_fast_fp64) return false;
  const FftChoice choice = choose_fft(length, point_bytes, gpu, table);
  if (!choice.is_shared) return false;
  const bool is_even = length % 2 == 0;
  if (choice.is_bluestein) return is_even && length > table.longest_vendor_bluestein;
  const int prime = choice.factors.primes.empty() ? 1 : choice.factors.primes.back();
  return is_even ? prime >= least_uniform_prime : prime >= least_uniform_odd_prime && prime <= largest_vendor_prime;
}

DenseTeam choose_team(int prime, const FftChoice& choice) {
  const int warps = choice.threads / warp_size;
  const Index column_tiles = ceil_div(choice.rows * choice.points / prime, columns_per_tile);
  const auto tiles_per_warp = [&](int team) { return static_cast<int>(ceil_div(tiles_of(prime), team)); };
  const int team = *least(std::views::iota(1, warps + 1), [&](int size) {
    // Each warp of a team reads all the inputs, which takes about as long as one tile's products.
    const auto rounds = static_cast<double>(ceil_div(column_tiles, warps / size));
    return tiles_per_warp(size) <= most_tiles_per_warp ? rounds * (tiles_per_warp(size) + 1) : HUGE_VAL;
  });
  return {team, tiles_per_warp(team)};
}

}  // namespace sheaf::cuda
