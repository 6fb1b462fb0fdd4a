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
