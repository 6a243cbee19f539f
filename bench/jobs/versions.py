"""Which code is running: recorded with a run, and compared between machines."""

import platform
from functools import cache
from hashlib import sha256
from importlib import metadata

from search.compiler.packages import ROOT, our_packages


@cache
def release() -> dict[str, str]:
    """The version of rexlab, and a digest of its files, which tells edited copies apart."""
    return {"rexlab": _installed("rexlab"), "source": files_digest(*our_packages())}


def files_digest(*folders: str) -> str:
    """A digest of the code, weights and networks in some of our folders, as they are now."""
    digest = sha256()
    for folder in folders:
        for path in sorted((ROOT / folder).rglob("[!.]*")):
            if path.suffix in (".py", ".json"):  # git may have changed their line ends
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
            elif path.suffix == ".nnue":
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def versions() -> dict[str, str]:
    libraries = {name: _installed(name) for name in ("numba", "numpy")}
    return {**release(), "python": platform.python_version(), **libraries}


def _installed(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "not installed"
