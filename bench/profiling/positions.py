"""The fixed positions, and how deep perft goes in them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from search.inputs.errors import InputError

if TYPE_CHECKING:
    from search.game.base import Game
    from search.game.state import State

CHESS = {
    "opening": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    # The field's usual second and third perft positions. The first is Peter McKenzie's Kiwipete.
    "middle": "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "end": "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
}
# For rules under which a side needs a piece of every kind.
_EVERY_KIND = {"end": "3qr1k1/4bpp1/5n2/8/8/5N2/4BPP1/3QR1K1 w - - 0 1"}
# All from the battle: placing has so many moves that it would flatter a count of leaves.
_BATTLE = {
    "opening": "1suvvpt*1/8/8/8/8/8/8/1VUVPST*1 w - 0 8",
    "middle": "8/8/2spvv2/3u4/2SU1t*2/1VPV4/6T*1/8 w - 0 24",
    "end": "8/2u5/5w*1p/8/8/2SV1W*2/8/8 w - 0 40",
}
_RANDOM_PLIES = {"opening": 0, "middle": 16, "end": 40}

LEAVES_A_SECOND = 10_000_000  # a tree has at least this many leaves for each second of a sample
MAX_DEPTH = 20
_USUAL_PLANES = 8  # of both bases


def states_of(game: Game) -> dict[str, State]:
    """For each phase the first fixed position that is open in this game, else a seeded one."""
    return {phase: _state(game, phase) for phase in CHESS}


def _state(game: Game, phase: str) -> State:
    # The fixed positions lack the kinds that a game file adds.
    added = game.evaluation.offsets is not None and len(game.evaluation.planes) > _USUAL_PLANES
    for positions in () if added else (CHESS, _EVERY_KIND, _BATTLE):
        with suppress(InputError):
            if phase in positions and (state := game.parse(positions[phase])).safe_moves:
                return state
    start, moves = game.opening(0, _RANDOM_PLIES[phase])
    return start.play_all(moves)


def depth_for(least: float, size: Callable[[int], float]) -> int:
    """The first depth whose tree has that size. Engines that count the same leaves agree on it."""
    for depth in range(2, MAX_DEPTH):
        if not 0 < (found := size(depth)) < least:
            return depth if found else depth - 1
    return MAX_DEPTH
