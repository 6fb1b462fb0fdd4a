"""Which points of a mesh are the same node."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semtune import _core
from semtune._arguments import node_ids, whole_number
from semtune._shapes import holds_points, refuse_points
from semtune.errors import BadArgumentError

_MEANINGS_OF_ZERO = (None, "node", "unshared")  # These are in the order of the C interface.
_DIM_WITH_CORNERS = {8: 3, 4: 2}
# gmsh and VTK list the corners of these curved elements ahead of their other points.
_CORNERS_OF_CURVED = {20: 8, 27: 8, 64: 8, 125: 8, 9: 4, 16: 4, 25: 4}


def _check_shape(given: NDArray[Any], what: str, lx: int, dim: int) -> None:
    if dim not in (1, 2, 3):
        raise BadArgumentError(f"dim is {dim}, but must be 1, 2 or 3")
    if lx < 1 or given.size % lx**dim != 0:
        flat = ", or with dim=2 for quadrilaterals its square" if dim == 3 else ""
        raise BadArgumentError(
            f"there are {given.size} {what}, but lx {lx} needs {lx**dim} for each element{flat}"
        )
    # Where the shape reads both ways, any other order than C's suggests the other reading.
    is_in_doubt = not given.flags.c_contiguous and (
        np.squeeze(given).ndim > 1 and holds_points(given.shape[::-1], lx, dim)
    )
    if is_in_doubt or not holds_points(given.shape, lx, dim):
        refuse_points(f"the array of {what}", given.shape, lx, dim)


def _dim_of_vertices(given: NDArray[Any]) -> int:
    advice = []
    if given.ndim == 2:
        rows, columns = given.shape
        # Where the shape reads both ways, the order of a transpose suggests the other reading.
        if {rows, columns} <= _DIM_WITH_CORNERS.keys() and np.isfortran(given):
            raise BadArgumentError(
                "the array of vertices is not C-contiguous. If its axes are [corner, element], "
                "pass its transpose; if they are [element, corner], pass a C-contiguous copy"
            )
        if columns in _DIM_WITH_CORNERS:
            return _DIM_WITH_CORNERS[columns]
        if corners := _CORNERS_OF_CURVED.get(columns):
            advice.append(f"; of curved elements, pass the first {corners} columns")
        if rows in _DIM_WITH_CORNERS:
            advice.append("; if its axes are [corner, element], pass its transpose")
    raise BadArgumentError(
        f"the array of vertices has the shape {given.shape}, but needs (elements, 8) for hexahedra "
        f"or (elements, 4) for quadrilaterals{''.join(advice)}"
    )


def _smallest_copy(ids: NDArray[np.int64]) -> NDArray[Any]:
    """Copy ids that serve only for pickling, in the smallest type that holds them."""
    return ids.astype(np.min_scalar_type(ids.max(initial=0)))


class Numbering:
    """A mesh's nodes, made from one integer id per point, in host memory.

    The ids have the axes [element, k, j, i], or [element, j, i] with dim=2, or are flat, and equal
    ids are one node. `zero` says whether id 0 is a "node" like any other, or marks each point that
    is "unshared". Without it, id 0 on several points is refused unless its meaning is clear.
    """

    def __init__(
        self,
        lx: int,
        ids: ArrayLike,
        *,
        zero: Literal["node", "unshared"] | None = None,
        dim: int = 3,
    ) -> None:
        self._lx, self._dim = lx, dim = whole_number(lx, "lx"), whole_number(dim, "dim")
        if zero not in _MEANINGS_OF_ZERO:
            raise BadArgumentError(f'zero is {zero!r}, but must be "node" or "unshared"')
        given = np.asarray(ids)
        array = node_ids(given, "the ids")
        _check_shape(given, "ids", lx, dim)
        self._shape: tuple[int, ...] = array.shape
        self._core = _core.Numbering(lx, self.elements, array, _MEANINGS_OF_ZERO.index(zero), dim)
        self._make_again: Callable[[], Numbering] | None = partial(
            Numbering, lx, _smallest_copy(array), zero=zero, dim=dim
        )

    @classmethod
    def _around(cls, core: _core.Numbering, lx: int, dim: int, shape: tuple[int, ...]) -> Numbering:
        numbering = cls.__new__(cls)
        numbering._core, numbering._make_again = core, None
        numbering._lx, numbering._dim, numbering._shape = lx, dim, shape
        return numbering

    @classmethod
    def from_nodes(
        cls, lx: int, node_of_point: ArrayLike, nodes: int | None = None, *, dim: int | None = None
    ) -> Numbering:
        """Make a numbering whose nodes keep your numbers, which count from 0.

        A node may have no point. `nodes` is their count, unless the largest is the last. Without
        `dim`, the shapes (elements, lx, lx) and (elements, lx * lx) are those of quadrilaterals,
        and (elements, lx) is that of lines.
        """
        given = np.asarray(node_of_point)
        lx = whole_number(lx, "lx")
        if dim is None:
            shapes: dict[tuple[int, ...], int] = {(lx,): 1, (lx, lx): 2, (lx * lx,): 2}
            dim = shapes.get(given.shape[1:], 3)
        dim = whole_number(dim, "dim")
        _check_shape(given, "nodes of points", lx, dim)
        count = -1 if nodes is None else whole_number(nodes, "nodes")
        if given.dtype == np.int32:
            core = _core.Numbering.from_nodes32(lx, np.ascontiguousarray(given), count, dim)
        else:
            core = _core.Numbering.from_nodes64(lx, node_ids(given, "the nodes"), count, dim)
        return cls._around(core, lx, dim, given.shape)

    @classmethod
    def from_vertices(
        cls, lx: int, vertices: ArrayLike, *, order: Literal["tensor", "vtk"]
    ) -> Numbering:
        """Make a numbering from the ids of each element's corners, in any orientation.

        Their shape is (elements, 8) for hexahedra, and (elements, 4) for quadrilaterals. `order`
        is "tensor" if r runs fastest, or "vtk" as in meshio, gmsh and Exodus. A mesh that its
        vertices cannot describe is refused. A node's id is its number.
        """
        lx = whole_number(lx, "lx")
        if order not in ("tensor", "vtk"):
            raise BadArgumentError(
                f'order is {order!r}, but must be "tensor" if r runs fastest, or "vtk" as in '
                "meshio, gmsh and Exodus"
            )
        given = np.asarray(vertices)
        array = node_ids(given, "the vertices")
        dim = _dim_of_vertices(given)
        core = _core.Numbering.from_vertices(lx, dim, array, order)
        numbering = cls._around(core, lx, dim, (len(array), *[lx] * dim))
        numbering._make_again = partial(
            Numbering.from_vertices, lx, _smallest_copy(array), order=order
        )
        return numbering

    def boundary_faces(self) -> NDArray[np.int64]:
        """Return a row (element, face) for each face that has no neighbour, in ascending order.

        Both count from 0, the faces as r = -1, r = 1, s = -1 and so on.
        """
        return np.frombuffer(self._core.boundary_faces(), np.int64).reshape(-1, 2).copy()

    def of_faces(self, faces: ArrayLike) -> Numbering:
        """Number rows (element, face) into the same nodes, as elements of one dimension less.

        If an element is right-handed, the cross product of a face's r and s points out of it, and
        a line runs anticlockwise.
        """
        pairs = node_ids(faces, "the faces")
        if pairs.shape != (0,) and pairs.shape[1:] != (2,):
            raise BadArgumentError(
                f"the array of faces has the shape {pairs.shape}, but needs a row (element, face) "
                "for each, as boundary_faces gives them"
            )
        dim = self._dim - 1
        core = self._core.of_faces(pairs)
        return self._around(core, self._lx, dim, (len(pairs), *[self._lx] * dim))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._make_again is not None:
            return self._make_again, ()
        arguments = self._lx, self.node_of_point().astype(np.int32), self.nodes
        return partial(Numbering.from_nodes, dim=self._dim), arguments

    @property
    def lx(self) -> int:
        """The number of an element's points in each direction."""
        return self._lx

    @property
    def dim(self) -> int:
        """It is 3 for hexahedra, 2 for quadrilaterals, and 1 for lines."""
        return self._dim

    @property
    def elements(self) -> int:
        """The number of elements."""
        return int(np.prod(self._shape) // self._lx**self._dim)

    @property
    def nodes(self) -> int:
        """The number of nodes."""
        return self._core.nodes()

    def node_of_point(self) -> NDArray[np.int64]:
        """Return each point's node, from 0, in the shape of the ids or nodes that were given.

        From vertices or faces, the axes are [element, k, j, i], with fewer where dim is less.
        """
        nodes = np.empty(self._shape, dtype=np.int64)
        self._core.write_nodes(nodes)
        return nodes
