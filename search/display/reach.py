"""A piece's moves as a small diagram, with the piece in the middle of an empty board."""

import math

from search.display import ink
from search.pieces.betza import GRASSHOPS, HOPS, Leg, Moves

RADIUS = 3  # squares. No leap is longer
_MOVES = f'<circle r="24" fill="none" stroke="{ink.BLUE}" stroke-width="14"/>'
_CAPTURES = f'<path d="M-26-26 26 26M26-26-26 26" stroke="{ink.VERMILION}" stroke-width="18"/>'
_BOTH = f'<circle r="30" fill="{ink.BLUE}"/>'
_ONWARD = f'<path d="M-28-34 38 0-28 34z" fill="{ink.BLUE}"/>'


def reach_diagram(figure: str, moves: Moves) -> str:
    """A dot moves or captures, a ring only moves, and a cross only captures.

    An arrowhead goes on, and a curve jumps over a piece.
    """
    landings: dict[tuple[int, int], list[Leg]] = {}
    curves, onward = [], set()
    for leg in sorted(moves):
        files, ranks = leg.step
        fitting = RADIUS // max(abs(files), abs(ranks))
        steps = range(1, min(leg.range, fitting) + 1)
        if leg.manner in (HOPS, GRASSHOPS):
            bend = f"{100 * files + 130 * ranks} {130 * files - 100 * ranks}"
            curves.append(f"M0 0Q{bend} {200 * files} {-200 * ranks}")
            steps = steps[1:2] if leg.manner == GRASSHOPS else steps[1:]
        for count in steps:
            landings.setdefault((files * count, ranks * count), []).append(leg)
        if leg.range > fitting and leg.manner != GRASSHOPS:
            onward.add((files * fitting, ranks * fitting))
    drawn = f'<path d="{"".join(curves)}" fill="none" stroke="{ink.BLUE}" stroke-width="9"/>'
    for place, legs in landings.items():
        steps_there, takes = any(leg.moves for leg in legs), any(leg.captures for leg in legs)
        mark = _BOTH if steps_there and takes else _MOVES if steps_there else _CAPTURES
        if place in onward and mark == _BOTH:
            angle = -math.degrees(math.atan2(place[1], place[0]))
            mark = f'<g transform="rotate({angle:.0f})">{_ONWARD}</g>'
        drawn += f'<g transform="translate({100 * place[0]} {-100 * place[1]})">{mark}</g>'
    edge, across = -100 * RADIUS - 50, range(-RADIUS, RADIUS + 1)
    dark = "".join(
        f"M{100 * x - 50} {100 * y - 50}h100v100h-100z"
        for x in across
        for y in across
        if (x + y) % 2
    )
    return (
        f'<svg viewBox="{edge} {edge} {-2 * edge} {-2 * edge}" aria-hidden="true">'
        f'<path d="M{edge} {edge}H{-edge}V{-edge}H{edge}z" fill="{ink.LIGHT}"/>'
        f'<path d="{dark}" fill="{ink.DARK}" opacity=".45"/>{drawn}'
        f'<g transform="scale(1.15) translate(-50 -50)">{figure}</g></svg>'
    )
