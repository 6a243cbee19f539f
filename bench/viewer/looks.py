"""A game's board, pieces and lines of moves in the forms that the pages' scripts draw."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from search.bots.base import win_in
from search.display import ink
from search.display.presenter import Presenter, presenter_of

if TYPE_CHECKING:
    from bench.tournament.records import Mistake
    from search.game.base import Piece
    from search.game.state import State


def figure(presenter: Presenter, piece: Piece) -> dict[str, Any]:
    return {**piece._asdict(), "svg": presenter.figure(piece)}


def look(presenter: Presenter) -> dict[str, Any]:
    """All that does not change during a game."""
    size = presenter.game.size
    corners = {square: ink.corner(square, size) for square in size.squares}
    left, top = map(min, zip(*corners.values(), strict=True))
    rows = [
        row._asdict()
        | {
            "cells": [
                (label, square, fixture and figure(presenter, fixture))
                for label, square, fixture in row.cells
            ]
        }
        for row in presenter.rows
    ]
    return {
        "box": (left, top, ink.SQUARE * size.files, ink.SQUARE * size.ranks),
        "corners": corners,
        "squares": ink.squares(size),
        "coordinates": [ink.coordinates(flipped, size) for flipped in (False, True)],
        "labels": list(map(ink.square_label, presenter.square_labels)),
        "rows": rows,
    }


def shown_score(state: State, score: int | None) -> dict[str, int | None]:
    """The mover's score as White's, with the moves to `mate` if it proves one."""
    plies = win_in(score)
    mate = None if plies is None else presenter_of(state.game).mate_in(plies)
    return {"score": score and (-score if state.side else score), "mate": mate}


def shown_line(state: State, moves: Sequence[str], dashed: bool = False) -> dict[str, Any]:
    presenter = presenter_of(state.game)
    return {
        "moves": moves,
        "labels": presenter.labels(state, moves),
        "arrow": ink.arrow(presenter.path(state, moves[0]), state.game.size, ink.GREEN, dashed),
    }


def better_line(state: State, mistake: Mistake) -> dict[str, Any]:
    return {"sign": mistake.sign, "loss": mistake.loss} | shown_line(state, mistake.line, True)


def first_number(position: str) -> int:
    """The number of the move that is made in a position."""
    last_field = position.rpartition(" ")[2]
    return int(last_field) if last_field.isdecimal() else 1
