// The functions that the table's sizes and operation counts are written with.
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

inline Triangle part(Word uplo) { return uplo == letters_of(Kind::triangle).first ? Triangle::upper : Triangle::lower; }

}  // namespace sheaf::catalogue
