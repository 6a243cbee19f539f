"""The encoding of a game that has none of its own: its planes, and the two squares of a move."""

from pathlib import Path

from search.compiler.jit import Array, Record, inline
from search.encoding.base import Encoding
from search.encoding.coder import coder_type, place_as_seen
from search.game import rules
from search.game.base import Game
from search.game.codes import IDENTITY
from search.game.state import State
from search.inputs.errors import InputError
from search.kernel.grid import grid_squares, origin_on, rank_step, target_on


@inline
def _describe(coder: Record, state: Record, out: Array) -> None:
    for view in range(2):
        planes = rules.planes(state, state.side ^ view)
        for index, bits in enumerate(planes):
            out[view * len(planes) + index] = bits


@inline
def _action_of(coder: Record, state: Record, move: int) -> int:
    file, rank = place_as_seen(state, origin_on(state, move))
    to_file, to_rank = place_as_seen(state, target_on(state, move))
    step = rank_step(state)
    return grid_squares(state) * (step * to_rank + to_file) + step * rank + file


_CODER = coder_type(Path(__file__), _describe, _action_of)


class PlainEncoding(Encoding):
    def check(self, state: State) -> None:
        super().check(state)
        last = self.game.size.cells - 1
        if (state.move_codes(safe=False) & IDENTITY & ~self.game.size.move(last, last)).any():
            raise InputError(
                f"a move of {self.game.spec} is more than its two squares in {state.position}: "
                "give its definition an `encoding`"
            )


def plain_encoding(game: Game) -> Encoding:
    """Action `squares * target + origin`, with both squares as the mover sees them."""
    names = game.rules.plane_names
    boards = [f"{owner} {name}" for owner in ("own", "opposing") for name in names]
    return PlainEncoding(game, _CODER, boards, {}, len(game.size.grid.squares))
