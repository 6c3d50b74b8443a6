#include "cpu/fft/factors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cpu/tuning/fft_tables.hpp"

namespace sheaf::cpu::fft {
namespace {

std::vector<Index> radices_of(Index prime, Index value) {
  std::vector<Index> radices;
  while (value > 1) {
    Index radix = prime;
    if (prime == 2) radix = value == 16 ? 4 : smaller(value, 8);
    if (prime == 3) radix = smaller(value, 9);
    radices.push_back(radix);
    value /= radix;
  }
  return radices;
}

bool has_only_small_primes(Index n) {
  while (n % 2 == 0) n /= 2;
  for (Index divisor = 3; divisor <= largest_small_prime; divisor += 2) {
    while (n % divisor == 0) n /= divisor;
  }
  return n == 1;
}

struct PrimeMethod {
  Index rader_length;
  double cost;
};

PrimeMethod method_for(Index prime) {
  PrimeMethod best{0, dense_cost(prime)};
  if (prime <= largest_small_prime) return best;
  const auto consider = [&](Index length) {
    if (!has_only_small_primes(length)) return;
    const double cost = rader_cost(prime, length, stages_cost(length));
    if (cost < best.cost) best = {length, cost};
  };
  // A cyclic convolution of length h is also part of any of length 2 h - 1 or more.
  consider(prime / 2);
  for (Index length = prime - 1; length < prime + prime / 5; length += 2) consider(length);
  return best;
}

Index power_modulo(Index base, Index exponent, Index modulus) {
  Index power = 1;
  for (; exponent > 0; exponent /= 2, base = base * base % modulus) {
    if (exponent % 2 == 1) power = power * base % modulus;
  }
  return power;
}

}  // namespace

std::vector<PrimePower> prime_powers(Index n) {
  std::vector<PrimePower> powers;
  for (Index divisor = 2; n > 1; ++divisor) {
    const Index prime = divisor * divisor > n ? n : divisor;
    Index value = 1;
    for (; n % prime == 0; n /= prime) value *= prime;
    if (value > 1) powers.push_back({prime, value, radices_of(prime, value)});
  }
  return powers;
}

double stages_cost(Index n) {
  double cost = 0;
  for (const PrimePower& power : prime_powers(n)) {
    for (const Index radix : power.radices) {
      cost += radix <= largest_butterfly ? butterfly_cost(radix) : method_for(radix).cost;
    }
    cost += twiddle_cost * static_cast<double>(power.radices.size() - 1);
  }
  return cost;
}

Index rader_length(Index prime) { return method_for(prime).rader_length; }

Index primitive_root(Index prime) {
  const Index order = prime - 1;
  const std::vector<PrimePower> powers = prime_powers(order);
  for (Index root = 2;; ++root) {
    const auto has_lower_order = [&](const PrimePower& power) {
      return power_modulo(root, order / power.prime, prime) == 1;
    };
    if (std::ranges::none_of(powers, has_lower_order)) return root;
  }
}

Index middle_divisor(Index n) {
  auto divisor = static_cast<Index>(std::sqrt(static_cast<double>(n)));
  while (n % divisor != 0) --divisor;
  return divisor;
}

Index smooth_length(Index least) {
  Index best = std::numeric_limits<Index>::max();
  for (const Index odd : {1, 3, 5, 9, 15, 25, 45}) {
    Index length = 256 * odd;
    while (length < least) length *= 2;
    best = smaller(best, length);
  }
  return best;
}

}  // namespace sheaf::cpu::fft
