// Every function of the catalogue against reference BLAS and LAPACK, on seeded random problems.
#include <set>

#include "support/oracle.hpp"

namespace sheaf::test {
namespace {

using catalogue::Form;

std::vector<std::string> family_names() {
  std::set<std::string> names;
  for (const calls::Function& function : calls::functions()) names.emplace(function.routine.family.name);
  return {names.begin(), names.end()};
}

bool is_level_1(const Call& call) { return !call.has("A"); }

/// The letters of a transpose that the routine accepts.
std::string operations(const Call& call) {
  const std::string_view name = call.family().name;
  const bool is_complex = catalogue::is_complex(call.routine().types[0]);
  if (name.starts_with("her") || (name == "gels" && is_complex)) return "NC";
  return name == "geam_ex" || name == "gels" || (name.starts_with("syr") && is_complex) ? "NT" : "NTC";
}

/// Draws everything but the types. Sizes are from `least` to `most`.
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

class BlasValues : public testing::TestWithParam<std::string> {
 protected:
  /// Checks `rounds` problems for each function of the family that `wants` picks, and each of its type combinations.
  void check(int rounds, int least, int most, auto wants) {
    Random random(static_cast<std::uint64_t>(most));
    int checked = 0;
    for (const calls::Function& function : calls::functions()) {
      if (function.routine.family.name != GetParam() || !wants(function.routine)) continue;
      for (const auto& types : type_combinations(function.routine.family)) {
        for (int round = 0; round < rounds; ++round, ++checked) {
          Call call(function);
          randomise(set_types(call, types), least, most, random);
          // ROCm takes one set of rotm's parameters from the host, and no more.
          const bool on_device = round % 2 == 1 || (GetParam() == "rotm" && function.routine.form != Form::plain);
          ASSERT_TRUE(gives_reference_result(call, on_device, static_cast<std::uint64_t>(checked)));
        }
      }
    }
    ASSERT_GT(checked, 0);
  }

  /// The spellings of a routine share all but their entry points.
  static bool is_first_spelling(const catalogue::Routine& routine) {
    return std::string_view(routine.name) == routine.logged_name && !routine.is_wide;
  }
};

TEST_P(BlasValues, InEverySpelling) {
  check(2, 2, 7, [](const catalogue::Routine& /*routine*/) { return true; });
}

TEST_P(BlasValues, AtSmallAndEmptySizes) { check(12, 0, 9, is_first_spelling); }

TEST_P(BlasValues, AroundVectorsAndTiles) { check(4, 1, 70, is_first_spelling); }

/// Past the sizes at which an operation recurses, or a kernel cuts its work.
TEST_P(BlasValues, InSeveralBlocks) {
  const auto example =
      std::ranges::find(calls::functions(), GetParam(), [](auto& each) { return each.routine.family.name; });
  const Call call(*example);
  const int most = is_level_1(call) ? 40'000 : call.has("incx") && !call.has("C") ? 700 : call.has("D") ? 140 : 230;
  int index = 0;
  // Each precision takes another form.
  check(2, most * 6 / 7, most,
        [&](const catalogue::Routine& routine) { return is_first_spelling(routine) && index++ % 4 == 0; });
}

INSTANTIATE_TEST_SUITE_P(Each, BlasValues, testing::ValuesIn(family_names()),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace sheaf::test
