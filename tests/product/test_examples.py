import os
import re
import unittest

from programs import BUILD, run

LEGENDRE = BUILD / "bin/sheaf-legendre"


def errors(*arguments):
    output = run(LEGENDRE, *arguments)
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

    def test_the_reduced_grid_costs_accuracy_but_stays_within_the_limits(self):
        double, single = errors()
        self.assertTrue(1e-13 < double < 1e-10, double)
        self.assertTrue(1e-8 < single < 1e-5, single)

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
