"""Planes and actions for any variant, and Chess960's deal as one draw."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from eeex.encoding import MAX_COUNTER
from fairy.chess960 import shuffled_start
from fairy.families.promotion import promoting
from fairy.game import FairyGame
from fairy.kernels.board import mark_on, men, pieces
from fairy.notation.fen import MOST_CHECKS, MOST_COUNTED
from fairy.notation.position import WALL
from fairy.record import ACTION, DROPS, DROPS_TURNED, GATES, PASSES, PROMOTES, TURNS, TURNS_BACK
from fairy.table import table_of
from fairy.values import SHUFFLES
from fairy.variant import VACANT, Variant
from fairy.ways import moves_of, routes_of
from search.compiler.jit import Array, Record, inline
from search.encoding.base import Encoding
from search.encoding.coder import coder_type, place_as_seen
from search.encoding.steps import KNIGHT_STEPS, rides, with_steps_of
from search.game.codes import DETAIL_SHIFT
from search.kernel.bits import has, lowest, rest, wide
from search.kernel.grid import grid_squares, only_if, origin_on, rank_step, target_on
from search.kernel.lists import detail
from search.pieces.betza import Step
from search.pieces.regions import Places

_PAWN_STEPS = ((-1, 1), (0, 1), (1, 1), (0, 2))
_MOST_SHOWN = 64  # of one kind in a hand


@inline
def _describe(coder: Record, state: Record, out: Array) -> None:
    table, n = table_of(state), 0
    for view in range(2):
        for kind in range(table.kinds):
            out[n] = pieces(state, state.side ^ view, kind)
            n += has(table.used, kind)
    out[n], out[n + 1], n = state.rights, state.passant, n + 2
    if coder.has_marks:
        left = promoted = men(state)
        while left:
            promoted ^= only_if(state, lowest(left), mark_on(state, lowest(left)) == 0)
            left = rest(left)
        out[n], out[n + 1], out[n + 2], n = promoted, state.gates, state.walls, n + 3
    out[n], out[n + 1], n = state.counter[state.side], state.counter[state.side ^ 1], n + 2
    for view in range(2 if table.has_hands else 0):
        for kind in range(table.kinds):
            out[n] = min(wide(state.hand[state.side ^ view, kind]), _MOST_SHOWN)
            n += has(table.used, kind)
    out[n] = max(state.count_limit - state.count_ply, 0)  # the next plane's, without counting


@inline
def _action_of(coder: Record, state: Record, move: int) -> int:
    if move & ACTION == PASSES:
        return coder.actions - grid_squares(state)
    file, rank = place_as_seen(state, origin_on(state, move))
    to_file, to_rank = place_as_seen(state, target_on(state, move))
    plane = coder.move_planes[detail(move), to_file - file & 31, to_rank - rank & 31]
    return grid_squares(state) * plane + rank_step(state) * rank + file


_CODER = coder_type(
    Path(__file__),
    _describe,
    _action_of,
    ("has_marks", "i8"),
    ("move_planes", "i2", (256, 32, 32)),  # by a move's own bits, and its step as the mover sees it
)


def _steps(
    variant: Variant,
    letters: Iterable[str],
    side: int,
    starts: Places | None = None,
    ends: Places | None = None,
) -> set[Step]:
    """Those that a side's pieces make between some squares, as it sees them."""
    made = {
        (variant.places[start], variant.places[route.end])
        for letter in letters
        for start in variant.places
        for route in routes_of(variant, side, letter)[start]
    }
    return {
        (end[0] - start[0], (end[1] - start[1]) * (1 - 2 * side))
        for start, end in made
        if (starts is None or start in starts) and (ends is None or end in ends)
    }


def _move_planes(game: FairyGame) -> Iterator[tuple[int, Step]]:
    """Each plane's action and named kind, and its step."""
    variant, sides = game.variant, (0, 1)
    letters = [letter for letter in variant.letters if letter != VACANT]

    def planes(
        action: int, kinds: Iterable[str], usual: Iterable[Step], more: Iterable[set[Step]]
    ) -> Iterator[tuple[int, Step]]:
        steps = dict.fromkeys([*usual, *sorted(set[Step]().union(*more))])
        details = (action | max(variant.kind(letter), 0) << DETAIL_SHIFT for letter in kinds)
        return ((bits >> DETAIL_SHIFT, step) for bits in details for step in steps)

    usual = with_steps_of((*rides(7), *KNIGHT_STEPS), (moves_of(variant, x) for x in letters))
    yield from planes(0, [""], usual, (_steps(variant, letters, side) for side in sides))

    choices = [letter for side in game.unmutated.sides for letter in side.promotions]
    promoted = [
        _steps(variant, promoting(variant, s), s, ends=variant.promotion_zone(s)) for s in sides
    ]
    if variant.promote_in_place:
        promoted += [{(0, 0)}, *(_steps(variant, choices, side) for side in sides)]
    kinds = dict.fromkeys(
        [*choices, *game.unmutated.king] if choices else game.variant.sides[0].promotions
    )
    yield from planes(PROMOTES, kinds, _PAWN_STEPS * bool(variant.chess_pawn), promoted)

    turning = [piece.letter for piece in variant.pieces if piece.promotes_to]
    turned = [variant.by_letter[letter].promotes_to for letter in turning] * variant.demotion
    for action, movers in ((TURNS, turning), (TURNS_BACK, turned)):
        yield from planes(action, [""], (), (_steps(variant, movers, side) for side in sides))
    if variant.drops:
        yield from planes(DROPS, letters, [(0, 0)], ())
        yield from planes(DROPS_TURNED, turning * variant.drop_promoted, [(0, 0)], ())
    if variant.gates == "entry":
        along = [
            (files, 0) for files in range(1 - variant.size.step, variant.size.step) if files
        ]  # castling
        leaving = (
            _steps(variant, letters, s, variant.rank(s, variant.castling_rank)) for s in sides
        )
        yield from planes(GATES, [x for x in letters if x != variant.king], along, leaving)


class FairyEncoding(Encoding):
    game: FairyGame

    def __init__(self, game: FairyGame) -> None:
        variant, owners = game.variant, ("own", "opposing")
        kinds = [
            f"{who} {letter}" for who in owners for letter in variant.letters if letter != VACANT
        ]
        has_walls = variant.petrified or variant.blast_petrifies or WALL.letter in variant.start
        has_marks = bool(variant.captures_go_to_hand or variant.demotion or has_walls)
        has_marks |= variant.gates != "none"
        boards = [
            *kinds,
            "castling rights",
            "en passant",
            *["promoted", "gates", "walls"] * has_marks,
        ]
        # A user's mutator may count up as well as down.
        counts = MOST_CHECKS if variant.count_checks else max(game.settings.counter, 1)
        levels = {f"{who} counter": MAX_COUNTER if game.files else counts for who in owners}
        levels |= {f"{kind} in hand": _MOST_SHOWN for kind in kinds if variant.has_hands}
        levels |= {"plies left to count": MOST_COUNTED} if variant.counting != "none" else {}
        planes = list(_move_planes(game))
        super().__init__(game, _CODER, boards, levels, len(planes) + 1)  # the last is for a pass
        self._coder["has_marks"] = has_marks
        for plane, (bits, (files, ranks)) in enumerate(planes):
            self._coder["move_planes"][0, bits, files, ranks] = plane

    def chances(self, drawn: str) -> Mapping[str, float]:
        dealing = self.game.variant.start == str(SHUFFLES) and not drawn
        return dict.fromkeys(map(str, range(SHUFFLES)), 1 / SHUFFLES) if dealing else {}

    def dealt(self, drawn: str) -> str:
        return shuffled_start(int(drawn)) if drawn else self.game.start_position(0)
