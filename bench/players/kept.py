"""Networks that runs have trained for themselves. A bot names one by its content: `net=@DIGEST`.

Such a name holds wherever a run's folder is moved, and on every worker.
"""

import re
from hashlib import sha256
from pathlib import Path

from search.storage.atomic import atomic_file


def is_kept(name: str) -> bool:
    return bool(re.fullmatch("@[0-9a-f]{16}", name))


def file_name(name: str) -> str:
    return f"{name[1:]}.nnue"


def kept_path(name: str) -> Path:
    from search.compiler.cache import writable_folder

    return writable_folder("networks") / file_name(name)


def keep(network: bytes) -> str:
    """Put a network into this machine's cache, and return its name."""
    name = f"@{sha256(network).hexdigest()[:16]}"
    with atomic_file(kept_path(name)) as file:
        file.write(network)
    return name
