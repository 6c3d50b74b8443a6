#include "matrix_market/writer.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <climits>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <utility>

namespace sheaf::matrix_market {
namespace {

/// Empty if there is none. A signal handler reads it.
std::array<char, PATH_MAX> temporary{};

void remove_temporary() {
  if (temporary[0] != '\0') unlink(temporary.data());
  temporary[0] = '\0';
}

void remove_on_signals() {
  const auto clean_up = +[](int signal) {
    remove_temporary();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU}) {
    if (std::signal(signal, clean_up) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A write past the quota then fails like any other.
  std::atexit(remove_temporary);  // OpenMP exits if it cannot start a thread.
}

mode_t usual_mode() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

}  // namespace

Writer::Writer(std::string path) : path_(std::move(path)) {
  try {
    open();
  } catch (...) {
    discard();
    throw;
  }
}

void Writer::open() {
  struct stat existing {};
  const bool exists = stat(path_.c_str(), &existing) == 0;
  check(exists || (errno == ENOENT && !path_.empty()));
  if (exists && !S_ISREG(existing.st_mode)) {
    check((descriptor_ = ::open(path_.c_str(), O_WRONLY)) >= 0);
  } else {
    check(!exists || access(path_.c_str(), W_OK) == 0);
    std::filesystem::path target = path_;
    while (is_symlink(target)) target = target.parent_path() / read_symlink(target);
    target_ = target;
    remove_on_signals();
    (target.parent_path() / ".sheaf-XXXXXX").string().copy(temporary.data(), temporary.size() - 1);
    check((descriptor_ = mkstemp(temporary.data())) >= 0);
    fchmod(descriptor_, exists ? existing.st_mode & 0777 : usual_mode());  // Some file systems have no modes.
  }
  check((file_ = gzdopen(dup(descriptor_), path_.ends_with(".gz") ? "wb1" : "wT")) != nullptr);
  gzbuffer(file_, 1 << 18);
}

void Writer::begin(int rows, int columns, std::int64_t entries, bool is_complex) {
  is_complex_ = is_complex;
  write(std::string("%%MatrixMarket matrix coordinate ") + (is_complex ? "complex" : "real") + " general\n" +
        std::to_string(rows) + ' ' + std::to_string(columns) + ' ' + std::to_string(entries) + '\n');
}

void Writer::add(const Entry& entry) {
  constexpr int longest_word = 31;
  std::array<char, 4 * (longest_word + 1)> line;
  char* end = line.data();
  const auto put = [&](auto number) {
    end = std::to_chars(end, end + longest_word, number).ptr;
    *end++ = ' ';
  };
  put(entry.row + 1);
  put(entry.column + 1);
  put(entry.value.real());
  if (is_complex_) put(entry.value.imag());
  end[-1] = '\n';
  write({line.data(), end});
}

void Writer::finish() {
  check(gzclose(std::exchange(file_, nullptr)) == Z_OK);
  if (!is_regular_file()) return;
  check(fsync(descriptor_) == 0 && rename(temporary.data(), target_.c_str()) == 0);
  temporary = {};
}

void Writer::write(std::string_view text) {
  check(gzwrite(file_, text.data(), static_cast<unsigned>(text.size())) > 0);
}

void Writer::check(bool succeeded) const {
  if (!succeeded) throw std::runtime_error(path_ + " cannot be written: " + std::strerror(errno));
}

void Writer::discard() {
  if (file_ != nullptr) gzclose(file_);
  if (descriptor_ >= 0) close(descriptor_);
  remove_temporary();
  temporary = {};
}

}  // namespace sheaf::matrix_market
