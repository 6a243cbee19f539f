"""A position as one still SVG picture."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from search.display import ink
from search.display.presenter import Presenter, presenter_of
from search.game.board import SIDE_NAMES

if TYPE_CHECKING:
    from search.game.base import Piece
    from search.game.state import State

ARROW_COLOURS = (ink.BLUE, ink.VERMILION, ink.GREEN, ink.PURPLE)
MARGIN = 32
HAND_HEIGHT = 80
LINE_HEIGHT = 38
PIXELS_PER_UNIT = 0.45


def diagram(
    state: State, arrows: Iterable[str | tuple[str, str]] = (), presenter: Presenter | None = None
) -> str:
    """Each arrow is a move, or a move and its colour. Every second one is dashed."""
    presenter = presenter or presenter_of(state.game)
    scene, size = presenter.scene(state), state.game.size
    parts, across = [ink.squares(size), ink.coordinates(size=size)], ink.SQUARE * size.files
    for square, label in enumerate(presenter.square_labels):
        parts.append(_at(*ink.corner(square, size), ink.square_label(label)))
    for square, piece in scene.pieces.items():
        parts.append(_at(*ink.corner(square, size), _figure(presenter, piece, size.names[square])))
    for number, item in enumerate(arrows):
        usual = ARROW_COLOURS[number % len(ARROW_COLOURS)]
        move, colour = (item, usual) if isinstance(item, str) else item
        parts.append(ink.arrow(presenter.path(state, move), size, colour, dashed=number % 2 == 1))
    edge = 800 - ink.SQUARE * size.ranks
    top, bottom = edge - MARGIN // 2, 800 + MARGIN
    for side in {piece.side for piece in scene.held}:
        hand = [_figure(presenter, piece, "hand") for piece in scene.held if piece.side == side]
        row = "".join(_at(ink.SQUARE * place, 0, figure) for place, figure in enumerate(hand))
        level = edge - HAND_HEIGHT if side else bottom
        parts.append(_at(0, level, f'<g transform="scale(.75)">{row}</g>'))
        top, bottom = (top - HAND_HEIGHT, bottom) if side else (top, bottom + HAND_HEIGHT)
    status = str(state.outcome or f"{SIDE_NAMES[state.side]} to move")
    for line in (status, *scene.notes):
        bottom += LINE_HEIGHT
        parts.append(
            f'<text x="{across // 2}" y="{bottom}" font-size="27" fill="{ink.COORDINATES}" '
            f"{ink.FONT}>{escape(line)}</text>"
        )
    width, height = across + MARGIN * 3 // 2, bottom - top + MARGIN // 2
    frame = f'x="{-MARGIN}" y="{top}" width="{width}" height="{height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-MARGIN} {top} {width} {height}" '
        f'width="{width * PIXELS_PER_UNIT:.0f}" height="{height * PIXELS_PER_UNIT:.0f}" '
        f'style="max-width:100%;height:auto" role="img" aria-label="{escape(state.position)}">'
        f'<rect {frame} rx="12" fill="#fff"/>{"".join(parts)}</svg>'
    )


def _figure(presenter: Presenter, piece: Piece, place: str) -> str:
    title = escape(f"{SIDE_NAMES[piece.side]} {piece.name}, {place}")
    return f"<title>{title}</title>{presenter.figure(piece)}"


def _at(x: int, y: int, drawing: str) -> str:
    return f'<g transform="translate({x} {y})">{drawing}</g>'
