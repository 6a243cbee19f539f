"""A variant's rules in a few words, for a player at the board."""

from collections.abc import Iterator

from eeex import teaching
from fairy.families.promotion import promoting
from fairy.variant import Piece, Variant
from search.game.board import SIDE_NAMES
from search.pieces.betza import read_betza
from search.pieces.regions import ANY, Places, places, write_region
from search.pieces.words import describe

ENDINGS = {
    **teaching.ENDINGS,
    "checkmate": "{mover} is in check, and no move saves it",
    "repetition": "the same position has come too often",
    "no progress": "too many moves have passed without progress",
    "forbidden mate": "this way of giving mate is not allowed",
    "checks": "{winner} has given enough checks",
    "extinction": "a side has run out of the pieces that it needs",
    "goal reached": "the goal has been reached",
    "castling": "{winner} has castled, or {loser} no longer can",
    "connection": "enough pieces stand in line",
    "full board": "the board is full",
    "both passed": "both sides have passed",
    "perpetual check": "the position has been repeated by checks alone",
    "perpetual chase": "the position has been repeated by chasing one piece",
    "counting": "the moves that were counted have run out",
}
_FLAGS = {
    "captures_go_to_hand": "What you capture goes to your hand.",
    "drops": "In place of a move you may drop a piece from your hand on an empty square.",
    "must_capture": "You must capture if you can.",
    "explosions": "A capture blows up the capturer and all neighbours but pawns.",
    "flying_kings": "The kings may not face each other along an open rank or file.",
    "count_checks": "Giving enough checks also wins.",
    "perpetual_check_loses": "Perpetual check loses.",
    "chase": "So does chasing an unguarded or dearer piece for ever.",
    "line": "Leaps are measured along EEEX's line, so some go over the edge of the board.",
}
_FLIPS = {
    "enclosed": "Opposing pieces that you enclose in a line become yours.",
    "neighbours": "Opposing pieces beside the square that you reach become yours.",
    "supported": "Opposing pieces beside the square that you reach may become yours.",
}


def _names(variant: Variant, letters: str) -> str:
    return " or ".join(variant.by_letter[x].name if x != ANY else "piece" for x in letters)


def _where(variant: Variant, region: Places) -> str:
    words = write_region(region, variant.size)
    return "any square" if words == ANY else words.replace(" ", ", ").replace(ANY, "rank ")


def goal(variant: Variant) -> Iterator[str]:
    if variant.king and variant.may_check:
        yield teaching.CHESS_GOAL if variant.checkmated == "loses" else ""
        yield f"A side that is checkmated {variant.checkmated}." * (variant.checkmated != "loses")
    yield "No move may give check." * (not variant.may_check)
    vital = _names(variant, variant.vital)
    if variant.vital and variant.vital_are_royal:
        yield f"Your last {vital} is royal: it may not be left attacked."
    elif variant.vital and variant.extinct != "plays on":
        left = f"only {variant.vital_count}" if variant.vital_count else "no"
        yield f"A side with {left} {vital} left {variant.extinct}."
    for name, side in zip(SIDE_NAMES, variant.sides, strict=True):
        if side.goal_zone & places(variant.size) and side.goal_piece:
            piece, count = _names(variant, side.goal_piece), variant.goal_count
            runners = f"{count} of its {piece}s" if count > 1 else f"a {piece}"
            yield f"{name} wins by bringing {runners} to {_where(variant, side.goal_zone)}."
    shapes = {"in a row": variant.in_a_row, "on one line": variant.in_a_line}
    for shape, count in (shapes | {"in a square": variant.in_a_square**2}).items():
        yield f"A side with {count} pieces {shape} {variant.connected}." * bool(count)
    if variant.stalemate_counts_pieces:
        yield f"When a side cannot move, the one with fewer pieces {variant.stalemated}."
    elif variant.stalemated != "draws":
        yield f"A side that has no move {variant.stalemated}."
    yield _FLIPS.get(variant.flips, "")
    yield from (words for key, words in _FLAGS.items() if getattr(variant, key))
    if variant.gates == "entry":
        yield "A piece from your hand may enter on the square that a piece first leaves."


def lesson(variant: Variant, piece: Piece, castles: bool) -> Iterator[str]:
    side = 0 if piece.letter in promoting(variant, 0) else 1
    if piece.letter == variant.chess_pawn:
        yield "Moves one square forward, and captures one square diagonally forward."
        if variant.double_step and (starts := variant.double_step_zone(0)):
            yield f"White's may step twice from {_where(variant, starts)}."
    else:
        yield describe(read_betza(piece.moves))
        if variant.double_step and (first := read_betza(piece.moves, initial=True)):
            yield f"From where it starts, also: {describe(first)}"
    zone = _where(
        variant,
        variant.promotion_zone(side) if not piece.promotes_to else variant.promotion_zone(0),
    )
    if piece.promotes_to:
        yield f"It promotes to {_names(variant, piece.promotes_to)}, White's on {zone}."
    elif piece.letter in promoting(variant, side) and variant.sides[side].promotions:
        choices = _names(variant, variant.sides[side].promotions)
        yield f"It promotes to {choices}, {SIDE_NAMES[side]}'s on {zone}."
    if not piece.white_region >= places(variant.size):
        yield f"White's stays on {_where(variant, piece.white_region)}."
    yield f"Before its rank {piece.sidesteps_from} it keeps to its file." * (
        piece.sidesteps_from > 1
    )
    yield "It neither hops over its own kind nor captures it." * piece.shuns_own_kind
    yield teaching.CASTLING.strip() * (castles and piece.letter == variant.sides[0].castler)
