"""Element operators and vector kernels of the user's own."""

from __future__ import annotations

import ctypes
import enum
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semtune import _core
from semtune._arguments import whole_number, whole_text
from semtune.basis import Basis

Doubles = NDArray[np.float64]
Reference = Callable[[Basis, list[Doubles], list[Doubles]], None]


class Terms(enum.IntFlag):
    """What an output is made of. Combine DIRECT, FLUX and IN_PLACE with |."""

    DIRECT = 1
    FLUX = 2
    IN_PLACE = 4
    SUM = 8
    MIN = 16
    MAX = 32


class _InputKind(enum.IntEnum):
    FIELD = 0
    PER_POINT = 1
    PER_ELEMENT = 2
    UNIFORM = 3
    HOST_SCALAR = 4
    RESULT = 5
    PER_NODE = 6
    SUMMED = 7


def _doubles_at(address: int, shape: tuple[int, ...]) -> Doubles:
    if 0 in shape:
        return np.empty(shape)
    return np.ctypeslib.as_array(ctypes.cast(address, ctypes.POINTER(ctypes.c_double)), shape)


class Operator:
    """An operator of your own: C++ source that defines `pointwise`, and its arrays.

    Declare the arrays in the order of the function's parameters. Each method returns the operator.
    """

    def __init__(
        self,
        name: str,
        source: str,
        *,
        vector: bool = False,
        independent: bool = False,
        ill_conditioned: bool = False,
    ) -> None:
        flags = int(1 * independent + 2 * ill_conditioned + 4 * vector)
        self._start(whole_text(name, "the name"), whole_text(source, "the source"), flags)
        self._outputs = 0
        self._input_values: list[int | None] = []  # None stands for one value per point.
        self._reference: Reference | None = None

    def _start(self, name: str, source: str, flags: int) -> None:
        self._core = _core.Operator(name, source, flags)
        self._origin = name, source, flags
        self._declarations: list[tuple[Any, ...]] = []

    def _declare(self, method: str, *arguments: Any) -> Operator:
        """Note each call of the library, so that a copy can repeat it."""
        getattr(self._core, method)(*arguments)
        self._declarations.append((method, *arguments))
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_core"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _input_values=[*state["_input_values"]])
        self._start(*self._origin)
        for declaration in state["_declarations"]:
            self._declare(*declaration)

    def output(self, name: str, terms: Terms) -> Operator:
        """Add an output."""
        self._declare("add_output", whole_text(name, "the name"), int(terms))
        self._outputs += 1
        return self

    def field(self, name: str) -> Operator:
        """Add an input with a value per point, which is differentiated. Fields come first."""
        return self._input(name, _InputKind.FIELD, None)

    def per_point(self, name: str) -> Operator:
        """Add an input with a value per point."""
        return self._input(name, _InputKind.PER_POINT, None)

    def per_element(self, name: str, values: int = 1) -> Operator:
        """Add an input with so many values per element."""
        return self._input(name, _InputKind.PER_ELEMENT, values)

    def uniform(self, name: str, values: int = 1) -> Operator:
        """Add an input with so many values in all."""
        return self._input(name, _InputKind.UNIFORM, values)

    def host_scalar(self, name: str) -> Operator:
        """Add an input that `apply` takes as a Python number."""
        return self._input(name, _InputKind.HOST_SCALAR, 1)

    def result(self, name: str) -> Operator:
        """Add an input that is one float64 on the device, as a reduction leaves it."""
        return self._input(name, _InputKind.RESULT, 1)

    def per_node(self, name: str) -> Operator:
        """Add an input with a value per node of the numbering."""
        return self._input(name, _InputKind.PER_NODE, None)

    def summed(self, name: str) -> Operator:
        """Add an input with a value per point, of which a vector kernel gets each node's sum."""
        return self._input(name, _InputKind.SUMMED, None)

    def range(self, name: str, least: float, most: float) -> Operator:
        """Verify the kernels on values of this input from `least` to `most`."""
        return self._declare("set_range", whole_text(name, "the name"), float(least), float(most))

    def tolerance(self, relative: float) -> Operator:
        """Allow this error, as a fraction of an element's largest value."""
        return self._declare("set_tolerance", float(relative))

    def reference(self, function: Reference) -> Operator:
        """Verify the kernels against function(basis, outputs, inputs), which fills the outputs.

        It works on one element, in NumPy arrays indexed [k, j, i], or on one value of a vector
        kernel. An exception that it raises ends the tuning.
        """
        self._reference = function
        return self

    def _input(self, name: str, kind: _InputKind, values: int | None) -> Operator:
        values = None if values is None else whole_number(values, "values")
        self._declare(
            "add_input", whole_text(name, "the name"), int(kind), 1 if values is None else values
        )
        self._input_values.append(values)
        return self

    def _reference_on_addresses(self) -> Callable[[int, int, int, int, int], None] | None:
        reference, output_values, input_values = (
            self._reference,
            [None] * self._outputs,
            [*self._input_values],
        )
        if reference is None:
            return None

        # The reference gets copies, since it may keep them beyond the life of the library's arrays.
        def call(lx: int, derivative: int, weights: int, outputs: int, inputs: int) -> None:
            points = (lx, lx, lx) if lx > 0 else (1,)

            def arrays_in(table: int, values: Sequence[int | None]) -> list[Doubles]:
                addresses = ctypes.cast(table, ctypes.POINTER(ctypes.c_size_t))
                return [
                    _doubles_at(addresses[n], points if count is None else (count,))
                    for n, count in enumerate(values)
                ]

            basis = Basis(
                _doubles_at(derivative, (lx, lx)).T.copy(), _doubles_at(weights, (lx,)).copy()
            )
            targets = arrays_in(outputs, output_values)
            results = [array.copy() for array in targets]
            reference(basis, results, [array.copy() for array in arrays_in(inputs, input_values)])
            for target, result in zip(targets, results, strict=True):
                target[...] = result

        return call
