"""Keys that make no sense together, or that Fairy-Stockfish does not define together."""

from collections.abc import Iterable, Iterator

from fairy.families.promotion import promoting
from fairy.options import COMMON_KEYS, PIECE_KEYS, SIDED_KEYS, names_pieces
from fairy.variant import MAX_KINDS, Variant
from fairy.ways import moves_of, routes_of
from search.inputs.errors import InputError
from search.pieces.betza import GRASSHOPS, HOPS, read_betza
from search.pieces.regions import ANY, Places, places

MOST_MOVES = 3300  # in any position. A list of moves, and one of actions, has room for more
_TAKE_ANY = ("castling_partners", "goal_piece", "must_drop", "vital", "connecting")
_PAWN_LEAPS = 2  # the double step and the triple
_SPECIAL_MOVES = 150  # castling with its gates, en passant, a pass, and the leaps from gates


def check(variant: Variant) -> None:
    if not 0 < len(variant.pieces) <= MAX_KINDS:
        raise InputError(
            f"pieces: a game has 1 to {MAX_KINDS} kinds, and this has {len(variant.pieces)}. "
            "`without` takes out those of the base that it does not need."
        )
    for key, letters in _named_pieces(variant):
        if unknown := set(letters) - variant.by_letter.keys() - {ANY * (key in _TAKE_ANY)}:
            raise InputError(f"{key}: {min(unknown)} is none of {''.join(variant.by_letter)}")
    for fault in _faults(variant):
        raise InputError(fault)
    if (most := max(_most_moves(variant, side) for side in (0, 1))) > MOST_MOVES:
        raise InputError(
            f"promotions: a position could have {most:,} moves, and the limit is {MOST_MOVES:,}"
        )


def _named_pieces(variant: Variant) -> Iterator[tuple[str, str]]:
    for key in filter(names_pieces, COMMON_KEYS):
        yield key, getattr(variant, key)
    for key in filter(names_pieces, SIDED_KEYS):
        yield from ((key, getattr(side, key)) for side in variant.sides)
    for key in filter(names_pieces, PIECE_KEYS.keys() - {"alias"}):
        yield from ((f"pieces.{p.letter}.{key}", getattr(p, key)) for p in variant.pieces)


def _faults(variant: Variant) -> Iterator[str]:
    king, royals, flips = variant.king, variant.vital_are_royal, variant.flips != "none"
    chosen = {letter for side in variant.sides for letter in side.promotions}
    pawns = promoting(variant, 0) + promoting(variant, 1)
    turned = {piece.promotes_to for piece in variant.pieces} - {""}
    legs = (leg for letter in variant.by_letter for leg in moves_of(variant, letter))
    hops = any(leg.manner in (HOPS, GRASSHOPS) for leg in legs)
    pairs = {
        ("king", "explosions"): king and variant.explosions,
        ("king", "flips"): king and flips,
        ("king", "pawn"): king and king == variant.pawn,
        ("king", "truce"): king and variant.truce,
        ("king", "endless_hand"): king and variant.endless_hand,
        ("vital_are_royal", "flips"): royals and flips,
        ("vital_are_royal", "truce"): royals and variant.truce,
        ("vital_are_royal", "blast_proof"): royals and variant.blast_proof,
        ("vital_are_royal", 'vital = "*"'): royals and ANY in variant.vital,
        ("explosions", "goal_safe"): variant.explosions and variant.goal_safe,
        ("must_capture", "must_drop"): variant.must_capture and variant.must_drop,
        ("count_checks", "may_check = false"): variant.count_checks and not variant.may_check,
        ("demotion", "promotions"): variant.demotion and pawns and chosen,
        ("gates", "pieces that hop"): variant.gates == "entry" and hops,
        ("gates", "flips"): variant.gates != "none" and flips,
        ("chase", "drops"): variant.chase and variant.drops,
        ("chase", "counting"): variant.chase and variant.counting != "none",
        ("no_stranding", "petrified"): variant.no_stranding and variant.petrified,
    }
    yield from (f"{a} cannot be combined with {b}" for (a, b), met in pairs.items() if met)
    if king and king in (*chosen, *turned, *pawns, *variant.petrified):
        yield "promotions: the royal king is neither promoted to, nor promoted or petrified"
    if king and variant.by_letter[king].promotes_to:
        yield f"pieces.{king}.promotes_to: the royal king does not promote"
    if king and any(leg.manner for leg in moves_of(variant, king)):
        yield f"pieces.{king}.moves: the royal king cannot hop or be lame"
    if variant.chess_pawn and variant.chess_pawn in (*chosen, *turned):
        yield "promotions: nothing promotes to the pawn"
    if any(piece.promotes_to == piece.letter for piece in variant.pieces):
        yield "promotes_to: a piece cannot promote to its own kind"
    if variant.chase and not (variant.size.is_wide and king):
        yield "chase needs a royal king, and a board of over eight files or ranks"
    if variant.promote_in_place and not variant.chess_pawn:
        yield "promote_in_place needs the pawn of chess"
    if any(variant.kingside_file <= side.queenside_file for side in variant.sides):
        yield "kingside_file must be beyond queenside_file"
    if variant.castling_after_drops and variant.castling:
        if max(variant.kingside_file, variant.king_file) > variant.files:
            yield "castling_after_drops: king_file and kingside_file must be on the board"
        if variant.castling_rank > variant.ranks or not all(s.castler for s in variant.sides):
            yield "castling_after_drops needs a castler, and a castling_rank on the board"
    if 2 * variant.castling_rank - 1 == variant.ranks > 1 and variant.castling:
        yield "castling_rank: both sides would castle on one rank"


def _most_plain_moves(variant: Variant, side: int, forms: int, drops: int) -> int:
    """Each ends on a square that the side does not hold, which few pieces can reach."""
    squares, ways = len(variant.size.squares), _ways_in(variant, variant.by_letter)
    routes = (leaving for x in variant.by_letter for leaving in routes_of(variant, side, x))
    reach = max(len({route.end for route in leaving}) for leaving in routes)
    return max(
        forms * min((squares - free) * min(reach, free), free * ways) + free * drops
        for free in range(squares + 1)
    )


def _ways_in(variant: Variant, letters: Iterable[str]) -> int:
    """How many pieces of some kinds can move to one square: one for each direction and manner."""
    betzas = (variant.by_letter[letter].moves for letter in letters)
    legs = {leg for text in betzas for first in (False, True) for leg in read_betza(text, first)}
    return len({(leg.step, leg.manner) for leg in legs}) + _PAWN_LEAPS


def _most_moves(variant: Variant, side: int) -> int:
    """More than any position has."""
    kinds, choices = len(variant.pieces), len(variant.sides[side].promotions)
    zone, home = variant.promotion_zone(side), variant.rank(side, variant.castling_rank)
    routes = {letter: routes_of(variant, side, letter) for letter in variant.by_letter}

    def most_from(letters: Iterable[str], square: int, stops: Places) -> int:
        ends = ({variant.places[route.end] for route in routes[x][square]} for x in letters)
        return max((len(reached & stops) for reached in ends), default=0)

    def ends(letters: Iterable[str], starts: Places, stops: Places) -> int:
        squares = (square for square, place in variant.places.items() if place in starts)
        return sum(most_from(letters, square, stops) for square in squares)

    pawns, board = promoting(variant, side), places(variant.size)
    further = choices * min(ends(pawns, board, zone), len(zone & board) * _ways_in(variant, pawns))
    further += (kinds - 1) * ends(routes, home, board) if variant.gates == "entry" else 0
    turning = {piece.letter: piece.promotes_to for piece in variant.pieces if piece.promotes_to}
    both_ways = variant.demotion and any(letter in turning for letter in turning.values())
    forms = 1 + bool(turning) + both_ways  # unchanged, promoted and demoted
    drops = (kinds + len(turning) * variant.drop_promoted) * variant.drops
    in_place = 0
    if variant.promote_in_place:  # the pawns in the zone, or a last one
        reach = (max(map(len, routes[x])) + 1 for x in variant.sides[side].promotions)
        in_place = sum(reach) * max(sum(place in zone for place in variant.places.values()), 1)
    return _most_plain_moves(variant, side, forms, drops) + further + in_place + _SPECIAL_MOVES
