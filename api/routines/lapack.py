"""Factorisations, and the solves and inverses that use them."""

from dataclasses import replace

from api.routines.arguments import DIAG, NRHS, TRANS, UPLO, M, N, bounded, datatype, number, size
from api.routines.arrays import fixed, matrix, triangle
from api.routines.lapack_operands import (
    ADJOINT,
    GENERAL,
    INFO,
    LEAST,
    NOT_ZERO,
    SQUARE,
    back_to_back,
    compared,
    entries,
    forwarded,
    integers,
    lapack,
    of_any_width,
    per_member,
    single,
)

PIVOTS = integers("ipiv", "n", "in")
RIGHT_SIDES = matrix("B", "n", "nrhs")
SOLUTIONS = matrix("X", "n", "nrhs").output()
TRIANGLE = triangle("A")

LU_FLOPS = "min(m, n) * min(m, n) * (max(m, n) - min(m, n) / 3)"
QR_FLOPS = f"2 * {LU_FLOPS}"
SOLVE_FLOPS = "2 * n * n * nrhs"

# LU. Null pivots mean that there are none.

GETRF = lapack(
    "getrf",
    (M, N, GENERAL, of_any_width(integers("ipiv", LEAST)), of_any_width(INFO)),
    "lapack::getrf<T>(context, m, n, A, ipiv, info, count)",
    LU_FLOPS,
)
GETRS = lapack(
    "getrs",
    (TRANS, N, NRHS, SQUARE, of_any_width(PIVOTS), RIGHT_SIDES.written()),
    "lapack::getrs<T>(context, trans, n, nrhs, A, ipiv, B, count)",
    SOLVE_FLOPS,
)
GESV = lapack(
    "gesv",
    (N, NRHS, SQUARE.written(), PIVOTS.output(), RIGHT_SIDES.written(), INFO),
    "lapack::gesv<T>(context, n, nrhs, A, ipiv, B.read_only(), B, info, count)",
    f"2 * n * n * n / 3 + {SOLVE_FLOPS}",
)
GESV_OUT_OF_PLACE = replace(
    lapack(
        "gesv",
        (N, NRHS, SQUARE.written(), PIVOTS.output(), RIGHT_SIDES, SOLUTIONS, INFO),
        "lapack::gesv<T>(context, n, nrhs, A, ipiv, B, X, info, count)",
        GESV.flops,
    ),
    in_place="B X",
)
GETRI = lapack(
    "getri",
    (N, SQUARE.written(), PIVOTS, INFO),
    "lapack::getri<T>(context, n, A, ipiv, info, count)",
    "4 * n * n * n / 3",
)
GETRI_OUT_OF_PLACE = lapack(
    "getri_outofplace",
    (N, SQUARE, PIVOTS, matrix("C", "n", "n").output(), INFO),
    "lapack::getri<T>(context, n, A, ipiv, C, info, count)",
    GETRI.flops,
)
LASWP = single(
    lapack(
        "laswp",
        (
            N,
            matrix("A", "k2", "n").written(),  # The pivots may name rows past these.
            bounded(number("k1", flag="--k1"), "1"),
            bounded(number("k2", flag="--k2"), "k1"),
            integers("ipiv", "k1 + (k2 - k1) * max(incx, -incx)", "in"),
            replace(number("incx", flag="--incx"), rule=NOT_ZERO),
        ),
        "lapack::laswp<T>(context, n, A, k1 - 1, k2, ipiv.first + (k1 - 1), incx)",
    )
)

# The same with the type as an argument.

ANY_GETRF = replace(
    lapack(
        "getrf",
        (
            *(M, N, GENERAL.typed_by("a_type", "-r"), of_any_width(integers("ipiv", LEAST))),
            *(datatype("compute_type", "--compute_type"), replace(INFO, view="Integers")),
        ),
        """with_element_type(call, at_a_type, at_compute_type, [&]<class Element>(Element) {
        lapack::getrf(context, m, n, typed<Element>(A), ipiv, info, count); })""",
        LU_FLOPS,
        precisions="",
    ),
    type_flags="",
)
ANY_GETRS = replace(
    lapack(
        "getrs",
        (
            *(TRANS, N, NRHS, SQUARE.typed_by("a_type", "-r"), of_any_width(PIVOTS)),
            RIGHT_SIDES.written().typed_by("b_type", "--b_type"),
        ),
        """with_element_type(call, at_a_type, at_b_type, [&]<class Element>(Element) {
        lapack::getrs(context, trans, n, nrhs, typed<const Element>(A), ipiv, typed<Element>(B), count); })""",
        SOLVE_FLOPS,
        precisions="",
    ),
    type_flags="",
)

# Cholesky, and triangles.

POTRF = compared(
    lapack(
        "potrf",
        (UPLO, N, TRIANGLE.written(), INFO),
        "lapack::potrf<T>(context, uplo, n, A, info, count)",
        "n * n * n / 3",
    )
)
POTRS = lapack(
    "potrs",
    (UPLO, N, NRHS, TRIANGLE, RIGHT_SIDES.written()),
    "lapack::potrs<T>(context, uplo, n, nrhs, A, B, count)",
    SOLVE_FLOPS,
)
POSV = lapack(
    "posv",
    (UPLO, N, NRHS, TRIANGLE.written(), RIGHT_SIDES.written(), INFO),
    "lapack::posv<T>(context, uplo, n, nrhs, A, B, info, count)",
    f"n * n * n / 3 + {SOLVE_FLOPS}",
)
POTRI = lapack(
    "potri",
    (UPLO, N, TRIANGLE.written(), INFO),
    "lapack::potri<T>(context, uplo, n, A, info, count)",
    "2 * n * n * n / 3",
)
TRTRI = replace(
    lapack(
        "trtri",
        (UPLO, DIAG, N, TRIANGLE.written(), INFO),
        "lapack::trtri<T>(context, uplo, diag, n, A, info, count)",
        "n * n * n / 3",
    ),
    bench_name="trtri_inplace",  # BLAS has a trtri too.
)
LAUUM = single(
    lapack("lauum", (UPLO, N, TRIANGLE.written()), "lapack::lauum<T>(context, uplo, n, A, count)", "n * n * n / 3")
)

# Symmetric matrices that are not definite.

SYTRF = forwarded(
    "sytrf",
    (UPLO, N, TRIANGLE.written(), PIVOTS.output(), INFO),
    "uplo; n; A!; ipiv; queried(Of::elements); info(info)",
    "n",
    "n * n * n / 3",
)
LASYF = single(
    forwarded(
        "lasyf",
        (UPLO, N, bounded(size("nb"), most="n"), per_member("kb"), TRIANGLE.written(), PIVOTS.output(), INFO),
        "uplo; n; nb; kb; A!; ipiv; work(Of::elements, n * nb); integer(n); info(info)",
        "nb > 1 || nb * n == 1",  # With room for one column of several, LAPACK factorises none and then leaves ipiv.
    )
)

# QR, and least squares.

GEQRF = lapack(
    "geqrf", (M, N, GENERAL, entries("tau", LEAST)), "lapack::geqrf<T>(context, m, n, A, tau, count)", QR_FLOPS
)
GELQF, GEQLF, GERQF = (
    forwarded(
        name, (M, N, GENERAL, entries("tau", LEAST)), "m; n; A; tau; queried(Of::elements); info()", "m, n", QR_FLOPS
    )
    for name in ("gelqf", "geqlf", "gerqf")
)
GELS = lapack(
    "gels",
    (ADJOINT, M, N, NRHS, GENERAL, matrix("B", "max(m, n)", "nrhs").written(), INFO),
    "lapack::gels<T>(context, {trans, m, n, nrhs, A, B, info, count})",
    f"{QR_FLOPS} + 4 * m * n * nrhs",
)
GELS_OUT_OF_PLACE = replace(
    lapack(
        "gels",
        (M, N, NRHS, GENERAL, matrix("B", "m", "nrhs").written(), SOLUTIONS, INFO),
        "lapack::gels<T>(context, {Op::none, m, n, nrhs, A, B, info, count}, X)",
        GELS.flops,
    ),
    in_place="B X",
)

# As a BLAS library has them: the pivots of a batch lie back to back, and its tau are listed like its matrices.

SQUARE_GETRF = compared(
    back_to_back(
        lapack(
            "getrf",
            (N, SQUARE.written(), PIVOTS.output(), INFO),
            "lapack::getrf<T>(context, n, n, A, ipiv, info, count)",
            "2 * n * n * n / 3",
        )
    )
)
PACKED_GETRS = compared(back_to_back(GETRS))
PACKED_GETRI = replace(compared(back_to_back(GETRI_OUT_OF_PLACE)), name="getri", bench_name=GETRI_OUT_OF_PLACE.name)
LISTED_GEQRF = compared(
    lapack("geqrf", (M, N, GENERAL, fixed("ipiv", LEAST, "out")), GEQRF.operation.replace("tau", "ipiv"), QR_FLOPS)
)
COMPARED_GELS = compared(GELS)
