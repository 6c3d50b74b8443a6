"""rocSPARSE's spellings of the routines that take descriptors. Most have one function for all their stages."""

from collections.abc import Iterator
from dataclasses import replace

from api.dialects.dialect import Entry
from api.dialects.rocsparse_entries import BUFFER, BYTES, as_query, spell
from api.dialects.rocsparse_enums import ENUMS
from api.dialects.sparse import hint
from api.routines.arguments import number
from api.routines.routine import Word
from api.routines.sparse_generic import GENERIC

OPS = "trans_A:transA trans_B:transB"
LAST = f"{BYTES} {BUFFER}"


def entry(routine: str, name: str, parameters: str, *extras: Word) -> Entry:
    stem = name.removesuffix("_buffer_size").removesuffix("_preprocess")
    hints = (hint(each, f"rocsparse_{stem}_{each}", ENUMS) for each in ("alg", "stage") if each in parameters.split())
    return spell(GENERIC[routine], name, parameters, *hints, *extras)


def sizes_if(condition: str) -> Word:
    """Where the size goes, in the calls that ask for it."""
    return Word("bytes", "address", "size_t", "out", "call.pointer<size_t>(at)", needed_if=condition)


def staged(routine: str, name: str, parameters: str, operation: str) -> Entry:
    """The first stage asks for the buffer's size."""
    given = entry(routine, name, f"{parameters} compute_type alg stage {LAST}", sizes_if("stage == 1"))
    return replace(given, operation=f"if (!is_query(stage, bytes)) {operation}", audited_if="(stage > 1)")


def unless_sizing(routine: str, name: str, parameters: str) -> Entry:
    """A null buffer asks for its size."""
    given = entry(routine, name, f"{parameters} {LAST}", sizes_if("buffer == nullptr"))
    operation = "buffer == nullptr ? report_token_size(bytes) : ({})"
    return replace(given, operation=operation, audited_if="buffer", needed_if={"result": "buffer"})


def entries() -> Iterator[Entry]:
    for name, parameters in (("axpby", "alpha x beta y"), ("gather", "y x"), ("scatter", "x y"), ("rot", "c s x y")):
        yield entry(name, name, parameters)
    yield unless_sizing("spvv", "spvv", "trans:transA x y result compute_type")
    yield unless_sizing("sparse_to_dense", "sparse_to_dense", "mat_A:A mat_B:B alg")
    yield unless_sizing("count_or_convert", "dense_to_sparse", "mat_A:A mat_B:B alg")

    yield staged("spmv", "spmv", "trans:transA alpha mat:A x beta y", "if (stage == 3) {}")
    yield staged("spmm", "spmm", f"{OPS} alpha mat_A:A mat_B:B beta mat_C:C", "if (stage == 3) {}")
    for name, parameters in (("spsv", "trans:transA alpha mat:A x y"), ("spsm", f"{OPS} alpha matA:A matB:B matC:C")):
        analyse = GENERIC[f"{name}_analysis"].operation
        yield staged(f"{name}_solve", name, parameters, f"stage == 2 ? {analyse} : {{}}")
    yield staged("spgemm_stage", "spgemm", f"{OPS} alpha A B beta D C", "{}")

    parameters = "opA:transA opB:transB alpha A B beta C compute_type alg"
    yield as_query(entry("sddmm", "sddmm_buffer_size", f"{parameters} {BYTES}"))
    yield replace(entry("sddmm", "sddmm_preprocess", f"{parameters} {BUFFER}"), operation="")
    yield entry("sddmm", "sddmm", f"{parameters} {BUFFER}")

    name, parameters = "sparse_to_sparse", "descr source:A target:B stage buffer_size_in_bytes"
    state = Word("descr", "object", f"rocsparse_{name}_descr", "in_out", needed_if="")
    yield as_query(entry(name, f"{name}_buffer_size", f"{parameters}:bytes", state))
    yield entry(name, name, f"{parameters} buffer", state, number("buffer_size_in_bytes", "size_t"))
