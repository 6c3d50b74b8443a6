// The atomic functions that HIP has and CUDA lacks. Each is a template, so that a program's own takes precedence.
#pragma once

#include <string.h>

#include <type_traits>

namespace sheaf_cuda {

template <class T>
using IfReal = typename std::enable_if<std::is_floating_point<T>::value, T>::type;
template <class T>
using IfLong = typename std::enable_if<std::is_same<T, unsigned long>::value, T>::type;
template <class T>
using IfRealOrLong =
    typename std::enable_if<std::is_floating_point<T>::value || std::is_same<T, unsigned long>::value, T>::type;
template <class T>
using Word = typename std::conditional<sizeof(T) == 4, unsigned int, unsigned long long>::type;

template <class To, class From>
__device__ __forceinline__ To bit_cast(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class T>
__device__ __forceinline__ Word<T>* word_at(T* address) {
  return reinterpret_cast<Word<T>*>(address);
}

}  // namespace sheaf_cuda

/// The integer function of the same name, on the value's bits.
#define SHEAF_ON_BITS(name, If)                                                                   \
  template <class T>                                                                              \
  __device__ __forceinline__ T name(T* address, sheaf_cuda::If<T> value) {                        \
    using namespace sheaf_cuda;                                                                   \
    return sheaf_cuda::bit_cast<T>(name(word_at(address), sheaf_cuda::bit_cast<Word<T>>(value))); \
  }

#define SHEAF_EXTREME(name, order, scope)                                                                         \
  template <class T>                                                                                              \
  __device__ __forceinline__ T name##scope(T* address, sheaf_cuda::IfReal<T> value) {                             \
    T seen = *static_cast<volatile T*>(address);                                                                  \
    while (value order seen) {                                                                                    \
      const T expected = seen;                                                                                    \
      seen = atomicCAS##scope(address, expected, value);                                                          \
      if (sheaf_cuda::bit_cast<sheaf_cuda::Word<T>>(seen) == sheaf_cuda::bit_cast<sheaf_cuda::Word<T>>(expected)) \
        break;                                                                                                    \
    }                                                                                                             \
    return seen;                                                                                                  \
  }

#define SHEAF_ATOMICS(scope)                                                                                     \
  SHEAF_ON_BITS(atomicAdd##scope, IfLong)                                                                        \
  SHEAF_ON_BITS(atomicAnd##scope, IfLong)                                                                        \
  SHEAF_ON_BITS(atomicOr##scope, IfLong)                                                                         \
  SHEAF_ON_BITS(atomicXor##scope, IfLong)                                                                        \
  SHEAF_ON_BITS(atomicMin##scope, IfLong)                                                                        \
  SHEAF_ON_BITS(atomicMax##scope, IfLong)                                                                        \
  SHEAF_ON_BITS(atomicExch##scope, IfRealOrLong)                                                                 \
  template <class T>                                                                                             \
  __device__ __forceinline__ T atomicCAS##scope(T* address, sheaf_cuda::IfRealOrLong<T> expected,                \
                                                sheaf_cuda::IfRealOrLong<T> value) {                             \
    using Word = sheaf_cuda::Word<T>;                                                                            \
    return sheaf_cuda::bit_cast<T>(atomicCAS##scope(                                                             \
        sheaf_cuda::word_at(address), sheaf_cuda::bit_cast<Word>(expected), sheaf_cuda::bit_cast<Word>(value))); \
  }                                                                                                              \
  template <class T>                                                                                             \
  __device__ __forceinline__ T atomicSub##scope(T* address, typename std::decay<T>::type value) {                \
    return atomicAdd##scope(address, -value);                                                                    \
  }                                                                                                              \
  SHEAF_EXTREME(atomicMin, <, scope)                                                                             \
  SHEAF_EXTREME(atomicMax, >, scope)

SHEAF_ATOMICS()
SHEAF_ATOMICS(_system)

// On AMD's GPUs these choose between instructions. Here there is one.
#define SHEAF_SYNONYM(synonym, name)                                              \
  template <class T>                                                              \
  __device__ __forceinline__ T synonym(T* address, sheaf_cuda::IfReal<T> value) { \
    return name(address, value);                                                  \
  }

SHEAF_SYNONYM(atomicAddNoRet, atomicAdd)
SHEAF_SYNONYM(safeAtomicAdd, atomicAdd)
SHEAF_SYNONYM(safeAtomicMin, atomicMin)
SHEAF_SYNONYM(safeAtomicMax, atomicMax)
SHEAF_SYNONYM(unsafeAtomicAdd, atomicAdd)
SHEAF_SYNONYM(unsafeAtomicMin, atomicMin)
SHEAF_SYNONYM(unsafeAtomicMax, atomicMax)

#undef SHEAF_SYNONYM
#undef SHEAF_ATOMICS
#undef SHEAF_EXTREME
#undef SHEAF_ON_BITS
