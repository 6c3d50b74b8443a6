"""The sparse routines of the formats beyond CSR: blocks, COO, ELL and the hybrid. Also pruning."""

from collections.abc import Iterator
from dataclasses import replace

from api.routines.arguments import TRANS, TRANS_A, TRANS_B, K, M, N, choice, number, scalar, size, view
from api.routines.routine import Argument, Routine, Word, by_name
from api.routines.sparse_operands import (
    ALPHA,
    BASE,
    BETA,
    DIRECTION,
    FOUR,
    MULTIPLY_MATRIX,
    MULTIPLY_VECTOR,
    SQUARE,
    TOTAL,
    UNKNOWN,
    Block,
    Csr,
    coo,
    dense,
    descriptor,
    ell,
    indices,
    line,
    opaque,
    sparse,
    used,
    values,
)

GENERAL = Block("row_dim", "column_dim")


def block_products() -> Iterator[Routine]:
    """Their sizes count blocks, but for the columns of a dense matrix."""
    for name, block in (("bsr", SQUARE), ("gebsr", GENERAL)):
        rows, columns = f"m * {block.rows}", f"n * {block.columns}"
        x, y = line("x", f"pick(trans, {columns}, {rows})"), line("y", f"pick(trans, {rows}, {columns})", "in_out")
        a = Csr("A", "m", "n", block=block)
        yield sparse(f"{name}mv", FOUR, (DIRECTION, TRANS, M, N, block, ALPHA, a, x, BETA, y), MULTIPLY_VECTOR)
        columns = f"k * {block.columns}"
        b = dense("B", f"pick(transA, {columns}, {rows})", "n", op="transB")
        c = dense("C", f"pick(transA, {rows}, {columns})", "n", "in_out")
        shape = (DIRECTION, TRANS_A, TRANS_B, M, N, K, block)
        yield sparse(f"{name}mm", FOUR, (*shape, ALPHA, replace(a, columns="k"), b, BETA, c), MULTIPLY_MATRIX)

    def audited(word: Word, count: str, limit: str) -> Word:
        return replace(
            word, audit=f"indices({used(word.name, 'in')}, sheaf::indices({word.name}, descrA.base), {count}, {limit})"
        )

    # The rows have ends of their own, so the arrays are not those of a matrix as a whole.
    descr, entries, numbers, starts, column_indices, matrix = Csr("A", "m", "n", block=SQUARE).words()
    elements = f"dense({used('valuesA', 'in')}, sparse::DenseVector{{nnzA * block_dim * block_dim, valuesA}})"
    arguments: tuple[Argument, ...] = (
        *(DIRECTION, TRANS, size("masked"), M, N, SQUARE, ALPHA, descr, entries, numbers),
        audited(indices("mask", "in", "masked"), "masked", "m"),
        audited(starts, "m", "nnzA + 1"),
        audited(indices("ends", "in", "m"), "m", "nnzA + 1"),
        audited(column_indices, "nnzA", "n"),
        replace(matrix, audit=elements),
        *(line("x", "n * block_dim"), BETA, line("y", "m * block_dim", "in_out")),
    )
    operation = """sparse::multiply_masked(context, trans, alpha, A, sheaf::indices(ends, descrA.base),
        sheaf::indices(mask, descrA.base), masked, x, beta, y)"""
    yield sparse("bsrxmv", FOUR, arguments, operation)


def block_conversions() -> Iterator[Routine]:
    def stages(
        name: str, shape: tuple[Argument, ...], a: Csr, rows: str, columns: str, block: Block
    ) -> Iterator[Routine]:
        c = Csr("C", f"blocks_over({rows}, {block.rows})", f"blocks_over({columns}, {block.columns})", block=block)
        shape = (DIRECTION, M, N, *shape, block)
        count = "sparse::count_blocks(context, A, C, total)"
        yield sparse(f"{name}_nnz", "", (*shape, a.pattern(), c.counted(), TOTAL), count)
        yield sparse(name, FOUR, (*shape, a, c.filled()), "sparse::fill_blocks(context, A, C)")

    for name, block in (("bsr", SQUARE), ("gebsr", GENERAL)):
        yield from stages(f"csr2{name}", (), Csr("A", "m", "n", entries=UNKNOWN), "m", "n", block)
        a = Csr("A", "m", "n", entries=UNKNOWN, block=block)
        rows, columns = f"m * {block.rows}", f"n * {block.columns}"
        c = replace(Csr("C", rows, columns, expands=a).filled(), starts="out")
        yield sparse(f"{name}2csr", FOUR, (DIRECTION, M, N, block, a, c), "sparse::blocks_to_csr(context, A, C)")
    a = Csr("A", "m", "n", block=GENERAL)
    yield from stages("gebsr2gebsr", (GENERAL,), a, "m * row_dim", "n * column_dim", Block("row_dimC", "column_dimC"))

    source = replace(a, entries="nnz", properties="{.base = base}", values_if="with_values")
    target = replace(source, name="B", rows="n", columns="m", starts="out", indices="out", values="out")
    arguments = (DIRECTION, M, N, size("nnz"), GENERAL, BASE, choice("with_values", "action", "bool"), source, target)
    yield sparse("gebsr2gebsc", FOUR, arguments, "sparse::transpose(context, A, B, with_values)")

    a = Csr("A", "mb", "mb", values="in_out", block=SQUARE)
    value = Word("value", "value", "T", value="call.pointer<const void>(at)")
    operation = "sparse::pad_diagonal(context, A, m, value)"
    yield sparse("bsrpad_value", FOUR, (DIRECTION, M, size("mb"), SQUARE, value, a), operation)


def coo_and_ell() -> Iterator[Routine]:
    x, y = line("x", "pick(trans, n, m)"), line("y", "pick(trans, m, n)", "in_out")
    for name, matrix in (("coomv", coo("A")), ("ellmv", ell("A"))):
        yield sparse(name, FOUR, (TRANS, M, N, ALPHA, *matrix, x, BETA, y), MULTIPLY_VECTOR)

    a = dense("A", "m", "n")
    yield sparse("coo2dense", FOUR, (M, N, *coo("B"), a.output()), "sparse::to_dense(context, B, A)")
    arguments: tuple[Argument, ...] = (M, N, a, indices("counts", "in", "m, n"), *coo("B", counted_by="counts"))
    yield sparse("dense2coo", FOUR, arguments, "sparse::copy_kept(context, sparse::nonzeros(A), counts, B)")

    # These are not told the number of columns.
    source = Csr("A", "m", "n", entries=UNKNOWN)
    unbounded = view("n", "Index{INT32_MAX}")
    arguments = (M, unbounded, replace(source, indices="", values=""), descriptor("descrC"), TOTAL)
    yield sparse("csr2ell_width", "", arguments, "sparse::find_width(context, A, total)")
    yield sparse("csr2ell", FOUR, (M, unbounded, source, *ell("C", "out")), "sparse::csr_to_ell(context, A, C)")
    c = Csr("C", "m", "n")
    arguments = (M, N, *ell("A", has_values=False), c.counted(), TOTAL)
    yield sparse("ell2csr_nnz", "", arguments, "sparse::count_slots(context, A, C, total)")
    yield sparse("ell2csr", FOUR, (M, N, *ell("A"), c.filled()), "sparse::ell_to_csr(context, A, C)")


def hybrid() -> Iterator[Routine]:
    made = opaque("hyb", "Hybrid", "in")
    a, partition = Csr("A", "m", "n", entries=UNKNOWN), choice("partition", "partition", "sparse::Partition")
    arguments: tuple[Argument, ...] = (M, N, a, opaque("hyb", "Hybrid"), number("width"), partition)
    yield sparse("csr2hyb", FOUR, arguments, "hyb.assign(context, A, partition, width)")
    c = Csr("C", "hyb.rows()", "hyb.columns()", starts="out", indices="out", values="out", entries="hyb.entries()")
    yield sparse("hyb2csr", FOUR, (made, c), "hyb.to_csr(context, C)")

    def vector(name: str, access: str, length: str) -> Word:
        return values(name, access, length, f"dense({{}}, sparse::DenseVector{{{length}, {name}}})")

    x = vector("x", "in", "pick(trans, hyb.columns(), hyb.rows())")
    y = vector("y", "in_out", "pick(trans, hyb.rows(), hyb.columns())")
    operation = "hyb.multiply(context, trans, alpha, descr, x, beta, y)"
    yield sparse("hybmv", FOUR, (TRANS, ALPHA, descriptor("descr"), made, x, BETA, y), operation)


def pruning() -> Iterator[Routine]:
    c, percentage = Csr("C", "m", "n"), Word("percentage", "value", "T", value="call.value(at).real()")
    for source, a in (("dense", dense("A", "m", "n")), ("csr", Csr("A", "m", "n"))):
        for suffix, bound, chosen in (
            ("", scalar("threshold", held_as="void"), "sparse::pruning(A, threshold, 0)"),
            ("_by_percentage", percentage, "sparse::pruning(A, nullptr, percentage)"),
        ):
            count = f"sparse::count_pruned(context, {chosen}, C, total)"
            yield sparse(f"prune_{source}2csr_nnz{suffix}", "s d", (M, N, a, bound, c.counted(), TOTAL), count)
            fill = f"sparse::fill_pruned(context, {chosen}, C)"
            yield sparse(f"prune_{source}2csr{suffix}", "s d", (M, N, a, bound, c.filled()), fill)


FORMATS = by_name(*block_products(), *block_conversions(), *coo_and_ell(), *hybrid(), *pruning())
