import os
import re
import unittest

from programs import BUILD, run

LEGENDRE = BUILD / "bin/sheaf-legendre"

ON_RANKS = BUILD / "bin/sheaf-legendre-mpi"
# Open MPI's permission to run as root, and with more ranks than cores.
OPEN_MPI = {"OMPI_ALLOW_RUN_AS_ROOT": 1, "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1, "OMPI_MCA_rmaps_base_oversubscribe": 1}


def errors(*arguments):
    return errors_in(run(LEGENDRE, *arguments))


def errors_in(output):
    assert f"back end {os.environ['SHEAF_BACKEND']}" in output
    return [float(number) for number in re.findall(r"round-trip error (\S+)", output)]


class Examples(unittest.TestCase):
    def test_short_examples_print_their_results(self):
        expected = {
            "batched_gemm": "last product, by rows: 5000 6000 7000 8000\n",
            "batched_asum": "sums:  3.0  7.0 11.0\n",
            "sparse_product": "entries of the square: 1 8 9\n",
        }
        for name, output in expected.items():
            for language in ("fortran", "cpp"):
                self.assertEqual(run(BUILD / f"bin/{name}_{language}"), output)

    @unittest.skipUnless(os.environ["SHEAF_BACKEND"] == "cpu", "one back end shows it")
    def test_checked_mode_finds_nothing_in_the_examples(self):
        for program in [*BUILD.glob("bin/*_fortran"), *BUILD.glob("bin/*_cpp"), *BUILD.glob("bin/*_fft")]:
            self.assertEqual(run(program, SHEAF_CHECK=1), run(program), program.name)
        self.assertNotIn("never freed", run(LEGENDRE, 31, 2, SHEAF_CHECK=1))

    def test_the_fft_example(self):
        self.assertEqual(run(BUILD / "bin/rows_fft"), "means: 1 2.5\n")

    @unittest.skipUnless(os.environ["SHEAF_BACKEND"] == "cuda", "it needs a GPU")
    def test_a_cuda_program_calls_hicblas_with_its_own_memory_and_stream(self):
        lines = "{0}, batched: 7 10 15 22 67 78 91 106\n{0}, grouped: 22 28 49 56 56 64\n"
        self.assertEqual(run(BUILD / "bin/hicblas_cuda"), lines.format("single") + lines.format("double"))

    @unittest.skipUnless(ON_RANKS.exists(), "MPI was not found")
    def test_several_ranks_give_the_answer_of_one(self):
        for ranks, *size in ((2, 95, 3), (3, 80, 1), (3, 1, 1)):
            output = run("mpirun", "-n", ranks, ON_RANKS, *size, OMP_NUM_THREADS=1, **OPEN_MPI)
            self.assertEqual(errors_in(output), errors(*size))

    @unittest.skipUnless(ON_RANKS.exists(), "MPI was not found")
    def test_ranks_take_their_threads_from_their_affinity_masks(self):
        rank = ("env", "-u", "OMP_NUM_THREADS", "taskset", "-c", min(os.sched_getaffinity(0)), ON_RANKS, 15, 1)
        self.assertIn("2 ranks with 2 threads", run("mpirun", "-n", 2, "--bind-to", "none", *rank, **OPEN_MPI))

    def test_the_reduced_grid_costs_accuracy_but_stays_within_the_limits(self):
        double, single = errors()
        self.assertTrue(1e-13 < double < 1e-10, double)
        self.assertTrue(1e-8 < single < 1e-5, single)

    def test_it_finds_the_known_harmonic_and_times_each_stage(self):
        output = run(LEGENDRE, 95, 5)
        double, single = map(float, re.findall(r"known harmonic's error (\S+),", output))
        self.assertTrue(0 < double < 1e-14 and 1e-9 < single < 1e-6, output)
        stages = re.findall(r"(Legendre|transposition|Fourier)\D+ \d+\.\d\d +\d+\.\d\d\n", output)
        self.assertEqual(stages, ["Legendre", "transposition", "Fourier", "Fourier", "transposition", "Legendre"])

    def test_all_latitudes_leave_only_rounding(self):
        self.assertTrue(0 < errors("--all-latitudes")[0] < 1e-13)

    def test_other_sizes(self):
        for size in (("1", "1"), ("2", "3"), ("31", "12"), ("--all-latitudes", "80", "1")):
            self.assertLess(errors(*size)[0], 1e-13)
        self.assertLess(errors("79", "1")[0], 1e-10)

    def test_bad_arguments_are_named(self):
        self.assertIn('TRUNCATION is "T159"', run(LEGENDRE, "T159", status=2))
        self.assertIn('FIELDS is "0"', run(LEGENDRE, "79", "0", status=2))
        self.assertIn("too many arguments", run(LEGENDRE, "1", "2", "3", status=2))
