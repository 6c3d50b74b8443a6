"""rocSPARSE's spellings of the products and solvers that take their operands as arrays."""

from collections.abc import Iterator
from dataclasses import replace

from api.dialects import checks
from api.dialects.dialect import Entry
from api.dialects.rocsparse_entries import BASE, BUFFER, DIR, SIDES, arrays, entry, pattern, query, same, spell
from api.dialects.rocsparse_enums import ENUMS
from api.dialects.sparse import FRACTION, hint, level_1_orders
from api.routines.arguments import TRANS_A, TRANS_B, address, number, real
from api.routines.sparse import SPARSE
from api.routines.sparse_operands import value_type

OPS = "trans_A:transA trans_B:transB"
CSR, BSR = f"descr:descrA {arrays('csr')}", f"descr:descrA {arrays('bsr')}"


def level_1() -> Iterator[Entry]:
    orders = level_1_orders("x_val:values x_ind:indices")
    for name, parameters in (*orders.items(), ("isctr", orders["sctr"])):
        yield same(name, f"nnz {parameters} {BASE}")


def vector_products() -> Iterator[Entry]:
    csrmv = replace(
        same("csrmv", f"trans m n nnz:nnzA alpha {CSR} info x beta y"),
        checks=checks.in_order(),
        rules=("check_csrmv_matrix(descrA, m, n)",),
    )
    shape = f"{DIR} trans mb:m nb:n nnzb:nnzA"
    bsrmv = same("bsrmv", f"{shape} alpha {BSR} block_dim info x beta y")
    for product in (csrmv, bsrmv):
        # The product needs no analysis, so that only checks its arguments.
        parameters = product.parameters.replace(" alpha", "").removesuffix(" x beta y")
        yield replace(product, name=f"{product.name}_analysis", parameters=parameters, operation="")
        yield replace(product, needed_if={"info": None})
    yield same("gebsrmv", f"{shape} alpha {BSR} {SIDES} x beta y")
    yield same(
        "bsrxmv",
        f"{DIR} trans size_of_mask:masked mb:m nb:n nnzb:nnzA alpha descr:descrA bsr_val:valuesA bsr_mask_ptr:mask"
        " bsr_row_ptr:startsA bsr_end_ptr:ends bsr_col_ind:indicesA block_dim x beta y",
    )
    matrix = "coo_val:valuesA coo_row_ind:rowsA coo_col_ind:indicesA"
    yield same("coomv", f"trans m n nnz:nnzA alpha descr:descrA {matrix} x beta y")
    yield same("ellmv", "trans m n alpha descr:descrA ell_val:valuesA ell_col_ind:indicesA ell_width:width x beta y")
    yield same("hybmv", "trans alpha descr hyb x beta y")
    yield query("gemvi", "gemvi", "trans m n nnz")
    gemvi = same("gemvi", f"trans m n alpha A lda nnz x_val:values x_ind:indices beta y {BASE} {BUFFER}")
    yield replace(gemvi, needed_if={"A": "m, n, nnz"})


def matrix_products() -> Iterator[Entry]:
    """A dense input may be null if the sparse one has no entries."""
    yield replace(same("csrmm", f"{OPS} m n k nnz:nnzA alpha {CSR} B ldb beta C ldc"), needed_if={"B": "n, nnzA"})
    for name, sides in (("bsrmm", "block_dim"), ("gebsrmm", SIDES)):
        yield same(name, f"{DIR} {OPS} mb:m n kb:k nnzb:nnzA alpha {BSR} {sides} B ldb beta C ldc")
    parameters = f"{OPS} m n k nnz:nnzB alpha A lda descr:descrB {arrays('csr', 'B')} beta C ldc"
    gemmi = same("gemmi", parameters, TRANS_A, TRANS_B)
    yield replace(gemmi, needed_if={"A": "m, nnzB"}, rules=("check_gemmi_operations(transA, transB)",))


def sums(form: str) -> Iterator[Entry]:
    has_blocks = form == "bsr"
    nnz = "nnzb" if has_blocks else "nnz"

    def operand(x: str, *, has_values: bool = False, is_counted: bool = True) -> str:
        listed = (arrays if has_values else pattern)(form, x, f"_{x}")
        return f"descr_{x}:descr{x} {f'{nnz}_{x}:nnz{x}' * is_counted} {listed}"

    a, b, d = (operand(x) for x in "ABD")
    x, y, z = (operand(x, has_values=True) for x in "ABD")
    counted = f"descr_C:descrC {form}_row_ptr_C:startsC {nnz}_C:total"
    filled, last = operand("C", has_values=True, is_counted=False), f"info_C:info {BUFFER}"

    shape = f"{DIR} mb:m nb:n block_dim" if has_blocks else "m n"
    yield entry(f"{form}geam_nnz", f"{form}geam_{nnz}", f"{shape} {a} {b} {counted}")
    yield replace(same(f"{form}geam", f"{shape} alpha {x} beta {y} {filled}"), const="startsC")

    name, shape = f"{form}gemm", f"{DIR} {OPS} mb:m nb:n kb:k block_dim" if has_blocks else f"{OPS} m n k"
    terms = query(f"{name}2_terms", name, f"{shape} alpha {a} {b} beta {d} info_C:info")
    yield replace(terms, operation="{}; " + terms.operation)
    yield entry(f"{name}2_nnz", f"{name}_{nnz}", f"{shape} {a} {b} {d} {counted} {last}")
    yield replace(entry(f"{name}2", name, f"{shape} alpha {x} {y} beta {z} {filled} {last}"), const="startsC")
    if not has_blocks:
        yield same("csrgemm_symbolic", f"{shape} {a} {b} {d} {operand('C')} {last}")
        yield same("csrgemm_numeric", f"{shape} alpha {x} {y} beta {z} {operand('C', has_values=True)} {last}")


def sweeps(form: str) -> Iterator[Entry]:
    has_blocks = form == "bsr"
    first, m, nnz, a = (DIR, "mb:m", "nnzb:nnzA", f"{BSR} block_dim") if has_blocks else ("", "m", "nnz:nnzA", CSR)

    def stages(name: str, analysis: str, use: str, *, asks_policy: bool = False) -> Iterator[Entry]:
        routine = f"{form}{name}_analysis"
        for each in (
            query(routine, form + name, f"{first} {analysis} {'policy' * asks_policy}"),
            same(routine, f"{first} {analysis} analysis solve:policy {BUFFER}"),
            same(form + name + "_solve" * name.startswith("s"), f"{first} {use} policy {BUFFER}"),
        ):
            yield replace(each, rules=("check_sorted(descrA)",))
        unused = "descr" * (form + name == "csrsv")
        pivot = entry("zero_pivot", f"{form}{name}_zero_pivot", f"{unused} info position")
        yield replace(pivot, needed_if={"descr": None})

    shape = f"trans:transA {m} {nnz}"
    yield from stages("sv", f"{shape} {a} info", f"{shape} alpha {a} info x:b y:x")
    if has_blocks:
        shape = f"trans_A:transA trans_X:transB {m} nrhs {nnz}"
        yield from stages("sm", f"{shape} {a} info", f"{shape} alpha {a} info B ldb X ldx")
    else:
        parameters = f"{OPS} m nrhs {nnz} alpha {a} B ldb info"
        yield from stages("sm", parameters, parameters, asks_policy=True)
    for name in ("ilu0", "ic0"):
        yield from stages(name, f"{m} {nnz} {a} info", f"{m} {nnz} {a} info")
        if not has_blocks:
            yield entry("singular_pivot", f"csr{name}_singular_pivot", "info position")

    parameters = "info enable_boost boost_tol:tol boost_val"
    yield entry("boost", f"{form}ilu0_numeric_boost", parameters)
    yield spell(replace(SPARSE["double_boost"], precisions="s c"), f"d{{}}{form}ilu0_numeric_boost", parameters)


def other_solvers() -> Iterator[Entry]:
    for routine, name, parameters in (
        ("gtsv", "gtsv", "m n dl d du B ldb"),
        ("gtsv_no_pivot", "gtsv_no_pivot", "m n dl d du B ldb"),
        ("gtsv_strided", "gtsv_no_pivot_strided_batch", "m dl d du x batch_count:count batch_stride:stride"),
        ("gtsv_interleaved", "gtsv_interleaved_batch", "alg m dl d du x batch_count:count batch_stride:stride"),
        ("gpsv_interleaved", "gpsv_interleaved_batch", "alg m ds dl d du dw x batch_count:count batch_stride:stride"),
    ):
        hints = [hint("alg", f"rocsparse_{routine}_alg", ENUMS)] if "alg" in parameters else []
        yield query(routine, name, parameters, *hints, const="ds dl d du dw B x")
        yield entry(routine, name, f"{parameters} {BUFFER}", *hints)

    extras = (
        hint("alg", "rocsparse_itilu0_alg", ENUMS),
        *(number("option"), number("nmaxiter"), number("buffer_size", "size_t")),
        *(real("tolerance"), value_type("datatype"), address("data", "R", "out")),
    )
    parameters = f"alg option nmaxiter m nnz:nnzA {pattern('csr')} {BASE} datatype"
    yield query("csritilu0_preprocess", "csritilu0", parameters, *extras)
    yield same("csritilu0_preprocess", f"{parameters} buffer_size buffer", *extras)
    parameters = f"m nnz:nnzA {pattern('csr')} csr_val:valuesA ilu0:factors {BASE} buffer_size buffer"
    yield same("csritilu0_compute", f"alg option nmaxiter:iterations tol:tolerance {parameters}", *extras)
    yield same("csritilu0_history", "alg niter:iterations data buffer_size buffer", *extras)

    results = "ncolors:colour_count coloring:colours reordering:order"
    yield same("csrcolor", f"m nnz:nnzA {CSR} fraction_to_color:fraction {results} info", FRACTION)


def entries() -> Iterator[Entry]:
    yield from (*level_1(), *vector_products(), *matrix_products())
    yield from (each for group in (sums, sweeps) for form in ("csr", "bsr") for each in group(form))
    yield from other_solvers()
