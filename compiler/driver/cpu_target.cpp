// Kernels for the CPU: the host compiler preprocesses a source, and compiles what the rewriter makes of that.
#include "driver/job.hpp"
#include "rewrite/rewrite.hpp"

namespace sheaf::driver {

void compile_for_cpu(Build& build, const Job& job) {
  const CommandLine& line = build.line;
  const Words preprocess = joined({{build.host.path, "-E", "-x", "c++", job.source, "-DSHEAF_TARGET_CPU"},
                                   line.narrow_warps ? Words{"-DSHEAF_WARP_SIZE=32"} : Words{},
                                   job.options,
                                   thrust_adapters(),
                                   job.preprocessor,
                                   each_after("-include", joined({{"sheaf/kernel/cpu.h"}, line.includes})),
                                   job.dependencies});
  if (job.stage == Stage::preprocess) return run(joined({preprocess, line.listing, {"-o", job.output}}));

  const std::string text = build.workspace.file(".ii");
  run(joined({preprocess, {"-o", text}}));
  write_file(text, rewrite::for_cpu(read_file(text)));

  // A large frame must not step over a fiber's guard page, and a kernel in a shared library must be inlined too.
  // A GPU has no floating-point traps, and GCC vectorises a branch only if it knows that.
  const Words for_kernels{"-fstack-clash-protection", "-fno-semantic-interposition", "-fno-trapping-math"};
  // The comments and macros that would silence these warnings are gone, and GCC does not know Clang's pragmas.
  const Words quiet = build.host.is_clang ? Words{"-Wno-unknown-warning-option", "-Wno-gnu-line-marker",
                                                  "-Wno-parentheses-equality", "-Wno-unused-command-line-argument"}
                                          : Words{"-Wimplicit-fallthrough=0", "-Wno-unknown-pragmas"};
  run(joined({{build.host.path, option_for(job.stage), text, "-o", job.output}, for_kernels, job.options, quiet}));
}

}  // namespace sheaf::driver
