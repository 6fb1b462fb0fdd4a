"""Numberings from vertices, their faces, and the buffers of arrays with a value per node."""

import pickle

import numpy as np
import pytest

import semtune
from semtune import BadArgumentError, Numbering

# Two cubes lie side by side along r, in the order of VTK.
CUBES = np.array([[0, 1, 4, 3, 6, 7, 10, 9], [1, 2, 5, 4, 7, 8, 11, 10]])
SQUARES = CUBES[:, :4]


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize(
    ("vertices", "order", "dim"),
    [
        (CUBES.tolist(), "vtk", 3),
        (np.hstack([CUBES, CUBES]).astype(np.uint16)[:, :8], "vtk", 3),
        (CUBES[:, [0, 1, 3, 2, 4, 5, 7, 6]] + 2**40, "tensor", 3),
        (SQUARES, "vtk", 2),
    ],
)
def test_vertices_give_the_dimension_and_join_the_common_face(vertices, order, dim):
    made = Numbering.from_vertices(3, vertices, order=order)
    nodes = made.node_of_point()
    assert (made.lx, made.dim, made.elements, made.nodes) == (3, dim, 2, 5 * 3 ** (dim - 1))
    assert nodes.shape == (2, *[3] * dim)
    assert np.array_equal(nodes[0, ..., -1], nodes[1, ..., 0])
    assert np.array_equal(pickled(made).node_of_point(), nodes)


@pytest.mark.parametrize(
    ("vertices", "words"),
    [
        (np.arange(54).reshape(2, 27), "pass the first 8 columns"),
        (np.arange(40).reshape(2, 20), "pass the first 8 columns"),
        (np.arange(18).reshape(2, 9), "pass the first 4 columns"),
        (CUBES.T, "pass its transpose"),
        (np.arange(32).reshape(4, 8).T, "not C-contiguous"),
        (CUBES.ravel(), r"has the shape \(16,\), but needs \(elements, 8\)"),
        (CUBES * 1.0, "hold float64"),
        ([[0, 1, 2, 3], [4, 5, 6, 5]], "element 1 has a vertex twice"),
    ],
)
def test_vertices_that_are_no_corners_of_a_mesh_are_refused(vertices, words):
    with pytest.raises(BadArgumentError, match=words):
        Numbering.from_vertices(3, vertices, order="vtk")


def test_the_order_of_the_vertices_has_to_be_stated():
    with pytest.raises(TypeError, match="'order'"):
        Numbering.from_vertices(3, CUBES)
    with pytest.raises(BadArgumentError, match='or "vtk" as in meshio'):
        Numbering.from_vertices(3, CUBES, order=3)


def test_faces_of_the_boundary_are_numbered_into_the_same_nodes():
    mesh = Numbering.from_vertices(3, CUBES, order="vtk")
    faces = mesh.boundary_faces()
    assert faces.dtype == np.int64
    assert faces.tolist() == [[e, face] for e in (0, 1) for face in range(6) if e + face != 1]

    top = pickled(mesh.of_faces(faces[faces[:, 1] == 5]))
    assert (top.dim, top.elements, top.nodes) == (2, 2, mesh.nodes)
    assert np.array_equal(top.node_of_point(), mesh.node_of_point()[:, -1])
    for nothing in ([], faces[:0]):
        none = pickled(mesh.of_faces(nothing))
        assert (none.node_of_point().shape, none.nodes) == ((0, 3, 3), mesh.nodes)
    with pytest.raises(BadArgumentError, match=r"needs a row \(element, face\)"):
        mesh.of_faces(faces.T)


def test_the_buffer_of_an_array_of_nodes_is_packed_and_unpacked():
    mesh = Numbering.from_vertices(2, CUBES, order="vtk")
    options = {"numbering": mesh, "shared_nodes": [7, 2, 7]}
    u, buffer = np.arange(12.0), np.zeros(3)
    semtune.tune_or_load(2, operator="pack_nodes", **options).apply([buffer], [u])
    assert buffer.tolist() == [7, 2, 7]
    semtune.tune_or_load(2, operator="unpack_nodes", **options).apply([u], [buffer])
    assert u.tolist() == [0, 1, 4, 3, 4, 5, 6, 21, 8, 9, 10, 11]
