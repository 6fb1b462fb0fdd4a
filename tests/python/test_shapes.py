"""Shapes and orders, and whether the advice about them leads to the right values."""

import numpy as np
import pytest

import semtune

LX = 3


def slope_along_r(u):
    """It is 1 everywhere if u is r, in the order in which the kernel reads it."""
    du, one, zero = np.empty(u.size), np.ones(u.size), np.zeros(u.size)
    semtune.tune_or_load(LX, operator="convect_scalar").apply([du], [u, one, zero, zero])
    return du


def r_of(elements):
    return np.tile(semtune.get_basis("gll", LX).nodes, (elements, LX, LX, 1))


@pytest.mark.parametrize(
    "shape",
    [(-1,), (-1, 1), (4, 27), (4, 9, 3), (12, 3, 3), (36, 3), (2, 2, 27), (2, 2, 3, 3, 3)]
    + [(2, 1, 2, 27), (2, 2, 9, 3), (4, 27, 1), (4, 3, 3, 3, 1)],
)
def test_axes_may_be_joined_or_split(shape):
    np.testing.assert_allclose(slope_along_r(r_of(4).reshape(shape)), 1)


@pytest.mark.parametrize("elements", [1, 2, 9, 27])
def test_a_field_in_fortrans_shape_is_refused_in_either_order(elements):
    u = r_of(elements).T
    for given in (u, np.ascontiguousarray(u)):
        with pytest.raises(ValueError, match=r"input u has the shape \(3, 3, 3, .*its transpose"):
            slope_along_r(given)
        np.testing.assert_allclose(slope_along_r(np.ascontiguousarray(given.T)), 1)


@pytest.mark.parametrize("shape", [(27, 3), (27, 9), (27, 2), (3, 3, 6), (27, 2, 2, 2)])
def test_other_shapes_that_scatter_an_element_are_refused(shape):
    with pytest.raises(ValueError, match="the input u has the shape"):
        slope_along_r(np.zeros(shape))


def test_the_advice_for_another_order_depends_on_the_shape():
    with pytest.raises(ValueError, match="not C-contiguous; pass a C-contiguous copy$"):
        slope_along_r(np.asfortranarray(r_of(2)))
    with pytest.raises(ValueError, match=r"If its axes are \[i, j, k, element\], pass its transp"):
        slope_along_r(r_of(LX).T)
    mass = semtune.tune_or_load(LX, operator="mass")
    with pytest.raises(ValueError, match="w is not C-contiguous; make it so from the start"):
        mass.apply([np.asfortranarray(r_of(2))], [r_of(2), r_of(2)])


def test_an_array_on_other_points_has_their_shape():
    mass = semtune.tune_or_load(2, operator="mass", lxd=3)
    w, u = np.empty((2, 2, 2, 2)), np.ones((2, 2, 2, 2))
    mass.apply([w], [u, np.ones((2, 3, 3, 3))])
    assert w.sum() == pytest.approx(54)
    with pytest.raises(ValueError, match="the input B has the shape .* with 3 points"):
        mass.apply([w], [u, np.ones((3, 3, 3, 2))])


def test_values_per_element_follow_the_element():
    plan = semtune.tune_or_load(2, operator="ax_trilinear")
    corners = np.indices((2, 2, 2))[::-1].reshape(3, 8) * 1.0
    vertices, w, u = np.array([corners, corners]), np.empty(16), np.tile(corners[0], 2)
    plan.apply([w], [u, vertices, np.ones(1)])
    assert u @ w == pytest.approx(2)
    for wrong in (vertices.T, vertices.reshape(2, 24).T, vertices.transpose(0, 2, 1)):
        with pytest.raises(ValueError, match="the input vertices has the shape"):
            plan.apply([w], [u, np.ascontiguousarray(wrong), np.ones(1)])


def test_a_vector_kernel_pairs_no_array_with_a_transpose():
    axpy = semtune.tune_or_load(0, operator="axpy")
    y, x = np.zeros((2, 3)), np.asfortranarray(np.arange(6.0).reshape(2, 3))
    with pytest.raises(
        ValueError, match="x is not C-contiguous; pass a C-contiguous copy if the other arrays run"
    ):
        axpy.apply([y], [np.ones(1), x])
    with pytest.raises(ValueError, match=r"x has the shape \(3, 2\), but the output y has \(2, 3"):
        axpy.apply([y], [np.ones(1), x.T])
    axpy.apply([y], [np.ones(1), np.ascontiguousarray(x)])
    assert (y == x).all()


def row_of(elements):
    element, k, j, i = np.indices((elements, LX, LX, LX))
    return 1 + j + LX * k + LX * LX * (element * (LX - 1) + i)


def test_ids_are_read_by_their_indices_or_refused():
    ids, u = row_of(4), np.ones((4, LX, LX, LX))
    numbering = semtune.Numbering(LX, np.asfortranarray(ids))
    semtune.tune_or_load(LX, operator="gather_scatter", numbering=numbering).apply([u])
    assert (u == np.bincount(ids.ravel())[ids]).all()
    for wrong in (ids.T, ids.T.copy(), ids.reshape(4, -1).T, row_of(LX).T, row_of(1)[0].T):
        with pytest.raises(ValueError, match="the array of ids .*pass its transpose"):
            semtune.Numbering(LX, wrong)
    with pytest.raises(ValueError, match="pass them flat"):
        semtune.tune_or_load(LX, operator="pack", numbering=numbering, shared_nodes=ids[0, 0].T)


def test_the_meaning_of_id_0_can_be_stated():
    ids = np.roll(row_of(2) - 1, 1, axis=0)
    ids[ids == 18] = 0
    assert semtune.Numbering(LX, ids, zero="node").nodes == 44
    assert semtune.Numbering(LX, ids, zero="unshared").nodes == 46
    with pytest.raises(ValueError, match="zero is 'none'"):
        semtune.Numbering(LX, ids, zero="none")
