"""What rocSPARSE's spellings of the routines are written with."""

import re
from dataclasses import replace

from api.dialects.dialect import Entry
from api.dialects.rocsparse_enums import ENUMS
from api.dialects.sparse import hint
from api.routines.arguments import output
from api.routines.routine import Routine, Word
from api.routines.sparse import SPARSE
from api.routines.sparse_operands import INFO, buffer, descriptor

# What many functions take and no routine needs. An entry has those that its parameters name.
EXTRAS = (
    hint("analysis", "rocsparse_analysis_policy", ENUMS),
    hint("policy", "rocsparse_solve_policy", ENUMS),
    buffer(),
    output("bytes", "size_t"),
    descriptor("descr"),
    INFO,
)
BUFFER, BYTES, BASE, DIR = "temp_buffer:buffer", "buffer_size:bytes", "idx_base:base", "dir:direction"
SIDES = "row_block_dim:row_dim col_block_dim:column_dim"


def spell(routine: Routine, name: str, parameters: str, *extras: Word) -> Entry:
    """A typed function's name starts with the letter of its precision, which is not given here."""
    wanted = {each.split(":")[-1] for each in parameters.split()} - {word.name for word in routine.words}
    offered = {word.name: word for word in (*EXTRAS, *extras)}
    stages = "buffer_size|analysis|solve|preprocess|compute|history|nnzb?|width|symbolic|numeric(_boost)?|[a-z]+_pivot"
    return Entry(
        routine,
        name,
        parameters,
        tuple(word for word in offered.values() if word.name in wanted),
        family=re.sub(rf"^d?{{}}|_({stages})", "", name),
        by_reference="total" * ("nnz_total_dev_host_ptr" in parameters),
    )


def entry(routine: str, name: str, parameters: str, *extras: Word) -> Entry:
    return spell(SPARSE[routine], name, parameters, *extras)


def same(name: str, parameters: str, *extras: Word) -> Entry:
    """For a function that has its routine's name."""
    return entry(name, name, parameters, *extras)


def as_query(given: Entry) -> Entry:
    """Its last parameter is the size of a buffer, which Sheaf does not use."""
    return replace(given, operation="report_token_size(bytes)", is_query=True)


def query(routine: str, name: str, parameters: str, *extras: Word, const: str = "") -> Entry:
    return replace(as_query(entry(routine, f"{name}_buffer_size", f"{parameters} {BYTES}", *extras)), const=const)


def pattern(form: str, x: str = "A", suffix: str = "") -> str:
    lines, others = ("col", "row") if form == "csc" else ("row", "col")
    return f"{form}_{lines}_ptr{suffix}:starts{x} {form}_{others}_ind{suffix}:indices{x}"


def arrays(form: str, x: str = "A", suffix: str = "") -> str:
    return f"{form}_val{suffix}:values{x} {pattern(form, x, suffix)}"
