"""apply_cost.py [numpy | cupy | torch]: what one call costs from Python. See apply_cost.cpp."""

import importlib
import statistics
import sys
import timeit

import semtune

CALLS = 1000

library = sys.argv[1] if len(sys.argv) > 1 else "numpy"
xp = importlib.import_module(library)
ax = semtune.tune_or_load(2, mode="no-tune", backend="cpu" if library == "numpy" else None)
place = {"device": "cuda"} if library == "torch" and ax.backend != "cpu" else {}
w, *inputs = (xp.ones(8, dtype=xp.float64, **place) for _ in range(9))
bound = ax.bind([w], inputs)
for call in ("ax.apply([w], inputs)", "bound()"):
    times = timeit.repeat(call, setup=ax.synchronize, number=CALLS, repeat=101, globals=globals())
    print(f"{call} with {library} on {ax.backend}: {1e6 * statistics.median(times) / CALLS:.2f} µs")
