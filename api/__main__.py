"""Writes everything that is generated from the table: `python3 -m api FOLDER`."""

import argparse
from pathlib import Path

from api.emit import catalogue, coverage, entry_points, fortran_modules, headers, random_kernels, steps


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m api", description=__doc__)
    parser.add_argument("folder", type=Path)
    folder: Path = parser.parse_args().folder
    for emitter in (headers, random_kernels, entry_points, steps, catalogue, fortran_modules, coverage):
        for name, text in emitter.files():
            path = folder / name
            # An unchanged file keeps its date, so that only what a change touches is rebuilt.
            if not path.exists() or path.read_text(encoding="utf-8") != text:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")


main()
