"""The viewer and still diagrams, as HTML to put in a page."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bench.tournament.records import GameRecord
from bench.viewer.replay import Replays
from search.display.diagram import diagram
from search.display.presenter import Presenter

if TYPE_CHECKING:
    from search.game.state import State

__all__ = ["board_svg", "viewer_html"]

TEMPLATES = Environment(
    loader=ChoiceLoader([PackageLoader("bench.viewer"), PackageLoader("bench.server")]),
    autoescape=True,
    undefined=StrictUndefined,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def viewer_html(
    games: Iterable[GameRecord | tuple[GameRecord, str | None]],
    title: str,
    presenter: Presenter | None = None,
) -> Markup:
    """A fragment, with its style and script, that replays records or (record, caption) pairs.

    A page may hold several. An empty title is left out.
    """
    replays = Replays()
    for game in games:
        record, caption = (game, None) if isinstance(game, GameRecord) else game
        replays.add(record, caption, presenter)
    return Markup(TEMPLATES.get_template("viewer.html").render(title=title, data=replays.data()))


def board_svg(state: State, arrows: Iterable[str | tuple[str, str]] = ()) -> Markup:
    """A still diagram. Each arrow is a move, or a (move, colour) pair.

    The first arrow is blue and solid, and the second vermilion and dashed.
    """
    return Markup(diagram(state, arrows))
