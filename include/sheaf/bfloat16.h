/* The one definition behind the bfloat16 types of rocBLAS and hipBLAS: the upper half of a float's bits, which in C++
   converts to and from a float. */
#ifndef SHEAF_SHEAF_BFLOAT16_H
#define SHEAF_SHEAF_BFLOAT16_H

#include <stdint.h>

#ifdef __cplusplus
#include <string.h>

extern "C++" {

/* Library only tells the libraries' types apart, since programs overload on them. */
template <int Library>
struct sheaf_bfloat16 {
  uint16_t data;

  sheaf_bfloat16() = default;

  /* Rounds to nearest, ties to even. */
  explicit sheaf_bfloat16(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
    data = static_cast<uint16_t>((is_nan ? bits | 0x400000U : bits + 0x7fffU + (bits >> 16 & 1U)) >> 16);
  }

  operator float() const {
    const uint32_t bits = static_cast<uint32_t>(data) << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
};
}

#define SHEAF_BFLOAT16_TYPE(name, library) typedef sheaf_bfloat16<library> name
#else
#define SHEAF_BFLOAT16_TYPE(name, library) \
  typedef struct {                         \
    uint16_t data;                         \
  } name
#endif

#endif
