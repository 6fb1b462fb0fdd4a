"""Holds the manual to the product.

A block of code follows a comment that names the file it is from. A block of commands that has no
such comment is run: a page's blocks in order, in a home folder in which semtune is installed.
The commands that a sentence or a table quotes are run after them.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ["SEMTUNE_TEST_BUILD"])
STAND_INS = Path(__file__).with_name("stand_ins")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WRITTEN_PAGES = [page for page in PAGES if page.name != "api.md"]
BLOCK = re.compile(r"^(?:<!-- ([^\n]*) -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
QUOTED_COMMAND = re.compile(r"`((?:semtune|pkg-config|nm|scripts/run) [^`…]+)`")
REPLACEMENTS = {
    "<name>": "ax_helm",
    "FOLDER...": "other-cache",
    "scripts/": f"{ROOT}/scripts/",
}
# The other tests verify every kernel, so one operator at one small size shows that a command works.
SMALLER = {
    "semtune first-run": "SEMTUNE_MEMORY_LIMIT=80M semtune first-run --operator axpy",
    "--operator all": "--operator axpy",
    "--lx 4,8,12,16": "--lx 4",
    "--lx 4,8": "--lx 8",
    "--lx 6-10": "--lx 6 --points 32768",
    "--points 4194304": "--points 32768",
    "--points 1048576": "--points 32768",
}
ON_STAND_IN = {
    "SEMTUNE_BACKEND": "hip",
    "SEMTUNE_HIP_LIBRARY": str(BUILD / "tests/hip_on_cpu/libhip_on_cpu.so"),
    "SEMTUNE_HIPRTC_LIBRARY": str(BUILD / "tests/hip_on_cpu/libhiprtc_on_cpu.so"),
}


def name_of(page):
    return page.name


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    output_of("cmake", "--install", BUILD, "--prefix", home / ".local")
    programs = [home / ".local/bin", Path(sys.executable).parent, STAND_INS, os.environ["PATH"]]
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("SEMTUNE_", "XDG_"))
    } | {
        "HOME": str(home),
        "PATH": ":".join(map(str, programs)),
        "PKG_CONFIG_PATH": str(next(home.rglob("semtune.pc")).parent),
        "SEMTUNE_BUILD_DIR": str(BUILD),
        "SEMTUNE_BACKEND": "cpu",
        "SEMTUNE_EFFORT": "quick",
        # No test judges a speed, so neither a busy host nor a slow one may fail these.
        "SEMTUNE_NOISE_LIMIT": "none",
        "SEMTUNE_TIME_LIMIT": "1:00:00",
        # Without a limit, each tuning would fill three times the last-level cache with its arrays.
        "SEMTUNE_MEMORY_LIMIT": "24M",
        # The other tests have compiled some of the same kernels for AMD.
        "SEMTUNE_CACHE_PATH": str(BUILD / "test-kernels/cache"),
        "OMP_NUM_THREADS": "1",
        "SEMTUNE_CXX": str(ROOT / "tests/support/compile-once"),
        "COMPILE_ONCE_FOLDER": str(BUILD / "test-kernels"),
        "ROCM_PATH": "/opt/rocm",
        "SLURM_CPUS_PER_TASK": "1",
    }


@pytest.fixture
def folder(tmp_path):
    """Has the files that the manual takes its reader to have."""
    shutil.copy(STAND_INS / "configure", tmp_path)
    (tmp_path / "solver").symlink_to(BUILD / "bin/example_ax_helm")
    (tmp_path / "other-cache").symlink_to(ROOT / "tests/cache/fixtures/format-1")
    shutil.copytree(ROOT / "examples/kernel", tmp_path, dirs_exist_ok=True)
    (tmp_path / "tgv.f90").touch()
    (tmp_path / "tgv.case").write_text('{"case": {"numerics": {"polynomial_order": 1}}}')
    return tmp_path


def run(commands, folder, environment):
    for written, smaller in SMALLER.items():
        commands = commands.replace(written, smaller)
    subprocess.run(
        ["bash", "-exo", "pipefail", "-c", commands], cwd=folder, env=environment, check=True
    )


def commands_quoted_in(page):
    """Leaves out one that only names the start of a command that some block has in full."""
    blocks = [code for other in WRITTEN_PAGES for *_, code in BLOCK.findall(other.read_text())]
    for command in dict.fromkeys(QUOTED_COMMAND.findall(BLOCK.sub("", page.read_text()))):
        if not any(command in code for code in blocks):
            for written, meant in REPLACEMENTS.items():
                command = command.replace(written, meant)
            yield command


@pytest.mark.parametrize("page", WRITTEN_PAGES, ids=name_of)
def test_each_command_is_run_or_is_from_a_file(page, folder, environment):
    blocks = BLOCK.findall(page.read_text())
    assert 2 * len(blocks) == page.read_text().count("```")
    for note, language, code in blocks:
        if note.startswith("from "):
            source = note.removeprefix("from ")
            assert source.startswith(("examples/", "scripts/test", "tests/"))
            assert " ".join(code.split()) in " ".join((ROOT / source).read_text().split())
        elif language != "text":
            assert language == "sh", f"this block names no file:\n{code}"
            # CI has run the README's test command already, to get here.
            commands = re.sub(r"^scripts/test\b.*", "", code, flags=re.MULTILINE)
            # A shell goes on after a failure on the left of &&.
            commands = commands.replace(" && ", "\n")
            if note == "on a GPU":
                run(commands.replace("n=1000000", "n=1000"), folder, environment | ON_STAND_IN)
            else:
                run(commands, ROOT if note == "in the checkout" else folder, environment)
    for command in commands_quoted_in(page):
        run(command, folder, environment)


@pytest.mark.parametrize("page", WRITTEN_PAGES, ids=name_of)
def test_each_script_and_program_that_is_named_exists(page):
    text = page.read_text()
    for script in re.findall(r"`((?:scripts|benchmarks|\.ci)/[\w./-]+)", text):
        assert (ROOT / script).exists()
    for program in re.findall(r"`build/(bin/[\w*]+)", text):
        assert list(BUILD.glob(program)), program


def test_each_command_has_an_example_that_works(folder, environment):
    def examples_under(*words):
        text = output_of(BUILD / "bin/semtune", *words, "--help")
        if words:
            yield text.split("Example:\n")[1]
        listed = text.partition("Subcommands:\n")[2].split("\n\n")[0]
        for name in re.findall(r"^  ([a-z-]+) ", listed, re.MULTILINE):
            yield from examples_under(*words, name)

    examples = list(examples_under())
    assert len(examples) >= 12
    run("".join(examples), folder, environment)


def test_the_api_reference_is_that_of_the_headers():
    assert (
        output_of(sys.executable, ROOT / "scripts/api_reference.py")
        == (ROOT / "docs/api.md").read_text()
    )


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_each_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#\s]*)#?([^)\s]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
            assert re.sub(r"-1$", "", anchor) in anchors, f"{file}#{anchor}"


def test_the_page_of_families_has_each_knob_with_its_default_and_where_it_does_nothing():
    lines = (ROOT / "docs/dev/families.md").read_text().splitlines()
    for row in json.loads(output_of(BUILD / "bin/semtune", "info", "--json")):
        if row["kind"] != "knob":
            continue
        setting = re.compile(rf"[` ]{row['knob']}={row['default']}[` ]")
        assert any(
            line.startswith(f"| `{row['family']}` ") and setting.search(line) for line in lines
        ), row
        meaning = next(line for line in lines if re.match(rf"\| `{row['knob']}` \|.*\|.*\|", line))
        for backend, name in (("hip", "AMD"), ("cuda", "NVIDIA"), ("cpu", "CPU")):
            if backend in (row["no_effect_on"] or ""):
                assert name in meaning.split("|")[-2], row


def test_each_message_on_the_page_of_errors_is_one_that_semtune_gives():
    files = [*ROOT.glob("src/**/*.[ch]pp"), *ROOT.glob("src/**/*.py")]
    files += [*ROOT.glob("include/**/*.*"), *ROOT.glob("adapters/libceed/*.cpp")]
    sources = re.sub(r'"\s+f?"', "", "".join(file.read_text() for file in files))
    messages = re.findall(r"^\| `([^`]+)` \|", (ROOT / "docs/errors.md").read_text(), re.MULTILINE)
    assert len(messages) > 15
    for message in messages:
        for part in message.split("…"):
            assert part.strip() in sources
