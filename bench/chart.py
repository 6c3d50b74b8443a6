"""Draws the benchmark's CSV as an SVG chart, with a dot for each case: python3 bench/chart.py CSV TITLE >chart.svg."""

import argparse
import csv
import math
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path

NAMES = {
    "legendre": "Legendre transform",
    "fourier": "Ragged FFT",
    "transform": "Spectral transform",
    "fft": "Uniform FFT",
    "gemm": "Batched GEMM",
    "thin": "Thin shapes",
    "asum": "Batched asum",
    "solvers": "Batched solvers",
    "large-solvers": "Large solvers",
    "spgemm": "Sparse product",
    "spgemm-reuse": "Repeated product",
    "spsv": "Sparse solve",
    "bsrmv": "Blocks times vector",
    "random": "Random numbers",
}
LEFT, TOP, OCTAVE, ROW = 150, 44, 88, 40
INK, FAINT, DOT = "#24292f", "#d0d7de", "#0969da"


def ratios(path: Path) -> dict[str, dict[str, float]]:
    """For each workload and case that has a peer, the best peer's time over Sheaf's."""
    times: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            if not row["contestant"].endswith(" (beside)"):
                times[row["workload"], row["case"]][row["contestant"]] = float(row["seconds"])
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for (workload, case), contestants in times.items():
        own = contestants.pop("Sheaf")
        if contestants:
            found[workload][case] = min(contestants.values()) / own
    return found


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{INK}">{escape(words)}</text>'


def chart(title: str, workloads: dict[str, dict[str, float]]) -> Iterator[str]:
    octaves = [math.log2(ratio) for cases in workloads.values() for ratio in cases.values()]
    low, high = math.floor(min(0, *octaves)), math.ceil(max(1, *octaves))
    width, bottom = LEFT + (high - low) * OCTAVE + 30, TOP + len(workloads) * ROW
    yield f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 50}" font-family="sans-serif">'
    yield '<rect width="100%" height="100%" fill="white"/><g font-size="13">'
    yield text(width / 2, 24, title, "middle")
    for octave in range(low, high + 1):
        x = LEFT + (octave - low) * OCTAVE
        yield f'<line x1="{x}" x2="{x}" y1="{TOP}" y2="{bottom}" stroke="{FAINT if octave else INK}"/>'
        yield text(x, bottom + 18, f"{2.0**octave:g}", "middle")
    yield text((LEFT + width - 30) / 2, bottom + 38, "The best peer's time over Sheaf's, for each case", "middle")
    for row, (workload, cases) in enumerate(workloads.items()):
        y = TOP + row * ROW + ROW // 2
        yield text(LEFT - 12, y + 4, NAMES.get(workload, workload), "end")
        for index, (case, ratio) in enumerate(cases.items()):
            place = f'cx="{LEFT + (math.log2(ratio) - low) * OCTAVE:.1f}" cy="{y + 5 * (index % 5 - 2)}"'
            yield f'<circle {place} r="4" fill="{DOT}" opacity="0.6"><title>{escape(case)}</title></circle>'
    yield "</g></svg>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path, help="what sheaf-benchmark --csv wrote")
    parser.add_argument("title")
    arguments = parser.parse_args()
    try:
        workloads = ratios(arguments.csv)
    except OSError as error:
        parser.error(str(error))
    except (KeyError, TypeError, ValueError) as error:
        parser.error(f"{arguments.csv} is not as sheaf-benchmark --csv writes it: {error!r}")
    if not workloads:
        parser.error(f"no case in {arguments.csv} has a peer")
    print("\n".join(chart(arguments.title, workloads)))


main()
