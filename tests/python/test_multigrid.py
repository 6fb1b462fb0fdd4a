"""The example in examples/multigrid."""

import importlib
import sys
from pathlib import Path

import meshio
import numpy as np
import pytest

FOLDER = Path(__file__).parents[2] / "examples/multigrid"


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    return importlib.import_module("multigrid")


def test_it_converges_spectrally_and_its_vtk_file_reads_back(
    example, monkeypatch, capsys, tmp_path
):
    errors = []
    # These orders are the levels of the last, so they need few further kernels.
    for lx in (2, 3, 6):
        arguments = [FOLDER / "pipe.msh", lx, tmp_path / "u.vtu"]
        monkeypatch.setattr(sys, "argv", ["multigrid.py", *map(str, arguments)])
        example.main()
        words = capsys.readouterr().out.split()
        assert int(words[3]) <= 45
        errors.append(float(words[-1]))
    assert errors[1] < errors[0] / 4
    assert errors[2] < errors[1] / 500

    written = meshio.read(tmp_path / "u.vtu")
    error = abs(written.point_data["u"] - np.sin(written.points @ [1, 2, 3])).max()
    assert error == pytest.approx(errors[2], rel=1e-3)
    # The cells fill the pipe, a quarter of a torus, if their corners are in VTK's order.
    corners = written.points[written.get_cells_type("hexahedron")]
    signs = 2 * np.array([[0, 1, 1, 0] * 2, [0, 0, 1, 1] * 2, [0] * 4 + [1] * 4]) - 1
    volumes = np.linalg.det(signs @ corners / 4)
    assert volumes.min() > 0
    assert volumes.sum() == pytest.approx(np.pi * 0.5**2 * 1.2 * np.pi / 2, rel=0.02)


def test_it_marks_the_pipes_ends_and_refuses_what_it_cannot_read(example, tmp_path):
    assert example.Mesh(FOLDER / "pipe.msh").is_dirichlet.sum() == 24
    meshio.write_points_cells(tmp_path / "t.vtu", np.eye(4, 3), [("tetra", [[0, 1, 2, 3]])])
    with pytest.raises(ValueError, match="must have hexahedra"):
        example.Mesh(tmp_path / "t.vtu")
    meshio.write(tmp_path / "old.msh", meshio.read(FOLDER / "pipe.msh", "gmsh"), "gmsh22")
    with pytest.raises(ValueError, match="MSH 4.1"):
        example.Mesh(tmp_path / "old.msh")


def test_a_load_that_is_not_finite_fails(example):
    cycle = example.VCycle(example.Mesh(FOLDER / "pipe.msh"), 2)
    u = np.zeros(cycle.matrix.numbering.nodes)
    with pytest.raises(ArithmeticError):
        example.solve(cycle, u, u + np.nan)
