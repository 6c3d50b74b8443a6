// The subcommands of `sheaf`. Each is defined by one Command in its own source file.
#pragma once

#include <map>
#include <string>

namespace CLI {
class App;
}

namespace sheaf::tools {

struct Command {
  /// Gives the subcommand its description, options and callback. A callback fails by throwing.
  using Define = void (*)(CLI::App& subcommand);

  Command(const char* name, Define define) { all().emplace(name, define); }

  static std::map<std::string, Define>& all() {
    static std::map<std::string, Define> commands;
    return commands;
  }
};

}  // namespace sheaf::tools
