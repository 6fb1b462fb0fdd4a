#!/usr/bin/env python3
"""Prints docs/api.md, from the public headers and the Python package."""

import ast
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INTRODUCTION = """# API reference

`scripts/api_reference.py` writes this page from the headers and the Python package.
[Using the library](library.md) and [Python](python.md) explain how the parts fit together. The
Fortran module, [semtune.f90](../include/semtune/semtune.f90), has every function and constant of
the C interface under the same name.

The sections are [C](#c), [C with MPI](#c-with-mpi), [C with libCEED](#c-with-libceed),
[C++](#c-1) and [Python](#python).
"""


def fenced(language: str, code: str) -> str:
    return f"```{language}\n{code}\n```\n"


def prose(comment: str) -> str:
    text = re.sub(r"^ *(/\*|\*(?!/))|\*/$", "", comment, flags=re.MULTILINE).replace("*", r"\*")
    paragraphs = re.split(r"\n\s*\n|\n *(?=- )", text)
    return "\n".join(textwrap.fill(" ".join(part.split()), 110) + "\n" for part in paragraphs)


def c_reference(header: str) -> Iterator[str]:
    """A comment that stands alone opens a section, and any other describes what follows it."""
    text = (ROOT / "include/semtune" / header).read_text()
    yield prose(text[: text.index("*/") + 2])
    body = text.split('extern "C" {\n#endif\n')[1].split("#ifdef __cplusplus")[0]
    for paragraph in body.strip().split("\n\n"):
        comment, end, code = paragraph.partition("*/")
        if not paragraph.startswith("/*"):
            raise ValueError(f"{header} has no comment ahead of: {paragraph}")
        if code:
            yield prose(comment + end)
            yield fenced("c", re.sub(r"SEMTUNE_API |(?<=\n) {12}(?= {6})", "", code.strip()))
        else:
            title, _, rest = " ".join(prose(comment + end).split()).partition(". ")
            yield f"### {title}\n"
            if rest:
                yield prose(rest)


def statements(code: str) -> Iterator[tuple[str, str]]:
    """Split C++ into its outermost statements, each as its head and the inside of its braces."""
    start = opening = depth = 0
    tokens = r'//.*|"(?:\\.|[^"\\])*"|\'.\'|[(){};]|^ (?:public|private):'
    for token in re.finditer(tokens, code, re.MULTILINE):
        if depth == 0 and token[0] == "{":
            opening = token.start()
        depth += (token[0] in ("(", "{")) - (token[0] in (")", "}"))
        if depth == 0 and (token[0] in (";", "}") or token[0].startswith(" p")):
            has_body = token[0] == "}"
            head = code[start : opening if has_body else token.end()].strip()
            if head != ";":
                yield head, code[opening + 1 : token.start()] if has_body else ""
            start = token.end()


def cpp_declaration(head: str, body: str) -> str:
    if re.search(r"^enum ", head, re.MULTILINE):
        return f"{head} {{{body}}};"
    if not re.search(r"^(class|struct) ", head, re.MULTILINE) or not body:
        # A constructor's initialisers are no part of its declaration.
        return re.split(r"(?<=\))\s+: ", head)[0].removesuffix(";") + ";"
    lines = [head + " {"]
    for member, inside in statements(body):
        if member == "private:":
            break
        lines.append(" public:" if member == "public:" else "  " + cpp_declaration(member, inside))
    return "\n".join([*lines, "};"])


def cpp_reference() -> Iterator[str]:
    yield "All of this is in the namespace `semtune`. A call that fails throws `Error`.\n"
    for header in ("semtune.hpp", "semtune_kernel.hpp"):
        yield f"`<semtune/{header}>` has these:\n"
        yield cpp_header(header)
    yield "`<semtune/semtune_mpi.hpp>` has these, in `semtune::mpi`:\n"
    yield cpp_header("semtune_mpi.hpp")


def cpp_header(header: str) -> str:
    text = (ROOT / "include/semtune" / header).read_text()
    code = re.split(r"namespace semtune\S* \{", text)[1].split("}  // namespace semtune")[0]
    code = re.sub(r"namespace detail \{.*// namespace detail", "", code, flags=re.DOTALL)
    declarations = "\n\n".join(cpp_declaration(head, body) for head, body in statements(code))
    return fenced("cpp", re.sub(r"\[\[nodiscard\]\] |inline ", "", declarations))


def is_public(method: ast.FunctionDef) -> bool:
    has_public_name = not method.name.startswith("_") or method.name in ("__init__", "__call__")
    return has_public_name and "_core" not in ast.unparse(method.args)


def python_entry(node: ast.ClassDef | ast.FunctionDef, owner: str = "") -> Iterator[str]:
    description = " ".join((ast.get_docstring(node) or "").split())
    if isinstance(node, ast.FunctionDef):
        arguments = re.sub(r"^(self|cls)(, )?", "", ast.unparse(node.args))
        name = {"__init__": owner, "__call__": "bound_plan"}.get(node.name, node.name)
        call = "" if "property" in map(ast.unparse, node.decorator_list) else f"({arguments})"
        result = ast.unparse(node.returns) if node.returns else "None"
        returned = "" if result == "None" else f" -> {result}"
        yield f"- `{name}{call}{returned}` {description}".rstrip()
        return
    yield f"\n### semtune.{node.name}\n\n{prose(description)}"
    for member in node.body:
        if isinstance(member, ast.Assign | ast.AnnAssign):
            yield f"- `{ast.unparse(member)}`"
        elif isinstance(member, ast.FunctionDef) and is_public(member):
            yield from python_entry(member, node.name)


def python_reference() -> Iterator[str]:
    package = ROOT / "src/python/semtune"
    exported = re.findall(r'"(\w+)",', (package / "__init__.py").read_text())
    nodes = [
        node
        for file in sorted(package.glob("*.py"))
        for node in ast.parse(file.read_text()).body
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name in exported
    ]
    nodes.sort(key=lambda node: isinstance(node, ast.ClassDef))
    yield "\n".join(line for node in nodes for line in python_entry(node))


if __name__ == "__main__":
    print(INTRODUCTION)
    print("## C\n", *c_reference("semtune.h"), sep="\n")
    print("## C with MPI\n", *c_reference("semtune_mpi.h"), sep="\n")
    print("## C with libCEED\n", *c_reference("semtune_ceed.h"), sep="\n")
    print("## C++\n", *cpp_reference(), sep="\n")
    print("## Python\n", *python_reference(), sep="\n")
