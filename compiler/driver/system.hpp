// What the driver needs of the operating system: programs, files and a temporary folder.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sheaf::driver {

using Path = std::filesystem::path;
using Words = std::vector<std::string>;

Words joined(std::initializer_list<Words> parts);
bool has(const Words& words, std::string_view word);
Words split(std::string_view text, std::string_view separators);

/// The variable's value, which is empty if it is not set.
std::string environment(const char* name);

/// A program has failed, and has said why itself.
struct ToolFailure {
  int status;
};

/// From now on a signal that would end this process ends the running program first, and unwinds as a ToolFailure.
void defer_signals();
/// Ends the process by the deferred signal, if there was one.
void raise_deferred_signal();

/// Makes run() print each command.
void echo_commands();

/// Runs a program, without a shell.
void run(const Words& command);

/// What a program prints on both streams, or nothing if it is missing or fails.
std::optional<std::string> output_of(const Words& command);

/// Looks a name without a slash up on the PATH, passing over the links to this program.
std::optional<Path> find_program(const std::string& name);

/// "-" is the standard input.
std::string read_file(const Path& path);
/// "-" is the standard output.
void write_file(const Path& path, std::string_view text);

/// A temporary folder, in which the programs that are run keep their own temporary files too.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// A name that has not been used yet.
  std::string file(std::string_view extension);

 private:
  Path folder_;
  int files_ = 0;
};

}  // namespace sheaf::driver
