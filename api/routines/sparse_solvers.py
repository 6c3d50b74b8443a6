"""The triangular solves, the incomplete factorisations and the banded solvers."""

from collections.abc import Iterator
from dataclasses import replace

from api.routines.arguments import NRHS, TRANS_A, TRANS_B, M, N, number, output, size
from api.routines.arrays import results
from api.routines.routine import Argument, Routine, by_name
from api.routines.sparse_operands import (
    ALPHA,
    BASE,
    DIRECTION,
    FOUR,
    INFO,
    SQUARE,
    Csr,
    dense,
    line,
    scalar_if,
    sparse,
)


def sweeps(form: str) -> Iterator[Routine]:
    """In BSR, m counts blocks."""
    has_blocks = form == "bsr"
    a, rows = Csr("A", "m", "m", block=SQUARE if has_blocks else None), "m * block_dim" if has_blocks else "m"
    shape: tuple[Argument, ...] = (*(DIRECTION, SQUARE) * has_blocks, M, a, INFO)

    def kept(name: str) -> str:
        return f"info.use(sparse::Solver::{form}{name})"

    yield sparse(f"{form}sv_analysis", FOUR, (TRANS_A, *shape), f"{kept('sv')}.analyse_solve(context, transA, A)")
    yield sparse(
        f"{form}sv_solve",
        FOUR,
        (TRANS_A, *shape, ALPHA, line("b", rows), line("x", rows, "out")),
        f"{kept('sv')}.solve(context, transA, Op::none, alpha, A, as_column(b), as_column(x), x.values.type)",
        in_place="b x",
    )
    b = dense("B", rows, "nrhs", op="transB")
    sides: tuple[Argument, ...] = (TRANS_A, TRANS_B, NRHS, *shape)
    analyse = f"{kept('sm')}.analyse_solve(context, transA, A)"
    yield sparse(f"{form}sm_analysis", FOUR, sides if has_blocks else (*sides, ALPHA, b), analyse)
    x = "X" if has_blocks else "B"
    yield sparse(
        f"{form}sm_solve",
        FOUR,
        (*sides, ALPHA, *((b, dense("X", rows, "nrhs", "out", "transB")) if has_blocks else (b.written(),))),
        f"{kept('sm')}.solve(context, transA, transB, alpha, A, B, {x}.after(transB), B.values.type)",
        in_place="B X",
    )
    written = tuple(replace(a, values="in_out") if each is a else each for each in shape)
    for name, method in (("ilu0", "incomplete_lu"), ("ic0", "incomplete_cholesky")):
        yield sparse(f"{form}{name}_analysis", FOUR, shape, f"{kept(name)}.analyse_factorisation(context, A)")
        yield sparse(f"{form}{name}", FOUR, written, f"{kept(name)}.{method}(context, A, info.pivots)")


def pivots() -> Iterator[Routine]:
    arguments: tuple[Argument, ...] = (INFO, results("int", "position"))
    report = "info.report_pivot(context, sparse::Pivot::{}, position)"
    yield sparse("zero_pivot", "", arguments, f"return pivot_outcome({report.format('zero')})")
    yield sparse("singular_pivot", "", arguments, report.format("singular"))

    # The tolerance has the precision's real type, or is always a double.
    is_on = "enable_boost != 0"
    for name, tolerance, kind in (
        ("boost", scalar_if("tol", is_on, "R"), "sparse_type(call.type(at_tol))"),
        ("double_boost", scalar_if("tol", is_on, "double", "sizeof(double)"), "sparse::ValueType::real64"),
    ):
        operation = f"""info.pivots.set_boost(context, {{tol, {kind}}},
            {{{is_on} ? boost_val : nullptr, sparse_type(call.type(at_boost_val))}})"""
        yield sparse(name, FOUR, (INFO, number("enable_boost"), tolerance, scalar_if("boost_val", is_on)), operation)


def iterative_lu() -> Iterator[Routine]:
    """Sheaf computes at once the factors to which ROCm's iteration converges."""
    a, iterations = Csr("A", "m", "m", properties="{.base = base}"), output("iterations", "int")
    analyse = "return pivot_outcome(sparse::incomplete_lu(context, A, {}))"
    yield sparse("csritilu0_preprocess", "", (M, BASE, a.pattern()), analyse)
    arguments = (M, BASE, a, line("factors", "nnzA", "out"), iterations)
    operation = """const bool is_singular = sparse::incomplete_lu(context, A, factors.values);
        *iterations = 0; return pivot_outcome(is_singular)"""
    yield sparse("csritilu0_compute", FOUR, arguments, operation)
    yield sparse("csritilu0_history", FOUR, (iterations,), "*iterations = 0")


def banded_solvers() -> Iterator[Routine]:
    def solve(systems: str, count: str, diagonals: str, sides: str, must_pivot: str) -> str:
        listed = ", ".join(f"{each}.values" for each in diagonals.split())
        return (
            f"sparse::solve_bands(context, sparse::Systems::{systems}, m, {count}, {{{listed}}}, {sides}, {must_pivot})"
        )

    three, count = "dl d du", size("count")
    arguments: tuple[Argument, ...] = (
        M,
        N,
        *(replace(line(each, "m"), columns="n") for each in three.split()),
        dense("B", "m", "n", "in_out"),
    )
    for name, must_pivot in (("gtsv", "true"), ("gtsv_no_pivot", "false")):
        yield sparse(name, FOUR, arguments, solve("one_matrix", "n", three, "B.values, ldb", must_pivot))

    spaced = [
        replace(line(each, "m"), layout="general(m, count, stride)", columns="count", spaced_by="stride")
        for each in (*three.split(), "x")
    ]
    operation = solve("strided", "count", three, "x.values, stride", "false")
    yield sparse("gtsv_strided", FOUR, (M, count, size("stride"), *spaced[:-1], spaced[-1].written()), operation)

    for name, diagonals in (("gtsv_interleaved", three), ("gpsv_interleaved", "ds dl d du dw")):
        lines = (line(each, "m * count", "in_out") for each in (*diagonals.split(), "x"))
        arrays = (replace(each, layout="general(count, m, stride)") for each in lines)
        operation = solve("interleaved", "count", diagonals, "x.values, stride", "true")
        yield sparse(name, FOUR, (M, count, size("stride"), *arrays), operation)


SOLVERS = by_name(*sweeps("csr"), *sweeps("bsr"), *pivots(), *iterative_lu(), *banded_solvers())
