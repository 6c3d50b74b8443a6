"""rocSOLVER. Its handle, types and statuses are rocBLAS's, and it takes a routine's arguments in their own order."""

from collections.abc import Iterator
from dataclasses import replace

from api.dialects import blas, checks, rocblas, rocsolver_enums
from api.dialects.dialect import Entry
from api.dialects.spelling import functions
from api.model import Function, Library
from api.routines import eigen, lapack, reflections, svd
from api.routines.arguments import LAPACK_OPTIONS
from api.routines.lapack_operands import is_forwarded
from api.routines.routine import Routine

# Each routine, with the names that it has beside its own. Most of those are LAPACK's for an unblocked algorithm.
ROUTINES = (
    (lapack.GETRF, "getf2 getrf_npvt getf2_npvt"),
    (lapack.GETRS, ""),
    (lapack.GESV, ""),
    (lapack.GETRI, "getri_npvt"),
    (lapack.GETRI_OUT_OF_PLACE, "getri_npvt_outofplace"),
    (lapack.LASWP, ""),
    (lapack.POTRF, "potf2"),
    *((each, "") for each in (lapack.POTRS, lapack.POSV, lapack.POTRI, lapack.TRTRI, lapack.LAUUM)),
    (lapack.SYTRF, "sytf2"),
    (lapack.LASYF, ""),
    (lapack.GEQRF, "geqr2"),
    (lapack.GELQF, "gelq2"),
    (lapack.GEQLF, "geql2"),
    (lapack.GERQF, "gerq2"),
    (lapack.GELS, ""),
    *((each, "") for each in (reflections.LACGV, reflections.LARFG, reflections.LARF)),
    *((each, "") for each in (reflections.LARFT, reflections.LARFB, reflections.LABRD, reflections.LATRD)),
    (reflections.GEBRD, "gebd2"),
    (reflections.SYTRD, "sytd2"),
    (reflections.ORGQR, "org2r"),
    (reflections.ORGQL, "org2l"),
    (reflections.ORGLQ, "orgl2"),
    (reflections.ORMQR, "orm2r"),
    (reflections.ORMQL, "orm2l"),
    (reflections.ORMLQ, "orml2"),
    *((each, "") for each in (reflections.ORGBR, reflections.ORGTR, reflections.ORMBR, reflections.ORMTR)),
    (eigen.SYEV, "syevd"),
    *((each, "") for each in (eigen.SYEVDJ, eigen.SYEVJ, eigen.SYEVX, eigen.SYEVDX)),
    (eigen.SYGV, "sygvd"),
    *((each, "") for each in (eigen.SYGVDJ, eigen.SYGVJ, eigen.SYGVX, eigen.SYGVDX)),
    (eigen.SYGST, "sygs2"),
    *((each, "") for each in (eigen.STERF, eigen.STEQR, eigen.STEDC, eigen.STEBZ, eigen.STEIN)),
    *((each, "") for each in (svd.GESVD, svd.GESVDJ, svd.GESVDX, svd.BDSQR, svd.BDSVDX)),
)

CONST = {lapack.GETRS: "ipiv", lapack.LASWP: "ipiv", reflections.LARF: "alpha"}  # No other array is.
UNTYPED = {lapack.LASYF: "kb", reflections.LATRD: "W"}
STRIDES = {"ipiv": "P", "tau": "P", "taup": "P", "tauq": "Q", "ifail": "F", **{name: name for name in "ABCDESUVWZ"}}


def entry(routine: Routine, name: str) -> Entry:
    lacks = dict.fromkeys(("ipiv", "stride_ipiv"), "0") if "npvt" in name else {}
    words = [word.name for word in routine.words if word.kind and word.name not in lacks]
    tau = "ipiv:tau" if name.startswith(("ge", "or")) else "tau"
    return Entry(
        routine,
        name,
        parameters=" ".join(tau if word == "tau" else word for word in words),
        lacks=lacks,
        twins=(blas.WIDE,) * (routine in (lapack.GETRF, lapack.GETRS)),
        mutable=" ".join(word for word in words if word != CONST.get(routine)),
        by_reference="tau" * (tau == "tau"),
        untyped=UNTYPED.get(routine, ""),
    )


DIALECT = replace(
    rocblas.DIALECT,
    prefix="rocsolver_",
    types={**rocblas.DIALECT.types, "int": "rocblas_int", **{kind: f"rocblas_{kind}" for kind in LAPACK_OPTIONS}},
    entries=tuple(entry(routine, name) for routine, others in ROUTINES for name in (routine.name, *others.split())),
    checks=checks.by_kind,
    by_reference="info alpha",
    keywords=(("", " ".join(f"stride_{array}:stride{letter}" for array, letter in STRIDES.items())),),
)


def old_names() -> Iterator[Function]:
    """rocSOLVER's deprecated names for some of rocBLAS's functions."""
    named = "rocsolver_{}".format
    yield blas.handle("rocsolver_create_handle(rocsolver_handle& handle)", "abi::create_blas_handle")
    yield blas.handle("rocsolver_destroy_handle(rocsolver_handle handle)", "abi::destroy_blas_handle")
    yield from blas.setting(named, "rocsolver_handle", "stream", "hipStream_t stream")
    yield from (each for each in blas.transfers(named, "rocsolver_int", "") if not each.name.endswith("async"))


def titles(routines: list[Routine]) -> str:
    return ", ".join(each.title for each in DIALECT.entries if each.routine in routines)


# src/cuda/vendor/cusolver.cpp calls these.
IN_CUSOLVER = [
    *(lapack.SYTRF, reflections.GEBRD, reflections.SYTRD),
    *(reflections.ORGBR, reflections.ORGTR, reflections.ORMTR),
]
ON_HOST = [
    *(routine for routine, _ in ROUTINES if is_forwarded(routine) and routine not in IN_CUSOLVER),
    *(eigen.STEIN, svd.BDSVDX),
]

LEFT_OUT = f"""\
Missing: the sparse and block tridiagonal solvers, and rocSOLVER's own log.

Some families are not Sheaf's own. On the CPU the system's LAPACK runs them, and on a GPU this does:

| On a GPU | Families |
|---|---|
| cuSOLVER | {titles(IN_CUSOLVER)}; the eigenproblems and SVDs past order 128 |
| LAPACK, on a copy in host memory | {titles(ON_HOST)}; gebrd and gebd2 with m < n; orgtr with lda > n |"""

ROCSOLVER = Library(
    name="rocsolver",
    title="rocSOLVER",
    header="rocsolver/rocsolver.h",
    includes=("rocblas/rocblas.h",),
    status="rocblas_status",
    refusal="4",  # rocblas_status_invalid_size. As in hipfort, the module does not pass on rocBLAS's enumerators.
    module="hipfort_rocsolver",
    module_uses=(("hipfort_rocsolver", ("hipfort_rocsolver_enums",)),),
    enums=rocsolver_enums.ENUMS,
    enum_tag="{}_",
    handles=(
        ("rocsolver_handle", "rocblas_handle"),
        ("rocsolver_int", "rocblas_int"),
        ("rocsolver_status", "rocblas_status"),
    ),
    fortran_types=(("rocsolver_int", "integer(c_int)"),),
    version=(
        ("ROCSOLVER_VERSION_MAJOR", 3),
        ("ROCSOLVER_VERSION_MINOR", 26),
        ("ROCSOLVER_VERSION_PATCH", 0),
        ("ROCSOLVER_VERSION_TWEAK", 0),
    ),
    left_out=LEFT_OUT,
    functions=(*old_names(), *rocblas.version_functions("rocsolver"), *functions(DIALECT)),
)
