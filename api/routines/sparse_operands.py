"""The operands that only sparse routines have. Their extents depend on indices, which checked mode reads."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from api.routines.arguments import TRANS, choice, datatype, scalar, size, view
from api.routines.arrays import Array, Batching, fixed, matrix, results
from api.routines.routine import Form, Routine, Word

sparse = partial(Routine, domain="sparse", forms=(Form.PLAIN,), type_flags="")

ALPHA, BETA = scalar("alpha", held_as="void"), scalar("beta", held_as="void")
NNZ = size("nnz")
BASE = choice("base", "index_base", "int")
UNKNOWN = "sparse::unknown_entries"
FOUR = "s d c z"
TOTAL = results("int", "total")
DIRECTION = replace(TRANS, name="direction", type="direction")  # The op that turns its lines into rows.

MULTIPLY_VECTOR = (
    "sparse::multiply(context, trans, Op::none, alpha, A, as_column(x), beta, as_column(y), y.values.type)"
)
MULTIPLY_MATRIX = "sparse::multiply(context, transA, transB, alpha, A, B, beta, C, C.values.type)"


def value_type(name: str) -> Word:
    return replace(datatype(name), value="sparse_type(call.datatype(at))")


def line(name: str, length: str, access: str = "in", code: str = "T") -> Array:
    """Contiguous numbers. The operation gets integers by their address."""
    array = replace(fixed(name, length, access, code), layout=f"general({length}, 1, {length})")
    return replace(array, batching=Batching.PACKED, view="sparse::DenseVector" if code == "T" else "Batch")


def dense(name: str, rows: str, columns: str, access: str = "in", op: str = "") -> Array:
    """A column-major matrix, which is `rows` by `columns` after `op`."""
    return replace(matrix(name, rows, columns, op, "sparse::DenseMatrix"), access=access, batching=Batching.PACKED)


def use(access: str, only_if: str = "") -> str:
    text = "sparse::Use::" + {"": "none", "in": "read", "out": "written", "in_out": "updated"}[access]
    return f"all({only_if}) ? {text} : sparse::Use::none" if only_if else text


def used(name: str, access: str, only_if: str = "") -> str:
    """A sparse::Argument."""
    return f"{{call.name(at_{name}), {use(access, only_if)}}}" if access else "{}"


def indices(name: str, access: str, needed_if: str | None, audit: str = "") -> Word:
    """`audit` has a {} for the sparse::Argument."""
    value = "call.pointer<int>(at)"
    return Word(
        name, "indexed", "int", access, value, needed_if=needed_if, audit=audit.replace("{}", used(name, access))
    )


def values(name: str, access: str, needed_if: str | None, audit: str = "", type: str = "T") -> Word:
    return replace(indices(name, access, needed_if, audit), type=type, value="values_at(call, at)")


def scalar_if(name: str, only_if: str, type: str = "T", size: str = "size_of(call.type(at))") -> Word:
    """A scalar that only some calls read, or whose type only a descriptor knows."""
    audit = f"scalar({used(name, 'in', only_if)}, {name}, {size})"
    return Word(name, "address", type, "in", "call.pointer<void>(at)", needed_if=only_if, audit=audit)


def buffer(name: str = "buffer") -> Word:
    """Device memory that the caller offers."""
    return Word(name, "buffer", "void", "out", "call.pointer<void>(at)")


def opaque(name: str, inner: str, access: str = "in_out", audit: str = "") -> Word:
    """One of the objects that a library creates. `inner` is its type in namespace sparse."""
    value = f"*call.pointer<{'const ' * (access == 'in')}sparse::{inner}>(at)"
    return Word(name, "object", inner, access, value, needed_if="", audit=audit)


INFO = opaque("info", "Info")


def dense_vector(name: str, access: str = "in") -> Word:
    return opaque(name, "DenseVector", access, f"dense({used(name, access)}, {name})")


def dense_matrix(name: str, access: str = "in") -> Word:
    return replace(dense_vector(name, access), type="DenseMatrix", value=opaque(name, "DenseMatrix", access).value)


def sparse_vector(name: str, access: str = "in") -> Word:
    return opaque(name, "SparseVector", access, f"operand({used(name, access)}, {name})")


def sparse_matrix(name: str, starts: str = "in", indices: str = "in", values: str = "in", only_if: str = "") -> Word:
    """The routine may use each of the matrix's arrays in another way, or not at all."""
    uses = (starts, indices, values)
    audit = f"operand(call.name(at), {{{', '.join(use(each, only_if) for each in uses)}}}, {name})"
    return opaque(name, "SparseMatrix", "in" if set(uses) == {"in"} else "in_out", audit)


def descriptor(name: str, needed_if: str = "") -> Word:
    return replace(opaque(name, "Descriptor", "in"), value="descriptor(call.pointer<void>(at))", needed_if=needed_if)


@dataclass(frozen=True)
class Block:
    """The sides of a matrix's blocks, whose routine has a direction too."""

    rows: str
    columns: str

    def words(self) -> list[Word]:
        return [size(name) for name in dict.fromkeys((self.rows, self.columns))]

    def around(self, matrix: str) -> str:
        return f"sparse::blocked({matrix}, {{{self.rows}, {self.columns}, direction == Op::none}})"


SQUARE = Block("block_dim", "block_dim")


def coo(x: str, counted_by: str = "") -> tuple[Word, ...]:
    """An m by n matrix. With an array that has the entries of each row, it is a result."""
    access, entries = ("out", UNKNOWN) if counted_by else ("in", f"nnz{x}")
    needed_if = None if counted_by else entries
    made = f"coo(m, n, {{}}, descr{x}, values{x}, rows{x}, indices{x})"
    audited = made.format(f"audit.counts({used(counted_by, 'in')}, {counted_by}, m)") if counted_by else x
    uses = ", ".join(used(f"{array}{x}", access) for array in ("rows", "indices", "values"))
    return (
        descriptor(f"descr{x}"),
        *[size(entries)] * (not counted_by),
        values(f"values{x}", access, needed_if),
        *(indices(f"{array}{x}", access, needed_if) for array in ("rows", "indices")),
        view(x, made.format(entries), f"matrix({uses}, {audited})"),
    )


def ell(x: str, access: str = "in", *, has_values: bool = True) -> tuple[Word, ...]:
    """An m by n matrix."""
    numbers = f"values{x}" if has_values else "{}"
    uses = f"{{}}, {used(f'indices{x}', access)}, {used(numbers, access * has_values)}"
    return (
        descriptor(f"descr{x}"),
        size("width"),
        *[values(numbers, access, "m, width")] * has_values,
        indices(f"indices{x}", access, "m, width"),
        view(
            x, f"sparse::slotted(csr(m, n, 0, descr{x}, {numbers}, nullptr, indices{x}), width)", f"matrix({uses}, {x})"
        ),
    )


@dataclass(frozen=True)
class Csr:
    """CSR or BSR, given by its arrays. For the name A, the words are descrA, nnzA, valuesA, startsA and indicesA."""

    name: str
    rows: str  # after `op`
    columns: str
    op: str = ""
    starts: str = "in"  # how each array is used; empty if the routine does not take it
    indices: str = "in"
    values: str = "in"
    entries: str = ""  # their number, if it is not an argument of the matrix's own
    counted_by: str = ""  # an array with the entries of each row, from which checked mode learns an unknown number
    properties: str = ""  # a sparse::Descriptor, if that is not an argument
    only_if: str = ""  # when the routine looks at the matrix at all
    values_if: str = ""
    type: str = "T"
    block: Block | None = None
    expands: "Csr | None" = None  # a matrix of blocks, from whose row starts checked mode learns an unknown number

    def pattern(self) -> "Csr":
        return replace(self, values="")

    def counted(self) -> "Csr":
        """As the result of the stage that writes only the row starts."""
        return replace(self, starts="out", indices="", values="", entries=UNKNOWN)

    def filled(self) -> "Csr":
        """As the result of the stage after that."""
        return replace(self, starts="in_out", indices="out", values="out", entries=UNKNOWN)

    def factor(self) -> str:
        return f"sparse::Factor{{call.name(at_descr{self.name}), {self.name}, {self.op or 'Op::none'}}}"

    def words(self) -> list[Word]:
        return list(self._words())

    def _words(self) -> Iterator[Word]:
        def needed_if(*conditions: str) -> str | None:
            """Only the row starts say whether the other arrays of an unknown number of entries are needed."""
            return None if UNKNOWN in conditions else ", ".join(filter(None, (*conditions, self.only_if)))

        x, entries = self.name, self.entries or f"nnz{self.name}"
        rows, columns = self.rows, self.columns
        if self.op:
            rows, columns = f"pick({self.op}, {rows}, {columns})", f"pick({self.op}, {columns}, {rows})"
        if not self.properties:
            yield descriptor(f"descr{x}", self.only_if)
        if not self.entries:
            yield size(entries)
        if self.values:
            yield values(f"values{x}", self.values, needed_if(entries, self.values_if), type=self.type)
        yield indices(f"starts{x}", self.starts, needed_if(rows))
        if self.indices:
            yield indices(f"indices{x}", self.indices, needed_if(entries))

        arrays = f"{f'values{x}' if self.values else '{}'}, starts{x}, {f'indices{x}' if self.indices else 'nullptr'}"
        before, after = f"csr({rows}, {columns}, ", f", {self.properties or f'descr{x}'}, {arrays})"
        audited = x
        if counts := self.counted_by:
            audited = f"{before}audit.counts({used(counts, 'in')}, {counts}, {rows}){after}"
        if other := self.expands:
            starts = f"{used(f'starts{other.name}', 'in')}, {other.name}.structure.row_indices, {other.rows}, {UNKNOWN}"
            audited = f"{before}audit.starts({starts}) * {other.name}.block.size(){after}"
        uses = (
            used(f"starts{x}", self.starts, self.only_if),
            used(f"indices{x}", self.indices, self.only_if),
            used(f"values{x}", self.values, self.only_if or self.values_if),
        )
        made = before + entries + after
        yield view(x, self.block.around(made) if self.block else made, f"matrix({', '.join(uses)}, {audited})")
