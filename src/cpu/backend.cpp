#include "cpu/backend.hpp"

#include "cpu/device.hpp"
#include "cpu/kernels.hpp"
#include "cpu/sparse/kernels.hpp"

namespace sheaf::cpu {

const Backend* open_backend() {
  static const Backend backend{
      .name = "cpu",
      .runs_on_host = true,
      .devices = devices(),
      .memory = memory(),
      .streams = streams(),
      .kernels = kernel_table([](const auto& problem, Stream stream) { submit(stream, [problem] { run(problem); }); }),
      .largest_triangle = largest_triangle,
      .vendor = nullptr};
  return &backend;
}

}  // namespace sheaf::cpu
