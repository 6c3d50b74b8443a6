// Checked mode's view of memory.
#pragma once

#include "core/backend.hpp"

namespace sheaf::check {

/// The same back end in checked mode. Fresh device memory holds NaN, a freed block keeps its addresses for a while so
/// that `locate` can tell, and the blocks that are never freed are listed when the process exits. Call it once.
const Backend* with_checks(const Backend& backend);

/// Strikes off the blocks that a reset of the device has freed. Outside checked mode it does nothing.
void note_reset();

}  // namespace sheaf::check
