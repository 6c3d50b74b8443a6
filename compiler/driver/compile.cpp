// hipcc: compiles each source by its language and target, and links.
#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "driver/commands.hpp"
#include "driver/job.hpp"

namespace sheaf::driver {
namespace {

/// The Clang of ROCm 6.2, whose options the driver takes.
constexpr int clang_major = 18;

/// Clang's spellings that GCC lacks, by how they start, with GCC's. An empty one is dropped.
constexpr std::pair<std::string_view, std::string_view> gcc_spellings[] = {
    {"-fcolor-diagnostics", "-fdiagnostics-color"},
    {"-fno-color-diagnostics", "-fno-diagnostics-color"},
    {"-fopenmp=", "-fopenmp"},
    {"-flto=thin", "-flto"},
    {"-flto=full", "-flto"},
    {"-gline-tables-only", "-g1"},
    {"-ferror-limit=", ""},
    {"-Qunused-arguments", ""},
    {"-fstandalone-debug", ""},
    {"-fdenormal-fp-math", ""},
    {"-stdlib=libstdc++", ""},
    {"--driver-mode=g++", ""},
    {"--rtlib=", ""},
    {"-rtlib=", ""},
    {"--unwindlib=", ""},
    {"-unwindlib=", ""},
    {"--gcc-toolchain=", ""},
};

/// Clang passes over the name of a warning that it lacks, but GCC stops. Builds for ROCm name Clang's.
void drop_unknown_warnings(const HostCompiler& gcc, Words& options) {
  const auto names_warning = [](const std::string& word) {
    return word.starts_with("-W") && !word.starts_with("-Wa,");
  };
  if (std::ranges::none_of(options, names_warning)) return;
  const Words known = split(output_of({gcc.path, "--completion=-W"}).value_or(""), "\n");
  if (known.empty()) return;
  std::erase_if(options, [&](std::string word) {
    if (!names_warning(word)) return false;
    if (word.starts_with("-Werror=") || word.starts_with("-Wno-error=")) word = "-W" + word.substr(word.find('=') + 1);
    return !has(known, word) && !has(known, word.substr(0, word.find('=') + 1));
  });
}

Words in_spelling_of(const HostCompiler& host, Words options) {
  if (host.is_clang) return options;
  for (std::string& option : options) {
    for (const auto& [clang, gcc] : gcc_spellings) {
      if (option.starts_with(clang)) option = gcc;
    }
  }
  std::erase(options, "");
  drop_unknown_warnings(host, options);
  return options;
}

/// Kernels are optimised unless the command says otherwise. nvcc knows the standards only by their years.
Words with_hip_defaults(Words options, Personality personality) {
  const bool is_for_debugging = personality == Personality::clang && last_with("-g", options);
  if (!last_with("-O", options) && !is_for_debugging) options.emplace_back("-O3");
  constexpr std::pair<std::string_view, std::string_view> standards[] = {
      {"0x", "11"}, {"1y", "14"}, {"1z", "17"}, {"2a", "20"}};
  for (std::string& option : options) {
    for (const auto& [given, used] : standards) {
      if (option.starts_with("-std=") && option.ends_with(given)) option.replace(option.size() - 2, 2, used);
    }
  }
  return options;
}

Words sheaf_headers() {
  // As an -isystem folder, the system's own would come before the C++ library's.
  return prefix() == "/usr" ? Words{} : Words{"-isystem", prefix() / "include"};
}

/// What the source would be compiled to without -o.
std::string default_output(const Path& source, Stage stage) {
  if (stage == Stage::preprocess) return "-";
  return source.filename().replace_extension(stage == Stage::assembly ? ".s" : ".o");
}

Words dependency_options(const CommandLine& line, const Source& source) {
  Words options = line.dependencies;
  if (!has(options, "-MD") && !has(options, "-MMD")) return options;
  const Path object = default_output(source.path, Stage::object);
  const Path result = line.output.empty() ? object : Path(line.output);
  if (!last_with("-MF", options)) options = joined({options, {"-MF", Path(result).replace_extension(".d")}});
  if (!last_with("-MT", options) && !last_with("-MQ", options)) {
    options = joined({options, {"-MQ", line.stage == Stage::preprocess ? object : result}});
  }
  return options;
}

class Compiler {
 public:
  explicit Compiler(const CommandLine& line)
      : line_(line), build_{line, find_host_compiler()}, common_(in_spelling_of(build_.host, line.common)) {}

  /// A call without inputs asks about the compiler. CMake looks for "clang version" and the installation in the answer.
  void answer() {
    const bool is_verbose = has(common_, "-v");
    if (is_verbose || has(common_, "--version")) {
      std::fprintf(is_verbose ? stderr : stdout,
                   "HIP version: %s\nSheaf " SHEAF_VERSION ", with the options of clang version %d.0.0\n",
                   hip_version().c_str(), clang_major);
    }
    if (is_verbose)
      std::fprintf(stderr, "Found HIP installation: %s, version %s\n", prefix().c_str(), hip_version().c_str());
    if (!build_.host.is_clang) std::erase(common_, "-print-targets");
    run(joined({{build_.host.path}, common_, line_.link}));
  }

  void compile_all() {
    if (has(common_, "-v")) echo_commands();
    Words link = line_.link;
    for (const Source& source : line_.sources) {
      const bool is_linked = line_.stage == Stage::link;
      std::string output = line_.output.empty() ? default_output(source.path, line_.stage) : line_.output;
      if (is_linked) output = link[source.place_in_link] = build_.workspace.file(".o");
      compile(source, is_linked ? Stage::object : line_.stage, output);
    }
    if (line_.stage != Stage::link) return;
    if (line_.relocatable_device_code && !gpus().empty())
      link.insert(link.begin(), link_device_code(build_, link, gpus()));
    const std::string output = line_.output.empty() ? "a.out" : line_.output;
    line_.makes_archive ? archive(link, output) : link_all(link, output);
  }

 private:
  const Words& gpus() {
    if (!gpus_) gpus_ = choose_architectures(line_.architectures);
    return *gpus_;
  }

  void compile(const Source& source, Stage stage, const std::string& output) {
    Job job{source.path,
            output,
            stage,
            common_,
            joined({line_.preprocessor, sheaf_headers()}),
            dependency_options(line_, source)};
    if (Path(source.path).filename() == "CMakeHIPCompilerId.hip") {
      // CMake knows how to call a HIP compiler only if this file's macros say that it is Clang.
      const Words clang{"-D__clang__", "-D__clang_major__=" + std::to_string(clang_major), "-D__clang_minor__=0",
                        "-D__clang_patchlevel__=0"};
      job.preprocessor = joined({job.preprocessor, {"-D__HIP__"}, build_.host.is_clang ? Words{} : clang});
      return compile_for_host(job, "c++");
    }
    if (source.language != "hip") return compile_for_host(job, source.language);
    job.options = with_hip_defaults(common_, line_.personality);
    job.preprocessor = joined({{"-D__HIP__", "-D__HIPCC__", "-D__HIP_PLATFORM_AMD__"}, job.preprocessor});
    if (line_.relocatable_device_code) job.preprocessor.emplace_back("-D__CLANG_RDC__");
    gpus().empty() ? compile_for_cpu(build_, job) : compile_for_nvidia(build_, job, gpus());
  }

  void compile_for_host(Job job, const std::string& language) const {
    if (language == "c")
      std::erase_if(job.options, [](auto& word) { return word.starts_with("-std=") && word.find("++") != word.npos; });
    run(joined({{build_.host.path, option_for(job.stage), "-x", language, job.source, "-o", job.output},
                job.options,
                job.preprocessor,
                each_after("-include", line_.includes),
                job.dependencies,
                line_.listing}));
  }

  void link_all(const Words& inputs, const std::string& output) {
    const std::string libraries = prefix() / "lib";
    // ROCm's linker finds a symbol in any library, even in one that comes before the object that needs it.
    Words arguments = joined({common_, {"-Wl,--no-as-needed"}, inputs, {"-o", output}});
    if (const Words archives = archives_in(inputs); !archives.empty()) {
      arguments = joined({arguments, {"-Wl,--start-group"}, archives, {"-Wl,--end-group"}});
    }
    if (!has(inputs, "-r")) {
      if (line_.links_runtime) arguments = joined({arguments, {"-L" + libraries, "-lsheaf"}});
      // CMake names the runtime itself, but gives a target in the HIP language no run path.
      arguments = joined({arguments, {"-Xlinker", "-rpath", "-Xlinker", libraries}});
    }
    // A build writes a response file because a list can be too long for the system, and so can this one.
    if (const std::string text = response_file(arguments); text.size() > 100'000) {
      const std::string file = build_.workspace.file(".options");
      write_file(file, text);
      arguments = {"@" + file};
    }
    run(joined({{build_.host.path}, arguments}));
  }

  static void archive(const Words& inputs, const std::string& output) {
    if (std::filesystem::is_regular_file(output)) std::filesystem::remove(output);
    run(joined({{"ar", "qcsD", output}, objects_in(inputs)}));
  }

  const CommandLine& line_;
  Build build_;
  Words common_;
  std::optional<Words> gpus_;
};

}  // namespace

std::string option_for(Stage stage) {
  constexpr const char* options[] = {"-E", "-fsyntax-only", "-S", "-c"};
  return options[static_cast<int>(stage)];
}

Words each_after(const std::string& option, const Words& values) {
  Words words;
  for (const std::string& value : values) words.insert(words.end(), {option, value});
  return words;
}

Words thrust_adapters() { return {"-I" + (prefix() / "include/sheaf/adapters").string()}; }

void compile(Personality personality, const Words& arguments) {
  const CommandLine line = parse(personality, arguments);
  Compiler compiler(line);
  line.has_inputs && !has(line.common, "--version") ? compiler.compile_all() : compiler.answer();
}

}  // namespace sheaf::driver
