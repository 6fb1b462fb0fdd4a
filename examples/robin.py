"""Solves -∇²u = f on a quarter of a ring, with ∂u/∂n + u = g on its whole boundary.

The solution is sin(2x + y), and the error falls with lx. The boundary's term is an operator on its
lines, which are numbered into the nodes of the quadrilaterals.
"""

from typing import Any

import numpy as np

import semtune
from semtune import Operator, Terms

ACROSS = 2

# It stores the metric at the points, and sums the load to the nodes.
SET_UP_AREA = """
  inline void pointwise(const Node& node, Output& load, real (&g)[3], const Field (&x)[2]) {
    const real jacobian = x[0].r * x[1].s - x[0].s * x[1].r;
    g[0] = node.w3 * (x[0].s * x[0].s + x[1].s * x[1].s) / jacobian;
    g[1] = node.w3 * (x[0].r * x[0].r + x[1].r * x[1].r) / jacobian;
    g[2] = -node.w3 * (x[0].r * x[0].s + x[1].r * x[1].s) / jacobian;
    load.direct = node.w3 * jacobian * 5 * sin(2 * x[0].value + x[1].value);
  }"""

# The lines run anticlockwise, so the outward normal is the tangent turned to the right.
SET_UP_BOUNDARY = """
  inline void pointwise(const Node& node, Output& load, real& length, const Field (&x)[2]) {
    const real phase = 2 * x[0].value + x[1].value;
    length = node.w3 * hypot(x[0].r, x[1].r);
    load.direct = node.w3 * cos(phase) * (2 * x[1].r - x[0].r) + length * sin(phase);
  }"""

LAPLACIAN = """
  inline void pointwise(const Node&, Output& w, Field u, const real (&g)[3]) {
    w.r = g[0] * u.r + g[2] * u.s;
    w.s = g[2] * u.r + g[1] * u.s;
  }"""

ROBIN = """
  inline void pointwise(const Node&, Output& w, Field u, real length) {
    w.direct = length * u.value;
  }"""


def quarter_ring(lx: int) -> tuple[Any, Any, Any]:
    """Return the nodes' coordinates, and the nodes of the elements and of the boundary's lines."""
    nodes = semtune.get_basis("gll", lx).nodes
    along = np.append(np.arange(ACROSS)[:, None] + (nodes[:-1] + 1) / 2, ACROSS) / ACROSS
    radius, angle = np.meshgrid(1 + along, np.pi / 2 * along)
    coordinates = np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1).reshape(-1, 2)
    grid = np.arange(len(coordinates)).reshape(radius.shape)
    spans = [slice(n * (lx - 1), n * (lx - 1) + lx) for n in range(ACROSS)]
    sides = [grid[0], grid[:, -1], grid[-1, ::-1], grid[::-1, 0]]
    elements = np.array([grid[j, i] for j in spans for i in spans])
    return coordinates, elements, np.array([side[span] for side in sides for span in spans])


def solve(lx: int) -> float:
    """Return the largest error."""
    x, elements, lines = quarter_ring(lx)
    area = semtune.Numbering.from_nodes(lx, elements)
    boundary = semtune.Numbering.from_nodes(lx, lines, nodes=area.nodes)

    def plan_for(operator: Operator, numbering: semtune.Numbering, **more: Any) -> semtune.Plan:
        return semtune.tune_or_load(
            lx, operator=operator, numbering=numbering, lxd=lx + 1, backend="cpu", **more
        )

    # The boundary's operators add to what those of the area have written.
    added = Terms.DIRECT | Terms.TO_NODES | Terms.IN_PLACE
    set_up_area = Operator("set_up_area", SET_UP_AREA).output("load", Terms.DIRECT | Terms.TO_NODES)
    set_up_area.output("g", Terms.AT_POINTS, components=3)
    set_up_boundary = Operator("set_up_boundary", SET_UP_BOUNDARY).output("load", added)
    set_up_boundary.output("length", Terms.AT_POINTS)
    for set_up in (set_up_area, set_up_boundary):
        set_up.per_node("x", components=2, layout="interleaved")
    laplacian = Operator("laplacian", LAPLACIAN).output("w", Terms.FLUX | Terms.TO_NODES)
    laplacian.per_node("u").per_point("g", components=3)
    robin = Operator("robin", ROBIN).output("w", added).per_node("u").per_point("length")

    load, diagonal, w = np.empty((3, area.nodes))
    g = np.empty((3, area.elements, lx + 1, lx + 1))
    length = np.empty((boundary.elements, lx + 1))
    # These four run once, so they are not worth tuning.
    plan_for(set_up_area, area, mode="no-tune").apply([load, g], [x])
    plan_for(set_up_boundary, boundary, mode="no-tune").apply([load, length], [x])
    plan_for(laplacian, area, assemble="diagonal", mode="no-tune").apply([diagonal], [g])
    plan_for(robin, boundary, assemble="diagonal", mode="no-tune").apply([diagonal], [length])

    in_area, on_boundary = plan_for(laplacian, area), plan_for(robin, boundary)
    u, r = np.zeros(area.nodes), load
    p = r / diagonal
    first = rz = r @ p
    for _ in range(2000):
        in_area.apply([w], [p, g])
        on_boundary.apply([w], [p, length])
        step = rz / (p @ w)
        u += step * p
        r -= step * w
        old_rz, rz = rz, r @ (r / diagonal)
        if rz <= 1e-28 * first:
            return float(abs(u - np.sin(2 * x[:, 0] + x[:, 1])).max())
        p = r / diagonal + rz / old_rz * p
    raise ArithmeticError("the solve has not converged")


if __name__ == "__main__":
    for lx in (4, 8, 12):
        print(f"lx {lx:2}  largest error {solve(lx):.1e}")
