"""Imports run one way: bench → eeex, jurassic → search."""

from importlib import import_module

import pytest

from tests.imports import ROOT, imported_by, reached_from


@pytest.mark.parametrize(
    ("package", "allowed"),
    [
        ("search", {"search"}),
        ("eeex", {"eeex", "search"}),
        ("jurassic", {"jurassic", "search"}),
        ("bench", {"bench", "eeex", "jurassic", "search"}),
    ],
)
def test_a_package_imports_only_those_below_it(package, allowed):
    used = {
        other.relative_to(ROOT).parts[0]: file
        for file in (ROOT / package).rglob("*.py")
        for other in imported_by(file)
    }
    assert "search" in used
    assert {name: file for name, file in used.items() if name not in allowed} == {}


@pytest.mark.parametrize("folder", ["bench/jobs", "bench/selfplay"])
def test_no_file_imports_one_that_imports_it(folder):
    for file in (ROOT / folder).glob("*.py"):
        assert not [other for other in imported_by(file) if file in reached_from(other)], file


@pytest.mark.parametrize("package", ["bench", "search"])
def test_every_public_name_can_be_imported(package):
    module = import_module(package)
    assert all(getattr(module, name) is not None for name in module.__all__)
    assert not hasattr(module, "no_such_name")
