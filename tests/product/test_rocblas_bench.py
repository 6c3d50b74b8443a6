import csv
import gzip
import re
import shlex
import tempfile
import unittest
from pathlib import Path

from programs import BUILD, run

SHEAF = BUILD / "bin/sheaf"
BENCH = BUILD / "bin/rocblas-bench"
ONCE = ("-i", 1, "-j", 0)


def table(output):
    return list(csv.DictReader(output.splitlines()))


class OneCall(unittest.TestCase):
    def test_prints_the_arguments_and_the_rates(self):
        output = run(
            BENCH,
            *[
                "-f",
                "gemm",
                "-r",
                "z",
                "--transposeB",
                "T",
                "-m",
                "40",
                "--sizen",
                "50",
                "-k",
                "6",
                "--alpha",
                "2",
                "--alphai",
                "-1",
                "--lda",
                "41",
            ],
        )
        names, values = output.splitlines()
        self.assertEqual(names, "transA,transB,M,N,K,alpha,lda,ldb,beta,ldc,rocblas-Gflops,us")
        self.assertTrue(values.startswith("N,T,40,50,6,(2: -1),41,128,0,128,"), values)
        (row,) = table(output)
        self.assertAlmostEqual(float(row["rocblas-Gflops"]) * float(row["us"]) / (8 * 40 * 50 * 6e-3), 1, 4)

    def test_verifies(self):
        line = "bench -f axpy_strided_batched -r d -n 999 --incx -2 --batch_count 3 --api 1 -v 1 --log_function_name"
        (row,) = table(run(SHEAF, *line.split(), "--log_datatype", "--HMM", "--flush_batch_count", 3))
        self.assertEqual((row["function"], row["a_type"], row["stride_x"]), ("axpy_strided_batched", "f64_r", "16384"))
        self.assertLess(float(row["norm_error_1"]), 1e-15)
        self.assertAlmostEqual(float(row["rocblas-GB/s"]) * float(row["us"]) / (3 * 999 * 24e-3), 1, 4)

    def test_a_solver_takes_its_options_and_is_judged_by_residuals(self):
        line = "bench -f gesvdx_batched -r z -m 30 -n 20 --srange I --iu 3 --left_svect N --batch_count 2 -v 1"
        (row,) = table(run(SHEAF, *line.split(), *ONCE))
        self.assertEqual([row[key] for key in ("left_svect", "right_svect", "lda", "ldv")], ["N", "S", "30", "3"])
        self.assertTrue(0 < float(row["norm_error_1"]) < 1e-14)
        (row,) = table(run(SHEAF, *["bench", "-f", "getrf", "-m", "9", "-n", "5", "-v", "1"], *ONCE))
        self.assertEqual((row["M"], row["N"]), ("9", "5"))

    def test_a_mistake_is_named(self):
        for line, cause in {
            "-f gem": 'no function "gem"',
            "-f gemm -r f33_r": '-r is "f33_r"',
            "-f hemm -r s": "hemm does not exist for these types",
            "-f gemm -m ten": '-m is "ten"',
            "-f gemm -m 3000000000": "past 32 bits",
            "--api 1 -f axpy -n 4611686018427387905 --incx 4": "too large for any machine",
            "--api 1 -f axpy -n 3 --incx -9223372036854775808": "too large for any machine",
            "--api 1 -f axpy -n 1099511627777 --incx 16777216": "the operands are too large",
            "--api 1 -f tpsv -n 6074001000": "the operands are too large",
            "--api 1 -f gemv -m 2 -n 100000000000000": "there is no room for",
            "-f gemm --transposeA X": "one of the letters NTC",
            "-f gemm --lda 3": "rocblas_sgemm: lda is 3, but A has 128 rows",
            "-f trsv -n -4": "n is -4",
            "-f gemm_ex --a_type u8_r": "type u8_r",
            "-f gemm_ex --a_type f16_r": "combination of types",
            "-f trmv --workspace 64": "needs a workspace of at least 512 bytes",
            "--yaml cases.yaml": "give --replay a bench log",
            "-m 4": "name a function",
        }.items():
            self.assertIn(cause, run(BENCH, *line.split(), status=1), line)


class Logs(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.log = self.folder / "bench log.txt"

    def test_a_line_of_the_log_runs_as_it_stands(self):
        flags = "-f gemm_batched_ex -r h --compute_type s -m 3 --batch_count 2 --atomics_not_allowed"
        line = run(BENCH, *flags.split(), *ONCE, ROCBLAS_LAYER=2).splitlines()[0]
        again = run(*shlex.split(line), cwd=BENCH.parent, ROCBLAS_LAYER=2)
        self.assertEqual(again.splitlines()[:12], [line] * 12)

    def test_the_log_of_every_routine_replays(self):
        settings = {"ROCBLAS_LAYER": 2, "ROCBLAS_LOG_BENCH_PATH": self.log}
        run(BUILD / "bin/sheaf-tests", "--gtest_filter=*BlasValues.InEverySpelling*", **settings)
        lines = self.log.read_text().splitlines()
        rows = table(run(SHEAF, "bench", "--replay", self.log, *ONCE, **settings))
        self.assertEqual(sum(int(row["calls"]) for row in rows), len(lines))
        self.assertEqual({"./rocblas-bench " + row["arguments"] for row in rows}, set(lines))
        self.assertEqual(self.log.read_text().splitlines(), lines)
        totals = [float(row["total-us"]) for row in rows]
        self.assertEqual(totals, sorted(totals, reverse=True))

    def test_the_profile_counts_alike_calls(self):
        line = "-f gemm --transposeB T -m 4 -n 5 -k 6 --lda 4 --ldb 5 --ldc 4 --beta 0.3"
        run(BENCH, *line.split(), ROCBLAS_LAYER=4, ROCBLAS_LOG_PROFILE_PATH=self.log)
        self.assertEqual(
            self.log.read_text(),
            "- { rocblas_function: \"rocblas_sgemm\", atomics_mode: atomics_allowed, transA: 'N', transB: 'T',"
            " M: 4, N: 5, K: 6, alpha: 1.0, lda: 4, ldb: 5, beta: 2.0, ldc: 4, call_count: 12 }\n",
        )

    def test_a_log_as_people_save_it(self):
        line = "./rocblas-bench -f dot -r f32_r -n 5"
        self.log.write_bytes(
            f"\ufeff{line}\r\nstep 1\r\n\r\n[1,0]<stderr>:{line}\r\n{line.replace(' ', chr(9))}".encode()
        )
        (row,) = table(run(SHEAF, "bench", "--replay", self.log))
        self.assertEqual((row["percent"], row["calls"], row["arguments"]), ("100.0", "3", "-f dot -r f32_r -n 5"))
        for end in ("\n", "\r\n", "\r"):
            self.log.write_bytes(end.join([line, "", line, "./rocblas-bench -f none", ""]).encode())
            output = run(SHEAF, "bench", "--replay", self.log, status=1)
            self.assertIn("log.txt, line 4", output)
            self.assertRegex(output, r"100.0,[^,]*,2,")
        self.log.write_bytes(line.encode("utf-16"))
        self.assertIn("may be UTF-16", run(SHEAF, "bench", "--replay", self.log, status=1))
        self.log.write_bytes(gzip.compress(line.encode()))
        self.assertIn("is compressed with gzip", run(SHEAF, "bench", "--replay", self.log, status=1))
        self.log.write_text("rocblas_sdot,5\n")
        self.assertIn("ROCBLAS_LAYER=2", run(SHEAF, "bench", "--replay", self.log, status=1))
        self.assertIn("No such file", run(SHEAF, "bench", "--replay", self.folder / "none", status=1))

    def test_a_bad_line_is_reported_and_stays_text(self):
        self.log.write_text("./rocblas-bench -f dot; touch made\n./rocblas-bench -f asum\n./rocblas-bench -f $(ls)\n")
        output = run(SHEAF, "bench", "--replay", self.log, status=1, cwd=self.folder)
        self.assertEqual(sorted(re.findall(r"log.txt, line (\d)", output)), ["1", "3"])
        self.assertIn('no function "$(ls)"', output)
        self.assertRegex(output, r"100.0,.*,-f asum\n")
        self.assertFalse((self.folder / "made").exists())
