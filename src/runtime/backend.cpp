#include "runtime/backend.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <optional>

#include "check/ledger.hpp"
#include "core/environment.hpp"
#include "core/error.hpp"
#include "cpu/backend.hpp"
#include "runtime/kernel_target.hpp"
#include "runtime/visible_devices.hpp"

namespace sheaf::runtime {
namespace {

/// Found when the library is loaded, since the loader's path may be relative and the program may change directory.
const std::filesystem::path& plug_in_path() {
  static const std::filesystem::path path = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&backend), &library);
    std::error_code ignored;
    return std::filesystem::canonical(library.dli_fname, ignored).replace_filename("libsheaf-cuda.so");
  }();
  return path;
}

[[gnu::constructor]] void when_loaded() {
  plug_in_path();
  pass_on_visible_devices();
}

const Backend* open_cuda() {
  pass_on_visible_devices();  // The program may have set the variables itself.
  const char* path = plug_in_path().c_str();
  require(std::filesystem::exists(path), Fault::no_device, "Sheaf was built without CUDA (there is no ", path, ")");
  void* plug_in = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void* open = plug_in != nullptr ? dlsym(plug_in, "sheaf_open_backend") : nullptr;
  if (open == nullptr) fail(Fault::no_device, "the CUDA plug-in cannot be loaded: ", dlerror());
  return reinterpret_cast<OpenBackend*>(open)(SHEAF_INTERFACE_DIGEST);
}

struct Choice {
  const Backend* backend = nullptr;
  std::optional<Error> failure;
  std::string why_no_gpu;
};

const Backend* choose(std::string& why_no_gpu) {
  const std::string named = setting("SHEAF_BACKEND", {"auto", "cpu", "cuda"});
  const std::string wanted = backend_for_kernels(named);
  if (wanted == "cpu") {
    why_no_gpu = named == wanted ? "SHEAF_BACKEND is cpu" : "the program's kernels were compiled for the CPU";
    return cpu::open_backend();
  }
  try {
    return open_cuda();
  } catch (const Error& error) {
    why_no_gpu = error.what();
  }
  if (named != wanted) refuse_kernels("the program's kernels were compiled for an NVIDIA GPU, but " + why_no_gpu);
  require(wanted == "auto", Fault::no_device, "SHEAF_BACKEND is cuda, but ", why_no_gpu);
  return cpu::open_backend();
}

const Choice& choice() {
  // Never destroyed: programs free their handles and memory from their own static destructors.
  static const Choice& made = *[] {
    auto result = std::make_unique<Choice>();
    try {
      const bool is_checked = setting("SHEAF_CHECK", {"0", "1"}) == "1";
      // A misspelt setting fails here on either back end, not in the middle of a kernel.
      cpu::instruction_set();
      logs_kernels();
      const Backend* chosen = choose(result->why_no_gpu);
      result->backend = is_checked ? check::with_checks(*chosen) : chosen;
    } catch (const Error& error) {
      result->failure = error;
    }
    return result.release();
  }();
  return made;
}

}  // namespace

const Backend& backend() {
  const Choice& made = choice();
  if (made.failure) throw Error(*made.failure);
  return *made.backend;
}

const std::string& why_no_gpu() { return choice().why_no_gpu; }

}  // namespace sheaf::runtime
