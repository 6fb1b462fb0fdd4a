"""Streams, graphs and lists on a real NVIDIA GPU, with PyTorch and with CuPy.

Without such a GPU these are skipped. With one, a missing library is a failure if
SEMTUNE_TEST_NO_SKIPS is set.
"""

import contextlib
import ctypes
import importlib
import importlib.util
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import semtune


def has_nvidia_gpu():
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    count = ctypes.c_int()
    return driver.cuInit(0) == driver.cuDeviceGetCount(ctypes.byref(count)) == 0 < count.value


pytestmark = pytest.mark.skipif(not has_nvidia_gpu(), reason="there is no NVIDIA GPU")

N = 1 << 20
DELAY = 200_000_000  # cycles, which are about a tenth of a second


def lacking(what):
    (pytest.fail if "SEMTUNE_TEST_NO_SKIPS" in os.environ else pytest.skip)(f"there is no {what}")


def library(name):
    return importlib.import_module(name) if importlib.util.find_spec(name) else lacking(name)


class Torch:
    def __init__(self):
        self.torch = library("torch")
        if not self.torch.cuda.is_available():
            lacking("PyTorch for CUDA")
        self.new_stream, self.on = self.torch.cuda.Stream, self.torch.cuda.stream
        self.finish = self.torch.cuda.synchronize

    def array(self, values):
        array = self.torch.tensor(values, device="cuda")
        self.finish()
        return array

    def fill(self, array, value):
        array.fill_(value)

    def delay(self):
        self.torch.cuda._sleep(DELAY)

    def capture(self, work):
        graph = self.torch.cuda.CUDAGraph()
        with self.torch.cuda.graph(graph):
            work()
        return graph.replay


class Cupy:
    def __init__(self):
        self.cupy = library("cupy")
        self.finish = self.cupy.cuda.Device().synchronize
        self.spin = self.cupy.RawKernel(
            'extern "C" __global__ void spin(long long cycles) {'
            "  for (const long long start = clock64(); clock64() - start < cycles;) {}"
            "}",
            "spin",
        )

    def new_stream(self):
        return self.cupy.cuda.Stream(non_blocking=True)

    def on(self, stream):
        return stream

    def array(self, values):
        array = self.cupy.array(values)
        self.finish()
        return array

    def fill(self, array, value):
        array.fill(value)

    def delay(self):
        self.spin((1,), (1,), (np.int64(DELAY),))

    def capture(self, work):
        with self.new_stream() as stream:
            stream.begin_capture(self.cupy.cuda.runtime.streamCaptureModeGlobal)
            try:
                work()
            finally:
                graph = stream.end_capture()
        return graph.launch


@pytest.fixture(params=[Torch, Cupy])
def gpu(request):
    gpu = request.param()
    # A kernel's first launch may wait for the whole device, which would hide a race.
    gpu.fill(gpu.array(np.zeros(N)), 1.0)
    gpu.delay()
    gpu.finish()
    return gpu


def plan_for(operator, lx=0, **options):
    return semtune.tune_or_load(lx, operator=operator, backend="cuda", **options)


def values_of(array):
    return set(array.tolist())


@pytest.mark.parametrize("threads", [False, True], ids=["one thread", "four threads"])
def test_sums_from_four_streams_need_no_workspace(gpu, threads):
    dot, rounds = plan_for("dot"), 200
    vectors = [gpu.array(np.full(N, n + 1.0)) for n in range(4)]
    sums = [gpu.array(np.zeros(rounds)) for _ in range(4)]
    streams = [gpu.new_stream() for _ in range(4)]

    def launch(n):
        with gpu.on(streams[n]):
            for turn in range(rounds):
                dot.apply([sums[n][turn : turn + 1]], [vectors[n], vectors[n]])

    # The launches queue up behind a delay, so that those of the four streams run at once. The first
    # launch on a stream may wait, which the second pass does not.
    for _ in range(2):
        for stream, one in zip(streams, sums, strict=True):
            with gpu.on(stream):
                gpu.fill(one, 0.0)
                gpu.delay()
        with ThreadPoolExecutor(4) as pool:
            list((pool.map if threads else map)(launch, range(4)))
        gpu.finish()
        assert [values_of(one) for one in sums] == [{N * (n + 1) ** 2} for n in range(4)]


@pytest.mark.parametrize("is_bound", [False, True], ids=["apply", "bound"])
def test_a_launch_follows_the_current_stream(gpu, is_bound):
    scal, x, a = plan_for("scal"), gpu.array(np.zeros(N)), gpu.array(np.array([2.0]))
    launch = scal.bind([x], [a]) if is_bound else lambda: scal.apply([x], [a])
    launch()
    gpu.finish()
    for value, stream in ((3.0, gpu.new_stream()), (4.0, gpu.new_stream())):
        with gpu.on(stream):
            gpu.delay()
            gpu.fill(x, value)
            launch()
        scal.synchronize()
        assert values_of(x) == {2 * value}


def test_a_stream_may_be_named(gpu):
    scal, x, a = plan_for("scal"), gpu.array(np.zeros(N)), gpu.array(np.array([2.0]))
    stream = gpu.new_stream()
    with gpu.on(stream):
        gpu.delay()
        gpu.fill(x, 3.0)
        scal.apply([x], [a], stream=-1)
    scal.apply([x], [a], stream=stream)
    scal.synchronize(stream)
    assert values_of(x) == {12}


@pytest.mark.parametrize("is_first_use", [False, True], ids=["used before", "first use"])
def test_a_graph_with_a_sum_replays_on_new_values(gpu, is_first_use):
    # No other test has this operator, so nothing of it has been launched in this process.
    name = f"squares_{type(gpu).__name__.lower()}_{int(is_first_use)}"
    op = semtune.Operator(name, "void pointwise(double& s, real x) { s = x * x; }", vector=True)
    squares = plan_for(op.output("s", semtune.Terms.SUM).per_point("x"))
    x, a, total = gpu.array(np.ones(N)), gpu.array(np.array([2.0])), gpu.array(np.zeros(1))
    double = plan_for("scal").bind([x], [a])

    def work():
        double()
        squares.apply([total], [x])

    if not is_first_use:
        work()
        gpu.fill(x, 1.0)
        gpu.fill(total, 0.0)
        gpu.finish()
    replay = gpu.capture(work)
    gpu.finish()
    assert (values_of(x), values_of(total)) == ({1}, {0})
    for value in (1.0, 3.0, 5.0):
        gpu.fill(x, value)
        replay()
        gpu.finish()
        assert values_of(total) == {N * (2 * value) ** 2}


def test_a_list_of_arrays_is_checked_and_follows_the_stream(gpu):
    dot_many, axpy_many = plan_for("dot_many"), plan_for("axpy_many")
    y, one, sums = gpu.array(np.zeros(N)), gpu.array(np.ones(N)), gpu.array(np.zeros(3))
    vectors = [gpu.array(np.full(N, n + 1.0)) for n in range(3)]
    with gpu.on(gpu.new_stream()):
        dot_many.apply([sums], [one, one, vectors, 3])
        axpy_many.apply([y], [sums, vectors, 3])
    gpu.finish()
    assert (sums.tolist(), values_of(y)) == ([N, 2 * N, 3 * N], {14 * N})
    for wrong, message in (
        (y, r"the output y overlaps the input v\[1\]"),
        (one[1:], r"v\[1\] has 1048575 values"),
        (gpu.array(np.ones(N, np.float32)), r"v\[1\] holds float32"),
        (np.ones(N), r"v\[1\] is on the CPU"),
    ):
        with pytest.raises(ValueError, match=message):
            axpy_many.apply([y], [sums, [one, wrong], 2])


def test_a_graph_keeps_its_list_of_arrays(gpu):
    plan, one, sums = plan_for("dot_many"), gpu.array(np.ones(N)), gpu.array(np.zeros(2))
    arguments = [sums], [one, one, [gpu.array(np.full(N, 2.0)), one], 2]
    replay = gpu.capture(plan.bind(*arguments))
    # So many other lists make the plan free those that it can.
    for start in range(600):
        plan.apply([sums], [one[:1], one[:1], [one[start : start + 1]], 1])
    gpu.fill(arguments[1][2][0], 5.0)
    replay()
    gpu.finish()
    assert sums.tolist() == [5 * N, N]


@pytest.mark.parametrize(
    "listed", [[1, 2, 3, 4], [0, 2, 2], [-1], [2**31 - 1]], ids=["from 1", "twice", "below", "huge"]
)
def test_a_bad_list_of_elements_writes_nothing_outside_and_is_reported(gpu, listed):
    mass, points = plan_for("mass", 4, element_list=True), 64
    whole, one = gpu.array(np.full(6 * points, 7.0)), gpu.array(np.ones(6 * points))
    w, u = whole[points:-points], one[points:-points]
    bad, good = (gpu.array(np.array(one, np.int32)) for one in (listed, [3, 0, 1, 2]))
    with pytest.raises(semtune.BadArgumentError):
        mass.apply([w], [u, u, bad])
        gpu.finish()
        mass.apply([w], [u, u, good])
    gpu.finish()
    assert values_of(whole[:points]) == values_of(whole[-points:]) == {7}
    mass.apply([w], [u, u, good])
    mass.synchronize()
    assert values_of(w) == {1}


def test_a_bound_tensor_follows_its_storage():
    gpu = Torch()
    x, a = gpu.array(np.ones(N)), gpu.array(np.array([2.0]))
    step = plan_for("scal").bind([x], [a])
    x.data = gpu.array(np.full(N, 3.0))
    other = gpu.array(np.full(N, 7.0))  # The allocator gives it the memory that x has left.
    step()
    assert (values_of(x), values_of(other)) == ({6}, {7})


def test_the_negative_bit_is_refused():
    gpu = Torch()
    scal, x, a = plan_for("scal"), gpu.array(np.ones(4)), gpu.array(np.array([2j])).conj().imag
    with pytest.raises(ValueError, match="the input a has PyTorch's negative bit"):
        scal.apply([x], [a])
    scal.apply([x], [a.resolve_neg()])
    assert values_of(x) == {-2}


def test_two_libraries_must_agree_on_the_stream():
    torch, cupy = Torch(), Cupy()
    scal, x, a = plan_for("scal"), torch.array(np.ones(4)), cupy.array(np.array([2.0]))
    scal.apply([x], [a])
    with torch.on(torch.new_stream()), pytest.raises(ValueError, match="different current streams"):
        scal.apply([x], [a])
    assert values_of(x) == {2}


def test_an_array_of_jax_serves_only_as_an_input(gpu, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = library("jax")
    if jax.default_backend() != "gpu":
        lacking("JAX for CUDA")
    axpy = plan_for("axpy", precision="f32")
    y, a = gpu.array(np.zeros(N, np.float32)), gpu.array(np.array([2], np.float32))
    for on_stream in (contextlib.nullcontext(), gpu.on(gpu.new_stream())):
        x = jax.numpy.ones(N, "float32") * 3
        with on_stream:
            axpy.apply([y], [a, x])
        gpu.finish()
    assert values_of(y) == {12}
    with pytest.raises(ValueError, match="the output y is read-only"):
        axpy.apply([x], [a, y])
