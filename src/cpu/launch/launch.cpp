#include "cpu/launch/launch.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "cpu/device/device.hpp"
#include "cpu/launch/block_runner.hpp"
#include "cpu/launch/fiber_pool.hpp"
#include "cpu/threads/parallel.hpp"

namespace sheaf::cpu {
namespace {

void run_grid(const Launch& launch) {
  const Index blocks = launch.blocks();
  const int team = blocks_at_once(launch);
  parallel_ranges(blocks, team, blocks > team ? Help::mutual : Help::none,
                  [&launch](Index first, Index end) { BlockRunner::of_this_thread().run(launch, first, end); });
}

/// A launch with its own copy of the arguments' bytes, as a GPU makes.
class DeferredLaunch {
 public:
  explicit DeferredLaunch(const Launch& launch) : launch_(launch) {
    const std::span parameters(launch.kernel->parameters, launch.kernel->parameter_count);
    std::size_t room = 0;
    for (const auto [bytes, alignment] : parameters) room += bytes + alignment;
    storage_.resize(room);
    void* next = storage_.data();
    for (const auto [bytes, alignment] : parameters) {
      std::align(alignment, bytes, next, room);
      arguments_.push_back(std::memcpy(next, launch.arguments[arguments_.size()], bytes));
      next = static_cast<char*>(next) + bytes;
      room -= bytes;
    }
    launch_.arguments = arguments_.data();
  }

  void run() const { run_grid(launch_); }

 private:
  Launch launch_;
  std::vector<char> storage_;
  std::vector<void*> arguments_;
};

}  // namespace

int blocks_at_once(const Launch& launch) {
  // Nothing is known of a block's cost, so any two are worth two threads.
  const Index team = std::min<Index>(threads(), launch.blocks());
  if (launch.kernel->run_block != nullptr && !launch.is_checked) return static_cast<int>(team);
  // A block that waits for fibers would never get them if those that have them wait for it.
  const auto sets = static_cast<Index>(most_fibers() / (launch.block.x * launch.block.y * launch.block.z));
  return static_cast<int>(std::clamp<Index>(sets, 1, team));
}

void submit_launch(const Launch& launch, Stream stream) {
  if (!may_defer()) return run_grid(launch);
  submit_step(stream, {[deferred = std::make_shared<DeferredLaunch>(launch)] { deferred->run(); }});
}

}  // namespace sheaf::cpu
