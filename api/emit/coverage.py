"""The manual's list of what is exported."""

from collections.abc import Iterator

from api.emit import NOTICE, Files
from api.model import Library
from api.table import LIBRARIES

INTRODUCTION = f"""\
# Coverage

<!-- {NOTICE} `make coverage` writes it. -->

These are all the functions that Sheaf declares and exports. Any other function of ROCm 6.2 is missing: a program that
calls it fails to compile or link, never at run time. hipFFT is missing as a whole. Every enumerator of the HIP runtime,
rocBLAS, hipBLAS and hipSPARSE is declared.
"""


def files() -> Files:
    sections = (line for library in LIBRARIES for line in _section(library))
    yield "docs/coverage.md", "\n".join([INTRODUCTION, *sections])


def _section(library: Library) -> Iterator[str]:
    yield f"## {library.title}\n"
    yield f"`<{library.header}>`" + (f", Fortran module `{library.module}`.\n" if library.module else ".\n")
    if library.left_out:
        yield library.left_out + "\n"
    yield "| Family | Functions |\n|---|---|"
    for family in dict.fromkeys(function.family for function in library.functions):
        names = ", ".join(f"`{function.name}`" for function in library.functions if function.family == family)
        yield f"| {family} | {names} |"
    yield ""
