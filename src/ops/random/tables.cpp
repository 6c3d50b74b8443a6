#include "ops/random/tables.hpp"

#include <array>
#include <boost/random/sobol.hpp>
#include <cmath>
#include <numeric>

namespace sheaf::random {
namespace {

/// Vose's method. The order in which it pairs the slots decides the values, so it is ROCm's: the last ones first.
void make_aliases(Table& table) {
  std::vector<double> left = table.chances;
  const auto size = static_cast<unsigned>(left.size());
  const double share = 1.0 / size;
  std::vector<unsigned> poor;
  std::vector<unsigned> rich;
  const auto sort = [&](unsigned slot) { (left[slot] < share ? poor : rich).push_back(slot); };
  const auto take = [](std::vector<unsigned>& slots) {
    const unsigned last = slots.back();
    slots.pop_back();
    return last;
  };
  for (unsigned slot = 0; slot < size; ++slot) sort(slot);
  table.chances.assign(size, 1);
  table.aliases.resize(size);
  while (!poor.empty() && !rich.empty()) {
    const unsigned slot = take(poor);
    const unsigned donor = table.aliases[slot] = take(rich);
    table.chances[slot] = left[slot] * size;
    left[donor] = left[donor] + left[slot] - share;
    sort(donor);
  }
}

}  // namespace

Index most_sobol_dimensions() { return boost::random::default_sobol_table::max_dimension; }

std::vector<std::uint64_t> sobol_directions(Index dimensions) {
  constexpr int bits = RandomSource::sobol_bits;
  std::vector<std::uint64_t> directions(dimensions * bits);
  boost::random::sobol_engine<std::uint64_t, bits> points(dimensions);
  for (int bit = 0; bit < bits; ++bit) {
    // Point 2^(bit + 1) - 1 has only this bit in its Gray code. Boost counts from the point after the origin.
    points.seed((std::uint64_t{2} << bit) - 2);
    for (Index dimension = 0; dimension < dimensions; ++dimension) directions[dimension * bits + bit] = points();
  }
  return directions;
}

Table poisson_table(double mean, bool is_cumulative) {
  const auto chance = [&](double events) {
    int sign = 0;
    return std::exp(events * std::log(mean) - lgamma_r(events + 1, &sign) - mean);
  };
  constexpr double negligible = 1e-12;
  Table table;
  table.least = static_cast<unsigned>(mean);
  while (table.least > 0 && chance(table.least - 1) >= negligible) --table.least;
  std::vector<double>& chances = table.chances;
  for (unsigned events = table.least; chance(events) >= negligible; ++events) chances.push_back(chance(events));
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  for (double& each : chances) each /= total;
  if (is_cumulative) {
    std::partial_sum(chances.begin(), chances.end(), chances.begin());
  } else {
    make_aliases(table);
  }
  return table;
}

}  // namespace sheaf::random
