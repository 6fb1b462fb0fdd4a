"""Arrays that are not what they seem, or not what they were when they were bound."""

import numpy as np
import pytest
import torch

import semtune


@pytest.fixture
def axpy():
    return semtune.tune_or_load(0, operator="axpy")


def tensor(*values):
    return torch.tensor(values, dtype=torch.float64)


class Lender:
    """An array of a library that semtune knows only through DLPack."""

    def __init__(self, values, **fixed):
        self.values, self.fixed = values, fixed

    def __dlpack_device__(self):
        return self.values.__dlpack_device__()

    def __dlpack__(self, **asked):
        return self.values.__dlpack__(**asked | self.fixed)


@pytest.mark.parametrize("make", [np.array, torch.tensor])
def test_a_bound_host_scalar_has_its_present_value(make):
    source = "void pointwise(real& y, double dt) { y = dt; }"
    fill = semtune.Operator("fill", source, vector=True).output("y", semtune.Terms.DIRECT)
    y, dt = np.zeros(1), make(1.0)
    step = semtune.tune_or_load(0, operator=fill.host_scalar("dt")).bind([y], [dt])
    for value in (1, 5, 5, 1):
        dt[...] = value
        step()
        assert y[0] == value


@pytest.mark.parametrize(
    "replace", [lambda y, new: y.set_(new), lambda y, new: setattr(y, "data", new)]
)
def test_a_bound_tensor_follows_its_storage(axpy, replace):
    y = tensor(0, 0)
    old = y.detach()
    step = axpy.bind([y], [tensor(2), tensor(1, 1)])
    replace(y, tensor(5, 6))
    step()
    step()
    assert (y.tolist(), old.tolist()) == ([9, 10], [0, 0])


def test_a_bound_array_of_another_library_is_borrowed_again(axpy):
    y = Lender(np.zeros(2))
    step = axpy.bind([y], [np.array([2.0]), np.ones(2)])
    old, y.values = y.values, np.ones(2)
    step()
    assert (y.values.tolist(), old.tolist()) == ([3, 3], [0, 0])


@pytest.mark.parametrize(
    ("make", "change", "message"),
    [
        (torch.tensor, lambda y: y.resize_(2), "x has 4 values, but needs 2"),
        (torch.tensor, lambda y: y.t_(), "y is not C-contiguous"),
        (torch.tensor, lambda y: setattr(y, "data", y.view(torch.int64)), "y holds int64"),
        (np.array, lambda y: y.resize(1000, refcheck=False), "x has 4 values, but needs 1000"),
        (np.array, lambda y: y.setflags(write=False), "y is read-only"),
    ],
)
def test_a_bound_array_is_checked_again_once_it_has_changed(axpy, make, change, message):
    y = make(np.zeros((2, 2)))
    step = axpy.bind([y], [np.array([2.0]), np.ones(4)])
    change(y)
    for _ in range(2):
        with pytest.raises(ValueError, match=message):
            step()
    assert not y.any()


def test_a_negated_view_is_refused_and_the_advice_is_right(axpy):
    negated = torch.tensor([1 + 2j], dtype=torch.complex128).conj().imag
    y = tensor(0)
    with pytest.raises(ValueError, match=r"input a has PyTorch's negative bit.* resolve_neg\(\)"):
        axpy.apply([y], [negated, tensor(1)])
    with pytest.raises(ValueError, match="output y has PyTorch's negative bit"):
        axpy.apply([negated], [tensor(1), tensor(1)])
    axpy.apply([y], [negated.resolve_neg(), tensor(1)])
    assert y.tolist() == [-2]


def test_a_copy_serves_only_as_an_input(axpy):
    y, x = np.zeros(2), Lender(np.ones(2), copy=True)
    axpy.apply([y], [np.array([2.0]), x])
    assert y.tolist() == [2, 2]
    with pytest.raises(ValueError, match="the output y cannot be borrowed: .* only a copy"):
        axpy.apply([x], [np.array([2.0]), y])


class OldLender(Lender):
    """Its capsules predate DLPack 1.0, and so cannot say that it is read-only."""

    def __dlpack__(self, *, stream=None):
        return self.values.__dlpack__()


class OldView(np.ndarray):
    __dlpack__ = OldLender.__dlpack__


class OldBytes(bytes):
    __dlpack__ = OldLender.__dlpack__


def locked_view(values):
    view = values.view(OldView)
    view.flags.writeable = False
    return view


@pytest.mark.parametrize(
    "make",
    [
        locked_view,
        OldBytes,
        type("Array", (OldLender,), {"__module__": "jaxlib._jax"}),
        type("Array", (OldLender,), {"__array_interface__": {"data": (0, True)}}),
        type("Array", (OldLender,), {"__cuda_array_interface__": {"data": (0, True)}}),
        lambda values: Lender(np.broadcast_to(values, values.shape)),
    ],
)
def test_an_immutable_array_serves_only_as_an_input(axpy, make):
    memory, y = np.ones(2), np.zeros(2)
    immutable = make(memory)
    if type(immutable) is not Lender:
        immutable.values = memory
    with pytest.raises(ValueError, match="the output y is read-only"):
        axpy.apply([immutable], [np.array([2.0]), np.ones(2)])
    axpy.apply([y], [np.array([2.0]), immutable])
    assert (memory.tolist(), y.tolist()) == ([1, 1], [2, 2])


def test_a_host_scalar_may_be_an_array_of_one_value():
    y, count = np.zeros(2), np.array([2.0])
    semtune.tune_or_load(0, operator="axpy_many").apply([y], [np.ones(2), [np.ones(2)] * 2, count])
    assert y.tolist() == [2, 2]
