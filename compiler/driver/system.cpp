#include "driver/system.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

namespace sheaf::driver {
namespace {

volatile std::sig_atomic_t deferred_signal = 0;
volatile std::sig_atomic_t running_child = 0;
bool echoes = false;

[[noreturn]] void fail_with(int error, const std::string& action) {
  throw std::system_error(error, std::generic_category(), action);
}

class Descriptor {
 public:
  Descriptor(int number, const std::string& action) : number_(number) {
    if (number < 0) fail_with(errno, action);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  int number() const { return number_; }

  std::string read_to_end() const {
    std::string text;
    std::array<char, 65536> buffer;
    while (const ssize_t count = read(number_, buffer.data(), buffer.size())) {
      if (count < 0) fail_with(errno, "a file cannot be read");
      text.append(buffer.data(), count);
    }
    return text;
  }

 private:
  int number_;
};

/// Returns the exit status, as a shell gives it.
int run_to_end(const Words& command, const Descriptor* output) {
  if (deferred_signal != 0) throw ToolFailure{1};
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output != nullptr) {
    for (int stream : {STDOUT_FILENO, STDERR_FILENO})
      posix_spawn_file_actions_adddup2(&actions, output->number(), stream);
  }
  std::fflush(stdout);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_with(error, "cannot run " + command[0]);

  running_child = child;
  if (deferred_signal != 0) kill(child, deferred_signal);  // It came while the child was starting.
  int status = 0;
  if (waitpid(child, &status, 0) < 0) fail_with(errno, "cannot wait for " + command[0]);
  running_child = 0;
  if (deferred_signal != 0) throw ToolFailure{1};
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  std::fprintf(stderr, "hipcc: error: %s was ended by a signal: %s\n", arguments[0], strsignal(WTERMSIG(status)));
  return 128 + WTERMSIG(status);
}

}  // namespace

Words joined(std::initializer_list<Words> parts) {
  Words all;
  for (const Words& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

bool has(const Words& words, std::string_view word) { return std::ranges::find(words, word) != words.end(); }

Words split(std::string_view text, std::string_view separators) {
  Words parts;
  for (std::size_t end = 0, start = 0; (start = text.find_first_not_of(separators, end)) != std::string_view::npos;) {
    end = text.find_first_of(separators, start);
    parts.emplace_back(text.substr(start, end - start));
  }
  return parts;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void defer_signals() {
  const auto defer = [](int number) {
    deferred_signal = number;
    if (running_child != 0) kill(running_child, number);
  };
  for (int number : {SIGHUP, SIGINT, SIGPIPE, SIGTERM}) {
    if (std::signal(number, defer) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

void raise_deferred_signal() {
  if (deferred_signal == 0) return;
  std::signal(deferred_signal, SIG_DFL);
  std::raise(deferred_signal);
}

void echo_commands() { echoes = true; }

void run(const Words& command) {
  if (echoes) {
    std::string line = "hipcc runs:";
    for (const std::string& word : command)
      line += word.find(' ') == std::string::npos ? " " + word : " '" + word + "'";
    std::fprintf(stderr, "%s\n", line.c_str());
  }
  if (const int status = run_to_end(command, nullptr); status != 0) throw ToolFailure{status};
}

std::optional<std::string> output_of(const Words& command) {
  if (!find_program(command[0])) return std::nullopt;
  const Descriptor output(memfd_create("output", MFD_CLOEXEC), "cannot keep the output of " + command[0]);
  if (run_to_end(command, &output) != 0) return std::nullopt;
  lseek(output.number(), 0, SEEK_SET);
  return output.read_to_end();
}

std::optional<Path> find_program(const std::string& name) {
  const bool is_path = name.find('/') != std::string::npos;
  for (const std::string& folder : is_path ? Words{"."} : split(environment("PATH"), ":")) {
    Path candidate = Path(folder) / name;
    std::error_code ignored;
    if (access(candidate.c_str(), X_OK) == 0 && is_regular_file(candidate, ignored) &&
        !equivalent(candidate, "/proc/self/exe", ignored)) {
      return candidate;
    }
  }
  return std::nullopt;
}

std::string read_file(const Path& path) {
  const int number = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
  return Descriptor(number, "cannot read " + path.string()).read_to_end();
}

void write_file(const Path& path, std::string_view text) {
  const std::string action = "cannot write " + path.string();
  const Descriptor file(path == "-" ? dup(STDOUT_FILENO) : creat(path.c_str(), 0666), action);
  while (!text.empty()) {
    const ssize_t count = write(file.number(), text.data(), text.size());
    if (count < 0) fail_with(errno, action);
    text.remove_prefix(count);
  }
}

Workspace::Workspace() {
  const std::string parent = environment("TMPDIR");
  std::string name = std::filesystem::absolute(parent.empty() ? "/tmp" : parent) / "hipcc-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail_with(errno, "cannot make the temporary folder " + name);
  folder_ = name;
  setenv("TMPDIR", name.c_str(), 1);
}

Workspace::~Workspace() {
  std::error_code ignored;
  remove_all(folder_, ignored);
}

std::string Workspace::file(std::string_view extension) { return folder_ / std::to_string(++files_).append(extension); }

}  // namespace sheaf::driver
