/* The upper half of a float. In C++ it converts, and computes through float. */
#ifndef SHEAF_HIP_HIP_BFLOAT16_H
#define SHEAF_HIP_HIP_BFLOAT16_H

#include "../sheaf/host_device.h"
#include "../sheaf/narrow_floats.h"

#ifdef __cplusplus
struct hip_bfloat16 {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" /* ROCm's name is also that of a POSIX function. */
  enum truncate_t { truncate };
#pragma GCC diagnostic pop

  uint16_t data;

  hip_bfloat16() = default;
  /* Rounds to nearest even. */
  SHEAF_ANYWHERE explicit hip_bfloat16(float value) : data(sheaf_bfloat16_bits(value, 1)) {}
  SHEAF_ANYWHERE explicit hip_bfloat16(float value, truncate_t) : data(sheaf_bfloat16_bits(value, 0)) {}

  static SHEAF_ANYWHERE hip_bfloat16 round_to_bfloat16(float value) { return hip_bfloat16(value); }
  static SHEAF_ANYWHERE hip_bfloat16 round_to_bfloat16(float value, truncate_t) {
    return hip_bfloat16(value, truncate);
  }

  SHEAF_ANYWHERE operator float() const { return sheaf_bfloat16_value(data); }

  SHEAF_ANYWHERE hip_bfloat16& operator=(float value) { return *this = hip_bfloat16(value); }
  SHEAF_ANYWHERE hip_bfloat16& operator+=(float b) { return *this = *this + b; }
  SHEAF_ANYWHERE hip_bfloat16& operator-=(float b) { return *this = *this - b; }
  SHEAF_ANYWHERE hip_bfloat16& operator*=(float b) { return *this = *this * b; }
  SHEAF_ANYWHERE hip_bfloat16& operator/=(float b) { return *this = *this / b; }

  friend SHEAF_ANYWHERE hip_bfloat16 operator-(hip_bfloat16 a) { return hip_bfloat16(-(float)a); }
  friend SHEAF_ANYWHERE hip_bfloat16 operator+(hip_bfloat16 a, hip_bfloat16 b) { return a += b; }
  friend SHEAF_ANYWHERE hip_bfloat16 operator-(hip_bfloat16 a, hip_bfloat16 b) { return a -= b; }
  friend SHEAF_ANYWHERE hip_bfloat16 operator*(hip_bfloat16 a, hip_bfloat16 b) { return a *= b; }
  friend SHEAF_ANYWHERE hip_bfloat16 operator/(hip_bfloat16 a, hip_bfloat16 b) { return a /= b; }
};
#else
typedef struct {
  uint16_t data;
} hip_bfloat16;
#endif

#endif
