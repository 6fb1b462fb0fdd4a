"""The examples, and the command that the package holds."""

import itertools
import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import semtune

EXAMPLES = Path(__file__).parents[2] / "examples"


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_the_package_needs_only_the_runtimes_of_c_cxx_and_openmp():
    package = Path(semtune.__file__).parent
    binaries = [*package.glob("_core*.so"), *package.glob("lib*/*"), *package.glob("bin/*")]
    assert len(binaries) == 4
    needed = set(re.findall(r"\(NEEDED\).*\[(.*?)\.so", output_of("readelf", "-d", *binaries)))
    runtimes = {"libc", "libm", "libdl", "libpthread", "libgcc_s", "libstdc++", "libgomp"}
    assert {name for name in needed - runtimes if not name.startswith("ld-")} == {"libsemtune"}


def test_the_short_examples_print_their_known_answers():
    assert "0.75 -0.25 -0.25 0 -0.25 0 0 0 from" in output_of(
        sys.executable, EXAMPLES / "ax_helm.py"
    )
    assert "energy 24.0000000000 from" in output_of(sys.executable, EXAMPLES / "diffusion.py")


def test_the_poisson_examples_error_falls_spectrally(tmp_path):
    output = output_of(sys.executable, EXAMPLES / "poisson.py", "--plot", tmp_path / "plot.svg")
    errors = [float(line.split()[-1]) for line in output.splitlines()]
    assert len(errors) == 4
    assert all(later < earlier / 50 for earlier, later in itertools.pairwise(errors))
    assert errors[-1] < 1e-9
    assert "largest error" in (tmp_path / "plot.svg").read_text()


def test_the_robin_examples_error_falls_spectrally():
    output = output_of(sys.executable, EXAMPLES / "robin.py")
    errors = [float(line.split()[-1]) for line in output.splitlines()]
    assert len(errors) == 3
    assert all(later < earlier / 500 for earlier, later in itertools.pairwise(errors))
    assert errors[-1] < 1e-8


def test_the_poisson_examples_solver_gives_a_solution_at_any_scale_or_fails():
    solver = runpy.run_path(str(EXAMPLES / "poisson.py"))["conjugate_gradients"]

    def solve(load, sign=1):
        u = np.zeros(4)
        solver(lambda p: sign * (2 * p - np.roll(p, 1) - np.roll(p, -1)), 0.5, 1, u, load)
        return u

    load = np.array([1.0, 0, -1, 0])
    assert np.allclose(solve(1e-15 * load) / 1e-15, load / 2)
    for arguments in [(load + 1,), (load * np.nan,), (load, -1), (load * 1e-200,)]:
        with pytest.raises(ArithmeticError):
            solve(*arguments)


def test_the_command_comes_with_the_package_and_finds_its_worker():
    command = Path(sys.executable).with_name("semtune")
    assert output_of(command, "--version").strip() == semtune.__version__
    rows = json.loads(
        output_of(command, "tune", "--operator", "xor", "--cache-dir", "none", "--json")
    )
    assert rows[0]["compiled"] == 1
