"""hipSPARSE's spellings of the routines for blocks and the hybrid format, and of pruning and colouring."""

from collections.abc import Iterator
from dataclasses import replace

from api.dialects.dialect import Entry
from api.dialects.hipsparse_arrays import BUFFER, TOTAL, arrays, entry, query
from api.dialects.sparse import FRACTION

DIR, DIM = "dirA:direction", "blockDim:block_dim"
SORTED = f"descrA {arrays('A', 'bsrSorted')} {DIM}"
UNSORTED = f"descrA {arrays('A', 'bsr')}"


def sized(routine: str, name: str, parameters: str, result: str = "size_t bufferSize") -> Entry:
    """A query whose result hipfort takes as a c_ptr."""
    return replace(query(routine, name, parameters, result), by_reference="")


def products() -> Iterator[Entry]:
    yield entry("hybmv", "hybmv", "transA:trans alpha descrA:descr hybA:hyb x beta y")
    yield entry("bsrmv", "bsrmv", f"{DIR} transA:trans mb:m nb:n nnzb:nnzA alpha {SORTED} x beta y")
    yield entry(
        "bsrxmv",
        "bsrxmv",
        "dir:direction trans sizeOfMask:masked mb:m nb:n nnzb:nnzA alpha descr:descrA bsrVal:valuesA bsrMaskPtr:mask"
        f" bsrRowPtr:startsA bsrEndPtr:ends bsrColInd:indicesA {DIM} x beta y",
    )
    yield entry("bsrmm", "bsrmm", f"{DIR} transA transB mb:m n kb:k nnzb:nnzA alpha {UNSORTED} {DIM} B ldb beta C ldc")


def solver(name: str, shape: str, matrix: str, solve: str = "") -> Iterator[Entry]:
    """`solve` has the dense operands. A factorisation has none."""
    routine, last = name.removesuffix("2"), f"policy {BUFFER}"
    analysis, parameters = f"{routine}_analysis", f"{DIR} {shape} nnzb:nnzA {matrix} info"
    yield entry("zero_pivot", f"X{name}_zeroPivot", "info position")
    yield replace(query(analysis, f"{name}_bufferSize", parameters, "int pBufferSizeInBytes"), mutable="valuesA")
    if name == "bsrsv2":
        yield replace(query(analysis, f"{name}_bufferSizeExt", parameters), mutable="valuesA")
    is_lu = name == "bsrilu02"
    yield replace(entry(analysis, f"{name}_analysis", f"{parameters} {last}"), mutable="valuesA" * is_lu)
    if is_lu:
        boost = entry("double_boost", f"{name}_numericBoost", "info enable_boost tol boost_val")
        yield replace(boost, mutable="tol boost_val")
        parameters = parameters.replace("ValA", "ValA_valM")
    if solve:
        yield entry(f"{routine}_solve", f"{name}_solve", f"{DIR} {shape} nnzb:nnzA alpha {matrix} info {solve} {last}")
    else:
        yield entry(routine, name, f"{parameters} {last}")


def solvers() -> Iterator[Entry]:
    for name, *others in (
        ("bsrsv2", "transA mb:m", SORTED, "f:b x"),
        ("bsrsm2", "transA transX:transB mb:m nrhs", SORTED, "B ldb X ldx"),
        ("bsrilu02", "mb:m", SORTED),
        ("bsric02", "mb:m", f"{UNSORTED} {DIM}"),
    ):
        yield from (replace(each, ctypes={"info": f"{name}Info_t"}) for each in solver(name, *others))

    results = "ncolors:colour_count coloring:colours reordering:order"
    parameters = f"m nnz:nnzA descrA {arrays('A')} fractionToColor:fraction {results} info"
    yield replace(entry("csrcolor", "csrcolor", parameters, FRACTION), ctypes={"info": "hipsparseColorInfo_t"})


def conversions() -> Iterator[Entry]:
    pattern = f"{DIR} m n descrA {arrays('A', has_values=False)} {DIM}"
    yield entry("csr2bsr_nnz", "Xcsr2bsrNnz", f"{pattern} descrC bsrRowPtrC:startsC bsrNnzb:total")
    yield entry("csr2bsr", "csr2bsr", f"{DIR} m n descrA {arrays('A')} {DIM} descrC {arrays('C', 'bsr')}")
    for name, sides in (("bsr", DIM), ("gebsr", "rowBlockDim:row_dim colBlockDim:column_dim")):
        yield entry(f"{name}2csr", f"{name}2csr", f"{DIR} mb:m nb:n {UNSORTED} {sides} descrC {arrays('C')}")

    sides, size = "row_block_dim:row_dim col_block_dim:column_dim", "size_t p_buffer_size"
    source = f"mb:m nb:n nnzb:nnz bsr_val:valuesA bsr_row_ptr:startsA bsr_col_ind:indicesA {sides}"
    target = "bsc_val:valuesB bsc_row_ind:indicesB bsc_col_ptr:startsB copy_values:with_values idx_base:base"
    yield sized("gebsr2gebsc", "gebsr2gebsc_bufferSize", source, size)
    yield entry("gebsr2gebsc", "gebsr2gebsc", f"{source} {target} temp_buffer:buffer")

    head, pattern = "dir:direction m n csr_descr:descrA", "csr_row_ptr:startsA csr_col_ind:indicesA"
    yield sized("csr2gebsr", "csr2gebsr_bufferSize", f"{head} csr_val:valuesA {pattern} {sides}", size)
    target = f"bsr_descr:descrC bsr_row_ptr:startsC {sides} bsr_nnz_devhost:total p_buffer:buffer"
    yield entry("csr2gebsr_nnz", "Xcsr2gebsrNnz", f"{head} {pattern} {target}")
    target = f"bsr_descr:descrC bsr_val:valuesC bsr_row_ptr:startsC bsr_col_ind:indicesC {sides} p_buffer:buffer"
    yield entry("csr2gebsr", "csr2gebsr", f"{head} csr_val:valuesA {pattern} {target}")

    head = f"{DIR} mb:m nb:n nnzb:nnzA descrA"
    a, c = "rowBlockDimA:row_dim colBlockDimA:column_dim", "rowBlockDimC:row_dimC colBlockDimC:column_dimC"
    yield sized("gebsr2gebsr", "gebsr2gebsr_bufferSize", f"{head} {arrays('A', 'bsr')} {a} {c}", "int bufferSize")
    parameters = f"{head} {arrays('A', 'bsr', has_values=False)} {a} descrC bsrRowPtrC:startsC {c} {TOTAL} buffer"
    yield entry("gebsr2gebsr_nnz", "Xgebsr2gebsrNnz", parameters)
    yield entry("gebsr2gebsr", "gebsr2gebsr", f"{head} {arrays('A', 'bsr')} {a} descrC {arrays('C', 'bsr')} {c} buffer")

    options = "userEllWidth:width partitionType:partition"
    yield entry("csr2hyb", "csr2hyb", f"m n descrA {arrays('A', 'csrSorted')} hybA:hyb {options}")
    matrix = "csrSortedValA:valuesC csrSortedRowPtrA:startsC csrSortedColIndA:indicesC"
    yield entry("hyb2csr", "hyb2csr", f"descrA:descrC hybA:hyb {matrix}")


def pruning() -> Iterator[Entry]:
    for form, source, x, descr in (
        ("dense", "A lda", "", "descr:descrC"),
        ("csr", f"nnzA descrA {arrays('A')}", "C", "descrC"),
    ):
        result = f"csrVal{x}:valuesC csrRowPtr{x}:startsC csrColInd{x}:indicesC"
        for by, bound, info in (("", "threshold", ""), ("_by_percentage", "percentage", "info")):
            routine, name, suffix = f"prune_{form}2csr", f"prune{form.title()}2csr", "ByPercentage" * bool(by)
            head = f"m n {source} {bound} {descr}"
            sizes = (
                sized(routine + by, f"{name}{suffix}_bufferSize{ext}", f"{head} {result} {info}") for ext in ("", "Ext")
            )
            parameters = f"{head} csrRowPtr{x}:startsC {TOTAL} {info} buffer"
            stages = (
                *(replace(each, const="valuesC startsC indicesC", needed_if={"startsC": None}) for each in sizes),
                entry(f"{routine}_nnz{by}", f"{name}Nnz{suffix}", parameters),
                replace(entry(routine + by, name + suffix, f"{head} {result} {info} buffer"), const="startsC"),
            )
            yield from (replace(each, family=name + suffix, ctypes={"info": "pruneInfo_t"}) for each in stages)


def entries() -> Iterator[Entry]:
    return (each for group in (products, solvers, conversions, pruning) for each in group())
