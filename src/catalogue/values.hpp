// Reads and writes single values whose type is known only at run time.
#pragma once

#include <complex>

#include "core/datatypes.hpp"

namespace sheaf::catalogue {

/// Holds a value of any Datatype exactly, as long as an integer has at most 53 bits.
using Value = std::complex<double>;

/// Whether `with_type` knows it.
inline bool is_computed(Datatype type) {
  return with_type(type, [&]<class T>(T) { return datatype<T> == type; });
}

inline bool is_complex(Datatype type) { return type == Datatype::c32 || type == Datatype::c64; }

inline Value load(Datatype type, const void* address) {
  return with_type(type, [&]<class T>(T element) {
    std::memcpy(&element, address, sizeof(T));
    const auto wide = static_cast<Wide<T>>(element);
    return Value(static_cast<double>(real_part(wide)), static_cast<double>(imaginary_part(wide)));
  });
}

/// A real type drops the imaginary part. An integer wraps around, and takes NaN as zero.
inline void store(Datatype type, void* address, Value value) {
  with_type(type, [&]<class T>(T element) {
    if constexpr (sheaf::is_complex<T>) {
      element = {static_cast<Real<T>>(value.real()), static_cast<Real<T>>(value.imag())};
    } else if constexpr (std::is_integral_v<T>) {
      element = static_cast<T>(std::fabs(value.real()) < 0x1p63 ? static_cast<std::int64_t>(value.real()) : 0);
    } else {
      element = static_cast<T>(static_cast<Wide<T>>(value.real()));
    }
    std::memcpy(address, &element, sizeof(T));
  });
}

}  // namespace sheaf::catalogue
