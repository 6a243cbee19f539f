"""A file of games as one page that needs no network."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from bench.formats.stored import find_games
from bench.formats.text import require_output
from bench.games import make_game
from bench.jobs.folder import RUN_FILE, atomic_file
from bench.viewer.embed import TEMPLATES, viewer_html
from bench.viewer.selection import DEFAULT_LIMIT, Selection


@dataclass(frozen=True)
class Page:
    """`indices` are the games that the page holds, out of the file's `total`."""

    path: str
    indices: tuple[int, ...]
    total: int
    holds: str


def view(
    file: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    index: str | None = None,
    player: str | None = None,
    result: str | None = None,
    limit: int = DEFAULT_LIMIT,
    game: str | None = None,
    title: str | None = None,
) -> Page:
    """Write a page that replays a tournament's or self-play's folder, a file of one, or PGN.

    It holds the first `limit` games that have the `index` (such as "7,20-29"), `player` and
    `result`. `game` replaces the game that the file names.
    """
    selection = Selection(index, player, result, limit)
    given, path = Path(os.path.expanduser(file)), require_output(out, ".html", ".htm")
    given = given.parent if given.name == RUN_FILE else given
    source = find_games(given)
    records, total, holds = selection.read(source, game and make_game(game).spec)
    specs = ", ".join(dict.fromkeys(record.game for record in records))
    html = TEMPLATES.get_template("page.html").render(
        title=title or f"{given.resolve().name} · {specs}",
        holds=holds,
        viewer=viewer_html(records, ""),
    )
    with atomic_file(path) as page:
        page.write(html.encode(errors="replace"))
    return Page(str(path), tuple(record.index for record in records), total, holds)
