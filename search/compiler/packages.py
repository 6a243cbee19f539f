"""Which packages are rexlab's. A game that is added beside the others is found like them."""

from functools import cache
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@cache
def our_packages() -> tuple[str, ...]:
    """In a checkout every package but the tests, and otherwise those of the installed wheel."""
    installed = next(iter(metadata.distributions(name="rexlab", path=[str(ROOT)])), None)
    files = installed.files if installed else None
    names = {file.parts[0] for file in files} if files else {path.name for path in ROOT.iterdir()}
    return tuple(sorted(n for n in names - {"tests"} if (ROOT / n / "__init__.py").is_file()))
