"""Moves as text. A chain's integer names its victims, and its text names its landings."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from jurassic.geometry import JUMPS_FROM
from jurassic.record import JUMPS, PLACES, TILE
from jurassic.variant import Variant
from search.game.base import Packed
from search.game.board import SQUARE_NAMES, SQUARES
from search.game.codes import DETAIL_SHIFT, IDENTITY, NO_MOVE, TARGET_SHIFT
from search.inputs.errors import InputError, quoted

_PLACING = re.compile("([a-z])@([a-h][1-8])")
_PATH = re.compile("(?:[a-h][1-8]){2,16}")
# From each square, the square jumped for each landing, with the landings in alphabetical order.
_JUMPS = [
    {landing: over for over, landing in sorted(paths, key=lambda path: SQUARE_NAMES[path[1]])}
    for paths in JUMPS_FROM
]


class _Chain(NamedTuple):
    path: tuple[int, ...]
    jumped: int
    move: int
    wounded: bool


class _Field:
    """What one piece's chains depend on."""

    def __init__(self, packed: Packed, start: int, variant: Variant) -> None:
        record = packed[0]
        side, colour = int(record["side"]), record["colour"].tolist()
        kinds = list(zip(variant.pieces, record["kind"].tolist(), strict=True))
        breaks = any(piece.breaks_armour and squares >> start & 1 for piece, squares in kinds) or (
            record["breaker"] == side and int(record["generals"]) >> start & 1
        )
        self.start = _Chain((start,), 0, NO_MOVE, False)
        self._enemies = colour[1 - side] % 2**64
        self._others = (colour[0] | colour[1]) & ~(1 << start)
        armoured = sum(squares for piece, squares in kinds if piece.armour)
        self._armoured = 0 if breaks else armoured & self._enemies
        self._board = variant.size.squares

    def longer(self, chain: _Chain) -> Iterator[_Chain]:
        """The chains that have one more jump, in alphabetical order."""
        start = chain.path[0]
        for landing, over in () if chain.wounded else _JUMPS[chain.path[-1]].items():
            bit = 1 << over
            free = not self._others >> landing & 1 and landing in self._board
            if free and self._others & bit & ~chain.jumped:
                details = chain.move >> DETAIL_SHIFT
                if self._enemies & bit:
                    details |= 1 << (self._enemies & bit - 1).bit_count()
                wounded = bool(self._armoured & bit)
                end = start if wounded else landing
                move = start | end << TARGET_SHIFT | details << DETAIL_SHIFT | JUMPS
                yield _Chain((*chain.path, landing), chain.jumped | bit, move, wounded)


def slot_of(variant: Variant, letter: str) -> int:
    """Where a hand counts a piece or the tile."""
    return (TILE + variant.letters).index(letter)


@lru_cache(maxsize=4096)
def _parse(text: str, slots: str) -> tuple[int, tuple[int, ...]]:
    """The move that the text is if it is no chain, and its squares if it could be one."""
    plain = text.strip().lower()
    if (placing := _PLACING.fullmatch(plain)) and placing[1].upper() in slots:
        slot, square = slots.index(placing[1].upper()), SQUARES[placing[2]]
        return PLACES | slot << DETAIL_SHIFT | square << TARGET_SHIFT | square, ()
    if not _PATH.fullmatch(plain):
        raise InputError(f"{quoted(text)} is not a move such as V@a1, a1a3 or a1c1c3")
    path = tuple(SQUARES[plain[index : index + 2]] for index in range(0, len(plain), 2))
    move = path[0] | path[1] << TARGET_SHIFT if len(path) == 2 else NO_MOVE
    return move, path if path[1] in _JUMPS[path[0]] else ()


def _begins_a_chain(packed: Packed, path: tuple[int, ...], variant: Variant) -> bool:
    kinds, colours = packed["kind"], packed["colour"]
    chaining = sum(kinds.item(kind) for kind in variant.chaining_kinds)
    jumped = _JUMPS[path[0]][path[1]]
    return chaining >> path[0] & (colours.item(0) | colours.item(1)) >> jumped & 1


def read(packed: Packed, text: str, variant: Variant) -> int:
    move, path = _parse(text, TILE + variant.letters)
    if not path or not _begins_a_chain(packed, path, variant):
        return move
    field = _Field(packed, path[0], variant)
    chain = field.start
    for landing in path[1:]:
        options = [longer for longer in field.longer(chain) if longer.path[-1] == landing]
        if not options:
            return NO_MOVE
        chain = options[0]
    return chain.move


def write(packed: Packed, move: int, variant: Variant) -> str:
    start, end = move & 63, move >> TARGET_SHIFT & 63
    if move & PLACES:
        return f"{(TILE + variant.letters)[move >> DETAIL_SHIFT & 15]}@{SQUARE_NAMES[end]}"
    if not move & JUMPS:
        return SQUARE_NAMES[start] + SQUARE_NAMES[end]
    for found, path in chains_from(packed, start, variant):
        if found == move & IDENTITY:
            return "".join(SQUARE_NAMES[square] for square in path)
    raise ValueError(f"no chain of this position is the move {move}")


def chains_from(
    packed: Packed, start: int, variant: Variant
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Every way for a piece to jump, as a move and a path: the shortest first, and by alphabet."""
    field = _Field(packed, start, variant)
    chains = [field.start]
    for chain in chains:
        yield chain.move, chain.path
        chains.extend(field.longer(chain))
