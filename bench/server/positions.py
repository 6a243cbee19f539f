"""A position and a move as the live page shows them. The page knows no rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from bench.viewer.looks import figure
from search.display import ink
from search.display.presenter import presenter_of
from search.game.base import Piece
from search.game.state import State

TOLD_PLIES = 2  # a player's own move stays beside the reply


def ending(state: State, result: str, reason: str) -> dict[str, str]:
    words = presenter_of(state.game).verdict(result, reason, state.side)
    return {"result": result, "reason": reason, "words": words}


def closing(state: State) -> dict[str, Any]:
    """The `ending` that the rules give a line, or the `claim` of a draw that it may go on from."""
    if not (outcome := state.outcome):
        return {}
    kind = "ending" if state.play_on().outcome else "claim"
    return {kind: ending(state, outcome.result, outcome.reason)}


def step(state: State, move: str, after: State) -> dict[str, Any]:
    return {"move": move, "label": presenter_of(state.game).label(state, move), **closing(after)}


def position(states: Sequence[State], moves: Sequence[str]) -> dict[str, Any]:
    """The last of `states`, which `moves` lead through. A piece is a place in `figures`."""
    state, pieces = states[-1].play_on(), dict[Piece, int]()
    presenter, safe = presenter_of(state.game), set(state.safe_moves)

    def drawn(piece: Piece) -> int:
        return pieces.setdefault(piece, len(pieces))

    scene, paths = presenter.scene(state), presenter.ways(state)
    sharing, ways = Counter(path for _, path in paths), []
    for move, path in paths:
        way: dict[str, Any] = {"move": move, "path": path, "safe": move in safe}
        if len(path) == 1 or (path and sharing[path] > 1):
            after = presenter.scene(state.play(move))
            arrived = after.pieces.get(path[-1])
            # A hand that never runs out is unchanged by a drop.
            dropped = next(iter(Counter(scene.held) - Counter(after.held)), arrived)
            way["label"] = presenter.label(state, move)
            way |= {"arrives": drawn(arrived)} if arrived else {}
            if len(path) == 1 and dropped and dropped in scene.held:
                way["held"] = drawn(dropped)
        ways.append(way)
    claim = closing(states[-1]).get("claim")
    shown = {
        "pieces": [(square, drawn(piece)) for square, piece in scene.pieces.items()],
        "held": list(map(drawn, scene.held)),
        "notes": scene.notes,
        "checked": presenter.checked(state),
        "ways": ways,
        "prompt": presenter.prompt(state) if ways else "",
        "claim": claim["words"].replace("Drawn", "A draw can be claimed", 1) if claim else "",
        "told": [
            _told(states[ply].play_on(), moves[ply], states[ply + 1])
            for ply in range(len(moves))[-TOLD_PLIES:]
        ],
    }
    return shown | {"figures": [figure(presenter, piece) for piece in pieces]}


def _told(state: State, move: str, after: State) -> dict[str, Any]:
    presenter = presenter_of(state.game)
    path = presenter.path(state, move)
    deed = presenter.deed(state.side, path, presenter.scene(state), presenter.scene(after))
    return deed._asdict() | {"path": path, "arrow": ink.arrow(path, state.game.size)}
