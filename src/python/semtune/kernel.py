"""A HIP or CUDA kernel of your own: how to tune it, and how to launch it."""

from __future__ import annotations

import ctypes
import json
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from semtune import _core
from semtune._arguments import whole_number, whole_text
from semtune._streams import handle_of
from semtune.errors import BadArgumentError
from semtune.options import NativeOptions, Options

Sizes = Mapping[str, float] | Sequence[float] | float | None

_DTYPES = {"f32": "float32", "f64": "float64", "struct": "uint8"}
_WRITTEN = ("write", "in_place", "scratch")


def _dtype_of(argument: Mapping[str, str]) -> np.dtype[Any]:
    return np.dtype(_DTYPES.get(argument["type"], argument["type"]))


def _bytes_of(value: Any, argument: Mapping[str, str]) -> bytes:
    """Convert values on the host to the argument's type, unless that would change an integer."""
    name, dtype = argument["name"], _dtype_of(argument)
    try:
        if argument["type"] == "struct":
            return memoryview(value).tobytes()
        given = np.asarray(value)
        with np.errstate(invalid="ignore"):
            converted = given.astype(dtype) if given.dtype.kind in "biuf" else None
    except (TypeError, ValueError, RuntimeError):
        converted = None
    if converted is None or (dtype.kind != "f" and not np.array_equal(converted, given)):
        raise BadArgumentError(
            f"{name} is given as {type(value).__name__}, "
            f"but needs values on the host that the type {argument['type']} can hold"
        )
    return converted.tobytes()


def _sizes_in_order(names: Sequence[str], sizes: Sizes, named: Mapping[str, Any]) -> list[int]:
    """Give the sizes in the description's order, or none if there are none at all."""
    if sizes is not None and not isinstance(sizes, Mapping):
        listed = list(np.ravel(sizes))
        if len(listed) != len(names):
            raise BadArgumentError(f"there are {len(listed)} sizes, but the kernel has {names}")
        sizes = dict(zip(names, listed, strict=True))
    given = {**(sizes or {}), **named}
    if given and set(given) != set(names):
        raise BadArgumentError(f"the sizes are {list(given)}, but the kernel has {names}")
    return [whole_number(given[name], f"the size {name}") for name in names] if given else []


def _as_json(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise BadArgumentError(f"a description cannot hold a value of type {type(value).__name__}")


class KernelPlan:
    """A tuned kernel of your own, loaded on its device. `Kernel.tune_or_load` makes one."""

    def __init__(self, core: _core.Plan) -> None:
        self._core = core
        self._info = info = json.loads(core.json())
        slots = [
            _core.Slot(
                f"the array {one['name']}",
                {"f32": "float", "f64": "double"}.get(one["type"], one["type"]),
                one["access"] in _WRITTEN,
                0,
                0,
                one["access"] == "value",
                False,
                False,
            )
            for one in info["arguments"]
        ]
        place = _core.Place(info["backend"], info["device_ordinal"])
        self._launcher = _core.KernelLauncher(core, slots, place)

    def launch(
        self, *arguments: Any, sizes: Sizes = None, stream: object = None, **named_sizes: float
    ) -> None:
        """Launch the kernel on these arrays, numbers and structs. It neither copies nor waits.

        Without sizes it takes the plan's, and the arrays must have just those. Without `stream`,
        it launches on the current stream of the arrays' library.
        """
        declared = self._info["arguments"]
        if len(arguments) != len(declared):
            raise BadArgumentError(
                f"there are {len(arguments)} arguments, but the kernel takes "
                f"{', '.join(self.arguments)}; those with a value are not passed"
            )
        values = tuple(
            _bytes_of(value, one) if one["access"] == "value" else value
            for value, one in zip(arguments, declared, strict=True)
        )
        self._launcher.launch(
            _sizes_in_order(list(self._info["sizes"]), sizes, named_sizes),
            values,
            None if stream is None else handle_of(stream),
        )

    def synchronize(self, stream: object = None) -> None:
        """Wait for the work on the stream, or for all that was launched without naming one."""
        self._launcher.synchronize(None if stream is None else handle_of(stream))

    def export(self) -> bytes:
        """Return the plan with its binary, for `Kernel.import_plan` in another process."""
        return self._core.export()

    @property
    def arguments(self) -> list[str]:
        """The names of the arguments, in the order of `launch`."""
        return [one["name"] for one in self._info["arguments"]]

    @property
    def strategy(self) -> str:
        """The exact pin that repeats this choice."""
        return str(self._info["strategy"])

    @property
    def info(self) -> dict[str, Any]:
        """All that `semtune tune --json` prints about a plan."""
        return dict(json.loads(self._core.json()))

    def __repr__(self) -> str:
        return f"<semtune.KernelPlan on {self._info['backend']}: {self.strategy}>"


class Kernel:
    """A kernel's description: the path of its JSON file, that JSON itself, or a dict.

    `reference` does the kernel's work with NumPy. It gets a dict of the sizes, and then each
    argument of a launch, with flat arrays whose outputs it fills in place.
    """

    def __init__(
        self,
        description: str | os.PathLike[str] | Mapping[str, Any],
        reference: Callable[..., object] | None = None,
    ) -> None:
        if isinstance(description, Mapping):
            description = json.dumps(description, default=_as_json)
        text = whole_text(os.fsdecode(description), "the description")
        self._core = _core.Kernel(os.fsencode(text))
        self._info = json.loads(self._core.json())
        self._reference = reference

    def sample(self, argument: str, values: Any) -> Kernel:
        """Verify and time on a copy of these values from the host, and not on random ones."""
        declared = {one["name"]: one for one in self._info["arguments"]}
        if argument not in declared:
            raise BadArgumentError(f"there is no argument {argument!r}; there are {list(declared)}")
        self._core.set_sample(argument, _bytes_of(values, declared[argument]))
        return self

    def tune_or_load(self, sizes: Sizes = None, **options: Any) -> KernelPlan:
        """Return the fastest strategy for these sizes: from the cache, or else by a search.

        A size may also be a keyword, as in n=1000. The other keywords are semtune.Options.
        """
        reference = self._call_reference if self._reference is not None else None
        return KernelPlan(_core.tune_or_load(0, self._options(sizes, options, reference)))

    def import_plan(self, exported: bytes, sizes: Sizes = None, **options: Any) -> KernelPlan:
        """Load what `KernelPlan.export` gave. The bytes are code, so they must be trusted."""
        return KernelPlan(_core.import_plan(bytes(exported), self._options(sizes, options, None)))

    def _options(
        self,
        sizes: Sizes,
        options: dict[str, Any],
        reference: Callable[[int, int, int], None] | None,
    ) -> _core.Options:
        names = self._info["sizes"]
        named = {name: options.pop(name) for name in names if name in options}
        native = NativeOptions(cast(Options, options)).core
        self._core.add_to(native, _sizes_in_order(names, sizes, named), reference)
        return native

    # The reference gets copies, since it may keep them beyond the life of the library's arrays.
    def _call_reference(self, sizes: int, addresses: int, lengths: int) -> None:
        def table(address: int, item: Any) -> Any:
            return ctypes.cast(address, ctypes.POINTER(item))

        declared = self._info["arguments"]
        places = [
            (table(addresses, ctypes.c_size_t)[n], table(lengths, ctypes.c_size_t)[n])
            for n in range(len(declared))
        ]
        arrays: list[NDArray[Any]] = [
            np.frombuffer(ctypes.string_at(*place), _dtype_of(one)).copy()
            for place, one in zip(places, declared, strict=True)
        ]
        values = [
            array[0] if one["access"] == "value" and one["type"] != "struct" else array
            for array, one in zip(arrays, declared, strict=True)
        ]
        named = {
            name: table(sizes, ctypes.c_int64)[n] for n, name in enumerate(self._info["sizes"])
        }
        if self._reference is not None:
            self._reference(named, *values)
        for (address, length), array in zip(places, arrays, strict=True):
            ctypes.memmove(address, array.ctypes.data, length)
