"""The results of a task, stored so that a run that is resumed need not work them out again."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from search.inputs.errors import InputError
from search.storage.atomic import atomic_file
from search.storage.checked import read_json

FORMAT = 1


def remembered(
    path: Path, items: list[Any], compute: Callable[[list[Any]], list[Any]]
) -> list[Any]:
    """The results for these items. Those that the file holds for the first of them are kept."""
    known: list[Any] = []
    with suppress(InputError, KeyError, TypeError):  # a damaged file is made again
        stored = read_json(path, dict[str, Any], FORMAT)
        if stored["items"][: len(items)] == json.loads(json.dumps(items[: len(stored["items"])])):
            known = list(stored["results"][: len(items)])
    if len(known) == len(items):
        return known
    results = known + compute(items[len(known) :])
    text = json.dumps({"format": FORMAT, "items": items, "results": results})
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as file:
        file.write(text.encode())
    return json.loads(text)["results"]
