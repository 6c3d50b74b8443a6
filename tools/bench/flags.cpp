#include "bench/flags.hpp"

#include <CLI/CLI.hpp>

namespace sheaf::tools {

void add_routine_flags(CLI::App& app, Request& request) {
  const auto add = [&](const std::string& group, const std::string& help, std::initializer_list<std::string> flags) {
    for (const std::string& names : flags) {
      const auto keep = [&request, flag = names.substr(0, names.find(','))](const std::string& text) {
        request.given[flag] = text;
      };
      app.add_option_function<std::string>(names, keep, help)->group(group)->type_name("");
    }
  };
  app.add_option("-f,--function", request.function, "Such as gemm, axpy_batched or gemm_strided_batched_ex");
  add("Types", "f32_r (default), f64_r, f32_c, f64_c, f16_r, bf16_r, i8_r, i32_r, or h, s, d, c, z",
      {"-r,--precision"});
  add("Types", "The precision by default", {"--a_type", "--b_type", "--c_type", "--d_type", "--compute_type"});
  add("Sizes", "128 by default", {"-m,--sizem", "-n,--sizen", "-k,--sizek,--nrhs"});
  add("Sizes", "32 by default", {"--kl", "--ku"});
  add("Sizes", "128 by default, or the least that will do", {"--lda", "--ldb", "--ldc", "--ldd"});
  add("Sizes", "1 by default", {"--incx", "--incy", "--batch_count,--batch"});
  add("Sizes", "16384 by default, or the least that will do",
      {"--stride_a", "--stride_b", "--stride_c", "--stride_d", "--stride_x", "--stride_y"});
  add("Operands", "1 by default", {"--alpha"});
  add("Operands", "0 by default",
      {"--alphai", "--beta", "--betai", "--algo", "--solution_index", "--flags", "--geam_ex_op"});
  add("Operands", "N (default), T or C", {"--transposeA", "--transposeB"});
  add("Operands", "U (default) or L", {"--uplo"});
  add("Operands", "L (default) or R", {"--side"});
  add("Operands", "N (default) or U", {"--diag"});
  add("Solvers", "-n by default", {"--nb", "--nv", "--nu", "--nc", "--rank"});
  add("Solvers", "The least that will do by default", {"--ldt", "--ldu", "--ldv", "--ldw", "--ldx", "--ldy", "--ldz"});
  add("Solvers", "1 by default", {"--il", "--iu", "--vu", "--k1", "--k2", "--max_sweeps"});
  add("Solvers", "0 by default", {"--vl", "--abstol"});
  add("Solvers", "V (default), N or I", {"--evect"});
  add("Solvers", "A, S, O or N; by default the first that the routine takes",
      {"--left_svect", "--right_svect", "--svect"});
  add("Solvers", "A (default), V or I", {"--erange", "--srange"});
  add("Solvers", "1 (default), 2 or 3", {"--itype"});
  add("Solvers", "F (default) or B", {"--direct"});
  add("Solvers", "C (default) or R", {"--storev"});
  add("Solvers", "B (default) or E", {"--eorder"});
  add("Solvers", "N (default) or A", {"--esort"});
  add("Solvers", "O (default) or I", {"--fast_alg"});
  app.add_flag("--any_stride", request.allows_any_stride, "Keep an output's stride even if its members overlap")
      ->group("Sizes");
  app.add_flag("--outofplace", request.is_out_of_place, "Give gemm_ex a D apart from C, and trmm a C apart from B")
      ->group("Operands");
  app.add_option("--initialization", request.initialization, "rand_int gives whole numbers, and the others fractions")
      ->check(CLI::IsMember({"hpl", "rand_int", "trig_float"}))
      ->group("Operands");
}

void add_run_flags(CLI::App& app, Request& request) {
  const auto counted = [&](const char* names, int& value, int least, const char* help) {
    app.add_option(names, value, help)->check(CLI::Range(least, 1 << 30).description(""))->capture_default_str();
  };
  counted("-i,--iters", request.iterations, 1, "Timed calls");
  counted("-j,--cold_iters", request.cold_iterations, 0, "Calls before those");
  counted("-v,--verify", request.verify, 0, "1 checks the result against the system's BLAS and LAPACK");
  counted("--device", request.device, 0, "The device's number");
  counted("--math_mode", request.math_mode, 0, "For rocblas_set_math_mode");
  counted("--flush_batch_count", request.flush_copies, 1, "Copies of the operands that the calls take turns with");
  app.add_option("--flush_memory_size", request.flush_bytes, "Bytes that those copies should fill");
  app.add_option("--api", request.api, "1 or 3 chooses the _64 routine")->check(CLI::Range(0, 3));
  app.add_option("--workspace", request.workspace, "Bytes of a fixed workspace");
  app.add_flag("--atomics_not_allowed,!--atomics_allowed", request.forbids_atomics, "For rocblas_set_atomics_mode");
  app.add_flag("--HMM", request.uses_managed_memory, "Put the operands in managed memory");
  app.add_flag("--fortran")->description("No effect: the Fortran modules bind the same functions");
  app.add_flag("--log_function_name", request.logs_function, "Add the function to the output");
  app.add_flag("--log_datatype", request.logs_datatype, "Add the types to the output");
}

Request parse_line(Request request, std::vector<std::string> arguments) {
  CLI::App line;
  line.set_help_flag();
  add_routine_flags(line, request);
  add_run_flags(line, request);
  std::ranges::reverse(arguments);
  line.parse(arguments);
  return request;
}

}  // namespace sheaf::tools
