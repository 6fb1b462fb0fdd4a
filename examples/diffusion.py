"""An element operator of your own: diffusion with a shift, on the cube from -1 to 1."""

import numpy as np

import semtune
from semtune import Terms

SOURCE = """
inline void pointwise(const Node& node, Output& w, Field u, real k, const real* shift) {
  w.r = node.w3 * k * u.r;
  w.s = node.w3 * k * u.s;
  w.t = node.w3 * k * u.t;
  w.direct = node.w3 * shift[0] * u.value;
}
"""
diffusion = semtune.Operator("diffusion", SOURCE).output("w", Terms.FLUX | Terms.DIRECT)
diffusion.field("u").per_point("k").uniform("shift")
plan = semtune.tune_or_load(4, operator=diffusion, elements=1, backend="cpu")

# For u = r, k = 2 and a shift of 3, the energy is the integral of 2 + 3r², which is 24.
u = np.tile(semtune.get_basis("gll", 4).nodes, (1, 4, 4, 1))
w = np.empty_like(u)
plan.apply([w], [u, np.full_like(u, 2), np.array([3.0])])
print(f"energy {np.vdot(u, w):.10f} from {plan.strategy}")
