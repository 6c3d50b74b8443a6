// ROCBLAS_LAYER's trace, bench and profile logs.
#pragma once

#include <string>

#include "abi/blas/call.hpp"

namespace sheaf::abi {

class LogFile;

class Logs {
 public:
  /// `layers` is a mask of rocblas_layer_mode. A file is truncated when the process first opens it.
  explicit Logs(Index layers);

  bool any() const { return trace_ != nullptr || bench_ != nullptr || profile_ != nullptr; }

  void write(const Context& context, bool allows_atomics, const Call& call) const;

  /// For the functions that create a handle, or read or change its settings.
  void trace(const char* routine, const std::string& arguments, bool allows_atomics) const;

 private:
  LogFile* trace_ = nullptr;
  LogFile* bench_ = nullptr;
  LogFile* profile_ = nullptr;
};

}  // namespace sheaf::abi
