"""How an array of an operator is stored."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, TypedDict

from numpy.typing import DTypeLike

from semtune._arguments import precision_text, whole_number, whole_text
from semtune.errors import BadArgumentError
from semtune.numbering import Numbering


class Storage(TypedDict, total=False):
    """The keyword arguments of an array with values per point or node. None counts as not set.

    With `components` the function gets an array of them. `strides` are the distances in values to
    the next point or node, component and, if there is one, element. `stored` is the array's type,
    if it is not the plan's. `lx` and `numbering` give it a space of its own.
    """

    components: int | None
    layout: Literal["by_component", "interleaved", "by_element"] | None
    strides: Sequence[int] | None
    stored: Literal["f64", "f32"] | DTypeLike | None
    lx: int | None
    numbering: Numbering | None


def _count(value: Any, name: str, bits: int) -> int:
    count = whole_number(value, name)
    if count.bit_length() >= bits:
        raise BadArgumentError(f"{name} is {count}, which is far out of range")
    return count


def _arguments_of(array: str, name: str, value: Any) -> tuple[Any, ...]:
    described = f"{array}: {name}"
    if name in ("components", "lx"):
        return (_count(value, described, 32),)
    if name == "strides":
        if not isinstance(value, Sequence) or len(value) not in (2, 3):
            raise BadArgumentError(f"{described} must be (point, component[, element])")
        return (*(_count(stride, described, 64) for stride in value), 0)[:3]
    if name == "numbering":
        if not isinstance(value, Numbering):
            raise BadArgumentError(f"{described} must be a semtune.Numbering")
        return (value,)
    return (whole_text(precision_text(value) if name == "stored" else str(value), described),)


def calls_for(array: str, storage: Storage) -> Iterator[tuple[Any, ...]]:
    """Give the library's calls for these keywords, each as its name and its arguments."""
    if storage.get("layout") is not None and storage.get("strides") is not None:
        raise BadArgumentError(f"{array}: give either a layout or strides")
    for name, value in storage.items():
        if name not in Storage.__annotations__:
            raise BadArgumentError(
                f"{array}: there is no keyword {name!r}; there are "
                f"{', '.join(Storage.__annotations__)}"
            )
        if value is not None:
            yield f"set_{name}", array, *_arguments_of(array, name, value)
