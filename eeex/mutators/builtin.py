"""The mutators that come with rexlab. docs/rules/mutators.md states their rules."""

from eeex.kernels import layout
from eeex.kernels.attacks import DARK_SQUARES
from eeex.mutators import (
    BISHOP,
    KING,
    KNIGHT,
    NOTHING,
    QUEEN,
    Bitboard,
    Capture,
    Mutator,
    Record,
    around,
    attacks_from,
    captures,
    home,
    in_check,
    in_setup,
    inline,
    kind_on,
    lowest,
    occupied,
    pawns,
    pieces,
    popcount,
    put,
    remove,
    remove_all,
    rest,
    royals,
)
from eeex.mutators.words import kinds

FATE = "the capturer's fate"


def _remove_capturer(state: Record, capture: Capture) -> None:
    remove(state, capture.square)


def _king_would_die_capturing(state: Record, origin: int, target: int) -> bool:
    by_king = royals(state, state.side) & 1 << origin != 0
    takes_royal = royals(state, state.side ^ 1) & 1 << target != 0
    return by_king and captures(state, origin, target) and not takes_royal


def _change_side(state: Record, capture: Capture) -> None:
    kind = kind_on(state, capture.square)
    if kind != KING:
        put(state, capture.side ^ 1, kind, capture.square)


def _rebirth(state: Record, capture: Capture) -> None:
    square = home(state, capture.side ^ 1, capture.victim, capture.victim_square)
    if capture.victim != KING and square >= 0 and kind_on(state, square) == NOTHING:
        put(state, capture.side ^ 1, capture.victim, square)


def _paralysed(state: Record) -> Bitboard:
    found = 0
    for kind in range(kinds(state)):
        black = pieces(state, 1, kind)
        white = pieces(state, 0, kind) if black and kind != KING else 0
        while white:
            rivals = attacks_from(state, lowest(white)) & black
            if rivals:
                found |= rivals | 1 << lowest(white)
            white = rest(white)
    return found


def _explode(state: Record, capture: Capture) -> None:
    centre = 1 << capture.square
    remove_all(state, centre | around(centre) & ~pawns(state))


def _blast(state: Record, squares: Bitboard) -> Bitboard:
    return around(squares)


def _own_king_in_blast(state: Record, origin: int, target: int) -> bool:
    return royals(state, state.side) & around(1 << target) != 0 and captures(state, origin, target)


@inline
def _bishops_never_meet(state: Record, squares: Bitboard) -> bool:
    """Whether these are bishops, with White's all on one colour and Black's on the other."""
    dark, white = squares & DARK_SQUARES, squares & state.colour[0]
    return squares == state.kind[BISHOP] and (white == dark or white == squares ^ dark)


def _nothing_can_explode_or_mate(state: Record) -> bool:
    if pawns(state) | state.kind[QUEEN]:
        return False
    men = occupied(state) & ~state.kind[KING]
    if men & state.colour[0] and men & state.colour[1]:
        return popcount(men) == 2 and _bishops_never_meet(state, men)
    return popcount(men) <= (2 if men == state.kind[KNIGHT] else 1)


def _nothing_can_be_captured(state: Record) -> bool:
    both = state.colour[0] != 0 and state.colour[1] != 0
    return _bishops_never_meet(state, occupied(state)) and both


def _opponent_extinct(state: Record, side: int) -> bool:
    for kind in range(kinds(state)):
        if not pieces(state, side ^ 1, kind) and in_setup(state, side ^ 1, kind):
            return True
    return False


def _opposing_kinds_with_a_spare(state: Record, side: int) -> int:
    count = 1
    for kind in range(kinds(state)):
        count += rest(pieces(state, side ^ 1, kind)) != 0 and in_setup(state, side ^ 1, kind)
    return count


def _on_hill(state: Record, side: int) -> bool:
    return pieces(state, side, KING) & layout.centre(state) != 0


def _steps_to_hill(state: Record, side: int) -> int:
    steps, reached = 0, layout.centre(state)
    while steps < 4 and not pieces(state, side, KING) & reached:
        steps, reached = steps + 1, around(reached)
    return steps


def _no_checks_needed(state: Record, side: int) -> bool:
    return state.counter[side] == 0


def _checks_needed(state: Record, side: int) -> int:
    return state.counter[side]


_ALL = (
    Mutator(
        "kamikaze", on_capture=_remove_capturer, forbids=_king_would_die_capturing, decides=(FATE,)
    ),
    Mutator("rifle", capturer_moves=False, decides=(FATE,)),
    Mutator("andernach", on_capture=_change_side, decides=(FATE,)),
    Mutator("circe", on_capture=_rebirth),
    Mutator("madrasi", frozen=_paralysed),
    Mutator(
        "atomic",
        on_capture=_explode,
        blast=_blast,
        forbids=_own_king_in_blast,
        dead=_nothing_can_explode_or_mate,
        decides=(FATE,),
    ),
    Mutator(
        "extinction",
        royal=False,
        wins=_opponent_extinct,
        distance=_opposing_kinds_with_a_spare,
        decides=("what losing pieces means",),
    ),
    Mutator(
        "losing",
        royal=False,
        castling=False,
        must_capture=True,
        stalemated="wins",
        pieces_are_a_burden=True,
        dead=_nothing_can_be_captured,
        decides=("what losing pieces means", "whether a side must move"),
    ),
    Mutator("king-of-the-hill", wins=_on_hill, distance=_steps_to_hill),
    Mutator(
        "three-check",
        counter=3,
        counts=in_check,
        wins=_no_checks_needed,
        distance=_checks_needed,
        needs_check=True,
    ),
    Mutator("pass", may_pass=True, decides=("whether a side must move",)),
    Mutator("no-castling", castling=False),
    Mutator("pawn-one-square", double_step_ranks=()),
    Mutator("torpedo", double_step_ranks=(2, 3, 4, 5, 6)),
    Mutator("stalemate-wins", stalemated="loses"),
)
MUTATORS = {mutator.name: mutator for mutator in _ALL}
