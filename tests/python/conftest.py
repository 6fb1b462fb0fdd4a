import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def sandbox(monkeypatch, tmp_path_factory):
    for name in [name for name in os.environ if name.startswith("SEMTUNE_")]:
        if not name.startswith("SEMTUNE_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SEMTUNE_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("SEMTUNE_BACKEND", "cpu")
    monkeypatch.setenv("SEMTUNE_MODE", "no-tune")
    monkeypatch.setenv("SEMTUNE_EFFORT", "quick")
    # Other tests have compiled many of the same kernels.
    if build := os.environ.get("SEMTUNE_TEST_BUILD"):
        monkeypatch.setenv("SEMTUNE_CXX", str(Path(__file__).parents[1] / "support/compile-once"))
        monkeypatch.setenv("COMPILE_ONCE_FOLDER", f"{build}/test-kernels")
