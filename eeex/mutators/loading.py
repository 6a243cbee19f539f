"""Finding a mutator: by its name, or in a user's file."""

import os
from pathlib import Path
from typing import NamedTuple

from eeex.mutators.builtin import MUTATORS
from eeex.mutators.mutator import Mutator
from search.compiler.user_code import load_module
from search.inputs.errors import InputError, unknown
from search.storage import reads


class Found(NamedTuple):
    """A mutator, how a spec writes it, and its file if it is a user's."""

    mutator: Mutator
    text: str
    file: Path | None


def find_mutator(text: str) -> Found:
    if text.lower().endswith(".py"):
        path = Path(os.path.expanduser(text))
        return Found(_load(path), text, path)
    if text.lower() not in MUTATORS:
        raise unknown("mutator", text, MUTATORS)
    return Found(MUTATORS[text.lower()], text.lower(), None)


def _load(path: Path) -> Mutator:
    reads.watch()
    module = load_module(path, "mutator")
    found = {value for value in vars(module).values() if isinstance(value, Mutator)}
    found -= set(MUTATORS.values())
    if len(found) != 1:
        raise InputError(f"{path} must define exactly one Mutator, and defines {len(found)}")
    return found.pop()
