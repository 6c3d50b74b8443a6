// `sheaf bench`, which is also rocblas-bench.
#include <sheaf/sheaf.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "bench/flags.hpp"
#include "bench/replay.hpp"
#include "bench/timing.hpp"
#include "commands.hpp"

namespace sheaf::tools {
namespace {

void refuse_missing_features(CLI::App& app) {
  const auto refuse = [&](const std::string& flag, const std::string& reason) {
    app.add_option_function<std::string>(
           flag,
           [=](const std::string& /*text*/) { throw std::invalid_argument(flag + " is not supported: " + reason); })
        ->group("");
  };
  for (const char* flag : {"--yaml", "--data", "--name_filter"})
    refuse(flag, "to run many calls, give --replay a bench log");
  refuse("--parallel_devices", "start one process for each --device");
  refuse("--composite_compute_type", "it belongs to the 8-bit floating-point routines, which Sheaf lacks");
  app.add_flag_callback("--rocblas_tensile_commit_hash",
                        [] { throw std::invalid_argument("Sheaf has no Tensile; --version gives its own version"); })
      ->group("");
}

struct Options {
  Request request;
  std::string log;
  std::string filter;
};

void run(const Options& options) {
  if (!options.log.empty()) {
    if (!options.request.function.empty() || !options.request.given.empty()) {
      throw std::invalid_argument("--replay takes the functions and their arguments from the log, not from flags");
    }
    return replay(options.log, options.filter, std::bind_front(parse_line, options.request));
  }
  if (options.request.function.empty()) throw std::invalid_argument("name a function with -f, or a log with --replay");
  if (options.request.function.find(options.filter) == std::string::npos) return;
  const Timing timing = time(options.request);
  std::fputs(csv(options.request, timing).c_str(), stdout);
  if (timing.verdict && !timing.verdict->fault.empty()) throw std::runtime_error(timing.verdict->fault);
}

const Command command("bench", [](CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.description("Time a BLAS or LAPACK routine, with the flags of rocblas-bench, or all the calls of a log");
  app.set_version_flag("--version", sheaf_version());
  app.option_defaults()->take_last();
  add_routine_flags(app, options->request);
  app.add_option("--replay", options->log, "Time each distinct line of a bench log, and rank them by total time");
  app.add_option("--function_filter", options->filter, "Run only the functions whose names contain this");
  add_run_flags(app, options->request);
  refuse_missing_features(app);
  app.callback([options] { run(*options); });
});

}  // namespace
}  // namespace sheaf::tools
