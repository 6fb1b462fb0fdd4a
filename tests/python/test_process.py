"""Objects that go to another process, and the end of this one."""

import gc
import pickle
import subprocess
import sys
import weakref

import numpy as np
import pytest

import semtune


def scaling():
    source = "void pointwise(Node, Output& w, Field u, double k) { w.direct = k * u.r; }"
    op = semtune.Operator("scaling", source).output("w", semtune.Terms.DIRECT)
    return op.field("u").host_scalar("k")


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def thrice_the_slope(basis, outputs, inputs):
    outputs[0][...] = 3 * inputs[0] @ basis.derivative.T


def test_an_operator_is_pickled_with_its_range_and_reference():
    op = scaling().reference(thrice_the_slope)
    with pytest.raises(semtune.Error) as failed:
        semtune.tune_or_load(3, operator=pickled(op))
    assert failed.value.status == semtune.Status.VERIFY_FAILED
    semtune.tune_or_load(3, operator=pickled(op.range("k", 3, 3 + 1e-15)))


def test_a_plan_is_pickled_with_the_operator_and_basis_that_it_was_made_from():
    def slope(basis, outputs, inputs):
        outputs[0][...] = inputs[1][0] * inputs[0] @ basis.derivative.T

    op, basis = scaling().reference(slope), semtune.get_basis("gauss", 3)
    u, w = np.tile(basis.nodes, 9), np.zeros(27)
    plan = semtune.tune_or_load(3, operator=op, basis=basis)
    op.uniform("later")
    basis.derivative[...] = 0
    pickled(pickled(plan)).apply([w], [u, 5])
    np.testing.assert_allclose(w, 5)


def test_a_plan_on_a_mesh_serves_another_process():
    ids = np.array([0, 0, 700, 700, 0, 9, 9, 9])
    numbering = pickled(semtune.Numbering(2, ids, zero="unshared"))
    ids[...] = 1
    plan = semtune.tune_or_load(2, operator="pack", numbering=numbering, shared_nodes=[9, 700])
    program = """
import pickle, sys, numpy as np
buffer = np.zeros(2)
pickle.load(sys.stdin.buffer).apply([buffer], [np.ones(8)])
assert buffer.tolist() == [3, 2]
"""
    subprocess.run([sys.executable, "-c", program], input=pickle.dumps(plan), check=True)
    assert numbering.nodes == 5


def test_the_garbage_collector_frees_plans_in_cycles():
    plan = semtune.tune_or_load(0, operator="scal")
    kind = type("Field", (np.ndarray,), {"plan": plan})
    field = np.ones(4).view(kind)
    field.step = plan.bind([field], [np.ones(1)])
    field.step()
    references = [weakref.ref(one) for one in (plan, kind, field)]
    del plan, kind, field
    gc.collect()
    assert [reference() for reference in references] == [None] * 3


DAEMON = """
import threading, time, numpy as np, semtune
plan, x, started = semtune.tune_or_load(0, operator="scal"), np.ones(10_000), threading.Event()
op = semtune.Operator("one", "void pointwise(real& y) { y = 1; }", vector=True)
op.output("y", semtune.Terms.DIRECT)

class Slow:
    def __dlpack__(self, **asked):
        time.sleep(0.001)
        return x.__dlpack__(**asked)

def endless(*_):
    while True:
        started.set()
        time.sleep(0.001)

def work():
    while True:
        try:
            %s
        except ValueError:
            pass
        started.set()

class Lingering:
    # It gives the thread the time to ask for the GIL while the interpreter ends.
    def __del__(self, sleep=time.sleep):
        sleep(0.05)

semtune.lingering = Lingering()
threading.Thread(target=work, daemon=True).start()
started.wait()
"""


@pytest.mark.parametrize(
    "work",
    [
        "plan.apply([x], [np.ones(1)])",
        "plan.apply([Slow()], [x])",
        "semtune.tune_or_load(0, operator='scal')",
        "semtune.tune_or_load(0, operator=op.reference(endless))",
    ],
)
def test_the_interpreter_ends_quietly_while_a_daemon_thread_works(work):
    ended = subprocess.run(
        [sys.executable, "-c", DAEMON % work], capture_output=True, timeout=300, check=False
    )
    assert (ended.returncode, ended.stderr) == (0, b"")
