#include <omp.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <fstream>

#include "core/error.hpp"
#include "cpu/device/device.hpp"
#include "cpu/device/stream_queues.hpp"
#include "cpu/launch/limits.hpp"

namespace sheaf::cpu {
namespace {

/// The first value of a field of /proc/cpuinfo, or nothing.
std::string processor_fact(const std::string& field) {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with(field) && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "";
}

class HostDevices final : public Devices {
 public:
  int count() override { return 1; }
  int current() override { return 0; }
  void select(int /*device*/) override {}
  // With one device, nothing calls these two.
  int link(int /*device*/, int /*peer*/, Link /*which*/) override { return 0; }
  void set_peer_access(int /*peer*/, bool /*is_enabled*/) override {}

  std::size_t limit(Limit which) override { return limits_[static_cast<int>(which)]; }
  void set_limit(Limit which, std::size_t bytes) override { limits_[static_cast<int>(which)] = bytes; }
  unsigned schedule() override { return schedule_; }
  void set_schedule(unsigned flag) override { schedule_ = flag; }

  void synchronize() override {
    queues::drain();
    streams().synchronize(Stream{});  // Which refuses beside a capture.
    queues::synchronize_all();
  }

  void reset() override {
    queues::drain(/*forgets_failures=*/true);
    destroy_all_streams();
    free_all_blocks();
  }

  DeviceProperties properties(int /*device*/) override {
    utsname system{};
    uname(&system);
    DeviceProperties host;
    host.architecture = system.machine;
    host.name = processor_fact("model name");
    if (host.name.empty()) host.name = host.architecture + " processor";
    host.memory = memory().use().total;
    host.processors = omp_get_num_procs();
    host.clock_khz = static_cast<int>(1000 * std::strtod(processor_fact("cpu MHz").c_str(), nullptr));
    host.l2_bytes = static_cast<int>(std::max(0L, sysconf(_SC_LEVEL2_CACHE_SIZE)));
    host.shared_memory_per_block = kernel::max_shared_bytes;
    host.shared_memory_per_processor = kernel::max_shared_bytes;
    host.warp_size = warp_size;
    host.registers_per_block = block_registers;
    host.threads_per_block = max_block_threads;
    host.threads_per_processor = max_processor_threads;
    host.block_limits = block_limits;
    host.grid_limits = grid_limits;
    host.integrated = true;
    host.concurrent_managed_access = true;
    return host;
  }

 private:
  // Launches read the limit on stacks. The host has the C library's printf and heap, and one way of waiting, so the
  // other settings are only remembered.
  std::array<std::atomic<std::size_t>, 3> limits_{};
  std::atomic<unsigned> schedule_ = 0;
};

}  // namespace

Devices& devices() {
  static Devices& instance = *new HostDevices;
  return instance;
}

}  // namespace sheaf::cpu
