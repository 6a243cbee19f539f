"""Planes and actions for any pieces, and Chess960's deal as one draw."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from eeex.custom.game import CustomChess
from eeex.custom.variant import SHUFFLES, shuffled_start
from eeex.encoding import counter_levels
from eeex.kernels.coding import legal_en_passant
from eeex.record import KING, PASS
from search.compiler.jit import Array, Record, inline
from search.encoding.base import Encoding
from search.encoding.coder import coder_type, squares_as_seen
from search.encoding.steps import KNIGHT_STEPS, rides, step_actions, with_steps_of
from search.game.codes import TARGET_SHIFT
from search.kernel.lists import detail

_WAYS = 4  # a pawn promotes to the left, ahead, to the right or two ahead


@inline
def _describe(coder: Record, state: Record, out: Array) -> None:
    kinds = len(state.kind)
    for kind in range(kinds):
        out[kind] = state.kind[kind] & state.colour[state.side]
        out[kinds + kind] = state.kind[kind] & state.colour[state.side ^ 1]
    out[2 * kinds], out[2 * kinds + 1] = state.rights, state.orange and legal_en_passant(state)
    out[2 * kinds + 2], out[2 * kinds + 3] = (
        state.counter[state.side],
        state.counter[state.side ^ 1],
    )


@inline
def _action_of(coder: Record, state: Record, move: int) -> int:
    squares = squares_as_seen(state, move)
    if not detail(move):
        return coder.step_actions[np.uint64(squares)]
    if move & PASS:
        return coder.actions - 64
    start = squares & 63
    way = min((squares >> TARGET_SHIFT) - start - 7, _WAYS - 1)
    return coder.promotion_actions[np.uint64(detail(move))] + 64 * way + start


_CODER = coder_type(
    Path(__file__),
    _describe,
    _action_of,
    ("promotion_actions", "i8", (16,)),  # by kind
    ("step_actions", "i2", (4096,)),
)


class CustomEncoding(Encoding):
    game: CustomChess

    def __init__(self, game: CustomChess) -> None:
        variant = game.variant
        boards = [
            f"{owner} {letter}" for owner in ("own", "opposing") for letter in variant.letters
        ]
        boards += ["castling rights", "en passant"]
        steps = with_steps_of((*rides(7), *KNIGHT_STEPS), variant.moves)
        promoted = [*map(variant.letters.index, variant.promotions), KING]
        passing = len(steps) + _WAYS * len(promoted)
        super().__init__(game, _CODER, boards, counter_levels(game), passing + 1)
        self._coder["promotion_actions"][0, promoted] = range(
            64 * len(steps), 64 * passing, 64 * _WAYS
        )
        self._coder["step_actions"] = step_actions(steps)

    def chances(self, drawn: str) -> Mapping[str, float]:
        dealing = self.game.variant.start == str(SHUFFLES) and not drawn
        return dict.fromkeys(map(str, range(SHUFFLES)), 1 / SHUFFLES) if dealing else {}

    def dealt(self, drawn: str) -> str:
        return shuffled_start(int(drawn)) if drawn else self.game.start_position(0)
