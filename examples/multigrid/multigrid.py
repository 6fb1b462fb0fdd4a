"""Solves a Poisson problem on a mesh of hexahedra, by conjugate gradients with a p-multigrid.

The physical surface "dirichlet" has u given, and the rest of the boundary has ∂u/∂n + u given. The
data are made so that the solution is sin(x + 2y + 3z). It runs on the CPU, with NumPy's arrays.
"""

import argparse
import itertools
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import meshio
import numpy as np
import pointwise

import semtune
from semtune import Numbering, Operator, Terms

# These list meshio's nodes of a hexahedron with r fastest, and the vertices of its faces.
TENSOR_ORDER = {
    "hexahedron": [0, 1, 3, 2, 4, 5, 7, 6],
    "hexahedron27": [
        *(0, 8, 1, 11, 24, 9, 3, 10, 2),
        *(16, 22, 17, 20, 26, 21, 19, 23, 18),
        *(4, 12, 5, 15, 25, 13, 7, 14, 6),
    ],
}
FACES = [[0, 3, 4, 7], [1, 2, 5, 6], [0, 1, 4, 5], [2, 3, 6, 7], [0, 1, 2, 3], [4, 5, 6, 7]]

TO_NODES = Terms.DIRECT | Terms.TO_NODES
COORDINATES: Any = {"components": 3, "layout": "interleaved"}
Function = Callable[[Any], Any]


class Mesh:
    """Holds the elements' vertices and shapes, and says which faces are Dirichlet faces."""

    def __init__(self, file: Path) -> None:
        mesh = meshio.read(file, "gmsh" if file.suffix == ".msh" else None)
        kinds = sorted({block.type for block in mesh.cells if block.dim == 3})
        if len(kinds) != 1 or kinds[0] not in TENSOR_ORDER:
            raise ValueError(f"{file} must have hexahedra of 8 or of 27 nodes, but has {kinds}")
        if "dirichlet" in mesh.field_data and "dirichlet" not in mesh.cell_sets:
            raise ValueError(f"meshio gives the physical surfaces of {file} only if it is MSH 4.1")
        cells = mesh.get_cells_type(kinds[0])
        self.vertices = cells[:, :8]
        self.lx = 2 if cells.shape[1] == 8 else 3
        self.shapes = mesh.points[cells[:, TENSOR_ORDER[kinds[0]]]].reshape(-1, *[self.lx] * 3, 3)
        given = {
            frozenset(quadrilateral)
            for block, chosen in zip(mesh.cells, mesh.cell_sets.get("dirichlet", []), strict=False)
            if block.dim == 2
            for quadrilateral in block.data[chosen, :4]
        }
        self.is_dirichlet = np.array(
            [[frozenset(face) in given for face in faces] for faces in self.vertices[:, FACES]]
        )

    def coordinates_of(self, numbering: Numbering) -> Any:
        along = semtune.get_interpolation("gll", self.lx, "gll", numbering.lx)
        at_points = np.einsum("kc,jb,ia,ecbax->ekjix", *[along] * 3, self.shapes, optimize=True)
        x = np.empty((numbering.nodes, 3))
        x[numbering.node_of_point().ravel()] = at_points.reshape(-1, 3)
        return x


def plan_for(operator: Operator, numbering: Numbering, **more: Any) -> semtune.Plan:
    return semtune.tune_or_load(
        numbering.lx, operator=operator, numbering=numbering, backend="cpu", **more
    )


class Matrix:
    """The matrix of -∇²u with the Robin term, at one order. Vectors have one value per node."""

    def __init__(self, mesh: Mesh, lx: int) -> None:
        self.numbering = volume = Numbering.from_vertices(lx, mesh.vertices, order="vtk")
        boundary = volume.boundary_faces()
        self.robin_faces = volume.of_faces(boundary[~mesh.is_dirichlet[tuple(boundary.T)]])
        dirichlet_faces = volume.of_faces(np.argwhere(mesh.is_dirichlet))
        self.is_free = np.ones(volume.nodes, dtype=bool)
        self.is_free[dirichlet_faces.node_of_point()] = False
        self.x = mesh.coordinates_of(volume)

        geometry = Operator("geometry", pointwise.GEOMETRY).output("mass", TO_NODES)
        geometry.output("g", Terms.AT_POINTS, components=6).output("least_jacobian", Terms.MIN)
        geometry.per_node("x", **COORDINATES)
        laplacian = Operator("laplacian", pointwise.LAPLACIAN)
        laplacian.output("w", Terms.FLUX | Terms.TO_NODES)
        laplacian.per_node("u").per_point("g", components=6)
        robin = Operator("robin", pointwise.ROBIN).output("w", TO_NODES | Terms.IN_PLACE)
        robin.per_node("u").per_node("x", **COORDINATES)
        self.laplacian = plan_for(laplacian, volume)
        # A kernel that runs once, or on few values, is not worth tuning.
        self.robin = plan_for(robin, self.robin_faces, mode="no-tune")

        self.mass, diagonal = np.empty((2, volume.nodes))
        self.g, least = np.empty((6, volume.elements, lx, lx, lx)), np.empty(1)
        plan_for(geometry, volume, mode="no-tune").apply([self.mass, self.g, least], [self.x])
        if not least[0] > 0:
            raise ValueError(f"an element is inverted or flat at lx {lx}")
        plan_for(laplacian, volume, assemble="diagonal", mode="no-tune").apply([diagonal], [self.g])
        # On GLL points the Robin term is diagonal, so its product with ones is its diagonal.
        self.robin.apply([diagonal], [np.ones(volume.nodes), self.x])
        # It is 0 at the Dirichlet nodes, so that no correction changes them.
        self.inverse_diagonal = self.is_free / diagonal

    def __call__(self, u: Any) -> Any:
        w = np.empty_like(u)
        self.laplacian.apply([w], [u, self.g])
        self.robin.apply([w], [u, self.x])
        return w

    def norm(self, r: Any) -> float:
        return math.sqrt(r @ (self.inverse_diagonal * r))


def conjugate_gradients(
    matrix: Matrix, preconditioner: Function, u: Any, b: Any, tolerance: float
) -> Iterator[tuple[float, float]]:
    """Improve u until its residual has fallen by `tolerance`, and yield each iteration's α, β."""
    r = b - matrix(u)
    enough = tolerance * matrix.norm(r)
    p, rz = np.zeros_like(u), math.inf
    while not matrix.norm(r) <= enough:
        z = preconditioner(r)
        old_rz, rz = rz, r @ z
        p = z + rz / old_rz * p
        w = matrix(p)
        alpha = rz / (p @ w)
        if not (rz > 0 and alpha > 0):
            raise ArithmeticError("the load is not finite, or a matrix is not positive definite")
        u += alpha * p
        r -= alpha * w
        yield alpha, rz / old_rz


def largest_eigenvalue(matrix: Matrix) -> float:
    """Estimate that of the matrix over its diagonal from below, by 20 steps of Lanczos's method."""
    b = np.random.default_rng(0).uniform(-1, 1, matrix.numbering.nodes)
    steps = conjugate_gradients(
        matrix, lambda r: matrix.inverse_diagonal * r, np.zeros_like(b), b, 1e-10
    )
    # The last pair is for a mesh that has only Dirichlet nodes.
    alpha, beta = np.array(list(itertools.islice(steps, 20)) or [(1, 0)]).T
    factor = np.diag(alpha**-0.5) + np.diag(np.sqrt(beta[1:] / alpha[:-1]), 1)
    return float(np.linalg.norm(factor, 2)) ** 2


class VCycle:
    """A linear and symmetric preconditioner, which halves lx from level to level, down to 2."""

    def __init__(self, mesh: Mesh, lx: int) -> None:
        self.matrix = Matrix(mesh, lx)
        fine = self.matrix.numbering
        # The estimate is from below, and the smoother would magnify what lies beyond its bound.
        self.bound = 1.1 * largest_eigenvalue(self.matrix)
        # The last level is solved by the smoother alone, whose every step reaches one element on.
        self.degree = 2 if lx > 2 else math.ceil(1.5 * fine.nodes ** (1 / 3))
        self.coarse = VCycle(mesh, (lx + 1) // 2) if lx > 2 else None
        if self.coarse is None:
            return
        coarse = self.coarse.matrix.numbering
        down = Operator("restriction", pointwise.RESTRICTION)
        down.output("coarse", TO_NODES, numbering=coarse).per_node("b").per_node("w")
        up = Operator("prolongation", pointwise.PROLONGATION)
        up.output("fine", TO_NODES).per_node("coarse", numbering=coarse)
        self.restriction = plan_for(down.per_node("weight"), fine)
        self.prolongation = plan_for(up.per_node("weight"), fine)
        self.weight = self.matrix.is_free / np.bincount(fine.node_of_point().ravel())

    def smooth(self, u: Any, b: Any, is_zero: bool) -> None:
        """Improve u by a Chebyshev polynomial of the fourth kind."""
        step = np.zeros_like(u)
        for k in range(self.degree):
            r = b if is_zero and k == 0 else b - self.matrix(u)
            step *= (2 * k - 1) / (2 * k + 3)
            step += (8 * k + 4) / (2 * k + 3) / self.bound * self.matrix.inverse_diagonal * r
            u += step

    def __call__(self, b: Any) -> Any:
        u = np.zeros_like(b)
        self.smooth(u, b, is_zero=True)
        if self.coarse is not None:
            coarse_b, correction = np.empty(self.coarse.matrix.numbering.nodes), np.empty_like(u)
            self.restriction.apply([coarse_b], [b, self.matrix(u), self.weight])
            self.prolongation.apply([correction], [self.coarse(coarse_b), self.weight])
            u += correction
            self.smooth(u, b, is_zero=False)
        return u


def solve(cycle: VCycle, u: Any, b: Any, tolerance: float = 1e-12) -> int:
    """Improve u, which has the Dirichlet values, and return the number of iterations."""
    matrix = cycle.matrix
    enough = tolerance * matrix.norm(b - matrix(u))
    steps = list(itertools.islice(conjugate_gradients(matrix, cycle, u, b, tolerance), 200))
    # The iteration updates its residual, which rounding parts from the true one.
    if not matrix.norm(b - matrix(u)) <= 2 * enough < math.inf:
        raise ArithmeticError("the solve has not converged")
    return len(steps)


def manufactured_problem(matrix: Matrix) -> tuple[Any, Any]:
    """Return the solution and the load."""
    wave = np.array([1.0, 2.0, 3.0])
    exact, gradient = np.sin(matrix.x @ wave), np.outer(np.cos(matrix.x @ wave), wave)
    load = matrix.mass * 14 * exact
    # The Robin faces add the integral of what is given there, which is ∂u/∂n + u.
    outflow = Operator("outflow", pointwise.OUTFLOW).output("w", TO_NODES | Terms.IN_PLACE)
    outflow.per_node("q", **COORDINATES).per_node("x", **COORDINATES)
    plan_for(outflow, matrix.robin_faces, mode="no-tune").apply([load], [gradient, matrix.x])
    matrix.robin.apply([load], [exact, matrix.x])
    return exact, load


def write(file: Path, matrix: Matrix, u: Any) -> None:
    """Cut each element into straight hexahedra between its points, and write u on those."""
    lx = matrix.numbering.lx
    nodes = matrix.numbering.node_of_point().reshape(-1, lx, lx, lx)
    windows = np.lib.stride_tricks.sliding_window_view(nodes, (1, 2, 2, 2))
    cells = windows.reshape(-1, 8)[:, TENSOR_ORDER["hexahedron"]]
    meshio.write(file, meshio.Mesh(matrix.x, [("hexahedron", cells)], point_data={"u": u}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", type=Path, help="a file that meshio reads, such as pipe.msh")
    parser.add_argument("lx", type=int, help="the number of nodes along an element")
    parser.add_argument("output", type=Path, nargs="?", help="a file such as solution.vtu")
    arguments = parser.parse_args()
    cycle = VCycle(Mesh(arguments.mesh), arguments.lx)
    exact, load = manufactured_problem(cycle.matrix)
    u = np.where(cycle.matrix.is_free, 0, exact)
    iterations = solve(cycle, u, load)
    print(f"lx {arguments.lx:2}  iterations {iterations}  largest error {abs(u - exact).max():.3e}")
    if arguments.output:
        write(arguments.output, cycle.matrix, u)


if __name__ == "__main__":
    main()
