"""A variant's pieces as the table that kernels read, and what their moves make them worth."""

from functools import cache

import numpy as np

from jurassic.goals import RESULTS, TIE_BREAKS
from jurassic.record import TILE
from jurassic.variant import Variant
from search.evaluation.linear import CROWDING, SCORE_PER_MOVE
from search.game.board import ORTHOGONAL, ray
from search.game.codes import DRAW, LOSS, PIECE_SHIFT, WIN
from search.kernel.bits import bitboard
from search.kernel.picking import LANES, possible_moves
from search.pieces.regions import ANY, is_lopsided
from search.pieces.routes import expected_moves, expected_reach, routes_from, routes_to
from search.pieces.table import SLOTS, new_table, table_type

MOST_ORDERING_VALUE = 1200  # a chain of seven such victims is still under ROYAL_GAIN
NEAR_GOAL = 2  # a king's moves
_BY_SIDE = ("goal_zone", "near_goal", "goal_kinds", "generals_run", "repeated")
_SWITCHES = ("goal_count", "goal_blocked", "goal_safe", "goal_reply", "repetitions")

TABLE = table_type(
    [
        ("homes", "i8", (2,)),  # each side's first rank
        ("menace", "i8", (2, 64)),  # from where any piece of a side could ever strike a square
        ("armoured", "i8"),  # these three have a bit for each kind
        ("breaking", "i8"),
        ("chaining", "i8"),
        ("after_wound", "u1", (16,)),
        # By `first_entry`: all that a piece could reach, if that is few enough, and those moves.
        ("reachable", "i8", (2 * SLOTS * 64,)),
        ("possible", "i4", (2 * SLOTS * 64 * LANES,)),
        *((name, "i8", (2,)) for name in _BY_SIDE),
        *((name, "i8") for name in (*_SWITCHES, "ply_limit", "tie_break", "colour_matters")),
    ]
)

JUMPS_FROM = [
    [path for step in ORTHOGONAL if len(path := ray(square, *step, 2)) == 2] for square in range(64)
]
"""For each square of the full board: each square that could be jumped, with its landing."""


@cache
def moves_by_square(variant: Variant) -> np.ndarray:
    """The moves that each kind can expect on each square."""
    board = set(variant.size.squares)
    jumps = np.array([sum(landing in board for _, landing in paths) for paths in JUMPS_FROM])
    rows = []
    for piece, moves in zip(variant.pieces, variant.moves, strict=True):
        quiet, captures = expected_reach(moves, variant.size)
        # Any quiet move may bring a chain to bear, so there each counts in full.
        chaining = (quiet + jumps * CROWDING) * (1 - CROWDING) + captures * CROWDING / 2
        rows.append(chaining if piece.chains else expected_moves(moves, variant.size))
    return np.array(rows)


def move_values(variant: Variant) -> np.ndarray:
    """Each kind's worth by its moves alone."""
    return np.rint(SCORE_PER_MOVE * np.nanmean(moves_by_square(variant), axis=1))


@cache
def table_of(variant: Variant) -> np.ndarray:
    size, pieces = variant.size, variant.pieces
    table = new_table(TABLE, variant.moves, size)
    # Even half of a gain must be above zero, or the move would count as quiet.
    table["values"][0, : len(pieces)] = move_values(variant).clip(2, MOST_ORDERING_VALUE)
    ranks = 0, size.ranks - 1
    table["homes"] = [bitboard(s for s in size.squares if s // 8 == rank) for rank in ranks]
    traits = {"armoured": "armour", "breaking": "breaks_armour", "chaining": "chains"}
    for field, trait in traits.items():
        table[field] = bitboard(kind for kind, piece in enumerate(pieces) if getattr(piece, trait))
    table["after_wound"][0, : len(pieces)] = [variant.letters.index(p.armour) for p in pieces]
    for side in (0, 1):
        arriving = routes_to(routes_from(frozenset().union(*variant.moves), size, side))
        table["menace"][0, side] = [
            bitboard(route.end for route in routes if route.captures)
            | bitboard(beside for step in ORTHOGONAL for beside in ray(square, *step, 1))
            for square, routes in enumerate(arriving)
        ]
    _fill_possible(table, variant)
    _fill_goals(table, variant)
    return table


def _fill_goals(table: np.ndarray, variant: Variant) -> None:
    goals = variant.goals
    for name in _SWITCHES:
        table[name] = getattr(goals, name)
    table["ply_limit"] = 2 * goals.move_limit or 2**30
    table["tie_break"] = TIE_BREAKS.index(goals.tie_break)
    table["colour_matters"] = goals.colour_matters(variant.size)
    if any(is_lopsided(zone, variant.size) for zone in goals.goal_zone):
        table["mirror_on"] = 0  # a network must tell left from right
    verdict = RESULTS.index(goals.repeated)
    black = (DRAW, LOSS, WIN) if goals.repeated_is_white else (DRAW, WIN, LOSS)
    table["repeated"] = (DRAW, WIN, LOSS)[verdict], black[verdict]
    for side, piece in enumerate(goals.goal_piece):
        steps = goals.steps(side, variant.size)
        kinds = (kind for kind, letter in enumerate(variant.letters) if piece in (letter, ANY))
        table["goal_zone"][0, side] = bitboard(np.flatnonzero(steps == 0).tolist())
        table["near_goal"][0, side] = bitboard(np.flatnonzero(steps <= NEAR_GOAL).tolist())
        table["goal_kinds"][0, side], table["generals_run"][0, side] = (
            bitboard(kinds),
            piece == TILE,
        )


def _fill_possible(table: np.ndarray, variant: Variant) -> None:
    reachable = table["reachable"].reshape(2, SLOTS, 64)
    possible = table["possible"].reshape(2, SLOTS, 64, LANES)
    for side, kind in np.ndindex(1 + table["sided"].item(), len(variant.moves)):
        for square, routes in enumerate(routes_from(variant.moves[kind], variant.size, side)):
            if len(ends := {route.end for route in routes}) <= LANES:
                reachable[side, kind, square] = reach = bitboard(ends)
                possible[side, kind, square] = possible_moves(
                    reach, square | kind << PIECE_SHIFT, 1
                )
