"""Components, layouts, numberings in the caller's order, structs and includes."""

import ctypes
import pickle

import numpy as np
import pytest

import semtune
from semtune import BadArgumentError, Numbering, Operator, Terms

SQUARES = np.array([[[0, 1], [3, 4]], [[1, 2], [4, 5]]], dtype=np.int32)
SOURCE = """
  #include "factor.h"
  inline void pointwise(const Node&, Output (&f)[3], const Field (&u)[3], const real (&q)[5],
                        const Factor& factor) {
    for (int c = 0; c < 3; ++c) f[c].direct = factor.value * q[c + 2] * u[c].value;
  }"""


class Factor(ctypes.Structure):
    _fields_ = (("value", ctypes.c_double),)


@pytest.fixture
def options(tmp_path):
    (tmp_path / "factor.h").write_text("struct Factor { double value; };")
    op = Operator("scaled", SOURCE)
    op.output("f", Terms.DIRECT | Terms.TO_NODES, components=3, layout="interleaved")
    op.per_node("u", components=3, numbering=Numbering.from_nodes(2, SQUARES[::-1].copy()))
    op.per_point("q", components=5, layout="by_element", stored=np.float32)
    op.constants("factor", Factor(1.5))
    mesh = Numbering.from_nodes(2, SQUARES, nodes=7)
    return {"operator": op, "numbering": mesh, "include_path": [tmp_path]}


def arrays():
    random = np.random.default_rng(1)
    q = random.random((2, 5, 2, 2), dtype=np.float32)
    return np.ones((7, 3)), random.random((3, 6)), q


def test_a_plan_takes_each_layout_and_survives_pickling(options):
    f, u, q = arrays()
    due = np.zeros((7, 3))
    np.add.at(due, SQUARES, u.T[SQUARES[::-1]] * np.moveaxis(q[:, 2:], 1, -1))
    plan = pickle.loads(pickle.dumps(semtune.tune_or_load(2, **options)))
    factor = Factor(2)
    bound = plan.bind([f], [u, q, factor])
    for factor.value in (2, 4):
        bound()
        np.testing.assert_allclose(f, factor.value * due)
    for record in (np.array((8.0,), [("value", "f8")])[()], np.float64(8).tobytes()):
        plan.apply([f.ravel()], [u.ravel(), q.ravel(), record])
        np.testing.assert_allclose(f, 8 * due)


def test_an_array_in_another_layout_is_refused_by_its_name(options):
    f, u, q = arrays()
    plan = semtune.tune_or_load(2, **options)
    for words, output, inputs in [
        ("output f .* interleaved has the 3 components in its last", f.T.copy(), [u, q, Factor()]),
        ("input u .* by_component has the 3 components in its first", f, [u.T.copy(), q, Factor()]),
        ("input u is not C-contiguous", f, [u.T.copy().T, q, Factor()]),
        ("input q .* after the element", f, [u, np.moveaxis(q, 1, 0).copy(), Factor()]),
        ("input q holds float64", f, [u, q.astype(float), Factor()]),
        ("output f has 18 values, but needs 21", f[:6], [u, q, Factor()]),
        ("constants factor have 4 bytes", f, [u, q, np.float32(1)]),
        ("input factor is of type dict", f, [u, q, {"value": 1}]),
    ]:
        with pytest.raises(BadArgumentError, match=words):
            plan.apply([output], inputs)


def test_a_reference_gets_components_last_and_a_sample_takes_the_place_of_random_data(options):
    _, u, _ = arrays()
    seen = []

    def reference(_basis, outputs, inputs):
        seen.extend(inputs[0].ravel())
        outputs[0][...] = inputs[2].view(float)[0] * inputs[0] * inputs[1][..., 2:]

    options["operator"].reference(reference).sample("u", 100 + u)
    semtune.tune_or_load(2, **options)
    assert set(seen) == set(100 + u.ravel())


def test_strides_serve_a_view_of_a_larger_block():
    op = Operator("halved", "void pointwise(real& y, real x) { y = x / 2; }", vector=True)
    plan = semtune.tune_or_load(
        0, operator=op.output("y", Terms.DIRECT, strides=(4, 1)).per_point("x")
    )
    block = np.zeros((3, 4))
    plan.apply([block.ravel()[1:]], [np.array([2.0, 4, 6])])
    assert block.tolist() == [[0, 1, 0, 0], [0, 2, 0, 0], [0, 3, 0, 0]]
    with pytest.raises(BadArgumentError, match="pass the whole block"):
        plan.apply([block[:, 1]], [np.zeros(3)])


def test_a_keyword_that_is_refused_declares_nothing():
    op = Operator("copied", "void pointwise(real& y, real x) { y = x; }", vector=True)
    op.output("y", Terms.DIRECT)
    for words, keywords in [
        ("no keyword 'component'", {"component": 3}),
        ("x: layout: 'aos'", {"components": 3, "layout": "aos"}),
        ("x: stored: 'int32'", {"stored": np.int32}),
        ("far out of range", {"components": 2**40}),
        ("either a layout or strides", {"layout": "interleaved", "strides": (3, 1)}),
    ]:
        with pytest.raises(BadArgumentError, match=words):
            op.per_point("x", **keywords)
    assert semtune.tune_or_load(0, operator=op.per_point("x")).inputs == ["x"]


def test_a_numbering_keeps_the_callers_nodes_and_takes_its_dimension_from_their_shape():
    for shape, dim in [((1, 2, 2, 2), 3), ((8,), 3), ((2, 2, 2), 2), ((2, 4), 2), ((4, 2), 1)]:
        nodes = 3 * np.arange(8, dtype=np.uint16).reshape(shape)
        numbering = pickle.loads(pickle.dumps(Numbering.from_nodes(2, nodes)))
        assert (numbering.dim, numbering.nodes, numbering.elements) == (dim, 22, 8 // 2**dim)
        assert (numbering.node_of_point() == nodes).all()
    assert Numbering(2, SQUARES + 1, dim=2).nodes == 6
    for words, nodes in [
        (r"node_of_point\[7\] is 6", SQUARES + 1),
        ("must be integers", SQUARES / 1),
        ("dim=2", np.arange(4)),
    ]:
        with pytest.raises(BadArgumentError, match=words):
            Numbering.from_nodes(2, nodes, nodes=6)
