"""Element operators and vector kernels of the user's own."""

from __future__ import annotations

import ctypes
import enum
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semtune import _core
from semtune._arguments import reals, whole_number, whole_text
from semtune.basis import Basis
from semtune.errors import BadArgumentError
from semtune.numbering import Numbering
from semtune.storage import Storage, calls_for

if TYPE_CHECKING:
    from typing_extensions import Unpack

Doubles = NDArray[np.float64]
Reference = Callable[[Basis, list[Doubles], list[Doubles]], None]


class Terms(enum.IntFlag):
    """What an output is made of. Combine DIRECT, FLUX, IN_PLACE and TO_NODES with |."""

    DIRECT = 1
    FLUX = 2
    IN_PLACE = 4
    SUM = 8
    MIN = 16
    MAX = 32
    TO_NODES = 64
    AT_POINTS = 128


class _InputKind(enum.IntEnum):
    FIELD = 0
    PER_POINT = 1
    PER_ELEMENT = 2
    UNIFORM = 3
    HOST_SCALAR = 4
    RESULT = 5
    PER_NODE = 6
    SUMMED = 7


class _InReference(NamedTuple):
    """Says what a reference gets of one array."""

    values: int | None = None  # None stands for values at each point.
    components: tuple[int, ...] = ()
    example: bytes | None = None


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
        self._outputs: tuple[_InReference, ...] = ()
        self._inputs: tuple[_InReference, ...] = ()
        self._reference: Reference | None = None

    def _start(self, name: str, source: str, flags: int) -> None:
        self._core = _core.Operator(name, source, flags)
        self._origin = name, source, flags
        self._declarations: list[tuple[Any, ...]] = []

    def _declare(self, method: str, *arguments: Any) -> Operator:
        """Note each call of the library, so that a copy can repeat it."""
        native = (one._core if isinstance(one, Numbering) else one for one in arguments)
        getattr(self._core, method)(*native)
        self._declarations.append((method, *arguments))
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_core"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start(*self._origin)
        for declaration in state["_declarations"]:
            self._declare(*declaration)

    def _add(self, storage: Storage, method: str, name: str, *arguments: Any) -> tuple[int, ...]:
        """Declare an array, or nothing if a keyword is refused. Return its axis of components."""
        calls = [(method, whole_text(name, "the name"), *arguments), *calls_for(name, storage)]
        before = self.__getstate__() | {"_declarations": [*self._declarations]}
        try:
            for call in calls:
                self._declare(*call)
        except BadArgumentError:
            self.__setstate__(before)
            raise
        return tuple(call[2] for call in calls if call[0] == "set_components")

    def output(self, name: str, terms: Terms, **storage: Unpack[Storage]) -> Operator:
        """Add an output."""
        components = self._add(storage, "add_output", name, int(terms))
        self._outputs += (_InReference(components=components),)
        return self

    def field(self, name: str, **storage: Unpack[Storage]) -> Operator:
        """Add an input with a value per point, which is differentiated. Fields come first."""
        return self._input(name, _InputKind.FIELD, None, storage)

    def per_point(self, name: str, **storage: Unpack[Storage]) -> Operator:
        """Add an input with a value per point."""
        return self._input(name, _InputKind.PER_POINT, None, storage)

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

    def per_node(self, name: str, **storage: Unpack[Storage]) -> Operator:
        """Add an input with a value per node of the numbering."""
        return self._input(name, _InputKind.PER_NODE, None, storage)

    def summed(self, name: str, **storage: Unpack[Storage]) -> Operator:
        """Add an input with a value per point, of which a vector kernel gets each node's sum."""
        return self._input(name, _InputKind.SUMMED, None, storage)

    def constants(self, name: str, example: Any) -> Operator:
        """Add an input that is a struct: one of ctypes, a NumPy record, or bytes.

        `apply` takes another like it. The kernels are verified with `example`.
        """
        try:
            content = memoryview(example).tobytes()
        except TypeError:
            raise BadArgumentError(
                f"the example of {name} is of type {type(example).__name__}, but must be a struct: "
                "one of ctypes, a NumPy record, or bytes"
            ) from None
        self._add({}, "add_constants", name, content)
        self._inputs += (_InReference(example=content),)
        return self

    def sample(self, name: str, values: ArrayLike, *, gathered: bool = False) -> Operator:
        """Verify the kernels on a few elements of this host array, which has the input's layout.

        If it is `gathered`, its axes are [element, point, component] whatever that layout.
        """
        flat = reals(np.ravel(values), 1, f"the sample of {name}")
        call = "set_gathered_sample" if gathered else "set_sample"
        return self._declare(call, whole_text(name, "the name"), flat)

    def range(self, name: str, least: float, most: float) -> Operator:
        """Verify the kernels on values of this input from `least` to `most`."""
        return self._declare("set_range", whole_text(name, "the name"), float(least), float(most))

    def tolerance(self, relative: float) -> Operator:
        """Allow this error, as a fraction of an element's largest value."""
        return self._declare("set_tolerance", float(relative))

    def reference(self, function: Reference) -> Operator:
        """Verify the kernels against function(basis, outputs, inputs), which fills the outputs.

        It works on one element, in NumPy arrays indexed [k, j, i], or on one value of a vector
        kernel. Components are a last axis, whatever the layout, and a struct comes as its bytes. An
        exception that it raises ends the tuning.
        """
        self._reference = function
        return self

    def _input(
        self, name: str, kind: _InputKind, values: int | None, storage: Storage | None = None
    ) -> Operator:
        values = None if values is None else whole_number(values, "values")
        count = 1 if values is None else values
        components = self._add(storage or {}, "add_input", name, int(kind), count)
        self._inputs += (_InReference(values, components),)
        return self

    def _reference_on_addresses(
        self, dim: int | None
    ) -> Callable[[int, int, int, int, int], None] | None:
        reference, declared_outputs, declared_inputs = self._reference, self._outputs, self._inputs
        if reference is None:
            return None
        own = [call[2].dim for call in self._declarations if call[0] == "set_numbering"]
        axes = dim or next(iter(own), 3)

        # The reference gets copies, since it may keep them beyond the life of the library's arrays.
        def call(lx: int, derivative: int, weights: int, outputs: int, inputs: int) -> None:
            points = (lx,) * axes if lx > 0 else (1,)

            def array_at(address: int, array: _InReference) -> NDArray[Any]:
                if array.example is not None:
                    return np.frombuffer(array.example, np.uint8)
                shape = points + array.components if array.values is None else (array.values,)
                return _doubles_at(address, shape)

            def arrays_in(table: int, arrays: Sequence[_InReference]) -> list[Doubles]:
                addresses = ctypes.cast(table, ctypes.POINTER(ctypes.c_size_t))
                return [array_at(addresses[n], array) for n, array in enumerate(arrays)]

            basis = Basis(
                _doubles_at(derivative, (lx, lx)).T.copy(), _doubles_at(weights, (lx,)).copy()
            )
            targets = arrays_in(outputs, declared_outputs)
            results = [array.copy() for array in targets]
            reference(
                basis, results, [array.copy() for array in arrays_in(inputs, declared_inputs)]
            )
            for target, result in zip(targets, results, strict=True):
                target[...] = result

        return call
