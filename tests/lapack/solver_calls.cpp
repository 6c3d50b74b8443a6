#include "lapack/solver_calls.hpp"

#include <set>

namespace sheaf::test {
namespace {

std::string_view letters_for(const Call& call, const harness::Parameter& parameter) {
  if (!parameter.accepted.empty()) return parameter.accepted;
  if (parameter.kind != Kind::operation) return letters_of(parameter.kind).letters.substr(0, 2);
  if (call.routine().name == "getrs") return "NTC";
  return catalogue::is_complex(call.function().types[0]) ? "NC" : "NT";
}

void fit_sizes(Call& call, Random& random) {
  const std::string_view name = call.routine().name;
  const bool is_wide = name == "orglq" || call.letter("storev") == 'R';
  if (name.starts_with("org") && call.has("m")) {
    const Word longer = std::max(call["m"], call["n"]);
    const Word shorter = random.coin() ? longer : std::min(call["m"], call["n"]);
    call.set("m", is_wide ? shorter : longer).set("n", is_wide ? longer : shorter);
  }
  const Word least = call.has("m") ? std::min(call["m"], call["n"]) : call["n"];
  const Word most = call.has("side") ? call[call.letter("side") == 'L' ? "m" : "n"] : least;
  const bool is_free = name == "ormbr" || (name == "orgbr" && call["m"] == call["n"]);
  for (const char* size : {"k", "nb", "rank"}) call.set(size, is_free ? call[size] : std::min(call[size], most));
  if (name.starts_with("larf")) call.set("k", std::max<Word>(call["k"], 1));

  const int last = random.integer(least > 0 ? 1 : 0, static_cast<int>(least));
  call.set("il", random.integer(1, std::max(last, 1))).set("iu", last);
  call.set("k1", random.integer(1, 5)).set("k2", call["k1"] + random.integer(0, 5));
}

}  // namespace

std::vector<std::string> solver_families() {
  std::set<std::string> names;
  for (const harness::Function& function : harness::solvers()) names.emplace(function.routine.name);
  return {names.begin(), names.end()};
}

std::vector<const harness::Function*> solvers_named(std::string_view family, bool first_spellings) {
  std::vector<const harness::Function*> found;
  std::set<std::pair<const catalogue::Operand*, Datatype>> seen;
  for (const harness::Function& function : harness::solvers()) {
    if (function.routine.name != family) continue;
    // A batch stands for its plain form.
    const bool has_batches = std::ranges::any_of(harness::solvers(), [&](const harness::Function& other) {
      return first_spellings && &other.routine == &function.routine && other.form != catalogue::Form::plain;
    });
    if (has_batches && function.form == catalogue::Form::plain) continue;
    if (!first_spellings || seen.emplace(function.routine.operands.data(), function.types[0]).second)
      found.push_back(&function);
  }
  return found;
}

std::vector<const harness::Function*> one_solver_of_each() {
  std::map<const catalogue::Operand*, std::vector<const harness::Function*>> routines;
  std::vector<const harness::Function*> chosen;
  for (const harness::Function& function : harness::solvers()) {
    auto& functions = routines[function.routine.operands.data()];
    if (functions.empty()) chosen.push_back(&function);
    functions.push_back(&function);
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const auto& functions = routines[chosen[i]->routine.operands.data()];
    chosen[i] = functions[i % functions.size()];
  }
  return chosen;
}

Call draw_solver(const harness::Function& function, int least, int most, Random& random) {
  Call call(function);
  const auto type = static_cast<Word>(random.among({Datatype::f32, Datatype::f64, Datatype::c32, Datatype::c64}));
  for (const int at : function.order) {
    const harness::Parameter& parameter = function.routine.parameters[at];
    if (const std::string_view letters = letters_for(call, parameter); !letters.empty()) {
      call.set_letter(parameter.name, letters[random.integer(0, static_cast<int>(letters.size()) - 1)]);
    }
    if (parameter.kind == Kind::size) call.words[at] = random.integer(least, most);
    if (parameter.kind == Kind::datatype) call.words[at] = type;
    if (parameter.name == "econ") call.words[at] = random.integer(0, 1);
  }
  if (call.letter("left_svect") == 'O' && call.letter("right_svect") == 'O') call.set_letter("right_svect", 'S');
  call.set("incx", random.among({1, 1, 2, function.routine.name == "larfg" ? 3 : -3}));
  call.set_scalar("vl", call.has("srange") ? 0.4 : -0.6).set_scalar("vu", 1.3 + most / 30.0);
  call.set("batch_count", random.integer(std::min(least, 1), most < 20 ? 6 : 2));
  fit_sizes(call, random);
  return call.pack(random.among({0, 0, 1, 3}));
}

bool is_forwarded(const Call& call) {
  static const std::set<std::string_view> names{"bdsqr", "bdsvdx", "gebrd", "gelqf", "geqlf", "gerqf", "labrd",
                                                "larfb", "larfg",  "larft", "lasyf", "latrd", "orgbr", "orglq",
                                                "orgql", "orgtr",  "ormbr", "ormlq", "ormql", "ormtr", "stebz",
                                                "stedc", "stein",  "steqr", "sterf", "sytrd", "sytrf"};
  return names.contains(call.routine().name);
}

void solve(const Operands& operands) {
  ok(operands.run(Blas()));
  ok(hipDeviceSynchronize());
}

void scale(Operands& operands, std::string_view name, double factor, bool only_first_column) {
  for (Index member = 0; member < operands.call.count(); ++member) {
    const Values old = operands.before(operand_of(operands.call, name), member);
    const harness::Placement layout = operands.call.layout(operand_of(operands.call, name));
    for (Index j = 0; j < (only_first_column ? 1 : layout.columns); ++j) {
      for (Index i = only_first_column ? 1 : layout.first_row(j); i < layout.end_row(j); ++i)
        operands.change(name, member, layout.at(i, j), factor * old[layout.at(i, j)]);
    }
  }
  operands.reset();
}

}  // namespace sheaf::test
