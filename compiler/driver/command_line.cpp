#include "driver/command_line.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <utility>

namespace sheaf::driver {
namespace {

/// A list of patterns between spaces. One that ends in * stands for every word that starts like it.
bool matches(std::string_view word, std::string_view patterns) {
  return std::ranges::any_of(split(patterns, " "), [word](std::string_view pattern) {
    return pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1)) : word == pattern;
  });
}

constexpr std::string_view followed_by_value =
    "-o -x -D -U -I -L -l -u -z -e -T -B -MF -MT -MQ -include -imacros -isystem -iquote -idirafter -isysroot --sysroot "
    "--param -target -Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm -Xarch_device -Xoffload-linker --offload-arch";
constexpr std::string_view for_preprocessor =
    "-D* -U* -I* -imacros -isystem* -iquote* -idirafter* -nostdinc* -undef -H -Wp,* -Xpreprocessor";
constexpr std::string_view for_linker =
    "-l* -L* -Wl,* -Xlinker -u -z -e -T* -r -s -shared* -static* -rdynamic -pie -no-pie -nostdlib -nostartfiles "
    "-nodefaultlibs -fuse-ld=*";
constexpr std::string_view for_amd_only =
    "-mllvm -Xarch_device -Xarch_host -Xoffload-linker --cuda-host-only --offload-host-only --rocm-* --hip-* -fhip-* "
    "-fno-hip-* -fgpu-* -fno-gpu-* -fcuda-* -fno-cuda-* --gpu-* -nogpulib -nogpuinc --offload-compress "
    "--no-offload-compress -parallel-jobs=* -foffload-lto* -foffload-uniform-block -fno-offload-* "
    "--offload-new-driver --no-offload-new-driver -mcumode -mno-cumode -mxnack -mno-xnack -msram-ecc -mno-sram-ecc "
    "-munsafe-fp-atomics -mno-unsafe-fp-atomics -mcode-object-version=* -mamdgpu-* -mprintf-kind=* -Rpass*";
constexpr std::string_view for_code_objects = "--genco --cuda-device-only --offload-device-only";

/// As GCC reads a response file: blanks separate words, except in quotes or after a backslash.
Words words_of(std::string_view text) {
  Words words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    if (letter == '\\' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  return words;
}

void expand(const Words& arguments, Words& expanded, int depth = 0) {
  if (depth > 64) throw std::runtime_error("a response file names itself");
  for (const std::string& word : arguments) {
    if (word.starts_with('@')) {
      expand(words_of(read_file(word.substr(1))), expanded, depth + 1);
    } else {
      expanded.push_back(word);
    }
  }
}

class Parser {
 public:
  explicit Parser(Personality personality) {
    line_.personality = personality;
    line_.links_runtime = personality == Personality::hipcc;
  }

  void add_input(const std::string& path) {
    line_.has_inputs = true;
    const std::string language = language_of(path);
    if (!language.empty()) line_.sources.push_back({path, language, line_.link.size()});
    line_.links_runtime |= language == "hip";
    line_.link.push_back(path);
  }

  /// `option` is one word, or two if the second is its value.
  void add_option(const Words& option) {
    if (take_step(option) || take_offload(option) || matches(option[0], for_amd_only)) return;
    Words& list = list_for(option[0]);
    list.insert(list.end(), option.begin(), option.end());
  }

  CommandLine finish() && {
    if (!line_.output.empty() && line_.sources.size() > 1 && line_.stage != Stage::link &&
        line_.stage != Stage::check) {
      throw std::runtime_error("-o names one file, but -c, -S and -E make one for each source");
    }
    for (const Source& source : line_.sources) {
      std::error_code ignored;
      if (std::filesystem::is_regular_file(line_.output, ignored) &&
          std::filesystem::equivalent(source.path, line_.output, ignored)) {
        throw std::runtime_error("the output would overwrite the source " + source.path);
      }
    }
    return std::move(line_);
  }

 private:
  /// Nothing for what the linker reads. Builds for ROCm put -x hip before objects and libraries too.
  std::string language_of(const Path& path) const {
    const std::string extension = path.extension();
    const bool is_binary =
        matches(extension, ".o .obj .a .so") || path.filename().string().find(".so.") != std::string::npos;
    if (is_binary) return "";
    if (language_ != "none") return matches(language_, "cu cuda") ? "hip" : language_;
    if (matches(extension, ".hip .cu")) return "hip";
    if (matches(extension, ".cpp .cc .cxx .c++ .C")) return line_.personality == Personality::hipcc ? "hip" : "c++";
    if (extension == ".c") return "c";
    if (path == "-") return "c++";
    return matches(extension, ".s .S .i .ii .h .hpp") ? "none" : "";
  }

  /// The options that say which steps run, and on which files.
  bool take_step(const Words& option) {
    const std::string& name = option[0];
    const auto value = [&] { return option.size() > 1 ? option[1] : name.substr(2); };
    if (matches(name, "-M -MM")) line_.listing.push_back(name);
    if (matches(name, "-E -M -MM")) return stop_at(Stage::preprocess);
    if (name == "-fsyntax-only") return stop_at(Stage::check);
    if (name == "-S") return stop_at(Stage::assembly);
    if (name == "-c") return stop_at(Stage::object);
    if (name.starts_with("-o")) {
      line_.output = value();
    } else if (name.starts_with("-x")) {
      language_ = value();
    } else if (name == "-include") {
      line_.includes.push_back(option[1]);
    } else if (name == "--emit-static-lib") {
      line_.makes_archive = true;
    } else {
      return false;
    }
    return true;
  }

  bool take_offload(const Words& option) {
    const std::string& name = option[0];
    if (matches(name, for_code_objects))
      throw std::runtime_error(name + " asks for a code object, which Sheaf cannot load");
    if (matches(name, "--offload-arch --offload-arch=* --amdgpu-target=* --cuda-gpu-arch=*")) {
      const std::string list = option.size() > 1 ? option[1] : name.substr(name.find('=') + 1);
      line_.architectures = joined({line_.architectures, split(list, ",; ")});
    } else if (matches(name, "-fgpu-rdc -fno-gpu-rdc")) {
      line_.relocatable_device_code = name == "-fgpu-rdc";
    } else if (matches(name, "-mwavefrontsize64 -mno-wavefrontsize64")) {
      line_.narrow_warps = name == "-mno-wavefrontsize64";
    } else if (name == "--hip-link") {
      line_.links_runtime = true;
    } else {
      return false;
    }
    return true;
  }

  Words& list_for(const std::string& name) {
    if (matches(name, for_preprocessor)) return line_.preprocessor;
    if (matches(name, for_linker)) return line_.link;
    if (matches(name, "-MD -MMD -MP -MG -MF* -MT* -MQ*")) return line_.dependencies;
    return matches(name, "-P -C -CC -dM -dD -dI") ? line_.listing : line_.common;
  }

  bool stop_at(Stage stage) {
    line_.stage = std::min(line_.stage, stage);
    return true;
  }

  CommandLine line_;
  std::string language_ = "none";
};

}  // namespace

CommandLine parse(Personality personality, const Words& arguments) {
  Words words;
  expand(arguments, words);
  if (personality == Personality::hipcc) {
    const bool links = std::ranges::none_of(words, [](auto& word) { return matches(word, "-c -S -E -M -MM"); });
    words = joined({words, words_of(environment("HIPCC_COMPILE_FLAGS_APPEND")),
                    links ? words_of(environment("HIPCC_LINK_FLAGS_APPEND")) : Words{}});
  }
  Parser parser(personality);
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->size() < 2 || !word->starts_with('-')) {
      parser.add_input(*word);
    } else if (!matches(*word, followed_by_value)) {
      parser.add_option({*word});
    } else if (word + 1 == words.end()) {
      throw std::runtime_error(*word + " needs a value");
    } else {
      parser.add_option({word[0], word[1]});
      ++word;
    }
  }
  return std::move(parser).finish();
}

std::optional<std::string> last_with(std::string_view prefix, const Words& options) {
  const auto found =
      std::find_if(options.rbegin(), options.rend(), [=](auto& word) { return word.starts_with(prefix); });
  return found != options.rend() ? std::optional(*found) : std::nullopt;
}

Words objects_in(const Words& link) {
  Words objects = link;
  std::erase_if(objects, [](const std::string& word) { return word.starts_with('-') || !word.ends_with(".o"); });
  return objects;
}

Words archives_in(const Words& link) {
  Words archives;
  Words folders;
  Words libraries;
  for (auto word = link.begin(); word != link.end(); ++word) {
    if (matches(*word, "-L* -l*")) {
      Words& list = word->starts_with("-L") ? folders : libraries;
      list.push_back(word->size() > 2 ? word->substr(2) : *++word);
    } else if (matches(*word, followed_by_value)) {
      ++word;
    } else if (!word->starts_with('-') && word->ends_with(".a")) {
      archives.push_back(*word);
    }
  }
  for (const std::string& library : libraries) {
    const std::string archive = library.starts_with(':') ? library.substr(1) : "lib" + library + ".a";
    for (const Path folder : folders) {
      if (exists(folder / ("lib" + library + ".so"))) break;
      if (!exists(folder / archive)) continue;
      if (archive.ends_with(".a")) archives.push_back(folder / archive);
      break;
    }
  }
  return archives;
}

std::string response_file(const Words& words) {
  std::string text;
  for (const std::string& word : words) {
    text += '"';
    for (const char letter : word) {
      if (letter == '"' || letter == '\\') text += '\\';
      text += letter;
    }
    text += "\"\n";
  }
  return text;
}

}  // namespace sheaf::driver
