/* The class behind HIP's vector and complex types in C++. Its operators work on each component, * and / too, and a
   scalar operand stands for a vector that has it in every component. They are templates, so that a program's own
   operators take precedence. */
#ifndef SHEAF_SHEAF_VECTOR_H
#define SHEAF_SHEAF_VECTOR_H

#include "../hip/hip_common.h"

#ifdef __cplusplus
extern "C++" {
#include <type_traits>

#define SHEAF_INLINE __host__ __device__ inline

/* The components, by name and as the array `data`. A vector of two or four is aligned to its size. */
template <class T, unsigned int N>
struct HIP_vector_base;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic" /* Only C has anonymous structs. */

template <class T>
struct HIP_vector_base<T, 1> {
  union {
    struct {
      T x;
    };
    T data[1];
  };
  HIP_vector_base() = default;
  SHEAF_INLINE constexpr explicit HIP_vector_base(T all) : x(all) {}
};

template <class T>
struct alignas(2 * sizeof(T)) HIP_vector_base<T, 2> {
  union {
    struct {
      T x, y;
    };
    T data[2];
  };
  HIP_vector_base() = default;
  SHEAF_INLINE constexpr explicit HIP_vector_base(T all) : x(all), y(all) {}
  SHEAF_INLINE constexpr HIP_vector_base(T a, T b) : x(a), y(b) {}
};

template <class T>
struct HIP_vector_base<T, 3> {
  union {
    struct {
      T x, y, z;
    };
    T data[3];
  };
  HIP_vector_base() = default;
  SHEAF_INLINE constexpr explicit HIP_vector_base(T all) : x(all), y(all), z(all) {}
  SHEAF_INLINE constexpr HIP_vector_base(T a, T b, T c) : x(a), y(b), z(c) {}
};

template <class T>
struct alignas(4 * sizeof(T)) HIP_vector_base<T, 4> {
  union {
    struct {
      T x, y, z, w;
    };
    T data[4];
  };
  HIP_vector_base() = default;
  SHEAF_INLINE constexpr explicit HIP_vector_base(T all) : x(all), y(all), z(all), w(all) {}
  SHEAF_INLINE constexpr HIP_vector_base(T a, T b, T c, T d) : x(a), y(b), z(c), w(d) {}
};

#pragma GCC diagnostic pop

/* Result, if a U can be a component of type T. */
template <class U, class T, class Result = int>
using sheaf_if_scalar = typename std::enable_if<std::is_convertible<U, T>::value, Result>::type;

#define SHEAF_VECTOR HIP_vector_type<T, N>

template <class T, unsigned int N>
struct HIP_vector_type : HIP_vector_base<T, N> {
  typedef T value_type;

  HIP_vector_type() = default;

  template <class U, sheaf_if_scalar<U, T> = 0>
  SHEAF_INLINE constexpr explicit HIP_vector_type(U all) : HIP_vector_base<T, N>(static_cast<T>(all)) {}

  template <class X, class Y, class... U, typename std::enable_if<2 + sizeof...(U) == N, int>::type = 0>
  SHEAF_INLINE constexpr HIP_vector_type(X first, Y second, U... rest)
      : HIP_vector_base<T, N>(static_cast<T>(first), static_cast<T>(second), static_cast<T>(rest)...) {}

  SHEAF_INLINE HIP_vector_type& operator++() { return *this += 1; }
  SHEAF_INLINE HIP_vector_type& operator--() { return *this -= 1; }

  SHEAF_INLINE HIP_vector_type operator++(int) {
    const HIP_vector_type before = *this;
    ++*this;
    return before;
  }

  SHEAF_INLINE HIP_vector_type operator--(int) {
    const HIP_vector_type before = *this;
    --*this;
    return before;
  }
};

#define SHEAF_UNARY_OPERATOR(op)                                                        \
  template <class T, unsigned int N>                                                    \
  SHEAF_INLINE SHEAF_VECTOR operator op(const SHEAF_VECTOR& a) {                        \
    SHEAF_VECTOR result = a;                                                            \
    for (unsigned int i = 0; i < N; ++i) result.data[i] = static_cast<T>(op a.data[i]); \
    return result;                                                                      \
  }

/* The forms of an operator that have a scalar on one side. */
#define SHEAF_SCALAR_OPERANDS(op, Result)                                              \
  template <class T, unsigned int N, class U>                                          \
  SHEAF_INLINE sheaf_if_scalar<U, T, Result> operator op(const SHEAF_VECTOR& a, U b) { \
    return a op SHEAF_VECTOR(b);                                                       \
  }                                                                                    \
  template <class T, unsigned int N, class U>                                          \
  SHEAF_INLINE sheaf_if_scalar<U, T, Result> operator op(U a, const SHEAF_VECTOR& b) { \
    return SHEAF_VECTOR(a) op b;                                                       \
  }

#define SHEAF_BINARY_OPERATOR(op, assignment)                                                          \
  template <class T, unsigned int N>                                                                   \
  SHEAF_INLINE SHEAF_VECTOR& operator assignment(SHEAF_VECTOR& a, const SHEAF_VECTOR& b) {             \
    SHEAF_VECTOR result = a; /* So that a GPU loads and stores it whole. */                            \
    for (unsigned int i = 0; i < N; ++i) result.data[i] = static_cast<T>(result.data[i] op b.data[i]); \
    return a = result;                                                                                 \
  }                                                                                                    \
  template <class T, unsigned int N, class U>                                                          \
  SHEAF_INLINE sheaf_if_scalar<U, T, SHEAF_VECTOR&> operator assignment(SHEAF_VECTOR& a, U b) {        \
    return a assignment SHEAF_VECTOR(b);                                                               \
  }                                                                                                    \
  template <class T, unsigned int N>                                                                   \
  SHEAF_INLINE SHEAF_VECTOR operator op(const SHEAF_VECTOR& a, const SHEAF_VECTOR& b) {                \
    SHEAF_VECTOR result = a;                                                                           \
    return result assignment b;                                                                        \
  }                                                                                                    \
  SHEAF_SCALAR_OPERANDS(op, SHEAF_VECTOR)

SHEAF_UNARY_OPERATOR(-)
SHEAF_UNARY_OPERATOR(~)
SHEAF_BINARY_OPERATOR(+, +=)
SHEAF_BINARY_OPERATOR(-, -=)
SHEAF_BINARY_OPERATOR(*, *=)
SHEAF_BINARY_OPERATOR(/, /=)
SHEAF_BINARY_OPERATOR(%, %=)
SHEAF_BINARY_OPERATOR(&, &=)
SHEAF_BINARY_OPERATOR(|, |=)
SHEAF_BINARY_OPERATOR(^, ^=)
SHEAF_BINARY_OPERATOR(<<, <<=)
SHEAF_BINARY_OPERATOR(>>, >>=)

template <class T, unsigned int N>
SHEAF_INLINE bool operator==(const SHEAF_VECTOR& a, const SHEAF_VECTOR& b) {
  for (unsigned int i = 0; i < N; ++i) {
    if (a.data[i] != b.data[i]) return false;
  }
  return true;
}

template <class T, unsigned int N>
SHEAF_INLINE bool operator!=(const SHEAF_VECTOR& a, const SHEAF_VECTOR& b) {
  return !(a == b);
}

SHEAF_SCALAR_OPERANDS(==, bool)
SHEAF_SCALAR_OPERANDS(!=, bool)

#undef SHEAF_BINARY_OPERATOR
#undef SHEAF_SCALAR_OPERANDS
#undef SHEAF_UNARY_OPERATOR
#undef SHEAF_VECTOR
#undef SHEAF_INLINE
}
#endif

#endif
