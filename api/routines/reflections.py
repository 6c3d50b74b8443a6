"""Householder reflections: making them, reducing matrices with them, and multiplying by their products."""

from dataclasses import replace

from api.routines.arguments import SIDE, TRANS, UPLO, K, M, N, bounded, is_, lapack_option
from api.routines.arrays import fixed, matrix, triangle, vector
from api.routines.lapack_operands import (
    ADJOINT,
    GENERAL,
    LEAST,
    NOT_ZERO,
    ORDER,
    POSITIVE,
    SQUARE,
    STOREV,
    entries,
    forwarded,
    lapack,
    reals,
    single,
)

DIRECT = lapack_option("direct")
BY_COLUMNS = is_(STOREV, "C")
TAU = entries("tau", "k", "in")
TARGET = matrix("C", "m", "n").written()

VECT = f"letter({BY_COLUMNS} ? 'Q' : 'P')"
FINISH = "queried(Of::elements); info()"


def by_storev(columns: str, rows: str) -> str:
    return f"pick({BY_COLUMNS}, {columns}, {rows})"


# One reflection, and one block of them.

LACGV = single(
    lapack(
        "lacgv",
        (N, replace(vector("x").written(), step_rule=NOT_ZERO)),
        "lapack::lacgv<T>(context, n, x)",
        precisions="c z",
    )
)
LARFG = single(
    forwarded(
        "larfg",
        (
            *(N, fixed("alpha", "pick((n > 0), 1, 0)")),
            *(replace(vector("x", "n - 1").written(), step_rule=POSITIVE), fixed("tau", "pick((n > 0), 1, 0)", "out")),
        ),
        "n; alpha; x; tau",
        "n",
    )
)
LARF = single(
    lapack(
        "larf",
        (
            *(SIDE, M, N, replace(vector("x", ORDER), step_rule=NOT_ZERO)),
            *(fixed("alpha", f"pick(({ORDER} > 0), 1, 0)", "in"), GENERAL),
        ),
        "lapack::larf<T>(context, side, m, n, x, alpha.first, A)",
        "4 * m * n",
    )
)
LARFT = single(
    forwarded(
        "larft",
        (
            *(DIRECT, STOREV, N, bounded(K, "1", "pick((n > 0), n, k)")),
            *(matrix("V", by_storev("n", "k"), by_storev("k", "n")), TAU, matrix("T", "k", "k").output()),
        ),
        "direct; storev; n; k; V; tau; T",
        "n",
    )
)
LARFB = single(
    forwarded(
        "larfb",
        (
            *(SIDE, TRANS, DIRECT, STOREV, M, N, bounded(K, "1", f"pick(all(m, n), {ORDER}, k)")),
            *(matrix("V", by_storev(ORDER, "k"), by_storev("k", ORDER)), matrix("T", "k", "k"), GENERAL),
        ),
        """side; trans; direct; storev; m; n; k; V; T; A;
        work(Of::elements, pick(side, n, m) * k); integer(pick(side, n, m))""",
        "m, n",
        "4 * m * n * k",
    )
)

# Reductions to two and to three diagonals.

GEBRD = forwarded(
    "gebrd",
    (M, N, GENERAL, reals("D", LEAST), reals("E", f"{LEAST} - 1"), entries("tauq", LEAST), entries("taup", LEAST)),
    f"m; n; A; D; E; tauq; taup; {FINISH}",
    "m, n",
    "4 * min(m, n) * min(m, n) * (max(m, n) - min(m, n) / 3)",
)
LABRD = single(
    forwarded(
        "labrd",
        (
            *(M, N, bounded(K, most=LEAST), GENERAL, reals("D", "k"), reals("E", "k")),
            *(
                entries("tauq", "k"),
                entries("taup", "k"),
                matrix("X", "m", "k").output(),
                matrix("Y", "n", "k").output(),
            ),
        ),
        "m; n; k; A; D; E; tauq; taup; X; Y",
        "k",
    )
)
SYTRD = forwarded(
    "sytrd",
    (UPLO, N, triangle("A").written(), reals("D", "n"), reals("E", "n - 1"), entries("tau", "n - 1")),
    f"uplo; n; A; D; E; tau; {FINISH}",
    "n",
    "4 * n * n * n / 3",
)
LATRD = single(
    forwarded(
        "latrd",
        (
            *(UPLO, N, bounded(K, most="n"), triangle("A").written()),
            *(reals("E", "n - 1"), entries("tau", "n - 1"), matrix("W", "n", "k").output()),
        ),
        "uplo; n; k; A; E; tau; W",
        "k",
    )
)

# Forming a product of reflections.

FORMING_FLOPS = "4 * m * n * k - 2 * (m + n) * k * k + 4 * k * k * k / 3"
TALL = (M, bounded(N, most="m"), bounded(K, most="n"), GENERAL, TAU)
WIDE = (M, bounded(N, least="m"), bounded(K, most="m"), GENERAL, TAU)

ORGQR = single(lapack("orgqr", TALL, "lapack::orgqr<T>(context, m, n, k, A, tau, count)", FORMING_FLOPS))
ORGQL = single(forwarded("orgql", TALL, f"m; n; k; A; tau; {FINISH}", "m, n", FORMING_FLOPS))
ORGLQ = single(forwarded("orglq", WIDE, f"m; n; k; A; tau; {FINISH}", "m, n", FORMING_FLOPS))
ORGBR = single(
    forwarded(
        "orgbr",
        (
            *(STOREV, M, bounded(N, by_storev("0", "m"), by_storev("m", "INT64_MAX"))),
            bounded(K, most=f"pick((m == n), INT64_MAX, {LEAST})"),
            *(GENERAL, entries("tau", f"min({by_storev('m', 'n')}, k)", "in")),
        ),
        f"{VECT}; m; n; k; A; tau; {FINISH}",
        "m, n",
    )
)
ORGTR = single(
    forwarded(
        "orgtr",
        (UPLO, N, SQUARE.written(), entries("tau", "n - 1", "in")),
        f"uplo; n; A; tau; {FINISH}",
        "n",
        "4 * n * n * n / 3",
    )
)

# Multiplying by one.

PRODUCT_FLOPS = "4 * m * n * k - 2 * pick(side, n, m) * k * k"
PRODUCT = (SIDE, ADJOINT, M, N, bounded(K, most=ORDER))
PRODUCT_STEPS = f"side; trans; m; n; k; A; tau; C; {FINISH}"
IN_COLUMNS = (*PRODUCT, matrix("A", ORDER, "k"), TAU, TARGET)
REFLECTIONS = f"min({ORDER}, k)"

ORMQR = single(
    lapack(
        "ormqr",
        IN_COLUMNS,
        "lapack::ormqr<T>(context, side, {trans != Op::none, m, n, k, A, tau, C, count})",
        PRODUCT_FLOPS,
    )
)
ORMQL = single(forwarded("ormql", IN_COLUMNS, PRODUCT_STEPS, "m, n, k", PRODUCT_FLOPS))
ORMLQ = single(
    forwarded("ormlq", (*PRODUCT, matrix("A", "k", ORDER), TAU, TARGET), PRODUCT_STEPS, "m, n, k", PRODUCT_FLOPS)
)
ORMBR = single(
    forwarded(
        "ormbr",
        (
            *(STOREV, SIDE, ADJOINT, M, N, K),
            matrix("A", by_storev(ORDER, REFLECTIONS), by_storev(REFLECTIONS, ORDER)),
            *(entries("tau", REFLECTIONS, "in"), TARGET),
        ),
        f"{VECT}; {PRODUCT_STEPS}",
        "m, n, k",
    )
)
ORMTR = single(
    forwarded(
        "ormtr",
        (SIDE, UPLO, ADJOINT, M, N, triangle("A", ORDER), entries("tau", f"{ORDER} - 1", "in"), TARGET),
        f"side; uplo; trans; m; n; A; tau; C; {FINISH}",
        f"m, n, {ORDER} - 1",
        f"2 * m * n * {ORDER}",
    )
)
