"""hipSOLVER's routines. Most come with a query of their workspace, whose parameters are nearly their own."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from api.dialects.dialect import Entry
from api.routines import eigen, lapack, reflections, svd
from api.routines.arguments import address, number, output
from api.routines.lapack_operands import INFO
from api.routines.routine import Argument, Form, Routine, Word

PLAIN = (Form.PLAIN,)


@dataclass(frozen=True)
class Family:
    """Its lists of parameters are those of an Entry. The fields that start with dn say where that spelling differs."""

    routine: Routine
    leading: str  # the parameters that the routine and its query start with
    outputs: str = ""  # those that only the routine has after them
    name: str = ""
    forms: tuple[Form, ...] = PLAIN
    query: str = ""  # what the query starts with, if not the leading parameters
    workspace: str = "work lwork"
    trailing: str = "devInfo:info"  # what follows the workspace
    settings: str = ""  # the type of a last parameter of both
    lacks: Mapping[str, str] = field(default_factory=dict)
    may_be_null: str = ""
    const_query: bool = False  # the arrays of its query are const
    dn_const_query: bool = True
    dn_const_inputs: bool = True
    dn_query: str = ""
    dn_workspace: str | None = None  # where it is empty, there is no query either


A, B, C = "A lda", "B ldb", "C ldc"
SVD = f"m n {A} S U ldu V ldv"
RANGE = "vl vu il iu"
EIGEN = f"jobz:evect uplo n {A}"
SUBSET = f"jobz:evect range:erange uplo n {A}"
SOLVE = f"{B} X ldx"
BACK_TO_BACK = (Form.PLAIN, Form.STRIDED)

FAMILIES = (
    Family(
        lapack.GETRF,
        f"m n {A}",
        trailing="devIpiv:ipiv devInfo:info",
        may_be_null="ipiv",
        dn_const_query=False,
        dn_workspace="work",
    ),
    Family(lapack.GETRS, f"trans n nrhs {A} devIpiv:ipiv {B}", dn_workspace=""),
    *(
        Family(
            routine,
            leading,
            workspace="work:memory lwork:memory_bytes",
            trailing="niters devInfo:info",
            dn_const_query=False,
            dn_const_inputs=False,
            dn_query=f"{leading} work:memory",
        )
        for routine, leading in (
            (lapack.GESV_OUT_OF_PLACE, f"n nrhs {A} devIpiv:ipiv {SOLVE}"),
            (lapack.GELS_OUT_OF_PLACE, f"m n nrhs {A} {SOLVE}"),
        )
    ),
    Family(lapack.POTRF, f"uplo n {A}", dn_const_query=False),
    Family(lapack.POTRF, f"uplo n {A}", forms=(Form.BATCHED,), dn_workspace=""),
    Family(lapack.POTRS, f"uplo n nrhs {A} {B}", dn_workspace=""),
    Family(lapack.POTRS, f"uplo n nrhs {A} {B}", forms=(Form.BATCHED,), dn_workspace="", dn_const_inputs=False),
    Family(lapack.POTRI, f"uplo n {A}", dn_const_query=False),
    Family(lapack.SYTRF, f"uplo n {A}", "ipiv", query=f"n {A}", dn_const_query=False),
    Family(lapack.GEQRF, f"m n {A}", "tau", dn_const_query=False),
    Family(reflections.GEBRD, "m n", f"{A} D E tauq taup"),
    Family(reflections.SYTRD, f"uplo n {A} D E tau"),
    Family(reflections.ORGQR, f"m n k {A} tau"),
    Family(reflections.ORGBR, f"side:storev m n k {A} tau"),
    Family(reflections.ORGTR, f"uplo n {A} tau"),
    Family(reflections.ORMQR, f"side trans m n k {A} tau {C}"),
    Family(reflections.ORMTR, f"side uplo trans m n {A} tau {C}", dn_const_inputs=False),
    Family(eigen.SYEVDJ, f"{EIGEN} D", name="syevd"),
    Family(eigen.SYGVDJ, f"itype {EIGEN} {B} D", name="sygvd"),
    Family(
        eigen.SYEVDJ,
        f"{EIGEN} W:D",
        name="syevj",
        forms=BACK_TO_BACK,
        settings="hipsolverSyevjInfo_t",
        lacks={"stride_A": "Word{lda} * n", "stride_D": "n"},
    ),
    Family(eigen.SYGVDJ, f"itype {EIGEN} {B} W:D", name="sygvj", settings="hipsolverSyevjInfo_t"),
    *(
        Family(routine, f"{leading} {RANGE}", "nev W", query=f"{leading} {RANGE} nev:unused_nev W", const_query=True)
        for routine, leading in ((eigen.SYEVDX_IN_PLACE, SUBSET), (eigen.SYGVDX_IN_PLACE, f"itype {SUBSET} {B}"))
    ),
    Family(
        svd.GESVD,
        "jobu:left_svect jobv:right_svect m n",
        f"{A} S U ldu V ldv",
        trailing="rwork:E devInfo:info",
        may_be_null="E",
        dn_query="m n",
    ),
    Family(svd.PLAIN_GESVDJ, f"jobz:evect econ {SVD}", settings="hipsolverGesvdjInfo_t", const_query=True),
    Family(
        svd.PLAIN_GESVDJ,
        f"jobz:evect {SVD}",
        forms=(Form.STRIDED,),
        settings="hipsolverGesvdjInfo_t",
        const_query=True,
        lacks={
            "stride_A": "Word{lda} * n",
            "stride_S": "smaller(m, n)",
            "stride_U": "Word{ldu} * m",
            "stride_V": "Word{ldv} * n",
        },
    ),
)

ONLY_IN_DN = Family(
    svd.GESVDA,
    f"jobz:evect rank m n {A} strideA:stride_A S strideS:stride_S U ldu strideU:stride_U V ldv strideV:stride_V",
    forms=(Form.STRIDED,),
    trailing="devInfo:info hRnrmF",
)

# Sheaf takes scratch memory of its own, and leaves the caller's alone. Nor does it write the last three.
IGNORED = {
    word.name: word
    for word in (
        *(address("work", "T", "out"), number("lwork")),
        *(address("memory", access="out"), number("memory_bytes", "size_t")),
        *(address("host_memory", access="out"), number("host_memory_bytes", "size_t")),
        Word("params", "object", "hipsolverDnParams_t", "in_out"),
        *(address("niters", "int", "out"), address("unused_nev", "int", "out"), address("hRnrmF", "double", "out")),
    )
}


def entry(routine: Routine, parameters: str, *extras: Argument) -> Entry:
    """It also gets those of the ignored words that it lists, and an info of 0 if the routine has none."""
    names = [each.split(":")[-1] for each in parameters.split()]
    own = {word.name for argument in (*routine.arguments, *extras) for word in argument.words()}
    extras += tuple(IGNORED[name] for name in names if name in IGNORED and name not in own)
    made = Entry(routine, parameters=parameters, extras=extras, forms=PLAIN)
    if "info" in names and "info" not in own:
        return replace(made, extras=(*extras, INFO), operation="{}; lapack::clear(context, info, count)")
    return made


def as_query(made: Entry, operation: str = "report_token_size(bytes)") -> Entry:
    return replace(made, suffix="_bufferSize", operation=operation, is_query=True)


def spell(family: Family, *, is_dn: bool) -> Iterator[Entry]:
    routine = family.routine
    arrays = " ".join(word.name for word in routine.words if word.kind == "array")
    workspace = family.dn_workspace if is_dn and family.dn_workspace is not None else family.workspace
    settings = (Word("params", "object", family.settings, "in_out", needed_if=""),) if family.settings else ()
    last = "params " * bool(settings) + "batch_count"

    def finished(made: Entry, *, has_const_inputs: bool) -> Entry:
        return replace(
            made,
            name=family.name,
            forms=family.forms,
            mutable="" if has_const_inputs else arrays,
            bare_lists=arrays,
            untyped="ipiv" * (routine is lapack.SYTRF),
            needed_if=dict.fromkeys(family.may_be_null.split()),
            rules=("call.check_between(at_rank, 0, min(m, n))",) * (routine is svd.GESVDA),
        )

    if workspace:
        leading = (is_dn and family.dn_query) or family.query or family.leading
        size = output("bytes", "size_t" if "memory" in workspace else "int")
        query = as_query(entry(routine, f"{leading} lwork:bytes {last}", size, *settings))
        is_const = family.dn_const_query if is_dn else family.const_query
        yield finished(replace(query, const=arrays * is_const), has_const_inputs=is_const)

    made = entry(routine, f"{family.leading} {family.outputs} {workspace} {family.trailing} {last}", *settings)
    if settings:
        made = replace(made, operation="{}; record_solve(context, call, at_params)")
    yield finished(replace(made, lacks=family.lacks), has_const_inputs=is_dn and family.dn_const_inputs)


def entries(*, is_dn: bool) -> Iterator[Entry]:
    for family in (*FAMILIES, *[ONLY_IN_DN] * is_dn):
        yield from spell(family, is_dn=is_dn)


def wide_entries() -> Iterator[Entry]:
    """Those that take 64-bit sizes, and their type as an argument."""
    a = f"dataTypeA:a_type {A}"
    sizes = (output("bytes", "size_t"), output("host_bytes", "size_t"))
    query = entry(
        lapack.ANY_GETRF, f"params m n {a} computeType:compute_type lworkOnDevice:bytes lworkOnHost:host_bytes", *sizes
    )
    yield replace(as_query(query, "report_token_size(bytes); *host_bytes = 0"), name="Xgetrf", const="A")
    getrf = entry(
        lapack.ANY_GETRF,
        f"""params m n {a} devIpiv:ipiv computeType:compute_type workOnDevice:memory lworkOnDevice:memory_bytes
        workOnHost:host_memory lworkOnHost:host_memory_bytes devInfo:info""",
    )
    yield replace(getrf, name="Xgetrf", needed_if={"ipiv": None})
    getrs = entry(lapack.ANY_GETRS, f"params trans n nrhs {a} devIpiv:ipiv dataTypeB:b_type {B} devInfo:info")
    yield replace(getrs, name="Xgetrs")
