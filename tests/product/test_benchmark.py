"""That the benchmark runs, checks and reports. No time is compared with anything."""

import csv
import gzip
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from programs import BUILD, SOURCE, run

BENCHMARK = BUILD / "bin/sheaf-benchmark"

# The square of [1 1 0; 1 0 0; 0 0 1] takes 6 products.
MATRIX = "%%MatrixMarket matrix coordinate real symmetric\n% a comment\n3 3 3\n1 1 1.0\n2 1 1.0\n3 3 1.0\n"


class Benchmark(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.work = Path(folder.name)

    def flops(self, *arguments):
        run(BENCHMARK, "--csv", self.work / "times.csv", *arguments, SHEAF_BACKEND="cpu")
        with (self.work / "times.csv").open() as file:
            return [float(row["flops"]) for row in csv.DictReader(file) if row["contestant"] == "Sheaf"]

    def square(self, contents):
        (self.work / "a, b.mtx").write_bytes(contents)
        return ("spgemm", "--only", "mtx", "--matrices", self.work / "a, b.mtx")

    def test_one_case_of_each_dense_workload(self):
        cases = "T95 .* direct float|^21 of 128x128x128 float|of length 1500|MRG32K3A normal float"
        self.assertEqual(len(self.flops("legendre", "gemm", "asum", "random", "--only", cases)), 4)

    def test_shapes_fills_each_batch_and_times_the_slowest_again(self):
        flops = self.flops("shapes", "--only", "^(1x1x2|64x64x64) float")
        floats = 192 * 2**20 // 4
        for found, expected in zip(sorted(flops), (floats // 5 * 4, floats // 3 * 128), strict=True):
            self.assertAlmostEqual(found / expected, 1, places=4)
        with (self.work / "times.csv").open() as file:
            slowest, _, again = csv.DictReader(file)
        self.assertEqual((again["case"], again["contestant"]), (slowest["case"], "Sheaf after a rest"))

    def test_lengths_fills_each_batch_and_counts_its_pointers(self):
        flops = self.flops("lengths", "--only", "^i?s.* of length 3$")
        # The bytes of a member of asum, nrm2, iamax, dot and axpy: behind pointers, and strided.
        members = (24, 24, 24, 44, 52, 16, 16, 16, 28, 36)
        for found, size in zip(flops, members, strict=True):
            self.assertAlmostEqual(found / 3 * size / 2**27, 1, places=4)

    def test_one_case_of_the_routines(self):
        self.assertEqual(self.flops("batches", "latency", "--only", "^ddot$|calls"), [2 * 32 * 1e4, 128e6])
        self.assertEqual(len(self.flops("batches", "--only", "^sgetr[fs]$")), 2)

    def test_one_case_of_each_solver(self):
        flops = self.flops("solvers", "--only", "order 16 double")
        for found, expected in zip(flops, (8192 / 3, 8192 * 2 / 3, 8192 * 4 / 3, 1024 * 9), strict=True):
            self.assertAlmostEqual(found / 16**3 / expected, 1, places=4)
        self.assertEqual(len(self.flops("large-solvers", "--only", "potrf 1 of order 2000 float")), 1)

    def test_scaling_takes_one_thread_and_ten_times_the_size(self):
        report = run(BENCHMARK, "scaling", "--only", "legendre", "--csv", self.work / "times.csv", SHEAF_BACKEND="cpu")
        with (self.work / "times.csv").open() as file:
            usual, alone, large = csv.DictReader(file)
        self.assertEqual((alone["contestant"], alone["flops"]), ("Sheaf on one thread", usual["flops"]))
        self.assertAlmostEqual(float(large["flops"]) / float(usual["flops"]), 10, places=3)
        # Each thread packs a block of A, which is larger with more fields.
        usual_memory, large_memory = map(float, report.split()[-2:])
        self.assertTrue(0 < usual_memory < large_memory, report)

    def test_the_chart_places_each_case_by_its_best_peer(self):
        rows = [
            "workload,case,contestant,seconds",
            "asum,<a>,Sheaf,1",
            "asum,<a>,x,8",
            "asum,<a>,y,4",
            "asum,<a>,z (beside),2",
            "asum,b,Sheaf,1",
        ]
        (self.work / "times.csv").write_text("\n".join([*rows, "gemm,c,Sheaf,2", "gemm,c,x,2"]))
        chart = ElementTree.fromstring(run(sys.executable, SOURCE / "bench/chart.py", self.work / "times.csv", "A & B"))
        ticks = {label.text: float(label.get("x")) for label in chart.iterfind(".//{*}text")}
        dots = {dot[0].text: float(dot.get("cx")) for dot in chart.iterfind(".//{*}circle")}
        self.assertEqual(dots, {"<a>": ticks["4"], "c": ticks["1"]})

    def test_matrix_files_as_they_are_saved(self):
        windows = "\ufeff" + MATRIX.upper().replace(" ", "\t").replace("\n", "\r\n").rstrip()
        for contents in (MATRIX.encode(), gzip.compress(MATRIX.encode()), windows.encode()):
            self.assertEqual(self.flops(*self.square(contents)), [12])

    def test_a_bad_matrix_file_is_named_with_its_line(self):
        for text, complaint in (
            (MATRIX.replace("3 3 1.0", "4 3 1.0"), "line 6: a row and a column inside the matrix"),
            (MATRIX.replace("3 3 3", "3 3 4"), "line 6: the file ends before its last entry"),
            (MATRIX.replace("\n", "\r"), "line 1: the lines end in a carriage return alone"),
        ):
            self.assertIn(f"a, b.mtx, {complaint}", run(BENCHMARK, *self.square(text.encode()), status=1))
