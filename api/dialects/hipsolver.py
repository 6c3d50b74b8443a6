"""hipSOLVER, in its regular spelling and in the one that follows cuSOLVER's. Its handle is rocBLAS's."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from api.dialects import checks, hipblas, hipblas_enums, hipsolver_enums, hipsolver_routines, rocsolver
from api.dialects.blas import handle
from api.dialects.dialect import Dialect, Meanings, camel_case, meanings
from api.dialects.spelling import functions
from api.model import COMPLEX_TYPES, Function, Library, plain
from api.routines.arguments import FIRST_VALUES, LAPACK_OPTIONS, word_of
from api.routines.routine import Form


def naming(stem: str, form: Form) -> str:
    """gesv and gels name a second precision, and only gesvda says that its batch is strided."""
    name = camel_case(stem, Form.BATCHED if form is Form.STRIDED and "gesvda" not in stem else form)
    return name[0] + name if re.fullmatch(".ge(sv|ls)", name) else name


def enumerators() -> dict[str, Meanings]:
    sides = meanings(hipblas_enums.ENUMS, "hipblasSideMode_t", FIRST_VALUES["side"], "LEFT RIGHT")
    storages = meanings(hipblas_enums.ENUMS, "hipblasSideMode_t", word_of("storev", "C"), "LEFT RIGHT")
    modes = meanings(hipsolver_enums.ENUMS, "hipsolverEigMode_t")["hipsolverEigMode_t"]
    return {
        **sides,
        **meanings(hipblas_enums.ENUMS, "hipblasFillMode_t", FIRST_VALUES["triangle"], "UPPER LOWER"),
        **meanings(hipsolver_enums.ENUMS, "hipsolverEigType_t", word_of("eform", "1")),
        **meanings(hipsolver_enums.ENUMS, "hipsolverEigRange_t", word_of("erange", "A")),
        "hipsolverSideMode_t": storages["hipblasSideMode_t"],
        "hipsolverEigMode_t": tuple((value, word_of("evect", "NV"[index])) for value, index in modes),
        "signed char": tuple((ord(letter), word_of("svect", letter)) for letter in LAPACK_OPTIONS["svect"][1]),
        "hipDataType": hipblas.datatypes()["hipDataType"],
    }


REGULAR = Dialect(
    prefix="hipsolver",
    naming=naming,
    handle="hipsolverHandle_t",
    status="hipsolverStatus_t",
    types={
        **COMPLEX_TYPES["hip"],
        "integer": "int",
        "stride": "long long",
        "operation": "hipblasOperation_t",
        "triangle": "hipblasFillMode_t",
        "side": "hipblasSideMode_t",
        "storev": "hipsolverSideMode_t",  # The same type under another name, since its values mean something else.
        "svect": "signed char",
        "evect": "hipsolverEigMode_t",
        "eform": "hipsolverEigType_t",
        "erange": "hipsolverEigRange_t",
        "datatype": "hipDataType",
    },
    entries=tuple(hipsolver_routines.entries(is_dn=False)),
    enumerators=enumerators(),
    rules={"hipDataType": "check_element_type(call, at)"},
    checks=checks.by_kind,
    by_reference="info bytes tau nev unused_nev",
    forwards_to=rocsolver.DIALECT,
)
DN = replace(REGULAR, prefix="hipsolverDn", entries=tuple(hipsolver_routines.entries(is_dn=True)), has_fortran=False)
DN_64 = replace(DN, types={**DN.types, "integer": "int64_t"}, entries=tuple(hipsolver_routines.wide_entries()))


def handles(dialect: Dialect) -> Iterator[Function]:
    declare = partial(handle, module="" if dialect.has_fortran else None)
    yield declare(f"{dialect.prefix}Create(hipsolverHandle_t& handle)", "abi::create_blas_handle")
    yield declare(f"{dialect.prefix}Destroy(hipsolverHandle_t handle)", "abi::destroy_blas_handle")
    for verb, star in (("Set", ""), ("Get", "&")):
        declaration = f"{dialect.prefix}{verb}Stream(hipsolverHandle_t handle, hipStream_t{star} streamId)"
        yield declare(declaration, f"abi::{verb.lower()}_blas_stream")


def jacobi_settings(dialect: Dialect) -> Iterator[Function]:
    declare = partial(plain, family="settings", module="" if dialect.has_fortran else None)
    for method in ("syevj", "gesvdj"):
        name = f"{method.title()}Info"
        info, start = f"hipsolver{name}_t", f"{dialect.prefix}X{method}"
        yield declare(f"{dialect.prefix}Create{name}({info}& info)", 'abi::create_settings("info", info)')
        yield declare(f"{dialect.prefix}Destroy{name}({info} info)", 'abi::destroy_settings("info", info)')
        yield declare(f"{start}SetMaxSweeps({info} info, int max_sweeps)", "abi::set_max_sweeps")
        yield declare(f"{start}SetSortEig({info} info, int sort_eig)", "abi::set_without_effect")
        yield declare(f"{start}SetTolerance({info} info, double tolerance)", "abi::set_without_effect")
        for what, ctype, result in (("Residual", "double", "residual"), ("Sweeps", "int", "executed_sweeps")):
            yield declare(
                f"{start}Get{what}(hipsolverHandle_t handle, {info} info, {ctype}& {result})",
                f'abi::get_jacobi_result(handle, info, "{result}", {result})',
            )


def dn_params() -> Iterator[Function]:
    declare = partial(plain, family="settings", module=None)
    yield declare("hipsolverDnCreateParams(hipsolverDnParams_t& params)", 'abi::create_settings("params", params)')
    yield declare("hipsolverDnDestroyParams(hipsolverDnParams_t params)", 'abi::destroy_settings("params", params)')
    yield declare(
        "hipsolverDnSetAdvOptions(hipsolverDnParams_t params, hipsolverDnFunction_t func, hipsolverAlgMode_t alg)",
        "abi::set_advanced_options",
    )


HIPSOLVER = Library(
    name="hipsolver",
    title="hipSOLVER",
    header="hipsolver/hipsolver.h",
    includes=("hipsolver/hipsolver_options.h",),
    status="hipsolverStatus_t",
    statuses=hipblas.STATUSES,
    refusal="HIPSOLVER_STATUS_INVALID_VALUE",
    module="hipfort_hipsolver",
    module_uses=(("hipfort_hipsolver", ("hipfort_hipsolver_enums",)),),
    enums=hipsolver_enums.ENUMS,
    fortran_enums=hipsolver_enums.FORTRAN_ONLY,
    handles=(
        *((f"hipsolver{name}_t", "void*") for name in ("Handle", "GesvdjInfo", "SyevjInfo", "DnParams")),
        ("hipsolverDnHandle_t", "hipsolverHandle_t"),
    ),
    fortran_types=(("signed char", "character(kind=c_char)"), ("hipsolverSideMode_t", "integer(c_int)")),
    version=(
        ("hipsolverVersionMajor", 2),
        ("hipsolverVersionMinor", 2),
        ("hipsolverVersionPatch", 0),
        ("hipsolverVersionTweak", 0),
    ),
    left_out=(
        "Missing: the sparse solvers, Sp and Rf. Only the regular spelling has Fortran, as in hipfort. Each family runs"
        " where rocSOLVER's does."
    ),
    functions=(
        *(each for dialect in (REGULAR, DN) for each in (*handles(dialect), *jacobi_settings(dialect))),
        *dn_params(),
        *(each for dialect in (REGULAR, DN, DN_64) for each in functions(dialect)),
    ),
)
