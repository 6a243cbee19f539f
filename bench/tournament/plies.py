"""A stored game, a ply at a time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, repeat
from typing import TYPE_CHECKING, NamedTuple

from search.inputs.errors import InputError

if TYPE_CHECKING:
    from bench.tournament.records import GameRecord
    from search.game.base import Game


class Ply(NamedTuple):
    """The figures are the mover's, and None in the opening or where its bot gave none."""

    ply: int
    side: str
    bot: str
    opening: bool
    move: str
    score: int | None
    depth: int | None
    nodes: int | None
    seconds: float | None


def plies(record: GameRecord, game: Game) -> Iterator[Ply]:
    first = int(game.pack(record.start)["side"][0])
    columns = record.scores, record.depths, record.nodes, record.seconds
    figures = zip(*(chain(column or (), repeat(None)) for column in columns), strict=False)
    for ply, (move, told) in enumerate(zip(record.moves, figures, strict=False)):
        side, bot = (("white", record.white), ("black", record.black))[(first + ply) % 2]
        yield Ply(ply, side, bot, ply < record.opening_plies, move, *told)


def positions(record: GameRecord, game: Game) -> Iterator[str]:
    """The position before each move."""
    state = game.parse(record.start)
    for ply, move in enumerate(record.moves):
        yield state.position
        try:
            state = state.play_on().play(move)
        except InputError as error:
            raise InputError(f"ply {ply + 1}: {error}") from None
