"""Runs a Spack recipe's definitions, with stand-ins for Spack's own modules."""

import runpy
import sys
from unittest.mock import Mock

sys.modules["spack.package"] = Mock()
sys.modules["spack_repo.builtin.build_systems.cmake"] = Mock(CMakePackage=object)
runpy.run_path(sys.argv[1])
