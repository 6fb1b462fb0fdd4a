"""Plans: how to get one, and how to apply it."""

from __future__ import annotations

import ctypes
import json
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from semtune import _core
from semtune._arguments import whole_number
from semtune._shapes import Shapes
from semtune._streams import handle_of
from semtune.options import NativeOptions, Options

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Array(Protocol):
    """An array of NumPy, CuPy, PyTorch or any other library that speaks DLPack."""

    def __dlpack__(self, *args: Any, **kwargs: Any) -> Any: ...


# A struct of constants is any object that has a buffer.
Input = Array | float | Sequence[Array] | bytes | ctypes.Structure | np.void


def _slots_of(info: dict[str, Any], role: str) -> list[_core.Slot]:
    return [
        _core.Slot(
            f"the {role} {name}",
            value_type,
            role == "output",
            extent["values"] * extent.get("components", 1),
            extent["elements"],
            "on_host" in extent,
            "per_listed_vector" in extent,
            extent.get("layout") == "strided",
        )
        for name, value_type, extent in zip(
            info[f"{role}s"], info[f"{role}_types"], info[f"{role}_extents"], strict=True
        )
        if "workspace" not in extent
    ]


class BoundPlan:
    """A plan with its arrays, which it keeps alive. `Plan.bind` makes one."""

    def __init__(
        self, launcher: _core.Launcher, outputs: object, inputs: object, elements: int | None
    ) -> None:
        self._launcher = launcher
        # The call refers to the arrays, which only these tuples keep alive.
        outputs, inputs = (
            tuple(one) if isinstance(one, list) else one for one in (outputs, inputs)
        )
        self._arguments = outputs, inputs, elements
        self._call = launcher.bind(*self._arguments)

    def __call__(self, stream: object = None) -> None:
        """Launch the kernel on the arrays as they are now. `stream` is as for `Plan.apply`."""
        handle = None if stream is None else handle_of(stream)
        if self._call is not None:
            if self._launcher.launch_if_unchanged(self._call, handle):
                return
            self._call = self._launcher.bind(*self._arguments)
        self._launcher.apply(*self._arguments, handle)


class Plan:
    """A tuned kernel, loaded on its device. `tune_or_load` makes one, and it can be pickled."""

    def __init__(self, core: _core.Plan, options_of_problem: dict[str, Any]) -> None:
        self._core = core
        self._options_of_problem = options_of_problem
        self._info = info = json.loads(core.json())
        self._launcher = _core.Launcher(
            core,
            _slots_of(info, "output") + _slots_of(info, "input"),
            _core.Place(info["backend"], info["device_ordinal"]),
            info.get("mesh_elements"),
            "workspace" in info["output_extents"][-1],
            Shapes(info),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        options: dict[str, Any] = self._options_of_problem | {"backend": self.backend}
        return partial(import_plan, **options), (self.export(),)

    def apply(
        self,
        outputs: Sequence[Array],
        inputs: Sequence[Input] = (),
        *,
        elements: int | None = None,
        stream: object = None,
    ) -> None:
        """Launch the kernel on these arrays, with no copy. On a GPU it does not wait.

        The arrays' sizes give the element count, unless `elements` asks for just the first so many.
        Without `stream`, it launches on the current stream of the arrays' library.
        """
        self._launcher.apply(
            outputs,
            inputs,
            None if elements is None else whole_number(elements, "elements"),
            None if stream is None else handle_of(stream),
        )

    def bind(
        self,
        outputs: Sequence[Array],
        inputs: Sequence[Input] = (),
        *,
        elements: int | None = None,
    ) -> BoundPlan:
        """Check the arrays now, for a loop that launches on them many times."""
        count = None if elements is None else whole_number(elements, "elements")
        return BoundPlan(self._launcher, outputs, inputs, count)

    def synchronize(self, stream: object = None) -> None:
        """Wait for the work on the stream, or for all that was launched without naming one."""
        self._launcher.synchronize(None if stream is None else handle_of(stream))

    def export(self) -> bytes:
        """Return the plan with its binary, for `import_plan` in another process."""
        return self._core.export()

    @property
    def backend(self) -> str:
        """Where it runs: "hip", "cuda" or "cpu"."""
        return str(self._info["backend"])

    @property
    def precision(self) -> str:
        """Its number type: "f64" or "f32"."""
        return str(self._info["precision"])

    @property
    def strategy(self) -> str:
        """The exact pin that repeats this choice."""
        return str(self._info["strategy"])

    @property
    def outputs(self) -> list[str]:
        """The names of the outputs, in the order of `apply`, which needs no workspace."""
        return list(self._info["outputs"])

    @property
    def inputs(self) -> list[str]:
        """The names of the inputs, in the order of `apply`."""
        return list(self._info["inputs"])

    @property
    def workspace_bytes(self) -> int:
        """The size of the workspace, which `apply` does not need and never touches."""
        return self._core.workspace_bytes()

    @property
    def info(self) -> dict[str, Any]:
        """All that `semtune tune --json` prints about a plan."""
        return dict(json.loads(self._core.json()))

    def __repr__(self) -> str:
        return f"<semtune.Plan for {self._info['operator']} on {self.backend}: {self.strategy}>"


def tune_or_load(lx: int, **options: Unpack[Options]) -> Plan:
    """Return the fastest kernel for lx points per direction: from the cache, or else by tuning.

    lx is 0 for a vector kernel with no numbering. Other threads run meanwhile; Ctrl-C stops it.
    """
    native = NativeOptions(options)
    return Plan(_core.tune_or_load(whole_number(lx, "lx"), native.core), native.of_problem)


def import_plan(exported: bytes, **options: Unpack[Options]) -> Plan:
    """Load what `Plan.export` gave. The bytes are code, so take them only from a trusted source."""
    native = NativeOptions(options)
    return Plan(_core.import_plan(bytes(exported), native.core), native.of_problem)
