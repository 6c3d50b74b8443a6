// Inputs on which other libraries' batches have gone wrong.
#include "inputs.hpp"
#include "residuals.hpp"

namespace sheaf::test::small {
namespace {

constexpr std::array<Precision, 4> precisions{{{'s'}, {'d'}, {'c'}, {'z'}}};

const Matrix regular{{1, 2}, {3, 4}};

Matrix filled(Index n, double value) {
  return {n, n, [=](Index, Index) { return value; }};
}

TEST(KnownAnswers, LuOfSingularMembersBetweenRegularOnes) {
  for (const Precision precision : precisions) {
    Job job(routine_named("getrf"), {precision, ""},
            {regular, {{1, 2}, {2, 4}}, filled(2, 0), regular, filled(2, nan<double>)});
    job.run();
    for (const auto& [member, info] : {std::pair{0, 0}, {1, 2}, {2, 1}, {3, 0}})
      EXPECT_EQ(job.after(member).info, info);
    for (const Index member : {0, 3}) {
      EXPECT_LE(norm(job.after(member).a - Matrix{{3, 4}, {1 / 3.0, 2 / 3.0}}), 2 * precision.epsilon());
      EXPECT_EQ(job.after(member).pivots.elements, (std::vector<Number>{2, 2}));
    }
    for (const Number pivot : job.after(4).pivots.elements) EXPECT_TRUE(pivot == 1.0 || pivot == 2.0) << pivot;
  }
}

/// As in LAPACK, the first of equal candidates is the pivot.
TEST(KnownAnswers, LuBreaksTiesTowardsTheTop) {
  for (const Precision precision : precisions) {
    for (const Index n : {2, 4, 8, 16, 32, 64}) {
      // Elimination only doubles the last column, so every candidate is 1 or -1.
      const Matrix a{n, n, [&](Index i, Index j) { return i == j || j == n - 1 ? 1 : i > j ? -1 : 0; }};
      Job job(routine_named("getrf"), {precision, ""}, std::vector(5, a));
      const Matrix pivots = job.run().after(4).pivots;
      for (Index i = 0; i < n; ++i) EXPECT_EQ(pivots(i).real(), i + 1) << job.describe();
    }
  }
}

TEST(KnownAnswers, SvdOfOnes) {
  for (const Precision precision : precisions) {
    for (const char* name : {"gesvd", "gesvdj"}) {
      Job job(routine_named(name), {precision, "AA"}, {filled(32, 1)});
      expect_right(job.run(), 0);
      const Matrix values = job.after(0).values;
      for (Index i = 0; i < 32; ++i) EXPECT_NEAR(values(i).real(), i == 0 ? 32 : 0, 8 * 32 * precision.epsilon());
    }
  }
}

void expect_alike(const Job& job) {
  const std::string first = job.bits(0);
  for (Index member = 1; member < job.count; ++member) {
    ASSERT_TRUE(job.bits(member) == first) << job.describe() << ": member " << member;
  }
}

TEST(LargeBatch, OfOneSystemHasOneSolution) {
  const std::vector<Matrix> matrices(65'536, regular);
  for (const Form form : {Form::strided, Form::pointers}) {
    const Precision precision{form == Form::strided ? 'd' : 's'};
    Job job(routine_named("gesv"), {precision, "N", form}, matrices);
    job.upload(matrices, {2, 1, [](Index i, Index) { return i == 0 ? 3 : 7; }});
    for (const Number x : job.run().after(0).b.elements) EXPECT_NEAR(x.real(), 1, 8 * precision.epsilon());
    expect_alike(job);
  }
}

TEST(LargeBatch, IsNotLimitedByAGridsSecondDimension) {
  const std::vector<Matrix> matrices(65'537, Matrix{{2, 1}, {1, 3}});
  for (const Routine& routine : routines()) {
    if (routine.shares_kernels) continue;
    Job job(routine, {{'s'}, routine.variants[0]}, matrices);
    expect_right(job.run(), 0);
    expect_alike(job);
  }
}

TEST(Workspace, IsOfTheOrderOfTheOperands) {
  for (const Routine& routine : routines()) {
    for (const Index n : {4, 33, 128}) {
      const Job job(routine, {{'d'}, routine.variants[0]}, std::vector(n == 4 ? 1000 : 9, Matrix(n, n)));
      std::size_t bytes = 0;
      ok(rocblas_start_device_memory_size_query(Job::handle()));
      routine.enqueue(job);
      ok(rocblas_stop_device_memory_size_query(Job::handle(), &bytes));
      EXPECT_LE(bytes, 3 * job.bytes()) << job.describe();
    }
  }
}

}  // namespace
}  // namespace sheaf::test::small
