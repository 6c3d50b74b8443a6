// Forward transforms of a few points in a thread's registers. Every index is known once the loops are unrolled.
#pragma once

#include <numbers>
#include <numeric>

#include "core/scalar.hpp"

namespace sheaf::cuda {

template <class T>
__device__ __forceinline__ Complex<T> times_i(Complex<T> z) {
  return {-z.im, z.re};
}

/// The powers of exp(-2 pi i / N).
template <class T, int N>
struct SmallRoots {
  Complex<T> powers[N];
};

/// From Taylor's series, since the library's sine is no constant expression.
template <class T, int N>
inline constexpr SmallRoots<T, N> small_roots = [] {
  SmallRoots<T, N> roots{};
  for (int power = 0; power < N; ++power) {
    const long double angle = 2 * std::numbers::pi_v<long double> * (2 * power > N ? power - N : power) / N;
    long double sums[4]{};
    long double term = 1;
    for (int degree = 0; degree < 40; ++degree, term *= angle / degree) sums[degree % 4] += term;
    roots.powers[power] = {static_cast<T>(sums[0] - sums[2]), static_cast<T>(sums[3] - sums[1])};
  }
  return roots;
}();

/// The first factor that a length is split by: the whole power of its least prime, unless that is the length itself.
template <int N>
inline constexpr int first_factor = [] {
  int prime = 2;
  while (N % prime != 0) ++prime;
  int power = prime;
  while (N % (power * prime) == 0) power *= prime;
  return power < N ? power : N % 8 == 0 ? 4 : prime;
}();

template <class T, int N>
__device__ __forceinline__ void butterfly(Complex<T> (&x)[N]);

/// Opposite points share their cosine, and their sine but for its sign.
template <class T, int N>
__device__ __forceinline__ void odd_prime_butterfly(Complex<T> (&x)[N]) {
  constexpr SmallRoots<T, N> roots = small_roots<T, N>;
  constexpr int half = N / 2;
  const Complex<T> zeroth = x[0];
  Complex<T> sums[half];
  Complex<T> differences[half];
#pragma unroll
  for (int j = 1; j <= half; ++j) {
    sums[j - 1] = x[j] + x[N - j];
    differences[j - 1] = x[j] - x[N - j];
    x[0] += sums[j - 1];
  }
#pragma unroll
  for (int k = 1; k <= half; ++k) {
    Complex<T> even = zeroth + roots.powers[k].re * sums[0];
    Complex<T> odd = roots.powers[k].im * differences[0];
#pragma unroll
    for (int j = 2; j <= half; ++j) {
      even += roots.powers[j * k % N].re * sums[j - 1];
      odd += roots.powers[j * k % N].im * differences[j - 1];
    }
    x[k] = even + times_i(odd);
    x[N - k] = even - times_i(odd);
  }
}

/// B transforms of length A, and then A of length B. Coprime factors need no twiddle factors (Good and Thomas).
template <int A, int B, bool AreCoprime, class T>
__device__ __forceinline__ void composite_butterfly(Complex<T> (&x)[A * B]) {
  constexpr int N = A * B;
  constexpr SmallRoots<T, N> roots = small_roots<T, N>;
  Complex<T> between[A][B];
#pragma unroll
  for (int b = 0; b < B; ++b) {
    Complex<T> column[A];
#pragma unroll
    for (int a = 0; a < A; ++a) column[a] = x[AreCoprime ? (B * a + A * b) % N : B * a + b];
    butterfly(column);
#pragma unroll
    for (int a = 0; a < A; ++a) {
      const int power = AreCoprime ? 0 : a * b;
      between[a][b] = power == 0 ? column[a] : 4 * power == N ? -times_i(column[a]) : column[a] * roots.powers[power];
    }
  }
#pragma unroll
  for (int a = 0; a < A; ++a) butterfly(between[a]);
#pragma unroll
  for (int k = 0; k < N; ++k) x[k] = between[k % A][AreCoprime ? k % B : k / A];
}

template <int A, int B>
inline constexpr bool are_coprime = std::gcd(A, B) == 1;

template <class T, int N>
__device__ __forceinline__ void butterfly(Complex<T> (&x)[N]) {
  constexpr int factor = first_factor<N>;
  if constexpr (N == 2) {
    const Complex<T> sum = x[0] + x[1];
    x[1] = x[0] - x[1];
    x[0] = sum;
  } else if constexpr (factor == N) {
    odd_prime_butterfly(x);
  } else {
    composite_butterfly<factor, N / factor, are_coprime<factor, N / factor>>(x);
  }
}

}  // namespace sheaf::cuda
