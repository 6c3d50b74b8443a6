// NVTX is only a header. It passes these calls on to a profiler, if one has started the program.
#include "abi/roctx/roctx.hpp"

#include <atomic>

#ifdef SHEAF_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace sheaf::abi {
namespace {

#ifndef SHEAF_NVTX
void nvtxMarkA(const char* /*text*/) {}
void nvtxRangePushA(const char* /*text*/) {}
void nvtxRangePop() {}
std::uint64_t nvtxRangeStartA(const char* /*text*/) { return 0; }
void nvtxRangeEnd(std::uint64_t /*id*/) {}
#endif

thread_local int depth = 0;

}  // namespace

void mark(const char* text) { nvtxMarkA(text); }

int push_range(const char* text) {
  nvtxRangePushA(text);
  return depth++;
}

int pop_range() {
  if (depth == 0) return -1;
  nvtxRangePop();
  return --depth;
}

std::uint64_t start_range(const char* text) {
  static std::atomic<std::uint64_t> unwatched = 0;
  const std::uint64_t id = nvtxRangeStartA(text);
  return id != 0 ? id : ++unwatched;  // Without a profiler, NVTX numbers nothing.
}

void stop_range(std::uint64_t id) { nvtxRangeEnd(id); }

}  // namespace sheaf::abi
