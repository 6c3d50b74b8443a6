// Kernels for NVIDIA's GPUs: nvcc compiles a source, and the object is then joined to its imports from CUDA's runtime,
// so that any linker can link it with Sheaf's library alone.
//
// nvcc starts its own tools through a shell, and splits some values at commas. So the user's options reach the host
// compiler in a response file, and the few names that nvcc must see are checked.
#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "driver/job.hpp"
#include "driver/ptx.hpp"
#include "rewrite/rewrite.hpp"

namespace sheaf::driver {
namespace {

bool mentions(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string for_nvcc(const std::string& name, std::string_view forbidden = "$`\"\\\n") {
  if (const auto place = name.find_first_of(forbidden); place != std::string::npos) {
    throw std::runtime_error("nvcc cannot take the name " + name + ", since it would interpret the " + name[place]);
  }
  return name;
}

std::string for_nvcc_list(const std::string& name) { return for_nvcc(for_nvcc(name), ",'"); }

/// The names in an object's symbol table that nm's `filters` select.
Words symbols(const std::string& file, const Words& filters) {
  const auto listed = output_of(joined({{"nm", "--portability", file}, filters}));
  if (!listed) throw std::runtime_error("nm cannot list the symbols of " + file);
  Words names;
  for (const std::string& line : split(*listed, "\n")) names.push_back(line.substr(0, line.find_first_of(" @")));
  return names;
}

std::string string_literal(const std::string& text) { return split(response_file({text}), "\n").at(0); }

class Toolkit {
 public:
  Toolkit(Build& build, const Words& architectures) : build_(build), architectures_(architectures) {
    const auto nvcc = find_nvcc();
    if (!nvcc) throw std::runtime_error("kernels for " + architectures[0] + " need nvcc, on the PATH or in CUDACXX");
    for_nvcc_list(environment("TMPDIR"));
    command_ = {*nvcc, "-ccbin", for_nvcc(build.host.path), "-Wno-deprecated-gpu-targets"};
    runtime_ = find_runtime();
  }

  int major_version() const { return std::stoi(runtime_.extension().string().substr(1)); }

  Path folder() const { return runtime_.parent_path().parent_path(); }

  /// The output of -E and -S is for one architecture, the first.
  void nvcc(const Words& options, const Words& host_options, Stage stage) const {
    const bool is_text = stage == Stage::preprocess || stage == Stage::assembly;
    Words code;
    for (const std::string& machine : is_text ? Words{architectures_[0]} : architectures_) {
      const std::string ptx = "compute_" + machine.substr(3);
      const std::string both = (machine + ',').append(ptx);
      code.push_back(("-gencode=arch=" + ptx).append(",code=[").append(is_text ? ptx : both) + ']');
    }
    run_nvcc(joined({code, options}), host_options);
  }

  /// Makes an object whose warps run in lock step, and returns their PTX. NVIDIA's way to that is PTX for Pascal, which
  /// every later GPU runs so. CUDA 13 assembles such PTX, but no longer writes it. So the headers are told that the GPU
  /// is Pascal, the PTX gets that target, and what is assembled from it takes the place of the object's device code.
  std::string compile_in_lock_step(const Words& options, const Words& host_options, const std::string& object) const {
    const std::string earliest = "compute_75";
    const Path kept = build_.workspace.file("");
    create_directory(kept);
    run_nvcc(
        joined({options, {"-arch=" + earliest, "-code=" + earliest, "--keep", "--keep-dir", kept, "-c", "-o", object}}),
        joined({host_options, {"-DSHEAF_PASCAL"}}));
    std::string text;
    for (const auto& file : std::filesystem::directory_iterator(kept)) {
      if (file.path().extension() == ".ptx") text = for_pascal(read_file(file));
    }
    const std::string ptx = build_.workspace.file(".ptx");
    write_file(ptx, text);

    const bool is_relocatable = build_.line.relocatable_device_code;
    const std::string binary = build_.workspace.file(".fatbin");
    run_nvcc(joined({{"-fatbin", ptx, "-o", binary, "-arch=" + earliest, is_relocatable ? "-rdc=true" : "-rdc=false"},
                     each_after("-code", joined({architectures_, {earliest}})),
                     has(options, "-lineinfo") ? Words{"-lineinfo"} : Words{},
                     has(options, "-fmad=false") ? Words{"-fmad=false"} : Words{}}),
             {});
    run({"objcopy", "--update-section", (is_relocatable ? "__nv_relfatbin=" : ".nv_fatbin=") + binary, object});
    return text;
  }

  /// See sheaf/kernel/cuda/imports.h.
  void bind_imports(const std::string& object, const std::string& output) const {
    const Words needed = symbols(object, {"--undefined-only"});
    std::string imports;
    for (const std::string& name : symbols(runtime_, {"--dynamic", "--defined-only"})) {
      if (has(needed, name) || has(always_imported, name)) imports += "X(" + name + ")";
    }
    const bool has_kernels = has(needed, "__cudaRegisterFunction") || has(needed, "__cudaRegisterVar") ||
                             has(needed, "__cudaRegisterManagedVar");
    Words wrap;
    for (const std::string& name : intercepted) wrap.push_back("-Wl,--wrap=" + name);
    run(joined(
        {{build_.host.path, "-r", "-nostdlib", "-O1", "-fPIC", "-fno-exceptions", "-o", output, object, "-x", "c++",
          prefix() / "include/sheaf/kernel/cuda/imports.h", "-DSHEAF_IMPORTS(X)=" + imports,
          "-DSHEAF_CUDA_RUNTIME=" + string_literal(runtime_), "-DSHEAF_HAS_KERNELS=" + std::to_string(has_kernels)},
         wrap}));
  }

 private:
  static inline const Words intercepted{"__cudaLaunchKernel", "cudaLaunchKernel", "cudaLaunchKernelExC",
                                        "cudaGetLastError", "cudaPeekAtLastError"};
  static inline const Words always_imported = joined({intercepted, {"cudaGetErrorString"}});

  void run_nvcc(const Words& options, const Words& host_options) const {
    const std::string file = build_.workspace.file(".options");
    write_file(file, response_file(host_options));
    run(joined({command_, {"-Xcompiler", "\"@" + file + "\""}, options}));
  }

  /// The shared runtime under its versioned name, from the folders that nvcc would link with.
  Path find_runtime() const {
    const std::string steps = output_of(joined({command_, {"-dryrun", "none.o"}})).value_or("");
    for (const std::string& word : split(steps, "\"\n")) {
      const Path library = Path(word.starts_with("-L") ? word.substr(2) : "") / "libcudart.so";
      if (!word.starts_with("-L") || !exists(library)) continue;
      const Path file = canonical(library);
      const Words parts = split(file.filename().string(), ".");
      if (parts.size() > 2) return file.parent_path() / ("libcudart.so." + parts[2]);
    }
    throw std::runtime_error("the toolkit of " + command_[0] + " has no libcudart.so");
  }

  Build& build_;
  Words architectures_;
  Words command_;
  Path runtime_;
};

/// Whether preprocessed text has device code, or a call that names some, outside of what every source includes.
bool needs_nvcc(std::string_view text) {
  constexpr std::string_view signs[] = {"<<<",          "((global))",   "((device))",
                                        "((constant))", "((managed))",  "hipFunc",
                                        "hipOccupancy", "LaunchKernel", "LaunchCooperativeKernel",
                                        "ToSymbol",     "FromSymbol",   "hipGetSymbol"};
  const std::string own_headers = prefix() / "include";
  bool is_own = true;
  text.remove_prefix(text.rfind('\n', text.rfind("/sheaf/kernel/cuda.h\"")) + 1);
  for (const std::string& line : split(text, "\n")) {
    if (line.starts_with("# ")) {
      is_own = mentions(line, own_headers + "/hip/") || mentions(line, own_headers + "/sheaf/");
    } else if (!is_own && std::ranges::any_of(signs, [&](std::string_view sign) { return mentions(line, sign); })) {
      return true;
    }
  }
  return false;
}

/// Takes out of the host compiler's options those that nvcc must see, and returns them in its spelling.
Words take_device_options(Words& options) {
  Words taken{"--expt-relaxed-constexpr", "--extended-lambda"};
  if (const auto standard = last_with("-std=", options)) {
    taken.push_back("-std=c++" + standard->substr(standard->size() - 2));
  }
  if (last_with("-g", options).value_or("-g0") != "-g0") taken.emplace_back("-lineinfo");
  if (has(options, "-w")) taken.emplace_back("-w");
  if (has(options, "-ffast-math") || has(options, "-Ofast")) taken.emplace_back("--use_fast_math");
  if (last_with("-ffp-contract=", options) == "-ffp-contract=off") taken.emplace_back("-fmad=false");
  // nvcc warns about the source. The host compiler would warn about the code that nvcc generates.
  std::erase_if(options, [](const std::string& word) {
    return (word.starts_with("-W") && !word.starts_with("-Wa,")) || word.starts_with("-pedantic") ||
           word.starts_with("-std=") || word.starts_with("-flto");
  });
  return taken;
}

/// Only there is every call still a call, and every instruction has its line.
std::string ptx_for_debugger(Build& build, const Toolkit& toolkit, Words options, const Words& host) {
  const std::string ptx = build.workspace.file(".ptx");
  std::erase(options, "-lineinfo");
  toolkit.nvcc(joined({options, {"-G", "-w", "-ptx", "-o", ptx}}), host, Stage::assembly);
  return read_file(ptx);
}

/// nvcc takes a call of a host function from device code for unreachable, and silently drops the code around it.
void refuse_host_calls(const Findings& findings) {
  for (const Place& place : findings.host_calls) {
    std::fprintf(stderr, "%s:%s: error: device code calls a function that nvcc compiles only for the host\n",
                 place.file.c_str(), place.line.c_str());
  }
  if (!findings.host_calls.empty()) throw ToolFailure{1};
}

/// Since Volta, lanes that have gone different ways need not meet again. The toolkit's own code does not expect them
/// to.
bool relies_on_lock_step(const Findings& findings, const Toolkit& toolkit) {
  return std::ranges::any_of(findings.uses_of_lock_step, [&](const Place& place) {
    return !std::filesystem::weakly_canonical(place.file)
                .string()
                .starts_with((toolkit.folder() / "include/").string());
  });
}

}  // namespace

void compile_for_nvidia(Build& build, const Job& job, const Words& architectures) {
  const CommandLine& line = build.line;
  const Toolkit toolkit(build, architectures);
  Job read = job;
  if (job.source == "-") write_file(read.source = build.workspace.file(".hip"), read_file("-"));
  for_nvcc(std::filesystem::absolute(read.source));

  Words host = job.options;
  Words options = joined({take_device_options(host), {"-x", "cu", read.source, "-include", "sheaf/kernel/cuda.h"}});
  for (const std::string& file : line.includes) options = joined({options, {"-include", for_nvcc_list(file)}});
  if (line.relocatable_device_code) options.emplace_back("-rdc=true");
  // As in HIP, a kernel may be launched from another file or library than the one that defines it.
  if (toolkit.major_version() >= 13) {
    options = joined({options, {"-static-global-template-stub=false", "-device-entity-has-hidden-visibility=false"}});
  }
  // Sheaf's streams and events are CUDA's. Under these names they are the same types too, which <<<>>> needs.
  host = joined({host,
                 {"-DCUstream_st=ihipStream_t", "-DCUevent_st=ihipEvent_t"},
                 {"-DSHEAF_TARGET_CUDA", "-D__CUDA_RUNTIME_H__"},  // See sheaf/kernel/cuda.h.
                 thrust_adapters(),
                 job.preprocessor});

  const std::string text = build.workspace.file(".ii");
  const bool is_last = job.stage == Stage::preprocess;
  toolkit.nvcc(joined({options, {"-E", "-o", text}}),
               joined({host,
                       {"-U__CUDA_ARCH__", "-DCCCL_IGNORE_DEPRECATED_CPP_DIALECT"},
                       job.dependencies,
                       is_last ? line.listing : Words{}}),
               Stage::preprocess);
  if (is_last) return write_file(job.output, exists(Path(text)) ? read_file(text) : "");
  const std::string preprocessed = read_file(text);
  if (!needs_nvcc(preprocessed)) {
    read.preprocessor.emplace_back("-DSHEAF_WARP_SIZE=32");
    return compile_for_cpu(build, read);
  }
  // Since CUDA 13, Thrust and cooperative groups need a later C++ than ROCm's do.
  if (mentions(preprocessed, "/include/cccl/")) {
    for (const char* earlier : {"-std=c++11", "-std=c++14"}) std::erase(options, earlier);
  }
  if (rewrite::restricts_across_barrier(preprocessed)) host = joined({host, {"-D__restrict__=", "-D__restrict="}});

  const Findings findings = examine(ptx_for_debugger(build, toolkit, options, host));
  refuse_host_calls(findings);
  const bool wants_ptx = job.stage == Stage::assembly;
  const std::string code = build.workspace.file(".o");
  if (relies_on_lock_step(findings, toolkit)) {
    const std::string ptx = toolkit.compile_in_lock_step(options, host, code);
    if (wants_ptx) write_file(job.output, ptx);
  } else {
    toolkit.nvcc(joined({options, {wants_ptx ? "-ptx" : "-c", "-o", code}}), host, job.stage);
    if (wants_ptx) write_file(job.output, read_file(code));
  }
  if (job.stage == Stage::object) toolkit.bind_imports(code, job.output);
}

std::string link_device_code(Build& build, const Words& link, const Words& architectures) {
  const Toolkit toolkit(build, architectures);
  Words inputs = joined({objects_in(link), archives_in(link)});
  for (std::string& input : inputs) {
    const std::string alias = build.workspace.file(Path(input).extension().string());
    create_symlink(std::filesystem::absolute(input), alias);
    input = alias;
  }
  const std::string code = build.workspace.file(".o");
  std::string object = build.workspace.file(".o");
  toolkit.nvcc(joined({{"-dlink", "-cudadevrt", "none", "-o", code}, inputs}), {"-fPIC"}, Stage::link);
  toolkit.bind_imports(code, object);
  return object;
}

}  // namespace sheaf::driver
