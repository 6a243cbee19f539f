"""Standard algebraic notation, matched against a game's own moves whatever its mutators."""

import re

import chess

from eeex.notation import fen
from eeex.notation.setup import unpack
from eeex.record import KING, PASS, PAWN
from search.game.board import SQUARE_NAMES, SQUARES
from search.game.codes import DETAIL_SHIFT, IDENTITY, PIECE_SHIFT, TARGET_SHIFT
from search.game.state import State

_MARKS = "+#±∓∞⩲⩱=/-"
_MOVE = re.compile(r"([A-Z]?)([a-h]?)([1-8]?)[-x:]?([a-h][1-8])(?:[=/]?([A-OQ-Za-oq-z]))?")
_CASTLING = {"O-O": 1, "O-O-O": -1}


def read_san(state: State, text: str) -> int | None:
    """The one legal move that the text names, or None."""
    text = text.rstrip(_MARKS)
    found = matching(state, text, fen.LETTERS)
    if len(found) == 1:
        return found[0]
    # The text may come from plain chess, where other moves are legal and need telling apart.
    board = chess.Board(fen.write_fen(unpack(state.packed), counted=False, passant=True))
    try:
        meant = fen.read_uci(board.parse_san(text).uci())
    except ValueError:
        return None
    return next(
        (move for move in state.move_codes(safe=False).tolist() if move & IDENTITY == meant), None
    )


def castling_wing(state: State, move: int) -> int:
    """1 if a legal move castles toward the h-file, -1 if toward the a-file, and otherwise 0."""
    step, own = _target(move) - (move & 63), state.packed["colour"].item(state.side)
    castles = _mover(move) == KING and (abs(step) == 2 or own >> _target(move) & 1)
    return (1 if step > 0 else -1) if castles else 0


def matching(state: State, text: str, letters: str) -> list[int]:
    """The safe moves that the text could name. `letters` are those of the kinds."""
    text, moves = text.rstrip(_MARKS), state.move_codes(safe=True).tolist()
    if wing := _CASTLING.get(text.upper().replace("0", "O")):
        return [move for move in moves if castling_wing(state, move) == wing]
    if not (written := _MOVE.fullmatch(text)):
        return []
    letter, file, rank, target, promotion = written.groups("")
    # With no letter the mover is a pawn, unless its whole square is given.
    kind = None if file and rank and not letter else letters.find(letter)
    file = file or (target[0] if kind == PAWN else "")
    return [
        move
        for move in moves
        if _target(move) == SQUARES[target]
        and not move & PASS
        and kind in (None, _mover(move))
        and SQUARE_NAMES[move & 63].startswith(file)
        and SQUARE_NAMES[move & 63].endswith(rank)
        and move >> DETAIL_SHIFT & 15 == letters.find(promotion.upper())
    ]


def _mover(move: int) -> int:
    return move >> PIECE_SHIFT & 15


def _target(move: int) -> int:
    return move >> TARGET_SHIFT & 63
