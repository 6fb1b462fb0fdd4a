import os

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
