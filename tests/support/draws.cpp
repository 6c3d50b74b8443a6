#include "support/draws.hpp"

#include <set>

namespace sheaf::test {
namespace {

/// The letters of a transpose that the routine accepts.
std::string operations(const Call& call) {
  const std::string_view name = call.family().name;
  const bool is_complex = catalogue::is_complex(call.routine().types[0]);
  if (name.starts_with("her") || (name == "gels" && is_complex)) return "NC";
  return name == "geam_ex" || name == "gels" || (name.starts_with("syr") && is_complex) ? "NT" : "NTC";
}

}  // namespace

std::vector<std::string> family_names() {
  std::set<std::string> names;
  for (const calls::Function& function : calls::functions()) names.emplace(function.routine.family.name);
  return {names.begin(), names.end()};
}

bool is_level_1(const Call& call) { return !call.has("A"); }

void randomise(Call& call, int least, int most, Random& random) {
  const bool may_have_no_step = (is_level_1(call) && call.has("y")) || call.family().name == "dgmm";
  for (const calls::Parameter& parameter : call.family().parameters) {
    const std::string_view name = parameter.name;
    const std::string letters = parameter.kind == Kind::operation
                                    ? operations(call)
                                    : std::string(letters_of(parameter.kind).letters.substr(0, 2));
    if (!letters.empty()) call.set_letter(name, letters[random.integer(0, static_cast<int>(letters.size()) - 1)]);
    if (parameter.kind == Kind::size)
      call.set(name, random.integer(name[0] == 'k' && call.has("incx") ? 0 : least, most));
    if (name.starts_with("inc"))
      call.set(name, random.among({1, 1, 1, 1, -1, 2, -3, may_have_no_step && most < 20 ? 0 : 1}));
    if (parameter.kind == Kind::scalar) {
      call.set_scalar(name, random.among<Value>({0, 1, 1, -1, 2, {-2, 0.5}, {1.25, -0.75}, {3, 2}}));
    }
  }
  call.set("batch_count", random.integer(std::min(least, 1), most < 20 ? 5 : 2))
      .set("geam_ex_op", random.integer(0, 1));
  call.is_in_place = random.coin() && (!call.has("D") || call["c_type"] == call["d_type"]);
  call.pack(random.among({0, 0, 1, 3}));
  // With no increment, an element meets many roundings, and an in-place rotation grows without bound.
  if (call.family().name.starts_with("rot") || call.family().name.starts_with("axpy")) {
    if (size_of(call.type(call.family().operands.front())) == 2 || call.family().name[0] == 'r') {
      call.set("incx", call["incx"] == 0 ? 1 : call["incx"]).set("incy", call["incy"] == 0 ? 1 : call["incy"]).pack();
    }
  }
}

bool is_first_spelling(const catalogue::Routine& routine) {
  return std::string_view(routine.name) == routine.logged_name && !routine.is_wide;
}

std::vector<Call> each_precision(catalogue::Form form) {
  std::vector<Call> all;
  for (const calls::Function& function : calls::functions()) {
    if (function.routine.form != form || !is_first_spelling(function.routine)) continue;
    for (const auto& types : type_combinations(function.routine.family)) {
      set_types(all.emplace_back(function), types).set_scalar("alpha", {2, 1}).set_scalar("beta", -3);
    }
  }
  return all;
}

std::vector<Call> one_of_each(catalogue::Form form) {
  std::map<const catalogue::Family*, std::vector<const calls::Function*>> families;
  std::vector<Call> chosen;
  for (const calls::Function& function : calls::functions()) {
    const catalogue::Routine& routine = function.routine;
    if (routine.form == form && is_first_spelling(routine)) {
      if (families[&routine.family].empty()) chosen.emplace_back(function);
      families[&routine.family].push_back(&function);
    }
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const auto& functions = families[&chosen[i].family()];
    const auto types = type_combinations(chosen[i].family());
    chosen[i] = Call(*functions[i % functions.size()]);
    set_types(chosen[i], types[i % types.size()]).set_scalar("alpha", {2, 1}).set_scalar("beta", -3);
  }
  return chosen;
}

}  // namespace sheaf::test
