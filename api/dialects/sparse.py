"""What the sparse libraries spell alike."""

from collections.abc import Iterable, Iterator
from functools import partial

from api.model import Enum, Function, plain
from api.routines.routine import Word

handle = partial(plain, family="handles")
about = partial(plain, family="versions and statuses")
descriptor = partial(plain, family="matrix descriptors")
info = partial(plain, family="infos and plans")

FRACTION = Word("fraction", "address", "R", "in", needed_if="")  # Of the rows that must get a good colour. All do.


def level_1_orders(x: str) -> dict[str, str]:
    """Each routine's parameters between its nnz and its base. `x` names the sparse vector's two arrays."""
    return {
        "axpyi": f"alpha {x} y",
        "doti": f"{x} y result",
        "dotci": f"{x} y result",
        "gthr": f"y {x}",
        "gthrz": f"y {x}",
        "roti": f"{x} y c s",
        "sctr": f"{x} y",
    }


def _last(enums: Iterable[Enum], ctype: str) -> int:
    return max(value for enum in enums if enum.name == ctype for _, value in enum.items())


def hint(name: str, ctype: str, enums: Iterable[Enum]) -> Word:
    """Sheaf picks its own methods, so this only has to be in range."""
    return Word(name, "choice", ctype, rule=f"check_hint(call, at, {_last(enums, ctype)})")


def descriptor_property(
    names: tuple[str, str], owner: str, parameter: str, field: str, enums: Iterable[Enum]
) -> Iterator[Function]:
    """The setter and the getter, for an enumeration whose values are the field's."""
    it, (ctype, value) = owner.split()[-1], parameter.split()
    member = f"&sparse::Descriptor::{field}"
    call = f'abi::set_property("{it}", {it}, {member}, "{value}", {value}, {_last(enums, ctype)})'
    yield descriptor(f"{names[0]}({owner}, {parameter})", call)
    yield descriptor(f"{ctype} {names[1]}(const {owner})", f"abi::get_property<{ctype}>({it}, {member})", module=None)
