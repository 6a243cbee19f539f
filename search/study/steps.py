"""A line of play, ply by ply."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from search.game.base import Piece
from search.game.state import State


class Step(NamedTuple):
    """One ply of a stored game, with the pieces before it and after."""

    before: State
    move: str
    after: State
    origin: int
    target: int
    board: Mapping[int, Piece]
    next_board: Mapping[int, Piece]


def steps_of(state: State, moves: Iterable[str]) -> Iterator[Step]:
    board = state.pieces
    for move in moves:
        after = state.play(move)
        next_board = after.pieces
        yield Step(state, move, after, *squares_of(state, move), board, next_board)
        state, board = after, next_board


def squares_of(state: State, move: str) -> tuple[int, int]:
    """The square that a move leaves, and the one that it reaches or attacks."""
    return state.game.size.ends(state.game.read_move(state.packed, move))
