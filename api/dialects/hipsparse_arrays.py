"""hipSPARSE's spellings of the routines that take their operands as arrays."""

import re
from collections.abc import Iterator
from dataclasses import replace

from api.dialects.dialect import Entry
from api.dialects.hipsparse_enums import ENUMS
from api.dialects.sparse import hint, level_1_orders
from api.routines.arguments import number, output
from api.routines.routine import Routine, Word
from api.routines.sparse import SPARSE
from api.routines.sparse_operands import INFO, buffer

# What many functions take and no routine needs. An entry has those that its parameters name.
EXTRAS = (
    number("algo"),
    hint("policy", "hipsparseSolvePolicy_t", ENUMS),
    buffer(),
    INFO,
)
BUFFER = "pBuffer:buffer"
# On ROCm these return only when their work is done.
BLOCKING = ("doti", "dotci", "XcsrgemmNnz", "csrgemm", "csr2csc")
TOTAL = "nnzTotalDevHostPtr:total"


def spell(routine: Routine, name: str, parameters: str, *extras: Word) -> Entry:
    """A typed function's name starts with the letter of its precision, which is not given here."""
    wanted = {each.split(":")[-1] for each in parameters.split()} - {word.name for word in routine.words}
    return Entry(
        routine,
        name,
        parameters,
        tuple(word for word in (*EXTRAS, *extras) if word.name in wanted),
        family=re.sub(r"^X|Nnz$|_.*", "", name),
        by_reference="total" * (TOTAL in parameters),
        operation="{}; sparse::wait_unless_captured(context)" if name in BLOCKING else "{}",
    )


def entry(routine: str, name: str, parameters: str, *extras: Word) -> Entry:
    return spell(SPARSE[routine], name, parameters, *extras)


def as_query(given: Entry) -> Entry:
    """Its last parameter is the size of a buffer, which Sheaf does not use."""
    return replace(given, operation="report_token_size(bytes)", is_query=True)


def query(
    routine: str, name: str, parameters: str, result: str = "size_t pBufferSizeInBytes", const: str = ""
) -> Entry:
    ctype, size = result.split()
    given = entry(routine, name, f"{parameters} {size}:bytes", output("bytes", ctype))
    return replace(as_query(given), by_reference="bytes", const=const)


def arrays(x: str, stem: str = "csr", *, has_values: bool = True) -> str:
    return f"{stem}Val{x}:values{x} " * has_values + f"{stem}RowPtr{x}:starts{x} {stem}ColInd{x}:indices{x}"


def operand(x: str, stem: str = "csr", *, has_values: bool = True) -> str:
    return f"descr{x} nnz{x} {arrays(x, stem, has_values=has_values)}"


SORTED_A = f"descrA {arrays('A', 'csrSorted')}"


def level_1() -> Iterator[Entry]:
    for name, parameters in level_1_orders("xVal:values xInd:indices").items():
        yield replace(entry(name, name, f"nnz {parameters} idxBase:base"), untyped="result")


def dense_products() -> Iterator[Entry]:
    """A dense input may be null if the sparse one has no entries."""
    shape = "transA:trans m n"
    yield replace(entry("csrmv", "csrmv", f"{shape} nnz:nnzA alpha {SORTED_A} x beta y"), needed_if={"x": "nnzA"})
    yield query("gemvi", "gemvi_bufferSize", f"{shape} nnz", "int pBufferSize")
    parameters = f"{shape} alpha A lda nnz x:values xInd:indices beta y idxBase:base {BUFFER}"
    yield replace(entry("gemvi", "gemvi", parameters), needed_if={"A": "m, n, nnz"})
    for name, ops in (("csrmm", "transA"), ("csrmm2", "transA transB")):
        parameters = f"{ops} m n k nnz:nnzA alpha {SORTED_A} B ldb beta C ldc"
        yield replace(entry("csrmm", name, parameters), needed_if={"B": "n, nnzA"})
    parameters = "m n k nnz:nnzB alpha A lda cscValB:valuesB cscColPtrB:startsB cscRowIndB:indicesB beta C ldc"
    yield replace(entry("gemmi", "gemmi", parameters), needed_if={"A": "m, nnzB"})


def sums() -> Iterator[Entry]:
    a, b, d = (operand(x, has_values=False) for x in "ABD")
    counted, filled = f"descrC csrRowPtrC:startsC {TOTAL}", f"descrC {arrays('C')}"
    yield entry("csrgemm_nnz", "XcsrgemmNnz", f"transA transB m n k {a} {b} {counted}")
    parameters = f"transA transB m n k {operand('A')} {operand('B')} {filled}"
    yield replace(entry("csrgemm", "csrgemm", parameters), const="startsC")

    terms = query("csrgemm2_terms", "csrgemm2_bufferSizeExt", f"m n k alpha {a} {b} beta {d} info")
    yield replace(terms, operation="{}; " + terms.operation)
    yield entry("csrgemm2_nnz", "Xcsrgemm2Nnz", f"m n k {a} {b} {d} {counted} info {BUFFER}")
    parameters = f"m n k alpha {operand('A')} {operand('B')} beta {operand('D')} {filled} info {BUFFER}"
    yield replace(entry("csrgemm2", "csrgemm2", parameters), const="startsC")

    for name, stem, workspace, last in (
        ("csrgeam", "csr", "", ""),
        ("csrgeam2", "csrSorted", "workspace:buffer", BUFFER),
    ):
        parameters = f"m n alpha {operand('A', stem)} beta {operand('B', stem)} descrC {arrays('C', stem)}"
        if last:
            size = query("csrgeam", f"{name}_bufferSizeExt", parameters, const="valuesC startsC indicesC")
            yield replace(size, needed_if={"startsC": None})
        a, b = (operand(x, stem, has_values=False) for x in "AB")
        yield entry("csrgeam_nnz", f"X{name}Nnz", f"m n {a} {b} descrC {stem}RowPtrC:startsC {TOTAL} {workspace}")
        yield entry("csrgeam", name, f"{parameters} {last}")


def solvers() -> Iterator[Entry]:
    def reports(name: str, routine: str = "", shape: str = "") -> Iterator[Entry]:
        yield entry("zero_pivot", f"X{name}_zeroPivot", "info position")
        for suffix, result in (("", "int pBufferSizeInBytes"), ("Ext", "size_t pBufferSize")) if routine else ():
            size = query(routine, f"{name}_bufferSize{suffix}", f"{shape} {SORTED_A} info", result)
            yield replace(size, mutable="valuesA")

    def csrsv2(name: str) -> Iterator[Entry]:
        shape = "transA m nnz:nnzA"
        yield from reports(name, "csrsv_analysis", shape)
        yield entry("csrsv_analysis", f"{name}_analysis", f"{shape} {SORTED_A} info policy {BUFFER}")
        yield entry("csrsv_solve", f"{name}_solve", f"{shape} alpha {SORTED_A} info f:b x policy {BUFFER}")

    def csrsm2(name: str) -> Iterator[Entry]:
        parameters = f"algo transA transB m nrhs nnz:nnzA alpha {SORTED_A} B ldb info policy"
        yield from reports(name)
        yield query("csrsm_analysis", f"{name}_bufferSizeExt", parameters, "size_t pBufferSize")
        yield from (
            entry(f"csrsm_{stage}", f"{name}_{stage}", f"{parameters} {BUFFER}") for stage in ("analysis", "solve")
        )

    def incomplete(name: str) -> Iterator[Entry]:
        if name == "csrilu02":
            boost = entry("double_boost", f"{name}_numericBoost", "info enable_boost tol boost_val")
            yield replace(boost, mutable="tol boost_val")
        analysis, parameters = f"{name.removesuffix('2')}_analysis", f"m nnz:nnzA {SORTED_A} info policy {BUFFER}"
        yield from reports(name, analysis, "m nnz:nnzA")
        yield entry(analysis, f"{name}_analysis", parameters)
        yield entry(name.removesuffix("2"), name, parameters.replace("ValA", "ValA_valM"))

    for name, group in (("csrsv2", csrsv2), ("csrsm2", csrsm2), ("csrilu02", incomplete), ("csric02", incomplete)):
        yield from (replace(each, ctypes={"info": f"{name}Info_t"}) for each in group(name))


def banded_solvers() -> Iterator[Entry]:
    for routine, name, parameters in (
        ("gtsv", "gtsv2", "m n dl d du B ldb"),
        ("gtsv_no_pivot", "gtsv2_nopivot", "m n dl d du B ldb"),
        ("gtsv_strided", "gtsv2StridedBatch", "m dl d du x batchCount:count batchStride:stride"),
        ("gtsv_interleaved", "gtsvInterleavedBatch", "algo m dl d du x batchCount:count"),
        ("gpsv_interleaved", "gpsvInterleavedBatch", "algo m ds dl d du dw x batchCount:count"),
    ):
        size = query(routine, f"{name}_bufferSizeExt", parameters, const="ds dl d du dw B x")
        for each in (size, entry(routine, name, f"{parameters} {BUFFER}")):
            yield replace(each, untyped="ds dl d du dw", lacks={"stride": "count"} if "interleaved" in routine else {})


def conversions() -> Iterator[Entry]:
    yield entry("nnz", "nnz", f"dirA:direction m n descrA A lda nnzPerRowColumn:counts {TOTAL}")
    for form, counts, pattern in (
        ("csr", "nnz_per_rows", "csr_row_ptr:startsB csr_col_ind:indicesB"),
        ("csc", "nnz_per_columns", "csc_row_ind:indicesB csc_col_ptr:startsB"),
    ):
        matrix = f"{form}_val:valuesB {pattern}"
        yield entry(f"dense2{form}", f"dense2{form}", f"m n descr:descrB A ld:lda {counts}:counts {matrix}")
        yield entry(f"{form}2dense", f"{form}2dense", f"m n descr:descrB {matrix} A ld:lda")

    parameters = "m descrA csrValA:valuesA csrRowPtrA:startsA nnzPerRow:counts nnzC:total tol:bound"
    yield replace(entry("nnz_compress", "nnz_compress", parameters), untyped="total")
    a, c = (f"csrVal{x}:values{x} csrColInd{x}:indices{x} csrRowPtr{x}:starts{x}" for x in "AC")
    yield entry("csr2csr_compress", "csr2csr_compress", f"m n descrA {a} nnzA nnzPerRow:counts {c} tol:bound")
    yield entry("csr2coo", "Xcsr2coo", "csrRowPtr:starts nnz m cooRowInd:rows idxBase:base")
    yield entry("coo2csr", "Xcoo2csr", "cooRowInd:rows nnz m csrRowPtr:starts idxBase:base")

    source, options = (
        "m n nnz {0}Val:valuesA {0}RowPtr:startsA {0}ColInd:indicesA",
        "copyValues:with_values idxBase:base",
    )
    target = "cscSortedVal:valuesB cscSortedRowInd:indicesB cscSortedColPtr:startsB"
    yield entry("csr2csc", "csr2csc", f"{source.format('csrSorted')} {target} {options}")
    target = "cscVal:valuesB cscColPtr:startsB cscRowInd:indicesB"
    parameters = f"{source.format('csr')} {target} valType:value_type {options} alg"
    extras = (hint("alg", "hipsparseCsr2CscAlg_t", ENUMS), output("bytes", "size_t"))
    size = as_query(entry("csr2csc_ex", "Csr2cscEx2_bufferSize", f"{parameters} bufferSize:bytes", *extras))
    size = replace(size, needed_if=dict.fromkeys(("valuesB", "startsB", "indicesB")))
    for each in (size, entry("csr2csc_ex", "Csr2cscEx2", f"{parameters} buffer", *extras)):
        yield replace(each, untyped="startsA indicesA startsB indicesB")


def sorts() -> Iterator[Entry]:
    yield entry("identity", "CreateIdentityPermutation", "n p")
    for form, pattern in (
        ("csr", "csrRowPtr:startsA csrColInd:indicesA"),
        ("csc", "cscColPtr:startsA cscRowInd:indicesA"),
    ):
        yield query(f"{form}sort", f"X{form}sort_bufferSizeExt", f"m n nnz:nnzA {pattern}", const="indicesA")
        yield entry(f"{form}sort", f"X{form}sort", f"m n nnz:nnzA descrA {pattern} P {BUFFER}")
    coo = "m n nnz cooRows:rows cooCols:columns"
    yield query("coosort_by_row", "Xcoosort_bufferSizeExt", coo, const="rows columns")
    for line in ("row", "column"):
        yield replace(entry(f"coosort_by_{line}", f"XcoosortBy{line.title()}", f"{coo} P {BUFFER}"), family="coosort")

    matrix = "csrVal:valuesA csrRowPtr:startsA csrColInd:indicesA info"
    yield query("sort_rows", "csru2csr_bufferSizeExt", f"m n nnz:nnzA {matrix}")
    for routine, name in (("sort_rows", "csru2csr"), ("unsort_rows", "csr2csru")):
        yield entry(routine, name, f"m n nnz:nnzA descrA {matrix} {BUFFER}")


def entries() -> Iterator[Entry]:
    groups = (level_1, dense_products, sums, solvers, banded_solvers, conversions, sorts)
    return (each for group in groups for each in group())
