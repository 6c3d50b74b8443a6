// Kernels for the CPU: the host compiler preprocesses a source, and compiles what the rewriter makes of that.
#include "driver/job.hpp"
#include "rewrite/rewrite.hpp"

namespace sheaf::driver {

void compile_for_cpu(Build& build, const Job& job) {
  const CommandLine& line = build.line;
  std::string source = job.source;
  if (source == "-") write_file(source = build.workspace.file(".hip"), read_file("-"));
  const Words preprocess = joined({{build.host.path, "-E", "-x", "c++", source, "-DSHEAF_TARGET_CPU"},
                                   line.narrow_warps ? Words{"-DSHEAF_WARP_SIZE=32"} : Words{},
                                   job.options,
                                   thrust_adapters(),
                                   job.preprocessor,
                                   each_after("-include", joined({{"sheaf/kernel/cpu.h"}, line.includes}))});
  if (job.stage == Stage::preprocess && !line.listing.empty()) {
    return run(joined({preprocess, job.dependencies, line.listing, {"-o", job.output}}));
  }

  const std::string text = build.workspace.file(".ii");
  const auto pass = [&](const Words& options) {
    run(joined({preprocess, options, {"-o", text}}));
    return read_file(text);
  };
  const std::string for_host = pass(job.dependencies);
  const std::string merged = rewrite::merge_passes(for_host, pass({"-D__HIP_DEVICE_COMPILE__", "-w"}));
  if (job.stage == Stage::preprocess) return write_file(job.output, merged);
  write_file(text, rewrite::for_cpu(merged));

  // A large frame must not step over a fiber's guard page, and a kernel in a shared library must be inlined too.
  const Words for_kernels{"-fstack-clash-protection", "-fno-semantic-interposition"};
  // GCC vectorises the loop over a block's threads only if it may move arithmetic out of a guard, as Clang does, and if
  // it keeps the guard's conditions apart, so that it can take each out of the loop.
  const Words for_guards = build.host.is_clang ? Words{}
                                               : Words{"-fno-trapping-math", "--param=logical-op-non-short-circuit=0",
                                                       "--param=max-unswitch-insns=200"};
  // The comments and macros that would silence these warnings are gone, and GCC does not know Clang's pragmas.
  const Words quiet = build.host.is_clang ? Words{"-Wno-unknown-warning-option", "-Wno-gnu-line-marker",
                                                  "-Wno-parentheses-equality", "-Wno-unused-command-line-argument"}
                                          : Words{"-Wimplicit-fallthrough=0", "-Wno-unknown-pragmas"};
  run(joined(
      {{build.host.path, option_for(job.stage), text, "-o", job.output}, for_kernels, for_guards, job.options, quiet}));
}

}  // namespace sheaf::driver
