"""Text that was read is not yet a position: each way in which it can be impossible."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from fairy.families.passant import takers
from fairy.notation import fen, rights
from fairy.notation.position import WALL, Position
from fairy.variant import Variant
from fairy.ways import first_moves
from search.game.board import SIDE_NAMES
from search.inputs.errors import InputError

MOST_PIECES = 200  # on the board and in both hands. A hand counts in bytes


def validate(position: Position, variant: Variant, has_king: Sequence[bool]) -> None:
    """Refuse a position that the rules cannot lead to, or that the kernels cannot play."""
    if len(position.board) + len(position.hand) > MOST_PIECES:
        raise InputError(f"there are more than {MOST_PIECES} pieces")
    for side, name in enumerate(SIDE_NAMES):
        kings = len(position.find(side, variant.king)) + position.held(side, variant.king)
        if kings > 1 or (has_king[side] and not kings):
            raise InputError(f"{name} must have one king, and has {kings}")
        for square in (
            position.find(side, variant.chess_pawn) if _pawns_stay_inside(variant) else ()
        ):
            if variant.places[square][1] in (0, variant.ranks - 1):
                name = variant.size.names[square]
                raise InputError(f"a pawn stands on a first or last row, on {name}")
    if variant.gates == "entry" and position.held(0, variant.king) + position.held(1, variant.king):
        raise InputError("a king cannot enter by a gate")
    if variant.flying_kings and _kings_face(position, variant):
        raise InputError("the kings face each other")
    if position.passant and not was_first_move(position, variant):
        names = "".join(variant.size.names[square] for square in position.passant)
        raise InputError(f"no double step has just left the en passant square on {names}")


def _pawns_stay_inside(variant: Variant) -> bool:
    zones = any(side.promotion_zone is not None for side in variant.sides)
    may_stray = variant.drops or variant.promote_in_place or not variant.must_promote_pawns
    return variant.conventions == "chess" and not (zones or may_stray)


def _kings_face(position: Position, variant: Variant) -> bool:
    kings = sorted(position.find(0, variant.king) + position.find(1, variant.king))
    if len(kings) < 2:
        return False
    (file, rank), (other_file, other_rank) = map(variant.places.__getitem__, kings)
    between = range(kings[0], kings[1], 1 if rank == other_rank else variant.size.step)[1:]
    return (file == other_file or rank == other_rank) and not position.board.keys() & set(between)


def was_first_move(position: Position, variant: Variant) -> bool:
    """Whether the last move can have left the en passant squares."""
    moved, end = 1 - position.side, position.passer(variant.size)
    token = WALL if end is None else position.board[end]
    if token == WALL or token.side != moved:
        return False
    is_pawn = token.letter == variant.chess_pawn
    return any(
        route.end == end
        and (not is_pawn or all(route.path >> square & 1 for square in position.passant))
        for routes, starts in first_moves(variant, moved, token.letter)
        for start in variant.places
        if (starts >> start & 1 or not is_pawn) and (start not in position.board or not is_pawn)
        for route in routes[start]
    )


def without_idle_passant(position: Position, variant: Variant) -> Position:
    """A pawn's double step leaves a square only where the referee would write one."""
    side, pawn, end = position.side, variant.chess_pawn, position.passer(variant.size)
    zone = variant.sides[side].en_passant_zone
    squares = [square for square in position.passant if variant.places[square] in zone]
    if end is not None and position.board[end].letter == pawn and takers(variant, side) == {pawn}:
        pawns = [variant.places[square] for square in position.find(side, pawn)]
        attacked = {(file + way, rank + 1 - 2 * side) for file, rank in pawns for way in (-1, 1)}
        squares = [square for square in squares if variant.places[square] in attacked]
    return replace(position, passant=tuple(squares))


def mend(text: str, variant: Variant) -> tuple[str, tuple[str, ...]]:
    """A FEN without the rights and en passant squares that cannot be, and a warning for each.

    Other faults are left for the reader.
    """
    words = text.lstrip("\ufeff").split()
    padding = ["-"] * (4 - len(words)) * (variant.conventions == "chess")
    try:
        pieces, side, held, passant, *counters = fen.fields_of(" ".join(words + padding), variant)
        position = fen.read(f"{pieces} {side} - -", variant)
    except InputError:
        return text, ()
    warnings, kept = [], {}
    if re.fullmatch("[-A-LQa-lq]+", held):
        for letter in held.replace("-", ""):
            try:
                kept[letter] = rights.meaning(letter, position, variant)
            except InputError:
                warnings.append(
                    f"the castling right {letter} is dropped: its king and rook are not at home"
                )
        held = "".join(kept) or "-"
    with suppress(InputError):  # it may be a counting limit
        position = replace(position, passant=fen.read_passant(passant, variant))
    if position.passant and not was_first_move(position, variant):
        warnings.append(
            f"the en passant square {passant} is dropped: no double step has just crossed it"
        )
        passant = "-"
    return " ".join([pieces, side, held, passant, *counters]), tuple(warnings)
