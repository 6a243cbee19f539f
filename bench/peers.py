"""Outside programs: where they are, and what they call our games."""

import os
import shutil

from bench.formats.variants import VARIANTS

# Debian installs chess programs here, and leaves these folders off most users' PATH.
GAME_FOLDERS = ("/usr/games", "/usr/local/games")
UCI_VARIANTS = {variant.uci: variant.spec for variant in VARIANTS}


def find_program(name: str) -> str | None:
    """The absolute path of a program that is given by name or by path, if it can be run."""
    folders = os.pathsep.join([os.environ.get("PATH", os.defpath), *GAME_FOLDERS])
    path = shutil.which(os.path.expanduser(name), path=folders)
    return path and os.path.abspath(path)
