#include <rocblas/rocblas.h>

#include <CLI/CLI.hpp>
#include <chrono>
#include <cstdio>

#include "device.hpp"
#include "workloads/workloads.hpp"

namespace sheaf::bench {
namespace {

/// From a process that has not used Sheaf to the result of a 2 by 2 product.
double first_product_milliseconds() {
  const auto start = std::chrono::steady_clock::now();
  const auto handle = make_handle(rocblas_create_handle, rocblas_destroy_handle);
  const DeviceArray<float> data(std::vector<float>{1, 3, 2, 4, 5, 7, 6, 8, 0, 0, 0, 0});
  const float one = 1;
  ok(rocblas_sgemm(handle.get(), rocblas_operation_none, rocblas_operation_none, 2, 2, 2, &one, data.get(), 2,
                   data.get() + 4, 2, &one, data.get() + 8, 2));
  if (data.host().back() != 50) throw std::runtime_error("the first product is wrong");
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void print_heading() {
  const double first = first_product_milliseconds();
  hipDeviceProp_t device;
  ok(hipGetDeviceProperties(&device, 0));
  std::printf("Sheaf %s on %s", sheaf_version(), device.name);
  if (!on_gpu()) std::printf(", %s, %d threads", sheaf_instruction_set(), sheaf_threads());
  std::printf("; the process's first product took %.2f ms\n", first);
  for (const auto& [backend, describe] : Description::all()) {
    if (backend == sheaf_backend()) std::printf("%s\n", describe().c_str());
  }
  std::printf("A ratio is the best peer's time over Sheaf's.\n");
}

}  // namespace
}  // namespace sheaf::bench

int main(int argc, char** argv) try {
  using namespace sheaf::bench;
  std::vector<std::string> known;
  for (const auto& [name, run] : Workload::all()) known.push_back(name);
  std::vector<std::string> chosen = known;
  for (const char* costly : {"scaling", "shapes", "lengths"}) std::erase(chosen, costly);
  std::string only;
  std::string csv;
  CLI::App app("Times Sheaf beside the libraries that it is an alternative to", "sheaf-benchmark");
  app.add_option("workloads", chosen,
                 "The workloads to run; by default all but scaling, which needs 16 GB of memory, and the surveys "
                 "of shapes and lengths, which take hours and minutes on a CPU")
      ->check(CLI::IsMember(known));
  app.add_option("--only", only, "Run only the cases whose names match this regular expression");
  app.add_flag("--no-peers", skips_peers, "Time Sheaf alone; the peers' Fourier plans take minutes to make");
  app.add_option("--csv", csv, "Write every contestant's time to this file");
  app.add_option("--matrices", matrix_files, "Matrix Market files for the sparse workloads")->check(CLI::ExistingFile);
  CLI11_PARSE(app, argc, argv);

  Contest contest(only, csv);
  print_heading();
  for (const std::string& workload : chosen) {
    contest.begin(workload);
    Workload::all().at(workload)(contest);
    contest.end();
  }
  contest.finish();
} catch (const std::exception& error) {
  std::fprintf(stderr, "sheaf-benchmark: %s\n", error.what());
  return 1;
}
