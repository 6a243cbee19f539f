"""Standard algebraic notation, as Fairy-Stockfish extends it: `N@f3`, `Sb4=G`, `Nf3/H`."""

import re
from typing import NamedTuple

import numpy as np

from fairy.notation.position import Position, attacks_king, unpack
from fairy.notation.uci import named_letter, write_move
from fairy.record import ACTION, DROPS, DROPS_TURNED, GATES, PASSES, PROMOTES, TURNS, TURNS_BACK
from fairy.variant import Variant
from search.game.board import SQUARE_PATTERN
from search.game.codes import FLAG, MAX_MOVES, PIECE_SHIFT
from search.game.state import State
from search.game.turn import list_moves

_MARKS = "+#!?±∓∞⩲⩱=/-"
_MOVE = re.compile(
    rf"([A-Z]?)([a-l]?)(10|[1-9]?)([-x:@]?)({SQUARE_PATTERN})(?:[=/]?([A-Za-z]))?(?:\s*e\.?p\.?)?"
)
_CASTLING = re.compile(r"(O-O(?:-O)?)(?:/([A-Z])([A-L][0-9]+)?)?")


class Parts(NamedTuple):
    """All that SAN may say of a move."""

    move: int
    letter: str
    start: str
    end: str
    sign: str
    """`x`, `@`, `O-O`, `O-O-O` or nothing."""
    suffix: str
    """Such as `=Q` or `/H`."""


def _parts(move: int, position: Position, variant: Variant) -> Parts:
    (start, end), action = variant.size.ends(move), move & ACTION
    letter, suffix = variant.letters[move >> PIECE_SHIFT & 15], ""
    sign = "x" * (start != end and (end in position.board or bool(move & FLAG)))
    if action in (DROPS, DROPS_TURNED):
        sign = "@"
    elif move & FLAG and end not in position.passant:
        king = next(k for k in position.rights.values() if position.board[k].side == position.side)
        partner = next((square for square in (start, end) if square in position.rights), None)
        file = variant.places[end][0] + 1
        kingside = file == variant.kingside_file if partner is None else partner > king
        sign = "O-O" if kingside else "O-O-O"
    if action in (PROMOTES, GATES):
        suffix = "=/"[action == GATES] + named_letter(move, variant)
    elif action in (TURNS, TURNS_BACK):
        back = position.board[start].was
        suffix = "=" + (variant.by_letter[letter].promotes_to if action == TURNS else back)
    return Parts(move, letter, variant.size.names[start], variant.size.names[end], sign, suffix)


def _listed(state: State, variant: Variant, end: int | None = None) -> list[Parts]:
    position, moves = unpack(state.packed, variant), state.move_codes(safe=True).tolist()
    return [_parts(m, position, variant) for m in moves if end in (None, variant.size.ends(m)[1])]


def write(state: State, text: str, variant: Variant) -> str:
    """A legal move, which is given as the game spells it."""
    listed = _listed(state, variant, variant.size.ends(state.game.read_move(state.packed, text))[1])
    parts = next(parts for parts in listed if write_move(parts.move, variant) == text)
    if parts.move & ACTION == PASSES and variant.conventions == "chess":
        return "--"
    after = state.play(text)
    checks = attacks_king(unpack(after.packed, variant), variant, state.side)
    is_over = after.outcome and not list_moves(after.packed, np.empty(MAX_MOVES, np.int32), True)
    return _spelled(parts, listed, variant) + ("#" if is_over else "+") * checks


def _spelled(parts: Parts, listed: list[Parts], variant: Variant) -> str:
    if parts.sign.startswith("O"):
        return parts.sign + (parts.suffix and parts.suffix + parts.start)
    letter = variant.by_letter[parts.letter].alias or parts.letter
    if parts.sign == "@":  # two kinds may both be dropped as a third, and then UCI tells which
        twins = [p for p in listed if (p.letter, p.sign) == (parts.letter, "@")]
        return write_move(parts.move, variant) if twins[1:] else f"{letter}@{parts.end}"
    alike = parts.letter, parts.sign, parts.suffix
    rivals = [p.start for p in listed if (p.letter, p.sign, p.suffix) == alike and p != parts]
    file, rank, start = parts.start[0], parts.start[1:], ""
    if rivals:
        start = parts.start
        start = file if all(r[0] != file for r in rivals) else start
        start = rank if start != file and all(r[1:] != rank for r in rivals) else start
    if parts.letter == variant.chess_pawn:
        steps_aside = variant.promote_in_place and parts.suffix and parts.start != parts.end
        letter, start = "", file if parts.sign else parts.start if steps_aside else start
    return f"{letter}{start}{parts.sign}{parts.end}{parts.suffix}"


def read(state: State, text: str, variant: Variant) -> int | None:
    """The one legal move that the text names, or None."""
    text, listed = text.strip().rstrip(_MARKS), _listed(state, variant)
    found = [parts for parts in listed if _matches(parts, text, variant)]
    return found[0].move if len(found) == 1 else None


def _matches(parts: Parts, text: str, variant: Variant) -> bool:
    if castles := _CASTLING.fullmatch(text.upper().replace("0", "O")):
        sign, enters, gate = castles.groups("")
        return (parts.sign, parts.suffix[1:]) == (sign, enters) and gate.lower() in parts.start
    if not (written := _MOVE.fullmatch(text)) or parts.sign.startswith("O"):
        return False
    letter, file, rank, sign, end, suffix = written.groups("")
    # With no letter the mover is a pawn, unless its whole square is given.
    is_pawn = parts.letter == (variant.pawn or "P")
    names = parts.letter, variant.by_letter[parts.letter].alias
    if not (letter in names if letter else is_pawn or (file and rank)):
        return False
    if parts.letter == variant.chess_pawn and not letter:
        file = file or end[0]
    at_start = parts.start.startswith(file) and rank in ("", parts.start[1:])
    same = (parts.end, parts.sign == "@", parts.suffix[1:]) == (end, sign == "@", suffix.upper())
    return at_start and same
