// What the entry points of hipSOLVER forward to.
#pragma once

#include "abi/call/lapack_operands.hpp"
#include "abi/rocblas/settings.hpp"

namespace sheaf::abi {

// The settings of the Jacobi routines. Sheaf's methods run to full accuracy and always sort, so only the last solve is
// kept. cuSOLVER's `params` of the 64-bit routines have nothing to keep, and are the same object.

inline JacobiSolve& jacobi_settings(void* settings) { return pointee("info", static_cast<JacobiSolve*>(settings)); }

inline void create_settings(const char* name, void** settings) {
  check_pointer(name, settings);
  *settings = new JacobiSolve(JacobiSolve::none);
}

inline void destroy_settings(const char* name, void* settings) {
  delete &pointee(name, static_cast<JacobiSolve*>(settings));
}

inline void set_max_sweeps(void* settings, int sweeps) {
  jacobi_settings(settings);
  require(sweeps > 0, Fault::bad_value, "max_sweeps is ", sweeps, ", but must be positive");
}

inline void set_without_effect(void* settings, auto /*value*/) { jacobi_settings(settings); }

/// The residual and the number of sweeps are both zero.
template <class Number>
void get_jacobi_result(void* handle, void* settings, const char* name, Number* result) {
  require(handle != nullptr, Fault::null_handle_address, "handle is null");
  const JacobiSolve solve = jacobi_settings(settings);
  check_pointer(name, result);
  require(solve != JacobiSolve::batch, Fault::not_supported, "the last solve was a batch");
  require(solve != JacobiSolve::none, Fault::internal, "nothing has been solved with this info");
  *result = 0;
}

inline void set_advanced_options(void* /*params*/, int /*function*/, int /*algorithm*/) {
  fail(Fault::not_supported, "only cuSOLVER has these options");
}

}  // namespace sheaf::abi
