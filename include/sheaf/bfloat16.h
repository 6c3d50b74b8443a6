/* The one definition behind the bfloat16 types of rocBLAS and hipBLAS: the upper half of a float's bits, which in C++
   converts to and from a float. */
#ifndef SHEAF_SHEAF_BFLOAT16_H
#define SHEAF_SHEAF_BFLOAT16_H

#include "host_device.h"
#include "narrow_floats.h"

#ifdef __cplusplus
extern "C++" {

/* Library only tells the libraries' types apart, since programs overload on them. */
template <int Library>
struct sheaf_bfloat16 {
  uint16_t data;

  sheaf_bfloat16() = default;
  SHEAF_ANYWHERE explicit sheaf_bfloat16(float value) : data(sheaf_bfloat16_bits(value, 1)) {}
  SHEAF_ANYWHERE operator float() const { return sheaf_bfloat16_value(data); }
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
