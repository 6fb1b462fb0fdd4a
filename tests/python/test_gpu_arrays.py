"""Arrays on a device, with the stand-in for HIP in the place of a GPU."""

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
    """Has the name and the attributes of CuPy's arrays."""

    def __init__(self, values, ordinal=0):
        super().__init__(values, ordinal)
        self.dtype, self.size = values.dtype, values.size
        self._c_contiguous = values.flags.c_contiguous
        self.data = SimpleNamespace(ptr=values.ctypes.data, device_id=ordinal)


CupyArray.__module__, CupyArray.__name__, CupyArray.__qualname__ = "cupy", "ndarray", "ndarray"


def later_cupy_arrays_skip_dlpack_but_no_check():
    scal = semtune.tune_or_load(0, operator="scal", backend="hip")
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
        for _ in range(2):
            with pytest.raises(ValueError, match=message):
                scal.apply([wrong], [a])
    with pytest.raises(ValueError, match="a has 4 values, but needs 1"):
        scal.apply([first], [CupyArray(whole)])

    references = sys.getrefcount(later)
    bound = scal.bind([later], [a])
    assert sys.getrefcount(later) == references + 1
    del bound
    assert sys.getrefcount(later) == references


def on_the_stand_in():
    scal = semtune.tune_or_load(0, operator="scal", backend="hip")
    x, a = DeviceArray(np.ones(5)), DeviceArray(np.array([3.0]))
    scal.apply([x], [a])
    scal.synchronize()
    assert (x.values == 3).all()
    assert x.streams == [-1]

    runtime = ctypes.CDLL(os.environ["SEMTUNE_HIP_LIBRARY"])
    handle = ctypes.c_void_p()
    assert runtime.hipStreamCreateWithFlags(ctypes.byref(handle), 1) == 0
    for stream in (
        handle.value,
        SimpleNamespace(ptr=handle.value),
        SimpleNamespace(cuda_stream=handle.value),
    ):
        # Only a launch on that stream is captured, and so waits for the graph.
        x.values[:] = 1
        assert runtime.hipStreamBeginCapture(handle, 0) == 0
        scal.apply([x], [a], stream=stream)
        assert runtime.hipStreamEndCapture(handle, None) == 0
        assert (x.values == 1).all()
        assert runtime.hipGraphLaunch(None, handle) == 0
        assert (x.values == 3).all()

    with pytest.raises(ValueError, match='the input a is on the CPU, .* give backend="cpu"'):
        scal.apply([x], [a.values])
    with pytest.raises(ValueError, match="x is on hip device 1, but the plan runs on hip device 0"):
        scal.apply([DeviceArray(x.values, 1)], [a])
    with pytest.raises(ValueError, match="x is on hip device 0, but the plan runs on the CPU"):
        semtune.tune_or_load(0, operator="scal").apply([x], [a])


def test_device_arrays_are_taken_on_the_callers_stream(monkeypatch, tmp_path):
    folder = Path(os.environ["SEMTUNE_TEST_BUILD"]) / "tests/hip_on_cpu"
    monkeypatch.setenv("SEMTUNE_HIP_LIBRARY", str(folder / "libhip_on_cpu.so"))
    monkeypatch.setenv("SEMTUNE_HIPRTC_LIBRARY", str(folder / "libhiprtc_on_cpu.so"))
    monkeypatch.setenv("COMPILE_ONCE_FOLDER", str(tmp_path))
    monkeypatch.setenv("HIP_ON_CPU_ARCH", "gfx90a")
    subprocess.run([sys.executable, __file__], check=True)


if __name__ == "__main__":
    on_the_stand_in()
    later_cupy_arrays_skip_dlpack_but_no_check()
