// Checked mode for the routines of the catalogue.
#pragma once

#include "abi/blas/call.hpp"

namespace sheaf::abi {

/// For a call whose sizes and options are valid. One without work still writes its results.
void audit_call(const Context& context, const Call& call, bool has_work);

}  // namespace sheaf::abi
