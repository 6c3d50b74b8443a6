// The functions that the routines' extents and operation counts are written with.
#pragma once

#include <algorithm>

#include "catalogue/catalogue.hpp"

namespace sheaf::catalogue {

using std::max;
using std::min;

/// `first` if the option is "not transposed" or "left".
template <class Number>
Number pick(Number option, Number first, Number second) {
  const auto word = static_cast<Word>(option);
  return word == letters_of(Kind::operation).first || word == letters_of(Kind::side).first ? first : second;
}

inline Index pick(bool condition, Index first, Index second) { return condition ? first : second; }

inline bool is_upper(Word uplo) { return uplo == letters_of(Kind::triangle).first; }

inline Storage general(Index m, Index n, Index ld) { return {Storage::Scheme::full, m, n, m, n, ld}; }

/// A row, in the order of its memory.
inline Storage vector(Index n, Index inc) { return general(1, n, inc < 0 ? -inc : inc); }

inline Storage band(Index m, Index n, Index kl, Index ku, Index ld) {
  return {Storage::Scheme::band, m, n, kl, ku, ld};
}

inline Storage triangular_band(Word uplo, Index n, Index k, Index ld) {
  return is_upper(uplo) ? band(n, n, 0, k, ld) : band(n, n, k, 0, ld);
}

inline Storage triangle(Word uplo, Index n, Index ld, Storage::Scheme scheme = Storage::Scheme::full) {
  return {scheme, n, n, is_upper(uplo) ? 0 : n, is_upper(uplo) ? n : 0, ld};
}

inline Storage packed(Word uplo, Index n) { return triangle(uplo, n, 0, Storage::Scheme::packed); }

}  // namespace sheaf::catalogue
