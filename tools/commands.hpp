// The subcommands of `sheaf`. Each returns the exit status.
#pragma once

namespace sheaf::tools {

int info();

}  // namespace sheaf::tools
