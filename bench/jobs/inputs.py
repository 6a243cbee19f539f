"""The files that a run depends on beyond those that its settings name, and whether they changed.

Each is kept under the user's file that read it, and by a relative path if it lies in the same
folder or below. So a project may be moved.
"""

import hashlib
import os
import site
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from search.compiler.packages import ROOT, our_packages
from search.storage.reads import READS

Inputs = dict[str, dict[str, str | None]]
"""A digest for each file. One that the code writes, such as its log, has None."""


def digest(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError:
        return None


def with_new_reads(known: Inputs, owners: Iterable[str]) -> Inputs:
    """A file keeps the digest that it had when it was first seen."""
    found = {owner: dict(files) for owner, files in known.items()}
    paths = {os.path.abspath(os.path.expanduser(owner)): owner for owner in owners}
    written = {name for _, name, writes in list(READS) if writes}
    for reader, name, writes in list(READS):
        if not writes and reader in paths and name != reader and _is_the_users(path := Path(name)):
            folder, files = Path(reader).parent, found.setdefault(paths[reader], {})
            key = str(path.relative_to(folder) if path.is_relative_to(folder) else path)
            if name in written:
                files[key] = None
            elif key not in files and path.is_file():
                files[key] = digest(path)
    return found


def changed(known: Mapping[str, Mapping[str, str | None]]) -> Iterator[Path]:
    for owner, files in known.items():
        for name, held in files.items():
            path = Path(os.path.expanduser(owner)).parent / name
            if held and held != digest(path):
                yield path


def _is_the_users(path: Path) -> bool:
    return "__pycache__" not in path.parts and not any(map(path.is_relative_to, _foreign()))


@cache
def _foreign() -> list[Path]:
    """The system's folders, Python's and ours. Their versions are recorded instead."""
    from search.compiler.cache import cache_folder

    python = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    system = ["/dev", "/proc", "/sys", "/etc", "/usr/lib", "/usr/share"]
    ours = [ROOT / package for package in our_packages()]
    return [*map(Path, python + system), *ours, cache_folder("").absolute()]
