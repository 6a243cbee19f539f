"""A hash of all the source that compiled code can depend on: a file, and what it imports."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from itertools import takewhile
from pathlib import Path

from search.compiler.packages import ROOT, our_packages

# Parsing would take longer than loading the kernels. Matching too much costs only a recompile.
_IMPORT = re.compile(rb"^[ \t]*(?:from +(\.*)([\w.]*) +)?import +(\([^)]*\)|.*)", re.MULTILINE)


def source_digest(files: Iterable[Path]) -> str:
    """Follows imports of rexlab's modules, of a file's own package, and of its neighbours.

    A name that a package exports lazily is followed through that package's own imports.
    """
    digests: dict[Path, bytes] = {}
    waiting = [file.resolve() for file in files]
    while waiting:
        file = waiting.pop()
        if file not in digests:
            status = file.stat()
            digests[file], imported = _read(file, status.st_mtime_ns, status.st_size)
            waiting += imported
    return hashlib.sha256(b"".join(sorted(digests.values()))).hexdigest()[:16]


@cache
def _read(file: Path, *version: int) -> tuple[bytes, list[Path]]:
    source = file.read_bytes()
    imported = []
    for dots, parent, names in _IMPORT.findall(source):
        for name in re.findall(rb"[\w.]+", names) or [b""]:  # `*`, or a line that goes on
            parts = [part for part in f"{parent.decode()}.{name.decode()}".split(".") if part]
            if dots:
                imported += _files_along(file.parents[len(dots) - 1], parts)
            elif parts and parts[0] in our_packages():
                imported += _files_along(ROOT, parts)
            elif parts and (package := _own_package(file)) and parts[0] == package.name:
                imported += _files_along(package.parent, parts)
            elif not any(file.is_relative_to(ROOT / package) for package in our_packages()):
                imported += _files_along(file.parent, parts)
    return hashlib.sha256(source).digest(), imported


@cache
def _own_package(file: Path) -> Path | None:
    """The outermost package that holds a file."""
    packages = list(takewhile(lambda folder: (folder / "__init__.py").is_file(), file.parents))
    return packages[-1] if packages else None


def _files_along(folder: Path, parts: list[str]) -> list[Path]:
    """The module that a dotted name ends in or is an attribute of."""
    for length in (len(parts), len(parts) - 1):
        if length > 0 and (found := _module_file(folder.joinpath(*parts[:length]))):
            return [found]
    return []


@cache
def _module_file(stem: Path) -> Path | None:
    options = (stem.with_name(f"{stem.name}.py"), stem / "__init__.py")
    return next((option.resolve() for option in options if option.is_file()), None)
