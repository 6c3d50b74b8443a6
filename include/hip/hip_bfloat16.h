/* The upper half of a float, for host code. In C++ it converts, and computes through float. */
#ifndef SHEAF_HIP_HIP_BFLOAT16_H
#define SHEAF_HIP_HIP_BFLOAT16_H

#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
struct hip_bfloat16 {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" /* ROCm's name is also that of a POSIX function. */
  enum truncate_t { truncate };
#pragma GCC diagnostic pop

  uint16_t data;

  hip_bfloat16() = default;
  /* Rounds to nearest even. */
  explicit hip_bfloat16(float value) : data(upper_half(value, true)) {}
  explicit hip_bfloat16(float value, truncate_t) : data(upper_half(value, false)) {}

  static hip_bfloat16 round_to_bfloat16(float value) { return hip_bfloat16(value); }
  static hip_bfloat16 round_to_bfloat16(float value, truncate_t) { return hip_bfloat16(value, truncate); }

  operator float() const {
    const uint32_t bits = (uint32_t)data << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }

  hip_bfloat16& operator=(float value) { return *this = hip_bfloat16(value); }
  hip_bfloat16& operator+=(float b) { return *this = *this + b; }
  hip_bfloat16& operator-=(float b) { return *this = *this - b; }
  hip_bfloat16& operator*=(float b) { return *this = *this * b; }
  hip_bfloat16& operator/=(float b) { return *this = *this / b; }

  friend hip_bfloat16 operator-(hip_bfloat16 a) { return hip_bfloat16(-(float)a); }
  friend hip_bfloat16 operator+(hip_bfloat16 a, hip_bfloat16 b) { return a += b; }
  friend hip_bfloat16 operator-(hip_bfloat16 a, hip_bfloat16 b) { return a -= b; }
  friend hip_bfloat16 operator*(hip_bfloat16 a, hip_bfloat16 b) { return a *= b; }
  friend hip_bfloat16 operator/(hip_bfloat16 a, hip_bfloat16 b) { return a /= b; }

 private:
  static uint16_t upper_half(float value, bool rounded) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    if ((bits & 0x7fffffff) > 0x7f800000) return (uint16_t)(bits >> 16 | 0x40); /* A NaN must stay one. */
    return (uint16_t)((rounded ? bits + 0x7fff + (bits >> 16 & 1) : bits) >> 16);
  }
};
#else
typedef struct {
  uint16_t data;
} hip_bfloat16;
#endif

#endif
