"""FEN's third field: castling rights, as X-FEN or Shredder-FEN has them, and gates."""

import re
from dataclasses import replace
from string import ascii_uppercase as FILES

from fairy.families.castling import home_squares, partners
from fairy.families.promotion import promoting
from fairy.notation.position import WALL, Position
from fairy.variant import Variant
from search.inputs.errors import InputError, quoted

Right = tuple[int, int]
"""The squares of a partner and of its king."""


def read(text: str, position: Position, variant: Variant) -> Position:
    if not re.fullmatch("-|[A-LQa-lq]{1,20}", text):
        raise InputError(f"the castling rights {quoted(text)} are not some of KQkq, or -")
    meanings = [meaning(letter, position, variant) for letter in text.replace("-", "")]
    rights = [right for right, _ in meanings if right]
    if len({(king, partner > king) for partner, king in rights}) < len(rights):
        raise InputError(f"the castling rights {text} name one wing twice")
    held, gates = dict(rights), frozenset[int]().union(*(gates for _, gates in meanings))
    for side in (0, 1):  # where the letters are all gates, the king's gate stands for its rights
        king = _king(position, variant, side) if variant.castling else None
        if king is not None and king in gates and king not in held.values():
            mates = [square for square in _partners(position, variant, side) if square in gates]
            outermost = _outermost(mates, king, False) + _outermost(mates, king, True)
            held |= dict.fromkeys(outermost * (variant.kingside_file <= variant.files), king)
    return replace(position, rights=held, gates=gates)


def meaning(letter: str, position: Position, variant: Variant) -> tuple[Right | None, set[int]]:
    """The right that a letter gives, if any, and its gates."""
    side, named = int(letter.islower()), letter.upper()
    home, gated = home_squares(variant, side), _has_gates(position, variant, side)
    on_file = home[FILES.index(named) :][:1]
    if named not in "KQ" and gated:
        token = position.board.get(on_file[0], WALL) if on_file else WALL
        if token == WALL or token.side != side or token.letter in promoting(variant, side):
            raise InputError(f"the gate {letter} needs a piece at home that is no pawn")
        return None, set(on_file)
    if not variant.castling:
        return None, set()
    if variant.kingside_file > variant.files:
        raise InputError(f"the castling right {letter} needs kingside_file on the board")
    king, found = _king(position, variant, side), _partners(position, variant, side)
    if named not in "KQ":
        found = [square for square in found if square in on_file]
    elif king is not None:  # X-FEN names the outermost rook of a wing
        rooks = [s for s in found if position.board[s].letter == "R" or not variant.is_dealt]
        files = range(variant.queenside_partner_file - 1, variant.kingside_partner_file)
        rooks = [square for square in rooks if home.index(square) in files]
        found = _outermost(rooks, king, named == "K")
    if king is None or not found:
        raise InputError(f"the castling right {letter} needs its king and rook at home")
    return (found[0], king), {found[0], king} if gated else set()


def _outermost(squares: list[int], king: int, kingside: bool) -> list[int]:
    """Of some squares in rising order, the last on one wing, if it has any."""
    wing = [square for square in squares if (square > king) == kingside]
    return wing[-1:] if kingside else wing[:1]


def _has_gates(position: Position, variant: Variant, side: int) -> bool:
    """Gates that admit pieces mean nothing once there can be none to admit."""
    may_hold = variant.captures_go_to_hand or any(position.held(side, x) for x in variant.by_letter)
    return variant.gates == "leaps" or (variant.gates == "entry" and may_hold)


def _is_strict(variant: Variant) -> bool:
    """Whether the king must be on its file, and its partner in the corner."""
    return variant.conventions == "chess" and not variant.castles_as_960


def _king(position: Position, variant: Variant, side: int) -> int | None:
    home, castler = home_squares(variant, side), variant.sides[side].castler
    kings = [square for square in position.find(side, castler) if square in home]
    if _is_strict(variant) or (len(kings) > 1 and not variant.castles_as_960):
        kings = [square for square in kings if home.index(square) + 1 == variant.king_file]
    return kings[0] if kings else None


def _partners(position: Position, variant: Variant, side: int) -> list[int]:
    """From the a-file."""
    home, letters = (
        home_squares(variant, side),
        partners(variant, side) - {variant.sides[side].castler},
    )
    squares = sorted(s for letter in letters for s in position.find(side, letter) if s in home)
    return [s for s in squares if not _is_strict(variant) or s in (home[0], home[-1])]


def write(position: Position, variant: Variant) -> str:
    text = ""
    for side, case in (
        enumerate((str.upper, str.lower)) if position.rights or position.gates else ()
    ):
        home = home_squares(variant, side)
        held = {s: king for s, king in position.rights.items() if position.board[s].side == side}
        for partner in sorted(held, reverse=True):
            wing = case("K" if partner > held[partner] else "Q")
            by_file = variant.castles_as_960 and not _names(wing, partner, position, variant)
            text += case(FILES[home.index(partner)]) if by_file else wing
        implied = {*held, *(() if variant.castles_as_960 else held.values())}
        text += case(
            "".join(FILES[file] for file, s in enumerate(home) if s in position.gates - implied)
        )
    return text or "-"


def _names(wing: str, partner: int, position: Position, variant: Variant) -> bool:
    """Whether X-FEN is wanted, and its K or Q names this partner."""
    try:
        right = meaning(wing, position, variant)[0]
    except InputError:
        return False
    return variant.conventions == "chess" and right is not None and right[0] == partner
