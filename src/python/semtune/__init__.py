"""Run-time tuned kernels for spectral-element solvers."""

from semtune import _core
from semtune.basis import Basis, get_basis, get_interpolation
from semtune.errors import BadArgumentError, Error, Status
from semtune.kernel import Kernel, KernelPlan
from semtune.numbering import Numbering
from semtune.operators import Operator, Terms
from semtune.options import Options
from semtune.plan import BoundPlan, Plan, import_plan, tune_or_load
from semtune.storage import Storage

__version__ = _core.version()
__all__ = [
    "BadArgumentError",
    "Basis",
    "BoundPlan",
    "Error",
    "Kernel",
    "KernelPlan",
    "Numbering",
    "Operator",
    "Options",
    "Plan",
    "Status",
    "Storage",
    "Terms",
    "get_basis",
    "get_interpolation",
    "import_plan",
    "tune_or_load",
]
