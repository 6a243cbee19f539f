"""A file of games as one page that needs no network."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from bench.formats.output import GENERATOR, Output, is_our_picture
from bench.formats.stored import find_games
from bench.games import make_game
from bench.jobs.folder import RUN_FILE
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
    output = Output(out, ".html", ".htm", inputs=(file, game), replaces=is_our_picture)
    given = Path(os.path.expanduser(file))
    given = given.parent if given.name == RUN_FILE else given
    source = find_games(given)
    records, total, holds = selection.read(source, game and make_game(game).spec)
    specs = ", ".join(dict.fromkeys(record.game for record in records))
    html = TEMPLATES.get_template("page.html").render(
        title=title or f"{given.resolve().name} · {specs}",
        holds=holds,
        generator=GENERATOR,
        viewer=viewer_html(records, ""),
    )
    output.write(html.encode(errors="replace"))
    return Page(str(output), tuple(record.index for record in records), total, holds)
