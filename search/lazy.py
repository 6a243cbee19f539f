"""Public names that are imported on first use, so that importing a package never loads numba."""

import ast
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any


def lazy_names(package: str) -> Callable[[str], Any]:
    """A module `__getattr__` for the imports under the package's own `if TYPE_CHECKING:`.

    Editors and mypy read the same lines, so they see each name with its type.
    """
    source = ast.parse(Path(str(sys.modules[package].__file__)).read_bytes())
    (block,) = (node for node in source.body if isinstance(node, ast.If))
    imports = [node for node in block.body if isinstance(node, ast.ImportFrom)]
    homes = {alias.name: str(node.module) for node in imports for alias in node.names}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(homes[name]), name)

    return find
