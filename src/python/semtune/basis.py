"""The nodes along one direction of an element."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtune import _core
from semtune._arguments import whole_number, whole_text


class Basis(NamedTuple):
    """A basis. derivative[i, l] is the derivative of polynomial l at node i.

    A basis of your own may leave `nodes` empty, unless the operator needs them.
    """

    derivative: NDArray[np.float64]
    weights: NDArray[np.float64]
    nodes: NDArray[np.float64] = np.empty(0)


def get_basis(name: str, lx: int) -> Basis:
    """Return the basis "gll" or "gauss" with lx nodes."""
    lx = whole_number(lx, "lx")
    derivative, weights, nodes = map(np.array, _core.basis(whole_text(name, "the name"), lx))
    return Basis(derivative.reshape(lx, lx).T.copy(), weights, nodes)


def get_interpolation(from_basis: str, lx: int, to_basis: str, lxd: int) -> NDArray[np.float64]:
    """Return the matrix from the lx nodes of one basis to the lxd nodes of another.

    Each is "gll" or "gauss". matrix[q, l] is polynomial l at point q.
    """
    lx, lxd = whole_number(lx, "lx"), whole_number(lxd, "lxd")
    columns = _core.interpolation(
        whole_text(from_basis, "from_basis"), lx, whole_text(to_basis, "to_basis"), lxd
    )
    return np.array(columns).reshape(lx, lxd).T.copy()
