"""Moves as UCI has them: `e2e4`, `e7e8q`, `b1b2+`, `P@e4`, `g1f3h`, and `e1e1` for a pass."""

import re

from eeex.notation.fen import PASS_TEXT
from eeex.record import KING
from fairy.record import ACTION, DROPS, DROPS_TURNED, GATES, PASSES, PROMOTES, TURNS, TURNS_BACK
from fairy.variant import Variant
from search.game.base import Packed
from search.game.board import SQUARE_PATTERN
from search.game.codes import DETAIL_SHIFT
from search.inputs.errors import InputError, quoted
from search.kernel.bits import squares_of, unsigned

_MOVE = re.compile(rf"(?:({SQUARE_PATTERN})|(\+?)([a-z])@)({SQUARE_PATTERN})([-+=a-z]?)")


def named_letter(move: int, variant: Variant) -> str:
    return variant.letters[move >> DETAIL_SHIFT & 15]


def read_move(text: str, packed: Packed, variant: Variant) -> int:
    """The identity bits of a move, legal or not."""
    word, squares = text.strip().lower(), variant.size.by_name
    if word == PASS_TEXT:
        own = unsigned(packed["colour"].item(packed["side"].item()))
        king = own & unsigned(packed["kind"].item(KING)) if variant.king else 0
        word = 2 * variant.size.names[min(squares_of(king or own), default=0)]
    parts = _MOVE.fullmatch(word)
    start, turned, dropped, end, suffix = parts.groups("") if parts else [""] * 5
    letter = (dropped or suffix.strip("-+=")).upper()
    is_on_grid = end in squares and (start or end) in squares
    if not is_on_grid or (letter and letter not in variant.by_letter) or (dropped and suffix):
        drop = " or P@e4" * variant.drops
        raise InputError(f"{quoted(text)} is not a move such as e2e4 or b7b8q{drop}")
    action = {"+": TURNS, "-": TURNS_BACK}.get(suffix, PASSES if start == end else 0)
    if dropped:
        action = DROPS_TURNED if turned else DROPS
    elif letter:
        enters = variant.gates == "entry" and unsigned(packed["gates"].item()) >> squares[start] & 1
        action = GATES if enters else PROMOTES
    named = max(variant.kind(letter), 0) << DETAIL_SHIFT
    return variant.size.move(squares[start or end], squares[end]) | named | action


def write_move(move: int, variant: Variant) -> str:
    origin, target = variant.size.ends(move)
    start, end, action = variant.size.names[origin], variant.size.names[target], move & ACTION
    if action in (DROPS, DROPS_TURNED):
        return f"{'+' * (action == DROPS_TURNED)}{named_letter(move, variant)}@{end}"
    if action in (PROMOTES, GATES):
        return start + end + named_letter(move, variant).lower()
    if action == PASSES and variant.conventions == "chess":
        return PASS_TEXT
    return start + end + {TURNS: "+", TURNS_BACK: "-"}.get(action, "")
