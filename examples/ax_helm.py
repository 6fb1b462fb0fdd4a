"""The Laplacian's stencil on a unit cube with two points per direction."""

import numpy as np

import semtune

ax = semtune.tune_or_load(2, operator="ax_helm", elements=1, backend="cpu")
u = np.zeros((1, 2, 2, 2))  # The axes are the element, k, j and i.
u[0, 0, 0, 0] = 1
h1, diagonal, zero = (np.full_like(u, value) for value in (1.0, 0.5, 0.0))
w = np.empty_like(u)
ax.apply([w], [u, h1, diagonal, diagonal, diagonal, zero, zero, zero])
print(*(f"{value:g}" for value in w.flat), "from", ax.strategy, "on", ax.backend)
