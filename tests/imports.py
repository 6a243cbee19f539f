"""Which of the project's files import which, as Python's own parser reads them."""

import ast
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = sorted({file.parent.name for file in ROOT.glob("*/__init__.py")} - {"tests"})


@cache
def imported_by(file):
    found = set()
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            found |= {_file(ROOT, alias.name) for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            folder, parent = file.parents[node.level - 1] if node.level else ROOT, node.module or ""
            for alias in node.names:
                found.add(_file(folder, f"{parent}.{alias.name}") or _file(folder, parent))
    return found - {None}


def reached_from(file):
    reached, waiting = set(), [file]
    while waiting:
        if (current := waiting.pop()) not in reached:
            reached.add(current)
            waiting += imported_by(current)
    return reached


def _file(folder, name):
    stem = folder.joinpath(*name.split("."))
    return next((f for f in (stem.with_suffix(".py"), stem / "__init__.py") if f.is_file()), None)
