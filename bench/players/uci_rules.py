"""Checking that an outside engine plays our rules, by the moves that it lists for `go perft 1`."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from search.inputs.errors import InputError

if TYPE_CHECKING:
    from search.game.base import Game
    from search.game.state import State

GAMES, PLIES = 12, 240
SPARING_PLIES = 60  # for so long, every other game leaves its kings and rooks at home, to castle
SHOWN_MOVES = 4


def position_command(start: State, moves: list[str]) -> str:
    return f"position fen {start.position}" + (" moves " if moves else "") + " ".join(moves)


def compare_moves(game: Game, listed: Callable[[str], list[str] | None]) -> bool:
    """Raise InputError at the first difference. False if the engine lists no moves.

    `listed` gives the engine's moves after a `position` command.
    """
    for command, state in _positions(game):
        if (theirs := listed(command)) is None:
            return False
        legal, ours = set(state.moves), set(state.safe_moves)
        spelt = {move if move in legal else _spelled(state, move) for move in theirs}
        if spelt not in (ours, legal):
            extra, lacking = sorted(spelt - ours), sorted(ours - spelt)
            how = f"it plays {_few(extra)}" if extra else f"it lacks {_few(lacking)}"
            where = f"{state.position}{', where the game is over' * bool(state.outcome)}"
            raise InputError(f"the engine's rules are not those of {game.title}: {how} in {where}")
    return True


def _positions(game: Game) -> Iterator[tuple[str, State]]:
    """Random games, which the engine plays through itself. It need not know when one is drawn."""
    for seed in range(GAMES):
        rng, moves = random.Random(seed), list[str]()
        start = state = game.open_start(seed)
        while len(moves) < PLIES and not (state.outcome and state.outcome.winner is None):
            yield position_command(start, moves), state
            if not (options := list(state.safe_moves)):
                break
            if seed % 2 and len(moves) < SPARING_PLIES:
                options = _sparing(state, options)
            moves.append(rng.choice(options or state.safe_moves))
            state = state.play(moves[-1])


def _sparing(state: State, moves: list[str]) -> list[str]:
    game, packed = state.game, state.packed
    spared = {square for square, piece in state.pieces.items() if piece.letter in ("K", "R")}
    return [move for move in moves if game.size.ends(game.read_move(packed, move))[0] not in spared]


def _spelled(state: State, move: str) -> str:
    with suppress(InputError):
        return state.spell(move)
    return move


def _few(moves: list[str]) -> str:
    return " ".join(moves[:SHOWN_MOVES]) + " …" * (len(moves) > SHOWN_MOVES)
