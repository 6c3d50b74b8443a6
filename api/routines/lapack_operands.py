"""What the descriptions of LAPACK's routines share. Their operations check nothing: each dialect does, from these."""

from dataclasses import replace

from api.routines.arguments import COUNT, TRANS, lapack_option
from api.routines.arrays import Array, fixed, matrix, results
from api.routines.routine import Argument, Form, Routine, complex_name

ALL = "s d c z"
ORDER = "pick(side, m, n)"
LEAST = "min(m, n)"
POSITIVE = "call.check_between(at, 1, INT64_MAX)"
NOT_ZERO = "check_increment(call.name(at), call[at])"

ADJOINT = replace(TRANS, rule="call.check_adjoint(at)")
STOREV = lapack_option("storev")
SQUARE = matrix("A", "n", "n")
GENERAL = matrix("A", "m", "n").written()


def entries(name: str, length: str, access: str = "out", code: str = "T") -> Array:
    """Adjacent elements, with a stride between the members of any batch."""
    return fixed(name, length, access, code).strided()


def reals(name: str, length: str, access: str = "out") -> Array:
    return entries(name, length, access, "R")


def integers(name: str, length: str, access: str = "out") -> Array:
    return entries(name, length, access, "int")


def per_member(name: str, code: str = "int") -> Array:
    """One number on the device for each member."""
    return replace(results(code, name), follows_pointer_mode=False)


def optional_matrix(name: str, rows: str, columns: str) -> Array:
    """Its leading dimension is positive even if it has no rows."""
    return replace(matrix(name, rows, columns), step_rule=POSITIVE)


def of_any_width(array: Array) -> Array:
    """For integers that are as wide as the sizes."""
    return replace(array, type="integer", view="Integers")


INFO = per_member("info")


def lapack(
    name: str, arguments: tuple[Argument, ...], operation: str, flops: str = "0", *, precisions: str = ALL
) -> Routine:
    has_complex_name = name.startswith(("sy", "or")) and name != "sytrf"
    return Routine(
        name,
        precisions,
        (*arguments, COUNT),
        operation,
        flops,
        "lapack",
        is_judged_by_residuals=True,
        has_complex_name=has_complex_name,
    )


def single(routine: Routine) -> Routine:
    """It has no batches."""
    return replace(routine, forms=(Form.PLAIN,))


def compared(routine: Routine) -> Routine:
    """The tests that BLAS has hold it against reference LAPACK, element by element."""
    return replace(routine, is_judged_by_residuals=False)


def back_to_back(routine: Routine) -> Routine:
    """Its batched form takes no strides."""

    def packed(argument: Argument) -> Argument:
        return replace(argument, keeps_stride=False) if isinstance(argument, Array) else argument

    return replace(routine, arguments=tuple(map(packed, routine.arguments)))


def forwarded(
    name: str, arguments: tuple[Argument, ...], steps: str, has_work: str, flops: str = "0", *, precisions: str = ALL
) -> Routine:
    """A routine that is LAPACK's of that name, or a vendor's.

    `steps` has LAPACK's arguments in its order, apart from the arrays' steps. Each is a word, or a call of
    abi::Forwarding. A word with a ! is an array that must be finite. `has_work` lists what is positive unless the
    problem is empty.
    """
    routine = lapack(name, arguments, "", flops, precisions=precisions)

    def step(text: str) -> str:
        return f".{text}" if "(" in text else f".finite(at_{text[:-1]})" if "!" in text else f".word(at_{text})"

    chain = " ".join(step(each.strip()) for each in steps.split(";"))
    names = f'"{name}", "{complex_name(name) if routine.has_complex_name else name}"'
    return replace(routine, operation=f"Forwarding(call, {names}, count) {chain} .run(context, all({has_work}))")


def is_forwarded(routine: Routine) -> bool:
    return routine.operation.startswith("Forwarding")
