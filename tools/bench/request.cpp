#include "bench/request.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "core/error.hpp"

namespace sheaf::tools {
namespace {

using catalogue::Kind;
using harness::Call;

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw std::invalid_argument(message(parts...));
}

class Reader {
 public:
  explicit Reader(const Request& request) : given_(request.given) {}

  std::optional<std::string> text(std::string_view flag) const {
    const auto found = given_.find(std::string(flag == "--batch" ? "--batch_count" : flag));
    return found == given_.end() ? std::nullopt : std::optional(found->second);
  }

  template <class Number>
  Number number(std::string_view flag, Number otherwise) const {
    const auto given = text(flag);
    if (!given) return otherwise;
    const char* end = given->data() + given->size();
    Number value{};
    const auto [stop, error] = std::from_chars(given->data() + (given->starts_with('+') ? 1 : 0), end, value);
    if (error != std::errc{} || stop != end) {
      refuse(flag, " is \"", *given, "\", but must be a ", std::is_integral_v<Number> ? "whole number" : "number");
    }
    return value;
  }

  /// That of the flag, or else the precision.
  Datatype type(std::string_view flag) const {
    static const std::map<std::string, std::string> aliases{{"h", "f16_r"}, {"s", "f32_r"}, {"d", "f64_r"},
                                                            {"c", "f32_c"}, {"z", "f64_c"}, {"i32_r", "i_r32"}};
    std::string name = text(flag).value_or(text("-r").value_or("s"));
    if (aliases.contains(name)) name = aliases.at(name);
    for (int value = rocblas_datatype_f16_r; value <= rocblas_datatype_bf8_r && name != "invalid"; ++value) {
      if (name == name_of(static_cast<Datatype>(value))) return static_cast<Datatype>(value);
    }
    refuse(text(flag) ? flag : "-r", " is \"", name,
           "\", which is no datatype; those are f32_r, f64_c, bf16_r and so on");
  }

  /// Whether the routine has the types that were asked for. The first of several flags may be left to -r.
  bool wants_types_of(const catalogue::Function& function) const {
    const auto flags = function.routine.type_flags;
    if (flags.empty()) return true;
    return function.types[0] == type("--a_type") && std::ranges::all_of(flags.subspan(1), [&](const auto& each) {
             return !text(each.flag) || function.type(each.type, nullptr) == type(each.flag);
           });
  }

 private:
  const std::map<std::string, std::string>& given_;
};

Call find_routine(const Request& request, const Reader& reader) {
  const bool is_wide = request.api % 2 == 1;
  bool has_name = false;
  const harness::Function* found = nullptr;
  for (const harness::Function& function : harness::dense_functions()) {
    if (function.bench_name != request.function) continue;
    has_name = true;
    if (function.is_wide != is_wide || !reader.wants_types_of(function)) continue;
    // hipBLAS's getrf comes first, but only rocSOLVER's takes a matrix that is not square.
    const bool adds_rows = found != nullptr && found->routine.find("m") < 0 && function.routine.find("m") >= 0;
    if (found == nullptr || (adds_rows && reader.text("-m"))) found = &function;
  }
  if (found != nullptr) return Call(*found);
  if (!has_name)
    refuse("there is no function \"", request.function,
           "\"; names look like gemm, axpy_batched and gemm_strided_batched_ex");
  refuse(request.function, " does not exist for these types", is_wide ? " with 64-bit sizes" : "");
}

/// A solver's sizes bound each other, so those that are not given follow one that is.
Word default_size(const Call& call, std::string_view name, const Reader& reader) {
  if (!call.routine().is_judged_by_residuals) return name == "kl" || name == "ku" ? 32 : 128;
  const Word n = reader.number("-n", reader.number<Word>("-m", 128));
  return name == "k" || name == "rank" ? smaller(n, reader.number("-m", n)) : n;
}

void read_argument(Call& call, const harness::Parameter& parameter, const Reader& reader) {
  const std::string_view name = parameter.name;
  const std::string_view flag = parameter.flag;
  if (const std::string_view letters = letters_of(parameter.kind).letters; !letters.empty()) {
    const std::string given = reader.text(flag).value_or(std::string(1, call.letter(name)));
    const auto letter = static_cast<char>(std::toupper(static_cast<unsigned char>(given[0])));
    if (given.size() != 1 || letters.find(letter) == letters.npos)
      refuse(flag, " is \"", given, "\", but must be one of the letters ", letters);
    call.set_letter(name, letter);
  } else if (parameter.kind == Kind::datatype || parameter.kind == Kind::compute_type) {
    call.set(name, static_cast<Word>(reader.type(flag)));
  } else if (parameter.kind == Kind::scalar && flag.empty()) {
    call.set_scalar(name, name == "c" ? 0.6 : 0.8);
  } else if (parameter.kind == Kind::scalar) {
    call.set_scalar(name, {reader.number(flag, name == "alpha" ? 1.0 : 0.0), reader.number(message(flag, 'i'), 0.0)});
  } else if (parameter.kind == Kind::value) {
    call.set_scalar(name, reader.number(flag, call.scalar(name).real()));
  } else if (!flag.empty()) {
    const Word otherwise = parameter.kind != Kind::size ? call[name] : default_size(call, name, reader);
    const Word word = reader.number(flag, otherwise);
    if (parameter.kind != Kind::stride && !call.function().is_wide && word != static_cast<std::int32_t>(word)) {
      refuse(flag, " is ", word, ", which is past 32 bits; --api 1 chooses the 64-bit routines");
    }
    if (word > Call::largest || word < -Call::largest)
      refuse(flag, " is ", word, ", which is too large for any machine");
    call.set(name, word);
  }
}

}  // namespace

Call Request::call() const {
  const Reader reader(*this);
  Call made = find_routine(*this, reader);
  const catalogue::Routine& routine = made.routine();
  for (const harness::Parameter& parameter : routine.parameters) read_argument(made, parameter, reader);

  // What is not given takes rocblas-bench's default, or else the least that will do. Members that a call writes must
  // not overlap. rocsolver-bench has no such defaults.
  const Index usual = routine.is_judged_by_residuals ? 0 : 128;
  for (const harness::Operand& operand : routine.operands) {
    if (made.is_matrix(operand) && !reader.text(routine.parameters[operand.step].flag)) {
      made.words[operand.step] = larger(usual, made.least_ld(operand));
    }
    if (operand.stride < 0) continue;
    const harness::Parameter& stride = routine.parameters[operand.stride];
    const bool overlaps = operand.access != catalogue::Access::in && std::abs(made[stride.name]) < made.span(operand);
    if (!reader.text(stride.flag)) {
      made.set(stride.name, stride.flag.empty() ? made.span(operand) : larger(usual * usual, made.span(operand)));
    } else if (overlaps && !allows_any_stride) {
      made.set(stride.name, made.span(operand));
    }
  }
  // A log does not say whether two arrays were one, but ones of different shapes were not.
  const auto differs = [&](const char* flag, const char* first, const char* second) {
    return made.has(first) && made.has(second) && reader.text(flag) && made[first] != made[second];
  };
  made.is_in_place = !is_out_of_place && !differs("--ldd", "ldc", "ldd") &&
                     !differs("--ldc", "ldb", made.has("D") ? "" : "ldc") &&
                     (!made.has("D") || made["c_type"] == made["d_type"]);
  return made;
}

}  // namespace sheaf::tools
