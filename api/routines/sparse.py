"""The sparse routines that take their operands as arrays."""

from collections.abc import Iterator
from dataclasses import replace

from api.routines.arguments import TRANS, TRANS_A, TRANS_B, K, M, N, choice, output, scalar, view
from api.routines.arrays import results
from api.routines.routine import Argument, Routine, Word, by_name
from api.routines.sparse_formats import FORMATS
from api.routines.sparse_operands import (
    ALPHA,
    BASE,
    BETA,
    DIRECTION,
    FOUR,
    INFO,
    MULTIPLY_MATRIX,
    MULTIPLY_VECTOR,
    NNZ,
    SQUARE,
    TOTAL,
    UNKNOWN,
    Csr,
    dense,
    descriptor,
    indices,
    line,
    opaque,
    scalar_if,
    sparse,
    used,
    value_type,
    values,
)
from api.routines.sparse_solvers import SOLVERS


def level_1() -> Iterator[Routine]:
    def routine(name: str, x: str, y: str, operation: str, *others: Argument, precisions: str = FOUR) -> Routine:
        # These are not told the size of the vectors.
        extent = f"audit.indices({used('indices', 'in')}, sheaf::indices(indices, base), nnz)"
        arguments: tuple[Argument, ...] = (
            NNZ,
            line("values", "nnz", x),
            indices("indices", "in", "nnz"),
            BASE,
            *others,
            values("y", y, "nnz", f"dense({{}}, sparse::DenseVector{{{extent}, y}})"),
            view("x", "sparse::SparseVector{0, nnz, sheaf::indices(indices, base), values.values}"),
        )
        return sparse(name, precisions, arguments, operation)

    def exchange(transfer: str, scalars: str = "") -> str:
        return f"sparse::exchange(context, Transfer::{transfer}, x, {{0, y}}{scalars})"

    yield routine("axpyi", "in", "in_out", exchange("add_multiple", ", alpha"), ALPHA)
    for name, op, precisions in (("doti", "none", FOUR), ("dotci", "conjugate_transpose", "c z")):
        dot = f"sparse::dot(context, Op::{op}, x, {{0, y}}, values_at(call, at_result))"
        yield routine(name, "in", "in", dot, results("T"), precisions=precisions)
    yield routine("gthr", "out", "in", exchange("gather"))
    yield routine("gthrz", "out", "in_out", exchange("gather_and_clear"))
    rotation = (scalar("c", held_as="void"), scalar("s", held_as="void"))
    yield routine("roti", "in_out", "in_out", exchange("rotate", ", c, s"), *rotation, precisions="s d")
    yield routine("sctr", "in", "in_out", exchange("scatter"))

    at = "sheaf::indices(indices, base)"
    extent = f"audit.indices({used('indices', 'in')}, {at}, nnz)"
    x = (NNZ, line("values", "nnz", "in", "int"), indices("indices", "in", "nnz"), BASE)
    y = indices("y", "in_out", "nnz", f"array({{}}, y, {extent})")
    yield sparse("isctr", "", (*x, y), f"sparse::scatter_integers(context, nnz, {at}, values, y)")


def dense_products() -> Iterator[Routine]:
    rows, columns = "pick(trans, m, n)", "pick(trans, n, m)"
    y = line("y", rows, "in_out")
    yield sparse(
        "csrmv",
        FOUR,
        (TRANS, M, N, ALPHA, Csr("A", "m", "n"), line("x", columns), BETA, y),
        MULTIPLY_VECTOR,
    )
    x = (NNZ, line("values", "nnz"), indices("indices", "in", "nnz", f"indices({{}}, x_at, nnz, {columns})"), BASE)
    yield sparse(
        "gemvi",
        FOUR,
        (TRANS, M, N, ALPHA, dense("A", "m", "n"), *x, view("x_at", "sheaf::indices(indices, base)"), BETA, y),
        "sparse::gemvi(context, trans, alpha, A, {0, nnz, x_at, values.values}, beta, y.values)",
    )
    b, c = dense("B", "pick(transA, k, m)", "n", op="transB"), dense("C", "pick(transA, m, k)", "n", "in_out")
    yield sparse(
        "csrmm",
        FOUR,
        (TRANS_A, TRANS_B, M, N, K, ALPHA, Csr("A", "m", "k"), b, BETA, c),
        MULTIPLY_MATRIX,
    )
    # B is CSC, so this is the transpose of the whole product.
    yield sparse(
        "gemmi",
        FOUR,
        (
            M,
            N,
            K,
            ALPHA,
            dense("A", "m", "k"),
            Csr("B", "n", "k"),
            BETA,
            dense("C", "m", "n", "in_out"),
        ),
        "sparse::multiply(context, Op::none, Op::transpose, alpha, B, A, beta, C.after(Op::transpose), C.values.type)",
    )


def sums(form: str) -> Iterator[Routine]:
    """In BSR, the sizes count blocks."""
    block = SQUARE if form == "bsr" else None
    sizes: tuple[Argument, ...] = (M, N, *((DIRECTION, block) if block else ()))
    c = Csr("C", "m", "n", block=block)

    def stages(
        name: str, shape: tuple[Argument, ...], scalars: tuple[Word, ...], matrices: tuple[Csr, ...], terms: str
    ) -> Iterator[Routine]:
        """The first counts C's entries, and the second computes them. `terms` has a {} for each matrix."""
        terms = terms.format(*(each.factor() for each in matrices))
        patterns: tuple[Argument, ...] = (
            *(view(each.name, "nullptr") for each in scalars),
            *(each.pattern() for each in matrices),
        )
        count = f"sparse::count_sum(context, {terms}, C, total)"
        yield sparse(f"{name}_nnz", "", (*shape, *patterns, c.counted(), TOTAL), count)
        yield sparse(name, FOUR, (*shape, *scalars, *matrices, c.filled()), f"sparse::fill_sum(context, {terms}, C)")
        if name == "csrgemm2":
            columns, numbers = replace(c, indices="out", values=""), replace(c, values="out")
            fill = "sparse::fill_{}(context, {}, C)"
            yield sparse("csrgemm_symbolic", "", (*shape, *patterns, columns), fill.format("columns", terms))
            yield sparse("csrgemm_numeric", FOUR, (*shape, *scalars, *matrices, numbers), fill.format("values", terms))

    def terms_if(product: str, addend: str) -> tuple[Csr, ...]:
        return (
            Csr("A", "m", "k", "transA", only_if=product, block=block),
            Csr("B", "k", "n", "transB", only_if=product, block=block),
            Csr("D", "m", "n", only_if=addend, block=block),
        )

    shape = (TRANS_A, TRANS_B, *sizes, K)
    if not block:
        yield from stages("csrgemm", shape, (), terms_if("", "")[:2], "{{{{nullptr, {}, {}}}}}")

    # A null scalar leaves its term out of the stages that follow.
    scalars = tuple(replace(each, needed_if=None) for each in (ALPHA, BETA))
    patterns = (each.pattern() for each in terms_if("alpha", "beta"))
    yield sparse(f"{form}gemm2_terms", FOUR, (*shape, *scalars, *patterns, INFO), "info.terms.choose(alpha, beta)")
    yield from stages(
        f"{form}gemm2",
        (*shape, opaque("info", "Info", "in")),
        (scalar_if("alpha", "info.terms.product"), scalar_if("beta", "info.terms.addend")),
        terms_if("info.terms.product", "info.terms.addend"),
        "info.terms.among({{alpha, {}, {}}}, {{beta, std::nullopt, {}}})",
    )
    terms = "{{{{alpha, std::nullopt, {}}}, {{beta, std::nullopt, {}}}}}"
    yield from stages(f"{form}geam", sizes, (ALPHA, BETA), (replace(c, name="A"), replace(c, name="B")), terms)


def conversions() -> Iterator[Routine]:
    a = dense("A", "m", "n")
    yield sparse(
        "nnz",
        FOUR,
        (DIRECTION, M, N, descriptor("descrA"), a, line("counts", "pick(direction, m, n)", "out", "int"), TOTAL),
        "sparse::count_kept(context, sparse::nonzeros(A.after(direction)), counts, total)",
    )
    for form, op, shape in (("csr", "none", "mn"), ("csc", "transpose", "nm")):
        given = Csr("B", shape[0], shape[1], entries=UNKNOWN)
        made = replace(given, starts="out", indices="out", values="out", counted_by="counts")
        keep = f"sparse::copy_kept(context, sparse::nonzeros(A.after(Op::{op})), counts, B)"
        yield sparse(f"dense2{form}", FOUR, (M, N, a, indices("counts", "in", "m, n"), made), keep)
        yield sparse(
            f"{form}2dense", FOUR, (M, N, given, a.output()), f"sparse::to_dense(context, B, A.after(Op::{op}))"
        )

    tolerance = Word("bound", "value", "T", value="call.value(at).real()")
    yield sparse(
        "nnz_compress",
        FOUR,
        (M, Csr("A", "m", "0", indices="", entries=UNKNOWN), line("counts", "m", "out", "int"), TOTAL, tolerance),
        "sparse::count_kept(context, sparse::above(bound, A), counts, total)",
    )
    c = replace(Csr("C", "m", "n", properties="descrA", counted_by="counts").filled(), starts="out")
    yield sparse(
        "csr2csr_compress",
        FOUR,
        (M, N, Csr("A", "m", "n"), indices("counts", "in", "m"), c, tolerance),
        "sparse::copy_kept(context, sparse::above(bound, A), counts, C)",
    )

    starts = indices("starts", "in", "m", "starts({}, sheaf::indices(starts, base), m, nnz)")
    convert = "sparse::{}(context, m, nnz, sheaf::indices({}, base), sheaf::indices({}, base))"
    arguments: tuple[Argument, ...] = (M, NNZ, BASE, starts, line("rows", "nnz", "out", "int"))
    yield sparse("csr2coo", "", arguments, convert.format("csr_to_coo", "starts", "rows"))
    rows = indices("rows", "in", "nnz", "sorted_indices({}, sheaf::indices(rows, base), nnz, m)")
    starts = indices("starts", "out", "m", "starts({}, sheaf::indices(starts, base), m, nnz)")
    yield sparse("coo2csr", "", (M, NNZ, BASE, rows, starts), convert.format("coo_to_csr", "rows", "starts"))

    for name, precisions, types in (("csr2csc", FOUR, ()), ("csr2csc_ex", "", (value_type("value_type"),))):
        source = Csr("A", "m", "n", entries="nnz", properties="{.base = base}", values_if="with_values")
        source = replace(source, type="value_type") if types else source
        target = replace(source, name="B", rows="n", columns="m", starts="out", indices="out", values="out")
        arguments = (M, N, NNZ, BASE, choice("with_values", "action", "bool"), *types, source, target)
        yield sparse(name, precisions, arguments, "sparse::transpose(context, A, B, with_values)")


def sorts() -> Iterator[Routine]:
    identity = "sparse::identity_permutation(context, n, {})"
    yield sparse("identity", "", (N, line("p", "n", "out", "int")), identity.format("sheaf::indices(p)"))
    p = replace(
        indices("p", "out", "n", "indices({}, p, n)"), type="void", value="Indices{call.pointer<void>(at), 0, wide}"
    )
    yield sparse("any_identity", "", (N, p, choice("wide", "index_type", "bool")), identity.format("p"))
    p = indices("p", "in", "n", "indices({}, sheaf::indices(p, base), n, n)")
    invert = "sparse::invert_permutation(context, n, sheaf::indices(p, base), q)"
    yield sparse("inverse_permutation", "", (N, p, line("q", "n", "out", "int"), BASE), invert)

    order = indices("order", "out", None, "array({}, order, m)")
    colouring = (M, Csr("A", "m", "m"), output("colour_count", "int"), line("colours", "m", "out", "int"), order)
    yield sparse("csrcolor", FOUR, colouring, "sparse::colour(context, A, colour_count, colours, order)")

    moved = indices("P", "in_out", None, "array({}, P, nnz)")
    for name, shape in (("csrsort", "mn"), ("cscsort", "nm")):
        a = Csr("A", shape[0], shape[1], indices="in_out", values="")
        yield sparse(name, "", (M, N, a, view("nnz", "nnzA"), moved), "sparse::sort_entries(context, A.structure, P)")

    # These are not told the base.
    rows, columns = (
        indices(name, "in_out", "nnz", f"indices({{}}, sheaf::indices({name}), nnz, {limit} + 1)")
        for name, limit in (("rows", "m"), ("columns", "n"))
    )
    coo = view("A", "Sparsity{Format::coo, m, n, nnz, sheaf::indices(rows), sheaf::indices(columns)}")
    for name, structure in (("coosort_by_row", "A"), ("coosort_by_column", "A.transposed()")):
        yield sparse(name, "", (M, N, NNZ, rows, columns, coo, moved), f"sparse::sort_entries(context, {structure}, P)")

    arguments = (M, N, Csr("A", "m", "n", indices="in_out", values="in_out"), opaque("info", "Unsorting"))
    for name in ("sort_rows", "unsort_rows"):
        yield sparse(name, FOUR, arguments, f"sparse::{name}(context, A, info)")


SPARSE = {
    **by_name(*level_1(), *dense_products(), *sums("csr"), *sums("bsr"), *conversions(), *sorts()),
    **FORMATS,
    **SOLVERS,
}
