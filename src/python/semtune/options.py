"""The keyword arguments of tune_or_load and import_plan."""

import copy
import enum
import math
import os
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, Literal, SupportsFloat, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from semtune import _core
from semtune._arguments import by_columns, node_ids, precision_text, reals, whole_number, whole_text
from semtune.basis import Basis
from semtune.errors import BadArgumentError
from semtune.numbering import Numbering
from semtune.operators import Operator

Folder = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The options of the C interface, by the same names. One that is None counts as not set.

    A number for `time_limit` is in seconds, one for `memory_limit` in bytes, one for `noise_limit`
    a fraction, and one for `budget` counts evaluations. False stands for "none" in a folder or a
    limit, and so does infinity in a limit. The matrix interpolation[q, l] is polynomial l at
    point q.
    """

    operator: str | Operator | None
    precision: Literal["f64", "f32"] | DTypeLike | None
    elements: float | None
    basis: Literal["gll", "gauss"] | Basis | None
    lxd: float | None
    dim: int | None
    assemble: Literal["none", "diagonal", "point_blocks"] | None
    include_path: Folder | Sequence[Folder] | None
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
    budget: int | timedelta | str | None
    reproducible: bool | None
    cache_dir: Folder | Literal[False] | None
    cache_path: Folder | Sequence[Folder] | Literal[False] | None
    memory_limit: float | str | None
    time_limit: float | timedelta | str | None
    noise_limit: float | str | None
    hang_limit: float | timedelta | str | None
    record: Folder | Literal[False] | None
    log: Literal["warn", "off", "info", "debug"] | None


_FOLDERS = ("cache_dir", "cache_path", "include_path", "record")
_LIMITS = ("memory_limit", "time_limit", "noise_limit", "hang_limit")
_COUNTS = ("elements", "lxd", "dim", "cluster", "budget")


def _limit_text(name: str, value: Any) -> str:
    if name in ("time_limit", "hang_limit") and isinstance(value, timedelta):
        value = value.total_seconds()
    if name in ("time_limit", "hang_limit") and isinstance(value, np.timedelta64):
        value = value / np.timedelta64(1, "s")
    if not isinstance(value, SupportsFloat):
        raise BadArgumentError(f"the option {name} cannot be of type {type(value).__name__}")
    return "none" if float(value) == math.inf else repr(float(value))


def _folders_text(name: str, value: Any) -> str:
    is_several = isinstance(value, Iterable) and not isinstance(value, bytes | os.PathLike)
    folders = list(value) if name.endswith("_path") and is_several else [value]
    for folder in folders:
        if not isinstance(folder, str | bytes | os.PathLike):
            raise BadArgumentError(f"the option {name} has {folder!r}, which names no folder")
        if name.endswith("_path") and ":" in os.fsdecode(folder):
            raise BadArgumentError(f"a folder of {name} cannot have a colon in its name")
    # pathlib drops the ./ that tells a folder named off from the word.
    paths = [os.path.abspath(one) if isinstance(one, os.PathLike) else one for one in folders]
    return ":".join(map(os.fsdecode, paths)) if paths else "none"


def _text_of(name: str, value: Any) -> str:
    if isinstance(value, enum.Enum):
        value = value.value
    if name == "precision":
        return precision_text(value)
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        if name in (*_FOLDERS, *_LIMITS, "lxd") and not value:
            return "none"
        if name not in _FOLDERS:
            return "on" if value else "off"
    if name == "budget" and isinstance(value, timedelta):
        return f"{value.total_seconds()!r}s"
    if name in _FOLDERS:
        return _folders_text(name, value)
    if name in _LIMITS:
        return _limit_text(name, value)
    if name in _COUNTS:
        return str(whole_number(value, f"the option {name}"))
    if name in ("element_list", "reproducible") and isinstance(value, int | np.integer):
        return {0: "off", 1: "on"}.get(int(value), str(value))
    raise BadArgumentError(f"the option {name} cannot be of type {type(value).__name__}")


class NativeOptions:
    """Holds the options as the library takes them, and keeps their reference function alive.

    `of_problem` has copies of those that an exported plan does not hold, and its import needs.
    """

    def __init__(self, options: Options) -> None:
        self.core = _core.Options()
        self.of_problem: dict[str, Any] = {}
        self._dim = options.get("dim") or getattr(options.get("numbering"), "dim", None)
        if self._dim is not None:
            self._dim = whole_number(self._dim, "the option dim")
        for name, value in options.items():
            if name not in Options.__annotations__:
                raise BadArgumentError(
                    f"there is no option {name!r}; there are {', '.join(Options.__annotations__)}"
                )
            if value is not None:
                self._set(name, value)

    def _set(self, name: str, value: Any) -> None:
        if name == "operator" and isinstance(value, Operator):
            self._reference = value._reference_on_addresses(self._dim)
            self.core.set_operator(value._core, self._reference)
            # The kernel will have passed the reference, which is often no function that pickles.
            value = copy.copy(value)
            value._reference = None
        elif name == "basis" and isinstance(value, Basis):
            value = self._set_basis(value)
        elif name == "interpolation":
            value = reals(value, 2, "the interpolation")
            self.core.set_interpolation(value.shape[1], value.shape[0], by_columns(value))
        elif name == "numbering":
            if not isinstance(value, Numbering):
                raise BadArgumentError("the option numbering must be a semtune.Numbering")
            self.core.set_numbering(value._core)
        elif name == "shared_nodes":
            if np.squeeze(value).ndim > 1 and not np.asarray(value).flags.c_contiguous:
                raise BadArgumentError(
                    "the shared nodes are not C-contiguous; pass them flat, in the buffer's order"
                )
            value = node_ids(value, "the shared nodes").copy()
            self.core.set_shared_nodes(value)
        else:
            text = whole_text(_text_of(name, value), f"the option {name}")
            self.core.set(name, os.fsencode(text))
            if name != "include_path":
                return
        self.of_problem[name] = value

    def _set_basis(self, given: Basis) -> Basis:
        basis = Basis(
            reals(given.derivative, 2, "the derivative"),
            reals(given.weights, 1, "the array of weights"),
            reals(given.nodes, 1, "the array of nodes"),
        )
        if basis.derivative.shape[0] != basis.derivative.shape[1]:
            raise BadArgumentError(
                f"the derivative has the shape {basis.derivative.shape}, but must be square"
            )
        self.core.set_basis(by_columns(basis.derivative), basis.weights, basis.nodes)
        return basis
