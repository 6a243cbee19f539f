"""Stored games as the data that the page's script steps through. The script knows no rules."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from bench.games import make_game
from bench.viewer.looks import better_line, figure, first_number, look, shown_score
from search.display import ink
from search.display.presenter import Presenter, Scene, presenter_of
from search.inputs.errors import InputError

if TYPE_CHECKING:
    from bench.tournament.records import GameRecord
    from search.game.base import Piece
    from search.game.board import Size
    from search.game.state import State

Item = TypeVar("Item", bound=Hashable)
EMPTY = -1


class _Catalogue(Generic[Item]):
    """Numbers things, so that the page holds each of them once."""

    def __init__(self) -> None:
        self.numbers: dict[Item, int] = {}

    def __call__(self, item: Item) -> int:
        return self.numbers.setdefault(item, len(self.numbers))


class Replays:
    """A game is a list of frames: one for its start, and one for what each ply changes."""

    def __init__(self) -> None:
        self._presenters = _Catalogue[Presenter]()
        self._figures = _Catalogue[tuple[Presenter, "Piece"]]()
        self._paths = _Catalogue[tuple[tuple[int, ...], "Size"]]()
        self._texts = _Catalogue[str]()
        self._games: list[dict[str, Any]] = []

    def add(
        self, record: GameRecord, caption: str | None = None, presenter: Presenter | None = None
    ) -> None:
        try:
            presenter = presenter or presenter_of(make_game(record.game))
            frames = self._frames(presenter, record)
        except InputError as error:
            raise InputError(f"game {record.index} cannot be replayed: {error}") from None
        mover = (frames[0]["side"] + len(record.moves)) % 2
        resigned = record.reason == "resignation"
        shown = ("index", "game", "white", "black", "result", "reason", "detail", "start", "moves")
        self._games.append(
            {name: getattr(record, name) for name in shown}
            | {
                "title": presenter.game.title,
                "caption": caption,
                "look": self._presenters(presenter),
                "number": first_number(record.start),
                "lastWords": presenter.resignation if resigned else "",
                "verdict": presenter.verdict(record.result, record.reason, mover),
                "frames": frames,
            }
        )

    def data(self) -> dict[str, Any]:
        return {
            "looks": list(map(look, self._presenters.numbers)),
            "figures": [figure(*drawn) for drawn in self._figures.numbers],
            "paths": [{"squares": p, "svg": ink.arrow(p, size)} for p, size in self._paths.numbers],
            "texts": list(self._texts.numbers),
            "games": self._games,
        }

    def _figure(self, presenter: Presenter, piece: Piece | None) -> int:
        return EMPTY if piece is None else self._figures((presenter, piece))

    def _frames(self, presenter: Presenter, record: GameRecord) -> list[dict[str, Any]]:
        state = presenter.game.parse(record.start)
        scene = presenter.scene(state)
        frames = [self._changes(presenter, Scene({}), scene) | {"side": state.side}]
        mistakes = {mistake.ply: mistake for mistake in record.mistakes or ()}
        for ply, move in enumerate(record.moves):
            state = state.play_on()
            try:
                following = state.play(move)
            except InputError as error:
                raise InputError(f"ply {ply + 1}: {error}") from None
            if following.outcome and following.outcome.reason == "resignation":
                raise InputError(f"ply {ply + 1}: a resignation is a result, not a move")
            before, scene = scene, presenter.scene(following)
            path = presenter.path(state, move)
            deed = presenter.deed(state.side, path, before, scene)
            frame = {
                "side": state.side,
                "label": presenter.label(state, state.spell(move)),
                "path": self._paths((path, presenter.game.size)),
                "words": self._texts(deed.words),
                "hit": deed.hit or None,
                "says": self._texts(deed.utterance) if deed.utterance else None,
                "mistake": better_line(state, mistakes[ply]) if ply in mistakes else None,
                **thinking(record, ply, state),
                **self._changes(presenter, before, scene),
            }
            frames.append({name: value for name, value in frame.items() if value is not None})
            state = following
        return frames

    def _changes(self, presenter: Presenter, before: Scene, after: Scene) -> dict[str, Any]:
        changed = sorted({square for square, _ in before.pieces.items() ^ after.pieces.items()})
        changes: dict[str, Any] = {
            "put": [
                (square, self._figure(presenter, after.pieces.get(square))) for square in changed
            ]
        }
        if after.held != before.held:
            changes["held"] = [self._figure(presenter, piece) for piece in after.held]
        if after.notes != before.notes:
            changes["notes"] = after.notes
        return changes


def thinking(record: GameRecord, ply: int, state: State) -> dict[str, Any]:
    """What the mover reported, with the score turned to White's point of view."""
    if isinstance(record.opening_plies, int) and ply < record.opening_plies:
        return {"book": 1}
    found = {
        name: _number(values, ply)
        for name, values in (
            ("score", record.scores),
            ("depth", record.depths),
            ("nodes", record.nodes),
            ("seconds", record.seconds),
        )
    }
    if found["score"] is not None:
        found |= shown_score(state, round(found["score"]))
    return found


def _number(values: object, ply: int) -> float | None:
    value = values[ply] if isinstance(values, list) and ply < len(values) else None
    return value if isinstance(value, int | float) and abs(value) < math.inf else None
