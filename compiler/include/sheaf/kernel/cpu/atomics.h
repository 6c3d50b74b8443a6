// The atomic functions. As on a GPU, they order no other access.
#pragma once

#include <type_traits>

#include "barriers.h"

namespace sheaf {
namespace kernel {

/// Only the address decides an atomic function's type.
template <class T>
using Operand = typename std::enable_if<std::is_arithmetic<T>::value, T>::type;

/// Replaces the value by `change` of it, and returns what it was.
template <class T, class Change>
T atomic_change(T* address, Change change) {
  T before;
  __atomic_load(address, &before, __ATOMIC_RELAXED);
  T after = change(before);
  while (!__atomic_compare_exchange(address, &before, &after, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    after = change(before);
  }
  return before;
}

template <class T>
T atomic_add(T* address, T value, std::true_type /*is_integer*/) {
  if (value == 0) poll();
  return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}

template <class T>
T atomic_add(T* address, T value, std::false_type /*is_integer*/) {
  return atomic_change(address, [=](T before) { return before + value; });
}

}  // namespace kernel
}  // namespace sheaf

template <class T>
T atomicAdd(T* address, sheaf::kernel::Operand<T> value) {
  return sheaf::kernel::atomic_add(address, value, std::is_integral<T>());
}

template <class T>
T atomicSub(T* address, sheaf::kernel::Operand<T> value) {
  using Wrapping =
      typename std::conditional<std::is_integral<T>::value, std::make_unsigned<T>, std::decay<T>>::type::type;
  return sheaf::kernel::atomic_add(address, static_cast<T>(-static_cast<Wrapping>(value)), std::is_integral<T>());
}

template <class T>
T atomicMin(T* address, sheaf::kernel::Operand<T> value) {
  return sheaf::kernel::atomic_change(address, [=](T before) { return value < before ? value : before; });
}

template <class T>
T atomicMax(T* address, sheaf::kernel::Operand<T> value) {
  return sheaf::kernel::atomic_change(address, [=](T before) { return value > before ? value : before; });
}

template <class T>
T atomicInc(T* address, sheaf::kernel::Operand<T> limit) {
  return sheaf::kernel::atomic_change(address, [=](T before) { return before >= limit ? 0 : before + 1; });
}

template <class T>
T atomicDec(T* address, sheaf::kernel::Operand<T> limit) {
  return sheaf::kernel::atomic_change(address,
                                      [=](T before) { return before == 0 || before > limit ? limit : before - 1; });
}

template <class T>
T atomicAnd(T* address, sheaf::kernel::Operand<T> value) {
  return __atomic_fetch_and(address, value, __ATOMIC_RELAXED);
}

template <class T>
T atomicOr(T* address, sheaf::kernel::Operand<T> value) {
  if (value == 0) sheaf::kernel::poll();
  return __atomic_fetch_or(address, value, __ATOMIC_RELAXED);
}

template <class T>
T atomicXor(T* address, sheaf::kernel::Operand<T> value) {
  return __atomic_fetch_xor(address, value, __ATOMIC_RELAXED);
}

template <class T>
T atomicExch(T* address, sheaf::kernel::Operand<T> value) {
  T before;
  __atomic_exchange(address, &value, &before, __ATOMIC_RELAXED);
  if (before == value) sheaf::kernel::poll();
  return before;
}

template <class T>
T atomicCAS(T* address, sheaf::kernel::Operand<T> expected, sheaf::kernel::Operand<T> value) {
  const bool is_swapped =
      __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  if (!is_swapped || expected == value) sheaf::kernel::poll();
  return expected;
}

// On a GPU these choose a scope or an instruction. The host has one of each.
#define SHEAF_SYNONYM(synonym, name)                 \
  template <class T, class... Values>                \
  T synonym(T* address, Values... values) {          \
    return name(address, static_cast<T>(values)...); \
  }

SHEAF_SYNONYM(atomicAdd_system, atomicAdd)
SHEAF_SYNONYM(atomicSub_system, atomicSub)
SHEAF_SYNONYM(atomicMin_system, atomicMin)
SHEAF_SYNONYM(atomicMax_system, atomicMax)
SHEAF_SYNONYM(atomicAnd_system, atomicAnd)
SHEAF_SYNONYM(atomicOr_system, atomicOr)
SHEAF_SYNONYM(atomicXor_system, atomicXor)
SHEAF_SYNONYM(atomicExch_system, atomicExch)
SHEAF_SYNONYM(atomicCAS_system, atomicCAS)
SHEAF_SYNONYM(atomicAddNoRet, atomicAdd)
SHEAF_SYNONYM(safeAtomicAdd, atomicAdd)
SHEAF_SYNONYM(safeAtomicMin, atomicMin)
SHEAF_SYNONYM(safeAtomicMax, atomicMax)
SHEAF_SYNONYM(unsafeAtomicAdd, atomicAdd)
SHEAF_SYNONYM(unsafeAtomicMin, atomicMin)
SHEAF_SYNONYM(unsafeAtomicMax, atomicMax)
#undef SHEAF_SYNONYM
