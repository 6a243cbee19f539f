"""How a variant's pieces look: as the chess piece that they are most like, or as what they are."""

from eeex.shapes import CHESS
from fairy.variant import PAWN_MOVES
from search.display import ink
from search.display.ink import ORANGE, Shape
from search.pieces.betza import read_betza

_CANNON = Shape(
    "M14 58l58-36 4-6 12 19-7 1-22 18a19 19 0 1 1-33 16l-3 2q-13-2-9-14z",
    "M44 55a12 12 0 1 0 .1 0M44 55v24M32 67h24",
)
_ELEPHANT = Shape(
    "M12 72c0-14-2-24 2-34 5-14 22-17 32-10 22-6 42 2 42 24v32H74V70H56v14H42V62"
    "c-6 0-11-2-16-7-3 8-3 16 0 25H14z",
    "M45 33c9 8 8 20-4 24M27 41h.1M27 56l8 9",
)
_SHIELD = Shape(
    "M50 14q14 10 29 9c2 30-6 52-29 65C27 75 19 53 21 23q15 1 29-9z", "M36 36l28 28M64 36 36 64"
)
_LANCE = Shape(
    "M50 8c11 13 16 24 8 36h9v7H55v27l13 8H32l13-8V51H33v-7h9c-8-12-3-23 8-36z", "M50 22v18"
)
_SUN = Shape(
    "M50 12l8 17 18-7-6 19 18 9-18 9 6 19-18-7-8 17-8-17-18 7 6-19-18-9 18-9-6-19 18 7z",
    "M50 37a13 13 0 1 0 .1 0",
)
_MOON = Shape("M62 14a37 37 0 1 0 20 55A30 30 0 0 1 62 14z")

_BY_MOVES = {
    **{PAWN_MOVES: CHESS["P"], "fW": CHESS["P"], "fsW": CHESS["P"]},
    **{"N": CHESS["N"], "nN": CHESS["N"], "fN": CHESS["N"]},
    **{letter: CHESS[letter] for letter in "BRQ"},
    **dict.fromkeys(("A", "nA", "FA"), _ELEPHANT),
    **{"mRcpR": _CANNON, "F": _SHIELD, "fR": _LANCE, "WfF": _SUN, "FfW": _MOON},
}
# A piece of chess with further moves is that piece with a mark, and its letter.
_STRONGER = {"RF": "R", "RN": "R", "BW": "B", "BN": "B", "QN": "Q"}
_STAR = ink.silhouette(Shape("M18 4l4 10 11 1-8 7 2 11-9-6-9 6 2-11-8-7 11-1z", colour=ORANGE), 0)
_SHAPES = {read_betza(moves): shape for moves, shape in _BY_MOVES.items()}
_MARKED = {read_betza(moves): CHESS[letter] for moves, letter in _STRONGER.items()}


def figure(letter: str, betza: str, side: int, is_king: bool) -> str:
    """The letter is shown unless it is that of the piece of chess that is drawn."""
    moves = read_betza(betza)
    shape = CHESS["K"] if is_king else _SHAPES.get(moves) or _MARKED.get(moves)
    if shape is None:
        return ink.token(letter, side)
    is_marked = moves in _MARKED
    badge = ink.badge(letter, side) * (is_marked or CHESS.get(letter) != shape)
    return ink.silhouette(shape, side) + _STAR * is_marked + badge
