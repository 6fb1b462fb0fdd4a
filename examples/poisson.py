"""Solves -∇²u = 14 sin(x + 2y + 3z) on a deformed box, and shows how the error falls with lx.

The solution is that sine, and is given on the boundary.
"""

import argparse
import importlib
import math
from collections.abc import Callable
from typing import Any

import numpy as np

import semtune


def deformed_box(lx: int, across: int = 2) -> tuple[list[Any], Any, Any]:
    """Return each point's coordinates, its id, and whether it is on the boundary."""
    nodes = semtune.get_basis("gll", lx).nodes
    cell_z, cell_y, cell_x, k, j, i = np.indices((across,) * 3 + (lx,) * 3).reshape(6, -1)
    axes = [(cell_x, i), (cell_y, j), (cell_z, k)]
    unit = [(cell + (nodes[index] + 1) / 2) / across for cell, index in axes]
    lines = np.array([cell * (lx - 1) + index for cell, index in axes])
    last_line = across * (lx - 1)
    # Each coordinate of the unit cube is bent by a sine of the next.
    coordinates = [unit[a] + 0.1 * np.sin(3 * unit[(a + 1) % 3]) for a in range(3)]
    ids = 1 + np.ravel_multi_index(tuple(lines), (last_line + 1,) * 3)
    return coordinates, ids, (lines % last_line == 0).any(axis=0)


def conjugate_gradients(
    matrix: Callable[[Any], Any], preconditioner: Any, share: Any, u: Any, load: Any
) -> list[float]:
    """Improve u until the residual has fallen by 1e-13, and return its norm in each iteration."""

    def dot(a: Any, b: Any) -> float:
        return float((share * a * b).sum())

    r = load - matrix(u)
    p = preconditioner * r
    rz = [dot(r, p)]
    first = max(rz[0], dot(load, preconditioner * load))
    if not math.isfinite(first) or (first < 1e-280 and p.any()):
        raise ArithmeticError("the load is not finite, or its square is out of range")
    while rz[-1] > 1e-26 * first:
        w = matrix(p)
        pw = dot(p, w)
        if not pw > 0 or len(rz) > 2000:
            raise ArithmeticError("the solve has broken down, or has not converged")
        u += rz[-1] / pw * p
        r -= rz[-1] / pw * w
        rz.append(dot(r, preconditioner * r))
        p = preconditioner * r + rz[-1] / rz[-2] * p
    # The updated residual can part from the true one, as when there is no solution.
    r = load - matrix(u)
    if not 0 <= dot(r, preconditioner * r) <= 1e-13 * first:
        raise ArithmeticError("the solve has failed: its true residual is not small")
    return [value**0.5 for value in rz]


def solve(lx: int, xp: Any) -> tuple[float, list[float]]:
    """Return the largest error, and the residual in each iteration. xp is NumPy or CuPy."""
    coordinates, ids, on_boundary = deformed_box(lx)
    x, y, z = map(xp.asarray, coordinates)
    numbering = semtune.Numbering(lx, ids)

    def plan_for(operator: str, **options: Any) -> semtune.Plan:
        backend: Any = "cpu" if xp is np else None
        return semtune.tune_or_load(
            lx,
            operator=operator,
            numbering=numbering,
            elements=numbering.elements,
            backend=backend,
            **options,
        )

    ax = plan_for("ax_helm")
    gather_scatter = plan_for("gather_scatter")

    # These two run once, so they are not worth tuning.
    factors = [xp.empty_like(x) for _ in range(17)]
    plan_for("geometry", mode="no-tune").apply(factors, [x, y, z])
    mass, g = factors[10], factors[11:]
    h1, diagonal = xp.ones_like(x), xp.empty_like(x)
    plan_for("ax_diagonal", mode="no-tune").apply([diagonal], [h1, *g])

    def assembled(values: Any) -> Any:
        gather_scatter.apply([values])
        return values

    def laplacian(u: Any) -> Any:
        w = xp.empty_like(u)
        ax.apply([w], [u, h1, *g])
        return assembled(w)

    # Every point keeps a copy of its node's value, so a dot product weights it by its share.
    share = 1 / assembled(xp.ones_like(x))
    is_free = xp.asarray(~on_boundary)
    preconditioner = is_free / assembled(diagonal)
    exact = xp.sin(x + 2 * y + 3 * z)
    u = xp.where(is_free, 0, exact)
    load = assembled(14 * mass * exact)
    residuals = conjugate_gradients(laplacian, preconditioner, share, u, load)
    return float(abs(u - exact).max()), residuals


def plot(results: dict[int, tuple[float, list[float]]], file: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    for lx, (_, residuals) in results.items():
        left.semilogy(residuals, label=f"lx {lx}")
    left.set(xlabel="iteration", ylabel="preconditioned residual")
    left.legend()
    right.semilogy(list(results), [error for error, _ in results.values()], "ko-")
    right.set(xlabel="lx", ylabel="largest error", xticks=list(results))
    figure.savefig(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cupy", action="store_true", help="run on a GPU, with CuPy's arrays")
    parser.add_argument("--plot", metavar="FILE", help="draw the convergence, with Matplotlib")
    arguments = parser.parse_args()
    xp = importlib.import_module("cupy" if arguments.cupy else "numpy")
    results = {}
    for lx in (3, 6, 9, 12):
        results[lx] = solve(lx, xp)
        print(f"lx {lx:2}  largest error {results[lx][0]:.1e}")
    if arguments.plot:
        plot(results, arguments.plot)


if __name__ == "__main__":
    main()
