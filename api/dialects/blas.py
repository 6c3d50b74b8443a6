"""What rocBLAS and hipBLAS spell alike: the settings of a handle, and transfers."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial

from api.dialects.dialect import Twin
from api.model import Function, plain
from api.routines import level1, level2, level3, mixed
from api.routines.routine import Routine

ROUTINES = (*level1.ROUTINES, *level2.ROUTINES, *level3.ROUTINES, *mixed.ROUTINES)
WIDE = Twin("_64", {"integer": "int64_t"})

handle = partial(plain, family="handles")
about = partial(plain, family="versions and statuses")


def wide_twin(routine: Routine) -> tuple[Twin, ...]:
    """Those of level 3, apart from trsm's, came with ROCm 6.3."""
    return () if routine.title in ("trtri", "geam_ex", "trsm_ex") else (WIDE,)


def transfers(name: Callable[[str], str], integer: str, module: str | None) -> Iterator[Function]:
    """set and get, of vectors and matrices. `name` spells such as set_vector_async."""
    for verb, shape, is_async in itertools.product(("set", "get"), ("vector", "matrix"), (0, 1)):
        params = {
            "vector": "{0} n, {0} elem_size, const void* x, {0} incx, void* y, {0} incy",
            "matrix": "{0} rows, {0} cols, {0} elem_size, const void* A, {0} lda, void* B, {0} ldb",
        }[shape].format(integer)
        declaration = f"{name(f'{verb}_{shape}' + '_async' * is_async)}({params}{', hipStream_t stream' * is_async})"
        yield plain(declaration, f"abi::transfer_{shape}<abi::to_{verb}>", family="transfers", module=module)


def setting(
    name: Callable[[str], str], handle_type: str, field: str, parameter: str, what: str = ""
) -> Iterator[Function]:
    """`name` spells such as set_stream. `what` is the end of the name, if that is not the field."""
    ctype, argument = parameter.split()
    for verb, star in (("set", ""), ("get", "&" if field == "stream" else "*")):
        declaration = f"{name(f'{verb}_{what or field}')}({handle_type} handle, {ctype}{star} {argument})"
        yield handle(declaration, f"abi::{verb}_blas_{field}")


def modules(library: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    name = f"hipfort_{library}"
    return (
        (name, (f"{name}_enums", f"{name}_auxiliary")),
        (f"{name}_auxiliary", (f"{name}_enums",)),
    )
