"""Options, operators of one's own, and what happens around a tuning."""

import datetime
import math
import os
import pickle
import signal
import threading
import time

import numpy as np
import pytest
import torch

import semtune
from semtune import Terms
from semtune.options import _text_of

SCALING = "void pointwise(Node, Output& w, Field u, double k) { w.direct = k * u.r; }"


def scaling():
    return (
        semtune.Operator("scaling", SCALING).output("w", Terms.DIRECT).field("u").host_scalar("k")
    )


def test_a_plan_is_tuned_stored_and_exported(tmp_path):
    options = {"operator": "scal", "elements": 100, "cache_dir": tmp_path / "a cache", "lxd": None}
    with pytest.raises(semtune.Error) as missed:
        semtune.tune_or_load(0, mode="load-only", **options)
    assert pickle.loads(pickle.dumps(missed.value)).status == semtune.Status.CACHE_MISS
    tuned = semtune.tune_or_load(0, mode="auto", time_limit=60.5, noise_limit="none", **options)
    assert (tuned.info["source"], tuned.outputs, tuned.inputs) == ("tuned", ["x"], ["a"])
    shared = options | {"cache_dir": "none", "cache_path": [tmp_path, tmp_path / "a cache"]}
    assert semtune.tune_or_load(0, mode="load-only", **shared).strategy == tuned.strategy
    x = np.ones(3)
    semtune.import_plan(tuned.export()).apply([x], [np.array(2.0)])
    assert (x == 2).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"efort": "quick"}, "there is no option 'efort'"),
        ({"precision": "f16"}, "f16"),
        ({"precision": np.float16}, "float16"),
        ({"mode": 1}, "the option mode cannot be of type int"),
        ({"lxd": 4.5}, "the option lxd is 4.5, but must be a whole number"),
        ({"time_limit": math.nan}, "time_limit: 'nan'"),
        ({"time_limit": [1]}, "the option time_limit cannot be of type list"),
        ({"record": True}, "the option record has True, which names no folder"),
        ({"basis": semtune.Basis(np.ones((1, 4)), np.ones(2))}, "must be square"),
        ({"interpolation": np.eye(2) * 1j}, "must be real"),
        ({"strategy": "simd\0,width=3"}, "null character"),
        ({"strategy": "nonsense"}, "nonsense"),
        ({"numbering": [1, 2]}, "must be a semtune.Numbering"),
        ({"interpolation": [1, 2]}, "must be a matrix"),
        ({"basis": semtune.Basis(np.eye(3), np.ones(2))}, "lx weights"),
    ],
)
def test_a_bad_option_is_a_value_error(options, message):
    with pytest.raises(ValueError, match=message):
        semtune.tune_or_load(2, **options)


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("noise_limit", 0.3, "0.3"),
        ("noise_limit", False, "none"),
        ("memory_limit", 1e9, "1000000000.0"),
        ("memory_limit", np.inf, "none"),
        ("elements", 1e3, "1000"),
        ("elements", np.array(7), "7"),
        ("lxd", 3 * 2 / 2, "3"),
        ("precision", np.float32, "f32"),
        ("precision", np.dtype("f8"), "f64"),
        ("precision", torch.float32, "f32"),
        ("precision", float, "f64"),
        ("time_limit", math.inf, "none"),
        ("time_limit", datetime.timedelta(days=1, minutes=5), "86700.0"),
        ("time_limit", np.timedelta64(5, "m"), "300.0"),
        ("reproducible", np.False_, "off"),
        ("reproducible", 0, "off"),
        ("cache_path", [], "none"),
        ("cache_path", False, "none"),
        ("record", False, "none"),
    ],
)
def test_an_ordinary_value_is_taken_at_its_meaning(name, value, text):
    assert _text_of(name, value) == text
    semtune.tune_or_load(2.0, operator="mass", **{name: value})


def test_false_names_no_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    semtune.tune_or_load(0, operator="scal", cache_dir=False, record=False)
    assert not list(tmp_path.iterdir())


def test_matrices_are_indexed_by_row_and_column():
    random = np.random.default_rng(2)
    u, matrix, derivative = random.random((2, 2, 2)), random.random((3, 2)), random.random((2, 2))
    v = np.zeros((3, 3, 3))
    semtune.tune_or_load(2, operator="interpolate", interpolation=matrix).apply([v], [u])
    np.testing.assert_allclose(v, np.einsum("ck,bj,ai,kji->cba", matrix, matrix, matrix, u))
    w = np.zeros_like(u)
    basis = semtune.Basis(derivative, np.ones(2))
    semtune.tune_or_load(2, operator=scaling(), basis=basis).apply([w], [u, 3])
    np.testing.assert_allclose(w, 3 * u @ derivative.T)


def test_an_interpolation_takes_a_polynomial_to_the_other_nodes():
    nodes, points = semtune.get_basis("gll", 3).nodes, semtune.get_basis("gauss", 4).nodes
    matrix = semtune.get_interpolation("gll", 3, "gauss", 4)
    np.testing.assert_allclose(matrix @ (nodes + nodes**2), points + points**2)
    with pytest.raises(semtune.BadArgumentError, match="lxd is -1"):
        semtune.get_interpolation("gll", 3, "gauss", -1)


def test_a_reference_in_python_judges_the_kernel():
    def right(basis, outputs, inputs):
        outputs[0][...] = inputs[1][0] * inputs[0] @ basis.derivative.T

    def wrong(basis, outputs, inputs):
        outputs[0][...] = inputs[0]

    def broken(basis, outputs, inputs):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        semtune.tune_or_load(3, operator=scaling().reference(broken))
    semtune.tune_or_load(3, operator=scaling().reference(right))
    with pytest.raises(semtune.Error) as failed:
        semtune.tune_or_load(3, operator=scaling().reference(wrong))
    assert failed.value.status == semtune.Status.VERIFY_FAILED


def test_a_vector_kernel_has_a_range_and_a_reference():
    def logarithm(basis, outputs, inputs):
        assert 2 <= inputs[0][0] <= 3
        outputs[0] = np.log(inputs[0])

    source = "void pointwise(double& s, real x) { s = log(x); }"
    op = semtune.Operator("logs", source, vector=True).output("s", Terms.SUM).per_point("x")
    plan = semtune.tune_or_load(
        0, operator=op.range("x", 2, 3).tolerance(1e-12).reference(logarithm)
    )
    total = np.zeros(1)
    plan.apply([total], [np.full(7, np.e)])
    assert total[0] == pytest.approx(7)


def test_a_compile_error_has_the_users_line():
    op = semtune.Operator("bad", "\nvoid pointwise(real& x) { x = y; }", vector=True)
    with pytest.raises(semtune.Error, match=":2:") as failed:
        semtune.tune_or_load(0, operator=op.output("x", Terms.DIRECT))
    assert failed.value.status == semtune.Status.COMPILE_FAILED


def test_another_thread_runs_during_a_tuning_and_its_ctrl_c_stops_it(tmp_path):
    def interrupt_after_the_first_binary():
        while not any(tmp_path.rglob("*.bin")) and not ended.is_set():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    # A shell starts a background job with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    ended = threading.Event()
    thread = threading.Thread(target=interrupt_after_the_first_binary)
    thread.start()
    options = {"mode": "auto", "effort": "exhaustive", "elements": 1, "cache_dir": tmp_path}
    try:
        with pytest.raises(KeyboardInterrupt):
            semtune.tune_or_load(4, **options)
    finally:
        ended.set()
        thread.join()
    assert not any(tmp_path.rglob("*.json"))
    assert not any(tmp_path.rglob("*.lock"))
    assert semtune.tune_or_load(4, **options | {"mode": "no-tune"}).info["source"] == "default"


def test_a_path_is_a_folder_whatever_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    semtune.tune_or_load(0, operator="scal", record=tmp_path.relative_to(tmp_path) / "off")
    assert len(list((tmp_path / "off").iterdir())) == 1
