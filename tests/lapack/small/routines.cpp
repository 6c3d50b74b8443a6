#include "routines.hpp"

#include <rocsolver/rocsolver.h>

#include "job.hpp"

namespace sheaf::test::small {
namespace {

constexpr int most_sweeps = 100;

Index fill(const Job& job) { return job.triangle() == 'U' ? rocblas_fill_upper : rocblas_fill_lower; }
Index operation(char letter) {
  return rocblas_operation_none + static_cast<Index>(std::string_view("NTC").find(letter));
}
Index svect(char letter) { return rocblas_svect_all + static_cast<Index>(std::string_view("ASON").find(letter)); }
Index evect(const Job& job) { return job.option(0) == 'V' ? rocblas_evect_original : rocblas_evect_none; }

std::string symmetric(const Job& job, const char* rest) {
  return std::string(job.settings.precision.is_complex() ? "he" : "sy") + rest;
}

void potrf(const Job& x) { x.call("potrf", {fill(x), x.n, x.a, x.info}); }
void posv(const Job& x) { x.call("posv", {fill(x), x.n, x.settings.nrhs, x.a, x.b, x.info}); }
void getrf(const Job& x) { x.call("getrf", {x.m, x.n, x.a, x.pivots, x.info}); }
void getrf_npvt(const Job& x) { x.call("getrf_npvt", {x.m, x.n, x.a, x.info}); }
void gesv(const Job& x) { x.call("gesv", {x.n, x.settings.nrhs, x.a, x.pivots, x.b, x.info}); }
void geqrf(const Job& x) { x.call("geqrf", {x.m, x.n, x.a, x.tau}); }

void potrs(const Job& x) {
  potrf(x);
  x.call("potrs", {fill(x), x.n, x.settings.nrhs, x.a, x.b});
}

void potri(const Job& x) {
  potrf(x);
  x.call("potri", {fill(x), x.n, x.a, x.info});
}

void getrs(const Job& x) {
  getrf(x);
  x.call("getrs", {operation(x.option(0)), x.n, x.settings.nrhs, x.a, x.pivots, x.b});
}

void getri(const Job& x) {
  getrf(x);
  x.call("getri", {x.n, x.a, x.pivots, x.info});
}

void getri_npvt(const Job& x) {
  getrf_npvt(x);
  x.call("getri_npvt", {x.n, x.a, x.info});
}

void getri_outofplace(const Job& x) {
  getrf(x);
  x.call("getri_outofplace", {x.n, x.a, x.pivots, x.b, x.info});
}

void gels(const Job& x) {
  const char op = x.option(0) == 'C' && !x.settings.precision.is_complex() ? 'T' : x.option(0);
  x.call("gels", {operation(op), x.m, x.n, x.settings.nrhs, x.a, x.b, x.info});
}

void syev(const Job& x) { x.call(symmetric(x, "ev"), {evect(x), fill(x), x.n, x.a, x.values, x.scratch, x.info}); }
void syevd(const Job& x) { x.call(symmetric(x, "evd"), {evect(x), fill(x), x.n, x.a, x.values, x.scratch, x.info}); }
void syevdj(const Job& x) { x.call(symmetric(x, "evdj"), {evect(x), fill(x), x.n, x.a, x.values, x.info}); }

void syevj(const Job& x) {
  x.call(symmetric(x, "evj"),
         {rocblas_esort_ascending, evect(x), fill(x), x.n, x.a, x.residual, most_sweeps, x.sweeps, x.values, x.info});
}

void gesvd(const Job& x) {
  x.call("gesvd", {svect(x.option(0)), svect(x.option(1)), x.m, x.n, x.a, x.values, x.u, x.v, x.scratch,
                   rocblas_outofplace, x.info});
}

void gesvdj(const Job& x) {
  x.call("gesvdj", {svect(x.option(0)), svect(x.option(1)), x.m, x.n, x.a, x.residual, most_sweeps, x.sweeps, x.values,
                    x.u, x.v, x.info});
}

}  // namespace

const std::vector<Routine>& routines() {
  using enum Task;
  using enum Input;
  static const std::vector<Routine> all{
      {"potrf", cholesky, definite, {"L", "U"}, potrf, true},
      {"potrs", solve, definite, {"NL", "NU"}, potrs},
      {"posv", solve, definite, {"NL", "NU"}, posv, true, true},
      {"potri", invert, definite, {"L", "U"}, potri},
      {"getrf", lu, general, {""}, getrf, true},
      {"getrf_npvt", lu, unpivoted, {""}, getrf_npvt, true},
      {"getrs", solve, general, {"N", "T", "C"}, getrs},
      {"gesv", solve, general, {"N"}, gesv, true, true},
      {"getri", invert, general, {""}, getri, true},
      {"getri_npvt", invert, unpivoted, {""}, getri_npvt, false, true},
      {"getri_outofplace", invert, general, {""}, getri_outofplace, true, true},
      {"geqrf", qr, general, {""}, geqrf},
      {"gels", least_squares, general, {"N", "C"}, gels, true, true},
      {"syevd", eigen, hermitian, {"VL", "VU", "NL", "NU"}, syevd},
      {"syev", eigen, hermitian, {"VU", "VL", "NU", "NL"}, syev, false, true},
      {"syevj", eigen, hermitian, {"VL", "NU", "VU", "NL"}, syevj, false, true},
      {"syevdj", eigen, hermitian, {"VU", "NL", "VL", "NU"}, syevdj, false, true},
      {"gesvd", svd, general, {"AA", "SS", "OS", "SO", "AS", "NN", "SA", "ON", "OA", "NO", "AN"}, gesvd},
      {"gesvdj", svd, general, {"AA", "SS", "NN", "SN", "NA"}, gesvdj, false, true}};
  return all;
}

const Routine& routine_named(std::string_view name) { return *std::ranges::find(routines(), name, &Routine::name); }

}  // namespace sheaf::test::small
