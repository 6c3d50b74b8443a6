// What every routine must do, in each precision.
#include "inputs.hpp"
#include "residuals.hpp"

namespace sheaf::test::small {
namespace {

struct Shape {
  Index m;
  Index n;
};

class Solver : public testing::TestWithParam<std::tuple<std::size_t, char>> {
 protected:
  /// Each call gives other options, another layout and other right sides than the last.
  Settings next_settings() {
    const std::size_t turn = turns_++;
    const std::array<Index, 7> right_sides{1, 3, 1, 2, 9, 4, 35};
    const bool is_packed = turn % 2 == 0;
    return {precision, routine.variants[(turn + turn / 4) % routine.variants.size()],
            is_packed || turn % 6 == 3 ? Form::strided : Form::pointers, is_packed ? 0 : static_cast<Index>(turn % 5),
            right_sides[turn % right_sides.size()]};
  }

  Matrix one(Family family, Shape shape) { return draw(family, routine.input, precision, shape.m, shape.n, random); }

  std::vector<Matrix> some(Index count, Shape shape) {
    std::vector<Matrix> matrices(count);
    for (Matrix& matrix : matrices) matrix = one(Family::random, shape);
    return matrices;
  }

  /// Squares of the given orders, each of which takes another kernel on a GPU, and oblongs if the routine takes them.
  std::vector<Shape> shapes(std::initializer_list<Index> orders) const {
    std::vector<Shape> all;
    for (const Index n : orders) all.push_back({n, n});
    if (routine.shares_kernels) all = {all.front(), all[all.size() / 2]};
    if (routine.takes_any_shape()) all.insert(all.end(), {{13, 6}, {5, 11}});
    return all;
  }

  const Routine& routine = routines()[std::get<0>(GetParam())];
  const Precision precision{std::get<1>(GetParam())};
  Random random;

 private:
  std::size_t turns_ = 0;
};

TEST_P(Solver, AtEveryOrderTo33) {
  for (Index n = 1; n <= 33; n += routine.shares_kernels ? 4 : 1) {
    expect_right(routine, next_settings(), some(n <= 8 ? 67 : n <= 16 ? 19 : 9, {n, n}));
    expect_right(routine, next_settings(), some(5, {n, n}));
  }
}

TEST_P(Solver, AroundLargeOrders) {
  std::vector<Index> orders{40, 48, 63, 64, 65, 80, 95, 96, 97, 127, 128, 129, 150};
  if (routine.is_spectral() && on_cpu()) orders = {128, 64, 129};  // It has one kernel for them, which takes long.
  if (routine.shares_kernels) orders = {65, 129};
  for (const Index n : orders) {
    expect_right(routine, next_settings(), some(n > 128 || routine.is_spectral() ? 3 : 5, {n, n}));
  }
}

TEST_P(Solver, OneByOne) {
  for (const auto& shape : shapes({1, 2, 7, 24, 37})) {
    Settings settings = next_settings();
    settings.form = Form::plain;
    expect_right(routine, settings, some(2, shape));
  }
}

TEST_P(Solver, OnHardMatrices) {
  for (const auto& shape : shapes({2, 4, 7, 16, 30, 45})) {
    std::vector<Matrix> matrices(routine.takes_any_rank() ? all_families : regular_families);
    for (std::size_t i = 0; i < matrices.size(); ++i) matrices[i] = one(static_cast<Family>(i), shape);
    expect_right(routine, next_settings(), matrices);
  }
}

TEST_P(Solver, OnLargeHardMatrices) {
  if (routine.shares_kernels) return expect_right(routine, next_settings(), {one(Family::ill_conditioned, {70, 70})});
  const Shape shape{100, 100};
  expect_right(routine, next_settings(),
               {one(Family::ill_conditioned, shape), one(Family::clustered, shape), one(Family::graded, shape),
                one(routine.takes_any_rank() ? Family::half_rank : Family::tridiagonal, shape)});
}

/// LAPACK or cuSOLVER takes a spectrum past the small orders, and cuSOLVER a large factorisation on its own.
TEST_P(Solver, OnHardMatricesThatAVendorTakes) {
  const bool factorises =
      !on_cpu() && (routine.task == Task::cholesky || routine.task == Task::lu || routine.task == Task::qr);
  if (routine.shares_kernels || !(factorises || routine.is_spectral())) GTEST_SKIP() << "it has no vendor";
  const Index n = factorises ? 512 : 132;
  for (int i = 0; i < (routine.takes_any_rank() ? all_families : regular_families); ++i) {
    SCOPED_TRACE(i);
    Settings settings = next_settings();
    settings.form = Form::plain;
    expect_right(routine, settings, {one(static_cast<Family>(i), {n, n})});
  }
}

/// From subnormal numbers to the largest at which the results are finite, with members on either side of where squares
/// leave the range.
TEST_P(Solver, AcrossTheExponentRange) {
  const int top = precision.top_exponent();
  const bool inverts = routine.task == Task::invert;
  const int highest = top - (inverts ? 12 : routine.is_spectral() ? 0 : 8);
  const int lowest = inverts ? -highest : -top - precision.digits() / 4;
  for (const auto& shape : shapes({1, 3, 8, 21, 36})) {
    std::vector<Matrix> matrices;
    for (const int exponent :
         {lowest, inverts ? -top / 4 : 2 - top, -top / 2 - 8, -top / 2 + 2, 0, top / 2 + 2, highest}) {
      matrices.push_back(lowered(one(Family::well_conditioned, shape), -exponent));
    }
    expect_right(routine, next_settings(), matrices);
  }
}

TEST_P(Solver, GivesAMemberTheSameBitsWhereverItStands) {
  for (const auto& shape : shapes({3, 8, 14, 27, 34})) {
    const std::array kinds{one(Family::random, shape), one(Family::graded, shape), one(Family::diagonal, shape),
                           one(routine.takes_any_rank() ? Family::half_rank : Family::clustered, shape)};
    // The first members have only their like as neighbours.
    std::vector<int> kind_of(shape.n <= 8 ? 151 : 35);
    for (std::size_t i = 16; i < kind_of.size(); ++i) kind_of[i] = random.integer(0, kinds.size() - 1);
    std::vector<Matrix> matrices(kind_of.size());
    std::ranges::transform(kind_of, matrices.begin(), [&](int kind) { return kinds[kind]; });
    Job job(routine, next_settings(), matrices);
    job.run();
    for (Index member = 0; member < job.count; ++member) {
      const Index first = std::ranges::find(kind_of, kind_of[member]) - kind_of.begin();
      if (first == member) expect_right(job, member);
      ASSERT_TRUE(job.bits(member) == job.bits(first)) << job.describe() << ": members " << first << " and " << member;
    }
  }
}

TEST_P(Solver, ABadMemberTouchesNoOther) {
  enum : Index { singular = 1, one_nan = 2, all_nan = 4, one_infinity = 5, zero = 8, count = 9 };
  for (const auto& shape : shapes({2, 6, 15, 32, 35})) {
    const Settings settings = next_settings();
    const Index k = std::min(shape.m, shape.n);
    std::vector<Matrix> matrices = some(count, shape);
    Job sound(routine, settings, matrices);
    sound.run();

    for (Index i = 0; i < shape.m; ++i) matrices[singular](i, k / 2) = 0;
    for (Index j = 0; j < shape.n; ++j) matrices[singular](k / 2, j) = 0;
    matrices[one_nan](k - 1, 0) = matrices[one_nan](0, k - 1) = nan<double>;
    matrices[all_nan] = {shape.m, shape.n, [](Index, Index) { return nan<double>; }};
    matrices[one_infinity](k / 2, k / 2) = infinity<double>;
    matrices[zero] = {shape.m, shape.n};
    Job job(routine, settings, matrices);
    job.run();
    SCOPED_TRACE(job.describe());

    for (const Index member : {0, 3, 6, 7}) EXPECT_TRUE(job.bits(member) == sound.bits(member)) << member;
    for (const auto& [member, position] : {std::pair<Index, Index>{singular, k / 2 + 1}, {zero, 1}}) {
      if (routine.takes_any_rank() && settings.options.find('N') == std::string_view::npos) expect_right(job, member);
      if (!routine.reports_singular) continue;
      const Member found = job.after(member);
      EXPECT_EQ(found.info, position);
      if (routine.task == Task::invert || found.b.rows == 0) continue;
      const Index equations = job.option(0) == 'N' ? shape.m : shape.n;
      EXPECT_TRUE(corner(found.b, equations, settings.nrhs) == corner(job.before(member).b, equations, settings.nrhs));
    }
    for (const Index member : {one_nan, all_nan, one_infinity}) {
      const Member found = job.after(member);
      for (const Number pivot : found.pivots.elements) {
        EXPECT_TRUE(pivot.real() >= 1 && pivot.real() <= static_cast<double>(shape.m)) << pivot;
      }
      EXPECT_TRUE(found.info >= 0 && found.info <= k) << found.info;
      if (member == one_infinity && routine.task == Task::invert) continue;  // Its reciprocal is 0.
      const Matrix result = routine.takes_triangle() ? mirrored(found.a, job.triangle()) : found.a;
      EXPECT_TRUE(found.info > 0 || !is_finite(routine.is_spectral() ? found.values : result)) << member;
    }
  }
}

TEST_P(Solver, CanBeCapturedAndReplayedOnNewData) {
  for (const auto& shape : shapes({4, 20, 40})) {
    const Settings settings = next_settings();
    Job job(routine, settings, some(5, shape));
    const Replay replay(Job::stream(), [&] { routine.enqueue(job); });
    job.download();
    EXPECT_TRUE(job.is_unchanged()) << job.describe();

    const std::vector<Matrix> matrices = some(5, shape);
    job.upload(matrices);
    replay();
    job.download();
    Job direct(routine, settings, matrices);
    direct.run();
    expect_right(direct, 4);
    for (Index member = 0; member < job.count; ++member) {
      EXPECT_TRUE(job.bits(member) == direct.bits(member)) << job.describe();
    }
  }
}

class OblongSolver : public Solver {};

TEST_P(OblongSolver, OnTallAndWideMatrices) {
  for (const auto& [m, n] : {Shape{2, 1}, {4, 3}, {9, 1}, {8, 5}, {16, 4}, {17, 16}, {32, 7}, {33, 31}, {50, 20}}) {
    for (int turn = 0; turn < 3; ++turn)
      expect_right(routine, next_settings(), some(7, turn == 1 ? Shape{n, m} : Shape{m, n}));
  }
}

TEST_P(OblongSolver, OnLargeTallAndWideMatrices) {
  for (const auto& [m, n] : {Shape{64, 33}, {97, 8}, {128, 2}, {128, 65}, {129, 5}, {200, 40}}) {
    expect_right(routine, next_settings(), some(5, {m, n}));
    expect_right(routine, next_settings(), some(5, {n, m}));
  }
}

auto in_each_precision(bool only_oblong) {
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < routines().size(); ++i) {
    if (!only_oblong || routines()[i].takes_any_shape()) chosen.push_back(i);
  }
  return testing::Combine(testing::ValuesIn(chosen), testing::Values('s', 'd', 'c', 'z'));
}

std::string name_of(const testing::TestParamInfo<Solver::ParamType>& info) {
  return std::get<1>(info.param) + std::string(routines()[std::get<0>(info.param)].name);
}

INSTANTIATE_TEST_SUITE_P(, Solver, in_each_precision(false), name_of);
INSTANTIATE_TEST_SUITE_P(, OblongSolver, in_each_precision(true), name_of);

}  // namespace
}  // namespace sheaf::test::small
