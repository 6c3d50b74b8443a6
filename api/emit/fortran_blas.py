"""The specifics of the BLAS modules whose argument lists are not C's."""

from collections.abc import Iterator

from api.emit.fortran_memory import ELEMENTS
from api.emit.fortran_text import INT, POINTER, Procedure
from api.model import Function


def transfers(function: Function) -> Iterator[Procedure]:
    """The typed forms of set and get, without elem_size. A rank-2 matrix needs no leading dimension either."""
    if function.family != "transfers":
        return
    names = [param.name for param in function.params]
    for tag, (ftype, size) in ELEMENTS.items():
        arrays = [param.name for param in function.params if "*" in param.ctype]
        dummies = {name: f"{POINTER if name == 'stream' else INT}, value" for name in names if name != "elem_size"}
        dummies |= dict.fromkeys(arrays, f"{ftype}, target, dimension(..)")
        actuals = (
            {name: name for name in names} | {name: f"c_loc({name})" for name in arrays} | {"elem_size": str(size)}
        )
        yield Procedure(
            f"{function.name}_{tag}", dummies, (f"status = {function.name}_({', '.join(actuals.values())})",)
        )
        if "lda" in names:
            dummies = {name: each for name, each in dummies.items() if name not in ("lda", "ldb")}
            dummies |= dict.fromkeys(arrays, f"{ftype}, target, dimension(:,:)")
            for name in arrays:
                columns = f"c_loc({name}), c_loc({name}(1, min(2, size({name}, 2))))"
                actuals[f"ld{name.lower()}"] = f"leading_dimension({columns}, size({name}, 1), {size})"
            body = (
                "status = 0",
                "if (rows == 0 .or. cols == 0) return",
                f"status = {function.name}_({', '.join(actuals.values())})",
            )
            yield Procedure(f"{function.name}_{tag}_whole", dummies, body)


def in_place(function: Function, specific: Procedure) -> Procedure:
    """A specific of trmm with one matrix for B and C, which hipfort calls C in rocBLAS's batched forms."""
    names = list(specific.dummies)
    first = names.index("B")
    size = names.index("C") - first
    kept, dropped = names[first : first + size], names[first + size : first + 2 * size]
    if function.name.startswith("rocblas") and function.name.endswith("batched"):
        kept, dropped = dropped, kept
    actuals = {name: name for name in names} | dict(zip(dropped, kept, strict=True))
    dummies = {name: each for name, each in specific.dummies.items() if name not in dropped}
    call = f"status = {specific.name}({', '.join(actuals.values())})"
    return Procedure(specific.name.removesuffix("_") + "_in_place", dummies, (call,))
