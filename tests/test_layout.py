"""Where things are: imports run one way, and names stay where users found them."""

import ast
from graphlib import TopologicalSorter
from importlib import import_module

import pytest

from search.compiler.packages import our_packages
from tests.imports import PACKAGES, ROOT, imported_by

SOURCES = [file for package in PACKAGES for file in (ROOT / package).rglob("*.py")]


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_imports_only_those_below_it(package):
    used = {
        other.relative_to(ROOT).parts[0]: file
        for file in (ROOT / package).rglob("*.py")
        for other in imported_by(file)
    }
    allowed = set(PACKAGES) if package == "bench" else {package, "search"}
    allowed |= {"eeex"} if package == "fairy" else set()
    assert "search" in used
    assert {name: file for name, file in used.items() if name not in allowed} == {}


def test_no_modules_import_each_other():
    graph = {file: set(imported_by(file)) for file in SOURCES}
    # A state names its game's type, and the game makes states.
    graph[ROOT / "search/game/state.py"].remove(ROOT / "search/game/base.py")
    assert len(list(TopologicalSorter(graph).static_order())) == len(SOURCES)


def test_our_packages_are_found_without_a_list():
    assert list(our_packages()) == PACKAGES and {"bench", "search"} < set(PACKAGES)


def test_nothing_reaches_into_a_states_private_members():
    private = {"_packed", "_history", "_side", "_outcome", "_game"}
    reaching = {
        f"{file.relative_to(ROOT)}:{node.lineno}"
        for file in SOURCES
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Attribute)
        and node.attr in private
        and getattr(node.value, "id", None) != "self"
        and file != ROOT / "search/game/state.py"
    }
    assert reaching == set()


@pytest.mark.parametrize(
    "package", ["bench", "bench.envs", "search", "search.game", "search.evaluation"]
)
def test_every_public_name_can_be_imported(package):
    module = import_module(package)
    assert all(getattr(module, name) is not None for name in module.__all__)
    assert not hasattr(module, "no_such_name")
