"""Plans: how to get one, and how to apply it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from semtune import _core
from semtune.errors import BadArgumentError
from semtune.options import NativeOptions, Options

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Array(Protocol):
    """An array of NumPy, CuPy, PyTorch or any other library that speaks DLPack."""

    def __dlpack__(self, *args: Any, **kwargs: Any) -> Any: ...


def _stream_handle(stream: Any) -> int:
    if stream is None:
        return 0
    # These are the attributes of PyTorch's streams and of CuPy's.
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int) or handle < 0:
        raise BadArgumentError(
            f"the stream is {stream!r}, but must be CuPy's, PyTorch's, or a handle as an integer"
        )
    return handle


def _slots_of(info: dict[str, Any], role: str) -> list[_core.Slot]:
    return [
        _core.Slot(
            f"the {role} {name}",
            value_type,
            role == "output",
            extent["values"],
            extent["elements"],
            "workspace" in extent,
            "on_host" in extent,
            "per_listed_vector" in extent,
        )
        for name, value_type, extent in zip(
            info[f"{role}s"], info[f"{role}_types"], info[f"{role}_extents"], strict=True
        )
    ]


class BoundPlan:
    """A plan with its arrays, which it keeps alive. `Plan.bind` makes one."""

    def __init__(self, call: _core.Call) -> None:
        self._launch = call.launch

    def __call__(self, stream: object = None) -> None:
        """Launch the kernel on the stream, or on the default stream."""
        self._launch(_stream_handle(stream))


class Plan:
    """A tuned kernel, loaded on its device. `tune_or_load` makes one."""

    def __init__(self, core: _core.Plan) -> None:
        self._core = core
        self._info = info = json.loads(core.json())
        self._bind = _core.Launcher(
            core,
            _slots_of(info, "output") + _slots_of(info, "input"),
            _core.Place(info["backend"], info["device_ordinal"]),
            info.get("mesh_elements"),
        ).bind

    def apply(
        self,
        outputs: Sequence[Array],
        inputs: Sequence[Array | float] = (),
        *,
        elements: int | None = None,
        stream: object = None,
    ) -> None:
        """Launch the kernel on these arrays, with no copy. On a GPU it does not wait.

        The arrays' sizes give the element count, unless `elements` asks for just the first so many.
        `stream` is CuPy's or PyTorch's, or a handle as an integer; without it, the default stream.
        """
        self._bind(outputs, inputs, elements).launch(_stream_handle(stream))

    def bind(
        self,
        outputs: Sequence[Array],
        inputs: Sequence[Array | float] = (),
        *,
        elements: int | None = None,
    ) -> BoundPlan:
        """Check the arrays once, for a loop that launches on them many times."""
        return BoundPlan(self._bind(outputs, inputs, elements))

    def synchronize(self, stream: object = None) -> None:
        """Wait for the work on the stream."""
        self._core.synchronize(_stream_handle(stream))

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
        """The names of the outputs, in the order of `apply`."""
        return list(self._info["outputs"])

    @property
    def inputs(self) -> list[str]:
        """The names of the inputs, in the order of `apply`."""
        return list(self._info["inputs"])

    @property
    def workspace_bytes(self) -> int:
        """The size of the last output of an operator with reductions: uint8, zeroed once."""
        return self._core.workspace_bytes()

    @property
    def info(self) -> dict[str, Any]:
        """All that `semtune tune --json` prints about a plan."""
        return dict(json.loads(self._core.json()))

    def __repr__(self) -> str:
        return f"<semtune.Plan for {self._info['operator']} on {self.backend}: {self.strategy}>"


def tune_or_load(lx: int, **options: Unpack[Options]) -> Plan:
    """Return the fastest kernel for lx points per direction: from the cache, or else by tuning.

    lx is 0 for a vector kernel. Other threads run meanwhile, and Ctrl-C stops it.
    """
    native = NativeOptions(options)
    return Plan(_core.tune_or_load(lx, native.core))


def import_plan(exported: bytes, **options: Unpack[Options]) -> Plan:
    """Load what `Plan.export` gave. The bytes are code, so take them only from a trusted source."""
    native = NativeOptions(options)
    return Plan(_core.import_plan(bytes(exported), native.core))
