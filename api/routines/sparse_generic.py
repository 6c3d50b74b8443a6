"""The sparse routines that take descriptors, whose types are known only at run time."""

from collections.abc import Iterator
from dataclasses import replace

from api.routines.arguments import TRANS_A, TRANS_B, output, scalar, view
from api.routines.arrays import results
from api.routines.routine import Argument, Routine, Word, by_name
from api.routines.sparse_operands import (
    buffer,
    dense_matrix,
    dense_vector,
    opaque,
    scalar_if,
    sparse,
    sparse_matrix,
    sparse_vector,
    use,
    value_type,
)

ALPHA, BETA, TYPE = scalar("alpha", "compute_type"), scalar("beta", "compute_type"), value_type("compute_type")
A, OPS = sparse_matrix("A"), (TRANS_A, TRANS_B)


def generic(name: str, arguments: tuple[Argument, ...], operation: str) -> Routine:
    return sparse(name, "", arguments, operation)


def vectors() -> Iterator[Routine]:
    def like_x(name: str) -> Word:
        return scalar_if(name, "", "void", "sparse::size_of(x.values.type)")

    x, y = sparse_vector("x"), dense_vector("y", "in_out")
    exchange = "sparse::exchange(context, Transfer::{}, x, y{})"
    yield generic("axpby", (like_x("alpha"), x, like_x("beta"), y), "sparse::axpby(context, alpha, x, beta, y)")
    yield generic("gather", (dense_vector("y"), sparse_vector("x", "out")), exchange.format("gather", ""))
    yield generic("scatter", (x, y), exchange.format("scatter", ""))
    rotated = (like_x("c"), like_x("s"), sparse_vector("x", "in_out"), y)
    yield generic("rot", rotated, exchange.format("rotate", ", c, s"))
    arguments = (TRANS_A, x, dense_vector("y"), results("compute_type"), TYPE)
    yield generic("spvv", arguments, "sparse::dot(context, transA, x, y, {result, compute_type})")


def dense_operands() -> Iterator[Routine]:
    a, b = dense_matrix("A"), dense_matrix("B")
    yield generic("sparse_to_dense", (A, dense_matrix("B", "out")), "sparse::to_dense(context, A, B)")
    yield generic("count_nonzeros", (a, sparse_matrix("B", "out", "", "")), "sparse::count_nonzeros(context, A, B)")
    yield generic("dense_to_sparse", (a, sparse_matrix("B", "out", "out", "out")), "sparse::to_sparse(context, A, B)")
    # This counts the entries if it has no `bytes`.
    result = sparse_matrix("B", "out", "out", "out")
    uses = f"{{{use('out')}, {use('out', 'bytes')}, {use('out', 'bytes')}}}"
    result = replace(result, audit=f"operand(call.name(at), {uses}, B)")
    operation = "bytes == nullptr ? sparse::count_nonzeros(context, A, B) : sparse::to_sparse(context, A, B)"
    yield generic("count_or_convert", (a, result), operation)
    target = replace(result, audit=f"operand(call.name(at), {{{', '.join([use('out', 'stage == 1')] * 3)}}}, B)")
    operation = "stage == 0 ? sparse::measure_conversion(context, A, B) : sparse::convert(context, A, B)"
    yield generic("sparse_to_sparse", (A, target), operation)
    yield generic(
        "spmv",
        (TRANS_A, ALPHA, A, dense_vector("x"), BETA, dense_vector("y", "in_out"), TYPE),
        "sparse::multiply(context, transA, Op::none, alpha, A, as_column(x), beta, as_column(y), compute_type)",
    )
    product = "(context, transA, transB, alpha, A, B, beta, C, compute_type)"
    yield generic("spmm", (*OPS, ALPHA, A, b, BETA, dense_matrix("C", "in_out"), TYPE), "sparse::multiply" + product)
    sampled = sparse_matrix("C", values="in_out")
    yield generic("sddmm", (*OPS, ALPHA, a, b, BETA, sampled, TYPE), "sparse::sample" + product)


def solves() -> Iterator[Routine]:
    in_place = view("in_place", "", "allow_in_place()")
    for name, ops, operands, op, sides in (
        ("spsv", OPS[:1], (dense_vector("x"), dense_vector("y", "out")), "Op::none", "as_column(x), as_column(y)"),
        ("spsm", OPS, (dense_matrix("B"), dense_matrix("C", "out")), "transB", "B, C"),
    ):
        arguments = (*ops, ALPHA, A, in_place, *operands, TYPE)
        yield generic(f"{name}_analysis", arguments, "sparse::analysis_of(A).analyse_solve(context, transA, A)")
        solve = f"sparse::analysis_of(A).solve(context, transA, {op}, alpha, A, {sides}, compute_type, false)"
        yield generic(f"{name}_solve", arguments, solve)


def products() -> Iterator[Routine]:
    def stage(name: str, uses: tuple[str, str, str], operation: str, *others: Argument) -> Routine:
        """`uses` are those of C's starts, indices and values."""
        product = "sparse::GenericProduct{{call.name(at_A), A, transA}, {call.name(at_B), B, transB}, C}"
        matrices = (A, sparse_matrix("B"), sparse_matrix("C", *uses), view("product", product))
        return generic(name, (*OPS, *matrices, opaque("plan", "ProductPlan"), *others), operation)

    numbers, counts = (ALPHA, BETA, TYPE), ("out", "", "")
    for step in ("count", "compute"):
        operation = f"plan.buffered.{step}(context, product, compute_type, *bytes, buffer)"
        yield stage(f"spgemm_{step}", counts, operation, *numbers, output("bytes", "size_t"), buffer())
    scaled = "(context, product, compute_type, alpha, beta)"
    yield stage("spgemm_copy", ("out", "out", "out"), "plan.buffered.copy" + scaled, *numbers)
    yield stage("reuse_count", counts, "plan.count(context, product)")
    yield stage("reuse_pattern", ("out", "out", ""), "plan.counted().write_pattern(context, product)")
    yield stage("reuse_compute", ("in", "in", "out"), "plan.counted().compute" + scaled, *numbers)

    # rocSPARSE's, whose second stage is the first here. A null scalar drops its term.
    alpha, beta = (replace(each, needed_if=None) for each in (ALPHA, BETA))
    operands = (sparse_matrix(name, only_if=scale) for name, scale in (("A", "alpha"), ("B", "alpha"), ("D", "beta")))
    result = replace(sparse_matrix("C", "out"), audit="operand(call.name(at), uses_in_stage(stage), C)")
    operation = """sparse::generic_sum(context, static_cast<sparse::SumStage>(stage - 2), alpha,
        {{call.name(at_A), A, transA}, {call.name(at_B), B, transB}, C}, beta, {call.name(at_D), D}, compute_type)"""
    yield generic("spgemm_stage", (*OPS, alpha, beta, *operands, result, TYPE), operation)


GENERIC = by_name(*vectors(), *dense_operands(), *solves(), *products())
