"""The keyword arguments of tune_or_load and import_plan."""

import os
from collections.abc import Sequence
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from semtune import _core
from semtune._arguments import by_columns, node_ids, whole_text
from semtune.basis import Basis
from semtune.errors import BadArgumentError
from semtune.numbering import Numbering
from semtune.operators import Operator

Folder = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The options of the C interface, by the same names. One that is None counts as not set.

    A number for `time_limit` is in seconds, and one for `memory_limit` in bytes. The matrix
    interpolation[q, l] is polynomial l at point q.
    """

    operator: str | Operator | None
    precision: Literal["f64", "f32"] | None
    elements: int | None
    basis: Literal["gll", "gauss"] | Basis | None
    lxd: int | None
    quadrature: Literal["gauss", "gll"] | None
    interpolation: ArrayLike | None
    numbering: Numbering | None
    shared_nodes: ArrayLike | None
    element_list: bool | None
    cluster: int | None
    backend: Literal["auto", "hip", "cuda", "cpu"] | None
    strategy: str | None
    mode: Literal["auto", "load-only", "retune", "no-tune"] | None
    effort: Literal["normal", "quick", "exhaustive"] | None
    reproducible: bool | None
    cache_dir: Folder | None
    cache_path: Folder | Sequence[Folder] | None
    memory_limit: int | str | None
    time_limit: float | str | None
    noise_limit: str | None
    record: Folder | None
    log: Literal["warn", "off", "info", "debug"] | None


def _text_of(name: str, value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if name == "cache_path" and not isinstance(value, str):
        folders = [os.fsdecode(folder) for folder in value]
        if any(":" in folder for folder in folders):
            raise BadArgumentError("a folder of cache_path cannot have a colon in its name")
        return ":".join(folders)
    if name == "time_limit" and not isinstance(value, str):
        return f"{value:f}s"
    if not isinstance(value, str | int | np.integer):
        raise BadArgumentError(f"the option {name} cannot be of type {type(value).__name__}")
    return str(value)


class NativeOptions:
    """Holds the options as the library takes them, and keeps their reference function alive."""

    def __init__(self, options: Options) -> None:
        self.core = _core.Options()
        for name, value in options.items():
            if name not in Options.__annotations__:
                raise BadArgumentError(
                    f"there is no option {name!r}; there are {', '.join(Options.__annotations__)}"
                )
            if value is not None:
                self._set(name, value)

    def _set(self, name: str, value: Any) -> None:
        if name == "operator" and isinstance(value, Operator):
            self._reference = value._reference_on_addresses()
            self.core.set_operator(value._core, self._reference)
        elif name == "basis" and isinstance(value, Basis):
            self.core.set_basis(
                by_columns(value.derivative, "the derivative"),
                np.ascontiguousarray(value.weights, dtype=np.float64),
                np.ascontiguousarray(value.nodes, dtype=np.float64),
            )
        elif name == "interpolation":
            columns = by_columns(value, "the interpolation")
            self.core.set_interpolation(columns.shape[0], columns.shape[1], columns)
        elif name == "numbering":
            if not isinstance(value, Numbering):
                raise BadArgumentError("the option numbering must be a semtune.Numbering")
            self.core.set_numbering(value._core)
        elif name == "shared_nodes":
            self.core.set_shared_nodes(node_ids(value, "the shared nodes"))
        else:
            self.core.set(
                name, os.fsencode(whole_text(_text_of(name, value), f"the option {name}"))
            )
