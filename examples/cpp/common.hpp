// The two helpers that the examples share.
#pragma once

#include <hip/hip_runtime_api.h>
#include <sheaf/sheaf.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

/// Success is zero in every library.
inline void check(int status) {
  if (status == 0) return;
  std::fprintf(stderr, "%s\n", sheaf_last_error());
  std::exit(1);
}

template <class T>
T* on_device(const std::vector<T>& values) {
  T* copy = nullptr;
  check(hipMalloc(&copy, values.size() * sizeof(T)));
  check(hipMemcpy(copy, values.data(), values.size() * sizeof(T), hipMemcpyHostToDevice));
  return copy;
}
