"""The SVG that everything is drawn with. A square, and so a piece, is 100 units wide.

Nothing here has an id or a class, so any number of drawings can share a page.
"""

import math
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from search.game.board import FILE_LETTERS, FULL, Size

SQUARE = 100
FONT = 'font-family="system-ui,Arial,sans-serif" font-weight="700" text-anchor="middle"'
OUTLINE = "#15181d"
SIDE_COLOURS = ("#ffffff", "#343a44")
LIGHT, DARK, COORDINATES = "#ebe6d9", "#a3b1bd", "#3f4a55"
# From the palette of Okabe and Ito, whose colours stay apart under colour blindness.
BLUE, VERMILION, GREEN, PURPLE = "#0072b2", "#d55e00", "#009e73", "#cc79a7"
ORANGE, SKY, YELLOW = "#e69f00", "#56b4e9", "#f0e442"


class Shape(NamedTuple):
    """SVG path data: a filled outline, and lines on it. A `colour` replaces the side's."""

    body: str
    lines: str = ""
    colour: str | None = None


def silhouette(shape: Shape, side: int) -> str:
    contrast = OUTLINE if shape.colour or not side else SIDE_COLOURS[0]
    lines = f'<path d="{shape.lines}" fill="none" stroke="{contrast}"/>' if shape.lines else ""
    return (
        f'<g stroke="{OUTLINE}" stroke-width="3" stroke-linejoin="round" stroke-linecap="round">'
        f'<path d="{shape.body}" fill="{shape.colour or SIDE_COLOURS[side]}"/>{lines}</g>'
    )


def token(letter: str, side: int, x: int = 50, y: int = 50, radius: int = 36) -> str:
    """A disc with a letter."""
    return (
        f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{SIDE_COLOURS[side]}" stroke="{OUTLINE}" '
        f'stroke-width="2"/><text x="{x}" y="{y + radius * 0.5:g}" font-size="{radius * 1.4:g}" '
        f'fill="{SIDE_COLOURS[0] if side else OUTLINE}" {FONT}>{escape(letter)}</text>'
    )


def badge(letter: str, side: int) -> str:
    """A piece's letter, in its corner."""
    return token(letter, side, 84, 84, 14)


def corner(square: int, size: Size) -> tuple[int, int]:
    """A square's top left, with White at the bottom. Any board's bottom left is at 0, 800."""
    file, rank = size.place(square)
    return file * SQUARE, (7 - rank) * SQUARE


def squares(size: Size = FULL) -> str:
    dark = (corner(square, size) for square in size.squares if sum(size.place(square)) % 2 == 0)
    path = "".join(f"M{x} {y}h100v100h-100z" for x, y in dark)
    whole = f"M0 800h{SQUARE * size.files}v{-SQUARE * size.ranks}H0z"
    return f'<path d="{whole}" fill="{LIGHT}"/><path d="{path}" fill="{DARK}"/>'


def coordinates(flipped: bool = False, size: Size = FULL) -> str:
    """Files below the board and ranks to its left, in a margin of 30 units."""
    step = -1 if flipped else 1
    letters, digits = FILE_LETTERS[: size.files][::step], range(1, size.ranks + 1)[::step]
    files = (f'<text x="{100 * i + 50}" y="824">{f}</text>' for i, f in enumerate(letters))
    ranks = (f'<text x="-16" y="{758 - 100 * i}">{r}</text>' for i, r in enumerate(digits))
    return f'<g font-size="22" fill="#6b7580" {FONT}>{"".join((*files, *ranks))}</g>'


def square_label(text: str) -> str:
    return f'<text x="14" y="18" font-size="16" fill="{COORDINATES}" {FONT}>{escape(text)}</text>'


def arrow(path: Sequence[int], size: Size, colour: str = BLUE, dashed: bool = False) -> str:
    """An arrow through squares, with a dot on each landing. One square alone gets a frame."""
    points = [(x + 50, y + 50) for x, y in (corner(square, size) for square in path)]
    if not points:
        return ""
    pen = f'fill="none" stroke="{escape(colour)}"' + ' stroke-dasharray="22 9"' * dashed
    x, y = points[-1]
    if len(set(points)) == 1:
        return f'<path d="M{x - 46} {y - 46}h92v92h-92z" stroke-width="8" {pen}/>'
    start, neck = _near(points[0], points[1], 22), _near(points[-1], points[-2], 46)
    shaft = " ".join([start, *(f"{x} {y}" for x, y in points[1:-1]), neck])
    head = " ".join(_near(points[-1], points[-2], *way) for way in ((14, 0), (48, 21), (48, -21)))
    dots = "".join(f'<circle cx="{x}" cy="{y}" r="15"/>' for x, y in points[1:-1])
    return (
        f'<g opacity=".85" fill="{escape(colour)}">'
        f'<path d="M{shaft}" stroke-width="13" {pen}/><path d="M{head}z"/>{dots}</g>'
    )


def _near(point: tuple[int, int], other: tuple[int, int], along: int, aside: int = 0) -> str:
    """The place that is some way from a point towards another, and some way to one side."""
    angle = math.atan2(other[1] - point[1], other[0] - point[0])
    cos, sin = math.cos(angle), math.sin(angle)
    return f"{point[0] + along * cos - aside * sin:.0f} {point[1] + along * sin + aside * cos:.0f}"
