"""The games that python-chess knows too, and what it says of them."""

from collections.abc import Sequence

import chess
import chess.variant

from eeex.mutators.builtin import MUTATORS
from eeex.notation import fen
from eeex.notation.setup import Setup
from eeex.record import KING

_BOARDS: dict[tuple[str, ...], type[chess.Board]] = {
    (): chess.Board,
    ("losing",): chess.variant.AntichessBoard,
    ("atomic",): chess.variant.AtomicBoard,
    ("king-of-the-hill",): chess.variant.KingOfTheHillBoard,
    ("three-check",): chess.variant.ThreeCheckBoard,
}
# These change which moves there are, but not which positions are won.
_KEEP_THE_GOAL = {"no-castling", "pawn-one-square", "torpedo", "pass"}
_BARE_KING_CAN_WIN = {"king-of-the-hill", "stalemate-wins", "extinction", "losing"}


def board_type(mutators: Sequence[str]) -> type[chess.Board] | None:
    """python-chess's board for chess under exactly these mutators, if it has one."""
    return _BOARDS.get(tuple(mutators))


def bare_king_can_win(mutators: Sequence[str]) -> bool:
    return not set(mutators) <= MUTATORS.keys() - _BARE_KING_CAN_WIN


def has_insufficient_material(setup: Setup, mutators: Sequence[str], side: int) -> bool:
    """True only if no series of chess moves lets the side win. A user's mutator may allow any."""
    if board := board_type([name for name in mutators if name not in _KEEP_THE_GOAL]):
        position = board(fen.write_fen(setup, counted=False, passant=False))
        if board is chess.variant.AtomicBoard and position.bishops.bit_count() > 2:
            # A king can be mated among its own bishops, which python-chess overlooks.
            return not position.occupied_co[side == 0] & ~position.kings
        return position.has_insufficient_material(side == 0)
    if bare_king_can_win(mutators):
        return False
    return all(kind == KING for owner, kind in setup.board.values() if owner == side)
