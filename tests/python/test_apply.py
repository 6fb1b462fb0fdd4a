"""What apply takes, and what it refuses."""

import gc

import numpy as np
import pytest
import torch

import semtune

LX = 3


@pytest.fixture
def plan():
    return semtune.tune_or_load(LX, operator="convect_scalar")


def arrays(elements=2):
    random = np.random.default_rng(1)
    return [random.random((elements, LX, LX, LX)) for _ in range(5)]


def convected(u, cr, cs, ct):
    d = semtune.get_basis("gll", LX).derivative
    return (
        cr * np.einsum("il,ekjl->ekji", d, u)
        + cs * np.einsum("jl,ekli->ekji", d, u)
        + ct * np.einsum("kl,elji->ekji", d, u)
    )


@pytest.mark.parametrize("elements", [0, 1, 5])
def test_the_arrays_give_the_element_count(plan, elements):
    du, *inputs = arrays(elements)
    inputs[0].flags.writeable = False
    plan.apply([du], inputs)
    np.testing.assert_allclose(du, convected(*inputs), atol=1e-13)


def test_elements_takes_the_first_so_many(plan):
    du, *inputs = arrays(3)
    last = du[2].copy()
    plan.apply([du], inputs, elements=2.0)
    np.testing.assert_allclose(du[:2], convected(*inputs)[:2], atol=1e-13)
    assert (du[2] == last).all()
    with pytest.raises(ValueError, match="the output du has 81 values, but needs at least 108"):
        plan.apply([du], inputs, elements=4)
    with pytest.raises(ValueError, match="elements is -1"):
        plan.apply([du], inputs, elements=-1)
    with pytest.raises(ValueError, match="elements is 1.5, but must be a whole number"):
        plan.apply([du], inputs, elements=1.5)


def test_a_view_of_a_tensor_is_written_in_place(plan):
    _du, *inputs = arrays()
    whole = torch.zeros(3, LX, LX, LX, dtype=torch.float64)
    plan.apply([whole[1:]], [torch.from_numpy(array) for array in inputs])
    np.testing.assert_allclose(whole[1:], convected(*inputs), atol=1e-13)
    assert not whole[0].any()


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("place", "spoil", "message"),
    [
        (
            2,
            lambda a: a.astype(np.float32),
            "the input cr holds float32, but the plan takes float64",
        ),
        (2, lambda a: a.astype(np.int64), "the input cr holds int64"),
        (2, lambda a: a.astype(">f8"), "the input cr cannot be borrowed"),
        (
            3,
            lambda a: a[:1],
            "the input cs has 27 values, but needs 54, since the output du gives a count of 2",
        ),
        (3, lambda a: np.tile(a, 2), "the input cs has 108 values"),
        (0, lambda a: a.ravel()[:50], "the output du has 50 values, which is no multiple"),
        (1, np.asfortranarray, "the input u is not C-contiguous"),
        (1, lambda a: a[::-1], "the input u is not C-contiguous"),
        (1, lambda a: np.broadcast_to(a[0], a.shape), "the input u is not C-contiguous"),
        (0, read_only, "the output du is read-only"),
        (4, lambda a: a.tolist(), "the input ct is of type list"),
        (4, lambda a: None, "the input ct is of type NoneType"),
        (1, lambda a: torch.tensor(a, requires_grad=True), "the input u cannot be borrowed"),
        (1, lambda a: torch.tensor(a).to_sparse(), "the input u cannot be borrowed"),
        (1, lambda a: torch.tensor(a, device="meta"), "the input u is on no device"),
        (1, lambda a: torch.tensor(a).transpose(1, 2), "the input u is not C-contiguous"),
    ],
)
def test_a_bad_array_is_refused_by_its_name(plan, place, spoil, message):
    given = arrays()
    given[place] = spoil(given[place])
    before = given[0].copy()
    with pytest.raises(semtune.BadArgumentError, match=message):
        plan.apply(given[:1], given[1:])
    assert (given[0] == before).all()


def test_bad_lists_are_refused(plan):
    du, *inputs = arrays()
    with pytest.raises(ValueError, match="inputs is 3, but the plan takes 4: u cr cs ct"):
        plan.apply([du], inputs[:3])
    with pytest.raises(ValueError, match="must be a list or a tuple"):
        plan.apply(du, inputs)
    with pytest.raises(ValueError, match="the output du overlaps u"):
        plan.apply(inputs[:1], inputs)
    with pytest.raises(ValueError, match="the stream is 'first'"):
        plan.apply([du], inputs, stream="first")


def test_a_bound_plan_keeps_its_arrays_and_sees_their_changes():
    y = np.zeros(1 << 20)
    a = np.array([2.0])
    axpy = semtune.tune_or_load(0, operator="axpy").bind([y], [a, np.ones(y.size)])
    gc.collect()
    axpy()
    a[0] = 5
    axpy()
    assert (y == 7).all()


def test_reductions_write_doubles_and_leave_a_workspace_alone():
    dot = semtune.tune_or_load(0, operator="dot", precision="f32")
    x, workspace = np.arange(100, dtype=np.float32), np.full(3, 7.0)
    for extra in ([], [workspace], [None]):
        result = np.zeros(1)
        dot.apply([result, *extra], [x, x])
        assert result[0] == 328350
    assert (workspace == 7).all()
    with pytest.raises(ValueError, match="outputs is 3, but the plan takes 1: r"):
        dot.apply([result, workspace, workspace], [x, x])


def test_clusters_count_their_values():
    sums = np.zeros(3)
    semtune.tune_or_load(0, operator="cluster_sum", cluster=4).apply([sums], [np.ones(10)])
    assert sums.tolist() == [4, 4, 2]


def test_a_list_of_vectors_takes_its_count_as_a_number():
    plan = semtune.tune_or_load(0, operator="axpy_many")
    y, vectors = np.zeros(5), np.arange(15.0).reshape(3, 5)
    addresses = np.array([vector.ctypes.data for vector in vectors], np.uint64)
    plan.apply([y], [np.array([1.0, 10]), addresses, 2])
    assert (y == vectors[0] + 10 * vectors[1]).all()
    with pytest.raises(ValueError, match="the input a has 2 values, but needs at least 3"):
        plan.apply([y], [np.array([1.0, 10]), addresses, 3])
    with pytest.raises(ValueError, match="count is 2.5"):
        plan.apply([y], [np.array([1.0, 10]), addresses, 2.5])


def test_a_list_of_arrays_is_read_at_each_launch():
    y, vectors, count = np.zeros(5), [*np.arange(15.0).reshape(3, 5)], np.array(2)
    weights = np.array([1.0, 10, 100])
    step = semtune.tune_or_load(0, operator="axpy_many").bind([y], [weights, vectors, count])
    step()
    assert (y == vectors[0] + 10 * vectors[1]).all()
    y[:], vectors[1], count[...] = 0, torch.ones(5, dtype=torch.float64), 3
    step()
    assert (y == vectors[0] + 10 + 100 * vectors[2]).all()

    sums = np.zeros(2)
    semtune.tune_or_load(0, operator="dot_many").apply([sums], [y, np.ones(5), (y, vectors[0]), 2])
    assert sums.tolist() == [y @ y, y @ vectors[0]]


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        (lambda y, v: [v, y], r"the output y overlaps the input v\[1\]"),
        (lambda y, v: [v, y.base[4:9]], r"the output y overlaps the input v\[1\]"),
        (lambda y, v: [v[1:], v], r"the input v\[0\] has 4 values, but needs 5"),
        (lambda y, v: [v, v.astype("f")], r"the input v\[1\] holds float32"),
        (lambda y, v: [v, v[::-1]], r"the input v\[1\] is not C-contiguous"),
        (lambda y, v: [v, v.ctypes.data], r"the input v\[1\] is of type int"),
        (lambda y, v: [v], "the input count is 2, but the input v has 1 arrays"),
        (lambda y, v: np.array([v, v]), "v holds float64, but the plan takes a list of arrays"),
    ],
)
def test_a_bad_list_of_arrays_is_refused_by_its_name(listed, message):
    y = np.zeros(10)[:5]
    with pytest.raises(ValueError, match=message):
        semtune.tune_or_load(0, operator="axpy_many").apply(
            [y], [np.ones(2), listed(y, np.ones(5)), 2]
        )
    assert not y.any()


def test_a_list_of_elements_stays_within_the_arrays():
    plan = semtune.tune_or_load(LX, operator="convect_scalar", element_list=True)
    du, *inputs = arrays(3)
    expected = du.copy()
    expected[2] = convected(*inputs)[2]
    listed = np.array([2], np.int32)
    bound = plan.bind([du], [*inputs, listed])
    bound()
    np.testing.assert_allclose(du, expected, atol=1e-13)
    listed[0] = 3
    with pytest.raises(ValueError, match=r"element.* 3\b"):
        bound()


def test_a_numbering_sets_the_sizes():
    ids = np.arange(1, 17).reshape(2, 2, 2, 2)
    ids[1, :, :, 0] = ids[0, :, :, 1]
    numbering = semtune.Numbering(2, ids)
    assert (numbering.elements, numbering.nodes) == (2, 12)
    u, sums = np.arange(16.0), np.zeros(12)
    gather = semtune.tune_or_load(2, operator="gather", numbering=numbering)
    gather.apply([sums], [u])
    assert (sums == np.bincount(numbering.node_of_point().ravel(), u)).all()
    with pytest.raises(ValueError, match="the output v has 11 values, but needs 12"):
        gather.apply([sums[:11]], [u])

    buffer = np.zeros(1)
    semtune.tune_or_load(2, operator="pack", numbering=numbering, shared_nodes=[2]).apply(
        [buffer], [u]
    )
    assert buffer[0] == 1 + 8
    with pytest.raises(ValueError, match="must be integers"):
        semtune.Numbering(2, ids + 0.5)
    with pytest.raises(ValueError, match="there are 16 ids"):
        semtune.Numbering(3, ids)
