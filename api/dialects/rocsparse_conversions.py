"""rocSPARSE's spellings of the conversions, the sorts and pruning."""

from collections.abc import Iterator
from dataclasses import replace

from api.dialects.dialect import Entry
from api.dialects.rocsparse_entries import (
    BASE,
    BUFFER,
    DIR,
    SIDES,
    arrays,
    as_query,
    entry,
    pattern,
    query,
    same,
    spell,
)
from api.routines.sparse import SPARSE

TOTAL = "nnz_total_dev_host_ptr:total"


def coo(x: str) -> str:
    return f"coo_val:values{x} coo_row_ind:rows{x} coo_col_ind:indices{x}"


def dense() -> Iterator[Entry]:
    yield same("nnz", f"{DIR} m n descr:descrA A ld:lda nnz_per_row_columns:counts {TOTAL}")
    for form, lines, matrix in (
        ("csr", "rows", arrays("csr", "B")),
        ("csc", "columns", arrays("csc", "B")),
        ("coo", "rows", coo("B")),
    ):
        yield same(f"dense2{form}", f"m n descr:descrB A ld:lda nnz_per_{lines}:counts {matrix}")
        yield same(f"{form}2dense", f"m n {'nnz:nnzB' * (form == 'coo')} descr:descrB {matrix} A ld:lda")


def compressed() -> Iterator[Entry]:
    yield same("csr2coo", f"csr_row_ptr:starts nnz m coo_row_ind:rows {BASE}")
    yield same("coo2csr", f"coo_row_ind:rows nnz m csr_row_ptr:starts {BASE}")
    options = f"copy_values:with_values {BASE} {BUFFER}"
    yield query("csr2csc_ex", "csr2csc", f"m n nnz {pattern('csr')} copy_values:with_values")
    yield same("csr2csc", f"m n nnz {arrays('csr')} csc_val:valuesB csc_row_ind:indicesB csc_col_ptr:startsB {options}")
    source = f"mb:m nb:n nnzb:nnz {arrays('bsr')} {SIDES}"
    yield as_query(entry("gebsr2gebsc", "gebsr2gebsc_buffer_size", f"{source} p_buffer_size:bytes"))
    yield same("gebsr2gebsc", f"{source} bsc_val:valuesB bsc_row_ind:indicesB bsc_col_ptr:startsB {options}")

    parameters = "m descr_A:descrA csr_val_A:valuesA csr_row_ptr_A:startsA nnz_per_row:counts nnz_C:total tol:bound"
    yield same("nnz_compress", parameters)
    source = f"descr_A:descrA {arrays('csr', 'A', '_A')} nnz_A:nnzA"
    yield same("csr2csr_compress", f"m n {source} nnz_per_row:counts {arrays('csr', 'C', '_C')} tol:bound")


def blocks() -> Iterator[Entry]:
    head, target = f"{DIR} m n csr_descr:descrA", "bsr_descr:descrC"
    yield same("csr2bsr_nnz", f"{head} {pattern('csr')} block_dim {target} bsr_row_ptr:startsC bsr_nnz:total")
    yield same("csr2bsr", f"{head} {arrays('csr')} block_dim {target} {arrays('bsr', 'C')}")
    yield query("csr2gebsr", "csr2gebsr", f"{head} {arrays('csr')} {SIDES}")
    counted = f"bsr_row_ptr:startsC {SIDES} bsr_nnz_devhost:total"
    yield same("csr2gebsr_nnz", f"{head} {pattern('csr')} {target} {counted} {BUFFER}")
    yield same("csr2gebsr", f"{head} {arrays('csr')} {target} {arrays('bsr', 'C')} {SIDES} {BUFFER}")
    for name, sides in (("bsr2csr", "block_dim"), ("gebsr2csr", SIDES)):
        source = f"bsr_descr:descrA {arrays('bsr')} {sides}"
        yield same(name, f"{DIR} mb:m nb:n {source} csr_descr:descrC {arrays('csr', 'C')}")

    head, source = f"{DIR} mb:m nb:n nnzb:nnzA descr_A:descrA", arrays("bsr", "A", "_A")
    a = "row_block_dim_A:row_dim col_block_dim_A:column_dim"
    c = "row_block_dim_C:row_dimC col_block_dim_C:column_dimC"
    yield query("gebsr2gebsr", "gebsr2gebsr", f"{head} {source} {a} {c}")
    counted = f"descr_C:descrC bsr_row_ptr_C:startsC {c} {TOTAL}"
    yield same("gebsr2gebsr_nnz", f"{head} {pattern('bsr', 'A', '_A')} {a} {counted} {BUFFER}")
    yield same("gebsr2gebsr", f"{head} {source} {a} descr_C:descrC {arrays('bsr', 'C', '_C')} {c} {BUFFER}")
    yield same("bsrpad_value", f"m mb nnzb:nnzA block_dim value bsr_descr:descrA {arrays('bsr')}")


def ell_and_hybrid() -> Iterator[Entry]:
    yield same("csr2ell_width", "m csr_descr:descrA csr_row_ptr:startsA ell_descr:descrC ell_width:total")
    target = "ell_descr:descrC ell_width:width ell_val:valuesC ell_col_ind:indicesC"
    yield same("csr2ell", f"m csr_descr:descrA {arrays('csr')} {target}")
    head = "m n ell_descr:descrA ell_width:width"
    yield same("ell2csr_nnz", f"{head} ell_col_ind:indicesA csr_descr:descrC csr_row_ptr:startsC csr_nnz:total")
    parameters = f"{head} ell_val:valuesA ell_col_ind:indicesA csr_descr:descrC {arrays('csr', 'C')}"
    yield replace(same("ell2csr", parameters), const="startsC")

    yield same("csr2hyb", f"m n descr:descrA {arrays('csr')} hyb user_ell_width:width partition_type:partition")
    untyped = replace(SPARSE["hyb2csr"], precisions="")
    size = spell(untyped, "hyb2csr_buffer_size", "descr:descrC hyb csr_row_ptr:startsC buffer_size:bytes")
    yield replace(as_query(size), const="startsC")
    yield same("hyb2csr", f"descr:descrC hyb {arrays('csr', 'C')} {BUFFER}")


def sorts() -> Iterator[Entry]:
    yield entry("identity", "create_identity_permutation", "n p")
    yield replace(entry("any_identity", "set_identity_permutation", "n p indextype:wide"), ctypes={"n": "int64_t"})
    yield same("inverse_permutation", "n p q base")
    for form in ("csr", "csc"):
        yield query(f"{form}sort", f"{form}sort", f"m n nnz:nnzA {pattern(form)}", const="indicesA")
        yield same(f"{form}sort", f"m n nnz:nnzA descr:descrA {pattern(form)} perm:P {BUFFER}")
    parameters = "m n nnz coo_row_ind:rows coo_col_ind:columns"
    yield query("coosort_by_row", "coosort", parameters, const="rows columns")
    for line in ("row", "column"):
        yield replace(same(f"coosort_by_{line}", f"{parameters} perm:P {BUFFER}"), family="coosort")


def pruning() -> Iterator[Entry]:
    for form, source, suffix, descr in (
        ("dense", "A lda", "", "descr"),
        ("csr", f"nnz_A:nnzA csr_descr_A:descrA {arrays('csr', 'A', '_A')}", "_C", "csr_descr_C"),
    ):
        name, result = f"prune_{form}2csr", arrays("csr", "C", suffix)
        for by, bound, info in (("", "threshold", ""), ("_by_percentage", "percentage", "info")):
            head = f"m n {source} {bound} {descr}:descrC"
            size = query(name + by, name + by, f"{head} {result} {info}", const="valuesC startsC indicesC")
            yield replace(size, needed_if={"startsC": None})
            yield same(f"{name}_nnz{by}", f"{head} csr_row_ptr{suffix}:startsC {TOTAL} {info} {BUFFER}")
            yield replace(same(name + by, f"{head} {result} {info} {BUFFER}"), const="startsC")


def entries() -> Iterator[Entry]:
    return (each for group in (dense, compressed, blocks, ell_and_hybrid, sorts, pruning) for each in group())
