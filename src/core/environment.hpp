// Sheaf's environment variables.
#pragma once

#include <strings.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace sheaf {

/// The choice that the variable names, in any letter case; the first if it is unset or empty.
inline std::string setting(const char* variable, const std::vector<std::string>& choices) {
  const char* value = std::getenv(variable);
  if (value == nullptr || *value == '\0') return choices.front();
  std::string listed;
  for (const std::string& choice : choices) {
    if (strcasecmp(value, choice.c_str()) == 0) return choice;
    listed += (listed.empty() ? "" : ", ") + choice;
  }
  fail(Fault::not_initialized, variable, " is \"", value, "\", but must be one of: ", listed);
}

}  // namespace sheaf
