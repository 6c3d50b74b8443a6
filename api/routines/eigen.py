"""Hermitian eigenproblems: standard, generalised and tridiagonal.

LAPACK and its ports name these after their methods. Here one operation serves them all, and they differ only in their
arguments. It needs no E, tolerance or limit of sweeps.
"""

from dataclasses import replace

from api.routines.arguments import UPLO, N, bounded, is_, lapack_option, number, output, real
from api.routines.arrays import matrix, triangle
from api.routines.lapack_operands import INFO, SQUARE, forwarded, integers, lapack, per_member, reals, single
from api.routines.routine import Argument, Routine, Word

EVECT = lapack_option("evect", accepted="VN")
ERANGE = lapack_option("erange")
ITYPE = lapack_option("itype", "eform")
ABSTOL = real("abstol")
METRIC = triangle("B")
VECTORS = is_(EVECT, "V")

# What a Jacobi method is told, and reports. Both results are zero.
JACOBI: tuple[Argument, ...] = (
    ABSTOL,
    per_member("residual", "R"),
    bounded(number("max_sweeps", flag="--max_sweeps"), "1"),
    per_member("n_sweeps"),
)
NO_SWEEPS = "lapack::clear(context, residual, count); lapack::clear(context, n_sweeps, count)"


def bounds(option: Word, values: str) -> tuple[Word, Word, Word, Word]:
    """Those of a part of a spectrum that has so many values."""
    last = replace(number("iu", flag="--iu"), rule=f"check_selection(call, at_{option.name}, {values})")
    return real("vl"), real("vu"), number("il", flag="--il"), last


def most_selected(option: Word, values: str) -> str:
    return f"pick({is_(option, 'I')}, iu - il + 1, {values})"


def hermitian(
    method: str,
    rest: tuple[Argument, ...],
    operation: str = "{}",
    *,
    values: str = "W",
    vectors: str = "A",
    subset: str = "",
) -> tuple[Routine, Routine]:
    """The standard problem and the generalised one. `rest` follows their matrices, and `operation` is around theirs."""
    options: tuple[Argument, ...] = (EVECT, *[ERANGE] * bool(subset), UPLO, N, SQUARE.written())
    problem = f"{{uplo, n, A.read_only(), {values}, only_if({VECTORS}, {vectors}), info, count}}"
    selected = f", {{selection(call, at_erange, n), {subset}}}" * bool(subset)

    def routine(stem: str, arguments: tuple[Argument, ...], metric: str) -> Routine:
        call = f"lapack::eigen<T>(context, {problem}, {metric}{selected})"
        return lapack(stem + method, (*arguments, *rest, INFO), operation.replace("{}", call))

    return routine("syev", options, "{}"), routine(
        "sygv", (ITYPE, *options, METRIC.written()), "{pencil(call, at_itype), B}"
    )


W = reals("W", "n")
RANGE = bounds(ERANGE, "n")
Z = matrix("Z", f"pick({VECTORS}, n, 0)", most_selected(ERANGE, "n")).output()
NEV = per_member("nev")

SYEV, SYGV = hermitian("", (reals("D", "n"), reals("E", "n")), values="D")
SYEVDJ, SYGVDJ = hermitian("dj", (reals("D", "n"),), values="D")
_UNSORTED_SYEVJ, SYGVJ = hermitian("j", (*JACOBI, W), f"{{}}; {NO_SWEEPS}")
SYEVJ = replace(_UNSORTED_SYEVJ, arguments=(lapack_option("esort"), *_UNSORTED_SYEVJ.arguments))
SYEVX, SYGVX = hermitian(
    "x",
    (*RANGE, ABSTOL, NEV, W, Z, integers("ifail", f"pick({VECTORS}, n, 0)")),
    vectors="Z",
    subset=f"nev, only_if({VECTORS}, ifail)",
)
SYEVDX, SYGVDX = hermitian("dx", (*RANGE, NEV, W, Z), vectors="Z", subset="nev, {}")
# The vectors replace A, and their number comes to the host.
SYEVDX_IN_PLACE, SYGVDX_IN_PLACE = map(
    single,
    hermitian(
        "dx",
        (*RANGE, output("nev", "int"), W),
        "count_on_host(context, nev, [&](int* found) { {}; })",
        subset="found, {}",
    ),
)

SYGST = lapack(
    "sygst",
    (ITYPE, UPLO, N, triangle("A").written(), METRIC),
    "lapack::sygst<T>(context, pencil(call, at_itype), uplo, n, A, B, count)",
    "n * n * n",
)

# Tridiagonal matrices.

COMPZ = lapack_option("evect")
DIAGONALS = (reals("D", "n", "in"), reals("E", "n - 1", "in"))
CHANGED_DIAGONALS = (DIAGONALS[0].written(), DIAGONALS[1].written())
_ORDER = f"pick({is_(COMPZ, 'N')}, 0, n)"
WITH_VECTORS: tuple[Argument, ...] = (COMPZ, N, *CHANGED_DIAGONALS, matrix("C", _ORDER, "n").written(), INFO)

STERF = single(forwarded("sterf", (N, *CHANGED_DIAGONALS, INFO), "n; D!; E!; info(info)", "n", precisions="s d"))
STEQR = single(forwarded("steqr", WITH_VECTORS, "evect; n; D!; E!; C; work(Of::reals, 2 * n); info(info)", "n"))
STEDC = single(
    forwarded(
        "stedc",
        WITH_VECTORS,
        f"""evect; n; D!; E!; C; queried(Of::elements, 4 * n * {_ORDER});
        queried(Of::reals_if_complex, 4 * n * {_ORDER}); queried(Of::ints); info(info)""",
        "n",
    )
)
STEBZ = single(
    forwarded(
        "stebz",
        (
            *(ERANGE, lapack_option("eorder"), N, *RANGE, ABSTOL, *DIAGONALS),
            *(NEV, per_member("nsplit"), W, integers("iblock", "n"), integers("isplit", "n"), INFO),
        ),
        """erange; eorder; n; vl; vu; il; iu; abstol; D!; E!; nev; nsplit; W; iblock; isplit;
        work(Of::reals, 4 * n); work(Of::ints, 3 * n); info(info)""",
        "n",
        precisions="s d",
    )
)
# Only the device knows how many values and vectors there are, so the description has the first.
STEIN = single(
    lapack(
        "stein",
        (
            *(N, *DIAGONALS, replace(NEV, access="in"), reals("W", "pick((n > 0), 1, 0)", "in")),
            *(integers("iblock", "n", "in"), integers("isplit", "n", "in")),
            *(matrix("Z", "n", "1").output(), integers("ifail", "n"), INFO),
        ),
        "lapack::stein<T>(context, n, D.first, E.first, {nev, W.first, iblock.first, isplit.first}, "
        "Z, ifail.first, info)",
    )
)
