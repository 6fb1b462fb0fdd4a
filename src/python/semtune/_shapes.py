"""Which shapes an array may have. A kernel sees only its memory, in which i runs fastest."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate
from operator import mul
from typing import Any, NamedTuple, NoReturn

from semtune.errors import BadArgumentError

Shape = Sequence[int]


def _is_flat(shape: Shape) -> bool:
    return sum(length != 1 for length in shape) <= 1 or 0 in shape


def holds_points(shape: Shape, n: int, dim: int = 3) -> bool:
    """Say whether these are the axes [element, k, j, i], or those with some joined or split."""
    if dim < 3:
        return _is_flat(shape) or list(shape[-dim:]) == [n] * dim or shape[-1] == n**dim
    # A last axis of length 1 means nothing, unless it may be the elements of a Fortran array.
    if len(shape) > 1 and shape[-1] == 1 and math.prod(shape) != n**3:
        return holds_points(shape[:-1], n)
    if _is_flat(shape) or list(shape[-3:]) == [n, n, n]:
        return True
    if list(shape[:3]) == [n, n, n]:  # A Fortran array may have any number of elements.
        return False
    if shape[-1] == n**3:
        return True
    if len(shape) == 2:
        return shape[1] in (n, n * n) and shape[0] != n**3
    return list(shape[-2:]) in ([n, n * n], [n * n, n]) or list(shape[1:]) == [n, n]


def refuse_points(name: str, shape: Shape, n: int, dim: int, is_output: bool = False) -> NoReturn:
    """Refuse an array of points for its shape or its order, with advice that keeps its meaning."""
    as_it_is, reversed_ = holds_points(shape, n, dim), holds_points(shape[::-1], n, dim)
    axes = ["element", *"kji"[3 - dim :]]
    forwards, backwards = f"[{', '.join(axes)}]", f"[{', '.join(axes[::-1])}]"
    copy = "make it so from the start" if is_output else "pass a C-contiguous copy"
    transpose = "pass its transpose, which must be C-contiguous"
    if as_it_is and reversed_ and not _is_flat(shape):
        raise BadArgumentError(
            f"{name} is not C-contiguous. If its axes are {backwards}, {transpose}; "
            f"if they are {forwards}, {copy}"
        )
    if as_it_is:
        raise BadArgumentError(f"{name} is not C-contiguous; {copy}")
    if len(shape) == 2 and shape[1] in (n, n * n):
        transpose += ", if its axes are [point, element], or else pass it flat"
    raise BadArgumentError(
        f"{name} has the shape {tuple(shape)}, but its axes must be {forwards}, with {n} "
        f"points in each direction{f'; {transpose}' if reversed_ else ''}"
    )


class _Layout(NamedTuple):
    is_output: bool
    values: int  # in each element, or 0 if the array does not grow with them
    points: int = 0  # in each direction, if the values are those of the points
    components: int = 1
    order: str = "by_component"


def _without_components(name: str, shape: Shape, layout: _Layout) -> list[Shape]:
    """Return what may be left of a shape without its components, which may take several axes."""
    rests: list[Shape] = [
        [*shape[:first], *shape[end:]]
        for first in range(len(shape))
        for end in range(first + 1, len(shape) + 1)
        if math.prod(shape[first:end]) == layout.components
        and {"by_component": first == 0, "interleaved": end == len(shape)}.get(
            layout.order, first > 0 and end < len(shape)
        )
    ]
    if not rests:
        axis = {"by_component": "its first axis", "interleaved": "its last axis"}
        raise BadArgumentError(
            f"{name} has the shape {tuple(shape)}, which does not fit its layout: {layout.order} "
            f"has the {layout.components} components in "
            f"{axis.get(layout.order, 'the axis after the element')}"
        )
    return rests


class Shapes:
    """Holds the arrays of one plan to their shapes. They go by the names that messages give."""

    def __init__(self, info: Mapping[str, Any]) -> None:
        self._is_vector_kernel = not info["lx"]
        self._vertices = "the input vertices" if info["operator"] == "ax_trilinear" else None
        self._dim = info.get("dim", 3)
        points_of = {n**self._dim: n for n in (info["lx"], info.get("lxd")) if n}
        self._layouts = {}
        for role in ("output", "input"):
            for name, extent in zip(info[f"{role}s"], info[f"{role}_extents"], strict=True):
                values = extent["values"] if extent["elements"] == 1 else 0
                self._layouts[f"the {role} {name}"] = _Layout(
                    role == "output",
                    values,
                    extent.get("lx", points_of.get(values, 0)) if values else 0,
                    extent.get("components", 1),
                    extent.get("layout", "by_component"),
                )

    def _layout_of(self, name: str) -> _Layout:
        """Any other name is that of a vector in a list."""
        return self._layouts.get(name, _Layout(is_output=False, values=1))

    def refuse_order(self, name: str, shape: Shape) -> NoReturn:
        """Refuse an array that is not C-contiguous."""
        layout = self._layout_of(name)
        if layout.order == "strided" or layout.components > 1:
            raise BadArgumentError(
                f"{name} is not C-contiguous; pass the whole block of memory, and declare the "
                "layout or the strides that it has"
            )
        if layout.points:
            refuse_points(name, shape, layout.points, self._dim, layout.is_output)
        self.check({name: shape})
        advice = "make it so from the start" if layout.is_output else "pass a C-contiguous copy"
        if layout.values > 1 and layout.values in accumulate(shape, mul) and not _is_flat(shape):
            advice += " if the element is its first axis, or else pass its transpose"
        elif layout.values == 1 and not _is_flat(shape):
            advice += (
                " if the other arrays run through its last axis fastest, or else pass its transpose"
            )
        raise BadArgumentError(f"{name} is not C-contiguous; {advice}")

    def check(self, shapes: Mapping[str, Shape]) -> None:
        """Refuse shapes that would give a value to another point than its indices name."""
        first_of_its_kind: dict[tuple[int, int], str] = {}
        for name, shape in shapes.items():
            layout = self._layout_of(name)
            if _is_flat(shape) or layout.order == "strided":
                continue
            if layout.components > 1:
                self._check_components(name, shape, layout)
            if layout.components > 1 or layout.values == 0:
                continue
            if layout.points:
                if not holds_points(shape, layout.points, self._dim):
                    refuse_points(name, shape, layout.points, self._dim)
            elif layout.values > 1:
                self._check_per_element(name, shape, layout.values)
            # A vector kernel knows no shape, but pairs its arrays' values in the order of memory.
            first = first_of_its_kind.setdefault((len(shape), math.prod(shape)), name)
            if self._is_vector_kernel and list(shape) != list(shapes[first]):
                raise BadArgumentError(
                    f"{name} has the shape {tuple(shape)}, but {first} has "
                    f"{tuple(shapes[first])}; give both the same axes, in the same order"
                )

    def _check_components(self, name: str, shape: Shape, layout: _Layout) -> None:
        rests = _without_components(name, shape, layout)
        if layout.points and not any(holds_points(one, layout.points, self._dim) for one in rests):
            refuse_points(f"{name}, without its components,", rests[0], layout.points, self._dim)

    def _check_per_element(self, name: str, shape: Shape, values: int) -> None:
        if name == self._vertices and shape[-1] == 3:
            raise BadArgumentError(
                f"{name} has the shape {tuple(shape)}, but its axes must be "
                "[element, coordinate, corner]"
            )
        if values not in accumulate(reversed(shape), mul):
            raise BadArgumentError(
                f"{name} has the shape {tuple(shape)}, but the element must be its first axis, "
                f"ahead of each one's {values} values"
            )
