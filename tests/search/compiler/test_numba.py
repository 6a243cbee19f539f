"""What we use of numba beyond its documented names: it is in one folder, and it still exists."""

import ast
import inspect

import pytest
from numba.core import bytecode, compiler, dispatcher, registry, typeinfer

from search.compiler import cache, inference, jit, linking, user_code
from tests.imports import PACKAGES, ROOT

DOCUMENTED = {"numba", "numba.extending"}
# The methods that each of our subclasses adds. All its others must replace one of numba's.
OUR_OWN = {
    jit.Helper: set(),
    jit.Kernel: {"_compile_new"},
    user_code._Checked: {"_refusal"},
    cache.KernelCache: {"path"},
    linking._Library: set(),
    linking._HelperLibrary: set(),
    linking._KernelLibrary: set(),
    linking._Pipeline: set(),
    linking.KernelPipeline: set(),
}


def test_only_the_compiler_folder_imports_numbas_private_modules():
    users = set()
    for file in (file for package in PACKAGES for file in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
            if any(name.startswith("numba") and name not in DOCUMENTED for name in names):
                users.add(file.parent)
    assert users == {ROOT / "search" / "compiler"}


def test_every_subclass_of_numbas_is_checked():
    modules = (cache, jit, linking, user_code)
    ours = {
        c
        for m in modules
        for c in vars(m).values()
        if inspect.isclass(c) and c.__module__ == m.__name__
    }
    bending = {c for c in ours if numbas_class(c) and any(map(is_method, vars(c).values()))}
    assert bending == set(OUR_OWN)


def numbas_class(ours):
    return next((base for base in ours.__mro__ if base.__module__.startswith("numba")), None)


def is_method(value):
    return inspect.isfunction(value) or isinstance(value, property)


@pytest.mark.parametrize("ours", OUR_OWN, ids=lambda ours: ours.__name__)
def test_each_method_that_we_override_still_exists(ours):
    methods = {name for name, value in vars(ours).items() if is_method(value)}
    assert {name for name in methods if not hasattr(numbas_class(ours), name)} == OUR_OWN[ours]


def test_each_attribute_that_we_set_is_still_read():
    """Setting one that numba no longer reads would raise nothing."""
    assert "next(cls._unique_ids)" in inspect.getsource(bytecode.FunctionIdentity)
    assert "self._cache.load_overload" in inspect.getsource(dispatcher.Dispatcher)
    assert "self._finalized" in inspect.getsource(linking.JITCodeLibrary.__mro__[1])
    assert "type_annotation" in compiler.CompileResult._fields
    assert "return_types_from_partial()" in inspect.getsource(inference._resolve_call)
    assert "typeinfer.resolve_call(" in inspect.getsource(typeinfer.CallConstraint)
    options = registry.cpu_target.options
    assert [name for name in jit.INLINE_OPTIONS if not hasattr(options, name)] == []
