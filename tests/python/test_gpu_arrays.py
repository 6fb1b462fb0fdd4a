"""Arrays on a device, with the stand-in for HIP in the place of a GPU.

The checks run in a process of their own, in which small classes stand for PyTorch and CuPy.
"""

import ctypes
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import semtune

ROCM = 10
current = {"torch": 0, "cupy": 0}  # These are the libraries' current streams.
waits = []


class DeviceArray:
    """Passes NumPy's memory off as a device's. It predates DLPack 1.0, and notes its streams."""

    def __init__(self, values, ordinal=0):
        self.values, self.ordinal, self.streams = values, ordinal, []

    def __dlpack_device__(self):
        return ROCM, self.ordinal

    def __dlpack__(self, *, stream=None):
        self.streams.append(stream)
        capsule = self.values.__dlpack__()
        pointer_of = ctypes.pythonapi.PyCapsule_GetPointer
        pointer_of.restype, pointer_of.argtypes = (
            ctypes.c_void_p,
            [ctypes.py_object, ctypes.c_char_p],
        )
        # The device's type and number follow the pointer to the data.
        (ctypes.c_int32 * 2).from_address(pointer_of(capsule, b"dltensor") + 8)[:] = [
            ROCM,
            self.ordinal,
        ]
        return capsule


class CupyArray(DeviceArray):
    """Has the attributes of CuPy's arrays."""

    def __init__(self, values, ordinal=0):
        super().__init__(values, ordinal)
        self.dtype, self.shape = values.dtype, values.shape
        self._c_contiguous = values.flags.c_contiguous
        self.data = SimpleNamespace(ptr=values.ctypes.data, device_id=ordinal)


class Tensor(DeviceArray):
    """Has the methods of a PyTorch that lacks DLPack's table of C functions."""

    requires_grad = False

    def is_neg(self):
        return False

    def is_contiguous(self):
        return self.values.flags.c_contiguous

    def data_ptr(self):
        return self.values.ctypes.data

    def numel(self):
        return self.values.size


def install_libraries():
    sys.modules["cupy"] = SimpleNamespace(
        ndarray=CupyArray,
        cuda=SimpleNamespace(
            get_current_stream=lambda device: SimpleNamespace(ptr=current["cupy"]),
            Device=lambda device: SimpleNamespace(synchronize=lambda: waits.append("cupy")),
        ),
    )
    sys.modules["torch"] = SimpleNamespace(
        Tensor=Tensor,
        _C=SimpleNamespace(_cuda_getCurrentRawStream=lambda device: current["torch"]),
        cuda=SimpleNamespace(synchronize=lambda device: waits.append("torch")),
    )


def plan_for(operator):
    return semtune.tune_or_load(0, operator=operator, backend="hip")


def runtime():
    return ctypes.CDLL(os.environ["SEMTUNE_HIP_LIBRARY"])


def new_stream():
    handle = ctypes.c_void_p()
    assert runtime().hipStreamCreateWithFlags(ctypes.byref(handle), 1) == 0
    return handle.value


def is_captured_on(stream, x, launch):
    """Only a launch on that stream waits for the graph. It must triple x."""
    x.values[:] = 1
    handle = ctypes.c_void_p(stream)
    assert runtime().hipStreamBeginCapture(handle, 0) == 0
    launch()
    assert runtime().hipStreamEndCapture(handle, None) == 0
    has_waited = (x.values == 1).all()
    assert runtime().hipGraphLaunch(None, handle) == 0
    assert (x.values == 3).all()
    return has_waited


def arrays_must_be_on_the_plans_device():
    scal, x, a = plan_for("scal"), DeviceArray(np.ones(5)), DeviceArray(np.array([3.0]))
    with pytest.raises(ValueError, match='the input a is on the CPU, .* give backend="cpu"'):
        scal.apply([x], [a.values])
    with pytest.raises(ValueError, match="x is on hip device 1, but the plan runs on hip device 0"):
        scal.apply([DeviceArray(x.values, 1)], [a])
    with pytest.raises(ValueError, match="x is on hip device 0, but the plan runs on the CPU"):
        semtune.tune_or_load(0, operator="scal").apply([x], [a])


def a_stream_may_be_named_in_any_way():
    scal, x, a = plan_for("scal"), DeviceArray(np.ones(5)), DeviceArray(np.array([3.0]))
    handle = new_stream()
    for stream in (
        handle,
        np.uint64(handle),
        ctypes.c_void_p(handle),
        SimpleNamespace(ptr=handle),
        SimpleNamespace(cuda_stream=handle),
        SimpleNamespace(__cuda_stream__=lambda: (0, handle)),
    ):
        assert is_captured_on(handle, x, lambda stream=stream: scal.apply([x], [a], stream=stream))
    assert x.streams == [handle] * 6

    x.streams.clear()
    for stream in (None, 0, 1, SimpleNamespace(__cuda_stream__=lambda: (0, 1)), -1):
        scal.apply([x], [a], stream=stream)
        scal.synchronize(stream)
    assert x.streams == [0, 0, 0, 0, -1]
    assert (x.values == 3**6).all()


def a_launch_follows_the_current_stream(name, kind):
    scal, x, a = plan_for("scal"), kind(np.ones(5)), kind(np.array([3.0]))
    foreign = DeviceArray(a.values)
    streams = new_stream(), new_stream()
    for launch in (
        lambda stream=None: scal.apply([x], [a], stream=stream),
        scal.bind([x], [a]),
        scal.bind([x], [foreign]),
    ):
        for current[name], other in (streams, streams[::-1]):
            assert is_captured_on(current[name], x, launch)
            assert is_captured_on(current[name], x, lambda launch=launch: launch(-1))
            assert is_captured_on(other, x, lambda launch=launch, other=other: launch(other))
    assert foreign.streams[-3:] == [streams[1], -1, streams[0]]
    assert set(x.streams) <= {-1}
    current[name] = 0
    waits.clear()
    scal.synchronize()
    assert name in waits


def two_libraries_must_agree_on_the_stream():
    scal, x, a = plan_for("scal"), Tensor(np.ones(5)), CupyArray(np.array([3.0]))
    current["torch"] = new_stream()
    with pytest.raises(ValueError, match="the output x and the input a have different current"):
        scal.apply([x], [a])
    current["cupy"] = current["torch"]
    assert is_captured_on(current["cupy"], x, lambda: scal.apply([x], [a]))
    current.update(torch=0, cupy=0)


def a_bound_tensor_is_borrowed_again_only_when_it_has_changed():
    x = Tensor(np.ones(5))
    step = plan_for("scal").bind([x], [Tensor(np.array([3.0]))])
    step()
    assert x.streams == [-1]
    old, x.values = x.values, np.full(5, 2.0)
    step()
    assert (set(old), set(x.values)) == ({3}, {6})


def later_cupy_arrays_skip_dlpack_but_no_check():
    scal = plan_for("scal")
    a, first = CupyArray(np.array([3.0])), CupyArray(np.ones(5))
    scal.apply([first], [a])
    whole = np.ones(4)
    later = CupyArray(whole[1:3])
    scal.apply([later], [a])
    scal.synchronize()
    assert (first.streams, later.streams) == ([-1], [])
    assert whole.tolist() == [1, 3, 3, 1]

    for wrong, message in (
        (CupyArray(np.ones(4, np.float32)), "x holds float32"),
        (CupyArray(whole[::2]), "x is not C-contiguous"),
        (CupyArray(whole, 1), "x is on hip device 1"),
        (whole, "x is on the CPU"),
    ):
        with pytest.raises(ValueError, match=message):
            scal.apply([wrong], [a])
    with pytest.raises(ValueError, match="a has 4 values, but needs 1"):
        scal.apply([first], [CupyArray(whole)])
    with pytest.raises(ValueError, match=r"v\[0\] has the shape \(3, 2\), but the output y has"):
        plan_for("axpy_many").apply(
            [CupyArray(np.ones((2, 3)))], [a, [CupyArray(np.ones((3, 2)))], 1]
        )

    references = sys.getrefcount(later)
    bound = scal.bind([later], [a])
    assert sys.getrefcount(later) == references + 1
    del bound
    assert sys.getrefcount(later) == references


def free_bytes():
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    assert runtime().hipMemGetInfo(ctypes.byref(free), ctypes.byref(total)) == 0
    return free.value


def lists_of_arrays_take_bounded_memory_and_stay_for_graphs():
    plan, values = plan_for("axpy_many"), np.arange(1000.0)
    y, a, other = CupyArray(np.ones(1)), CupyArray(np.ones(1)), CupyArray(np.zeros(1))
    stream = new_stream()
    step = plan.bind([y], [a, [CupyArray(values[2:3])], 1])
    assert is_captured_on(stream, y, lambda: step(stream))
    before = free_bytes()
    plan.apply([other], [a, [CupyArray(values[:1])], 1])
    one_list = before - free_bytes()
    for n in range(1, 600):
        plan.apply([other], [a, [CupyArray(values[n : n + 1])], 1])
    assert other.values[0] == values[:600].sum()
    assert 0 < before - free_bytes() <= 300 * one_list
    assert runtime().hipGraphLaunch(None, ctypes.c_void_p(stream)) == 0
    assert y.values[0] == 5


def a_kernel_of_ones_own_takes_arrays_numbers_and_structs():
    def reference(sizes, y, sums, x, w, scale, more):
        y += scale * w.sum() * x + more.view(np.float64)[0]
        sums[:] = y.reshape(sizes["height"], sizes["width"]).sum(axis=1, dtype=np.float64)

    kernel = semtune.Kernel(Path(__file__).parents[1] / "kinds/raw/rows.json", reference)
    kernel.sample("w", [1, 3]).sample("scale", 2)
    plan = kernel.tune_or_load(width=40, height=3, backend="hip", mode="auto", budget=2)
    assert (plan.info["reference"], plan.info["evaluations"]) == ("host", 2)
    plan = kernel.import_plan(plan.export(), (40, 3), backend="hip")

    y, sums = CupyArray(np.ones((2, 3), np.float32)), DeviceArray(np.zeros(2))
    # The runtime copies to a symbol only from memory that it knows.
    address = ctypes.POINTER(ctypes.c_float)()
    assert runtime().hipMalloc(ctypes.byref(address), ctypes.c_size_t(8)) == 0
    x, w = Tensor(np.ones(6, np.int16)), DeviceArray(np.ctypeslib.as_array(address, (2,)))
    w.values[:] = 1
    current["cupy"] = current["torch"] = stream = new_stream()
    more = ctypes.c_double(1)
    assert is_captured_on(stream, y, lambda: plan.launch(y, sums, x, w, 0.5, more, sizes=(3, 2)))
    assert list(sums.values) == [9, 9]
    for words, arguments, sizes in [
        ("pass the sizes if they are not", (y, sums, x, w, 1, more), {}),
        ("the sizes are .'width'., but", (y, sums, x, w, 1, more), {"width": 3}),
        ("y holds float64, but the plan takes float32", (sums, sums, x, w, 1, more), {}),
        ("scale is given as DeviceArray", (y, sums, x, w, w, more), {}),
        ("more is given as float", (y, sums, x, w, 1, 1.0), {}),
        ("those with a value are not passed", (y, sums, x, w, 1, more, 3, 2), {}),
    ]:
        with pytest.raises(ValueError, match=words):
            plan.launch(*arguments, **sizes)

    description = {
        "name": "ones",
        "code": "__global__ void ones(int* out) { out[threadIdx.x + blockIdx.x * size] = 1; }",
        "knobs": {"size": range(1, 3)},
        "launches": {"kernel": "ones", "block": "size", "cover": 4},
        "arguments": [{"name": "out", "type": "int32", "count": np.int64(4), "access": "write"}],
    }
    with pytest.raises(ZeroDivisionError):
        semtune.Kernel(description, lambda *_: 1 / 0).tune_or_load(backend="hip")
    assert semtune.Kernel(description).tune_or_load(backend="hip").strategy == "ones,size=1,exact"


def test_device_arrays_and_their_streams(monkeypatch, tmp_path):
    folder = Path(os.environ["SEMTUNE_TEST_BUILD"]) / "tests/hip_on_cpu"
    monkeypatch.setenv("SEMTUNE_HIP_LIBRARY", str(folder / "libhip_on_cpu.so"))
    monkeypatch.setenv("SEMTUNE_HIPRTC_LIBRARY", str(folder / "libhiprtc_on_cpu.so"))
    monkeypatch.setenv("COMPILE_ONCE_FOLDER", str(tmp_path))
    monkeypatch.setenv("HIP_ON_CPU_ARCH", "gfx90a")
    subprocess.run([sys.executable, __file__], check=True)


if __name__ == "__main__":
    install_libraries()
    later_cupy_arrays_skip_dlpack_but_no_check()
    arrays_must_be_on_the_plans_device()
    a_stream_may_be_named_in_any_way()
    a_launch_follows_the_current_stream("torch", Tensor)
    a_launch_follows_the_current_stream("cupy", CupyArray)
    two_libraries_must_agree_on_the_stream()
    a_bound_tensor_is_borrowed_again_only_when_it_has_changed()
    lists_of_arrays_take_bounded_memory_and_stay_for_graphs()
    a_kernel_of_ones_own_takes_arrays_numbers_and_structs()
