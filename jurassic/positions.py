"""Positions as text."""

import re
from dataclasses import dataclass

import numpy as np

from jurassic.geometry import table_of
from jurassic.record import NOBODY, TILE
from jurassic.variant import Variant
from search.game.base import Packed
from search.game.board import SIDE_NAMES, diagram, read_counters, read_ranks, read_side, write_ranks
from search.inputs.errors import InputError, quoted
from search.kernel.bits import bitboard, squares_of

GENERAL = "*"
_BREAKERS = "wb-"


@dataclass(frozen=True)
class Setup:
    """A position between text and record. Tokens are as written, and hands are uppercase."""

    board: dict[int, str]
    hands: tuple[str, str]
    side: int
    breaker: int = NOBODY
    clock: int = 0
    number: int = 1

    def army(self, side: int) -> dict[int, str]:
        return {s: token for s, token in self.board.items() if token[0].islower() == side}


def read(text: str, variant: Variant) -> Setup:
    fields = text.split()
    if len(fields) < 3:
        raise InputError(f"a position has 5 fields, and {quoted(text)} has {len(fields)}")
    match = re.fullmatch(r"([^\[\]]*)(?:\[([^\[\]]*)\])?", fields[0])
    if not match:
        raise InputError("the hands go in one pair of brackets, after the board")
    held = match[2] or ""
    for letter in held:
        if letter not in variant.held + variant.held.lower():
            raise InputError(f"a hand holds {letter!r}, which is none of {variant.held}")
    white, black = ("".join(filter(case, held)).upper() for case in (str.isupper, str.islower))
    if fields[2].lower() not in list(_BREAKERS):
        raise InputError(f"armour break is {quoted(fields[2])}, not -, w or b")
    board = read_ranks(match[1], variant.letters, GENERAL, variant.size)
    breaker = _BREAKERS.index(fields[2].lower())
    return Setup(board, (white, black), read_side(fields[1]), breaker, *read_counters(fields[3:]))


def validate(setup: Setup, variant: Variant) -> None:
    placing, beaten = any(setup.hands), []
    for side, name in enumerate(SIDE_NAMES):
        army, hand = setup.army(side), setup.hands[side]
        size = len(army) + len(hand.replace(TILE, ""))
        generals = sum(GENERAL in token for token in army.values()) + hand.count(TILE)
        if size > variant.army_size:
            most = variant.army_size
            raise InputError(f"{name} has {size} pieces, and an army has at most {most}")
        if generals > 1:
            raise InputError(f"{name} has {generals} generals, the tile in hand included")
        if hand and TILE not in hand:
            raise InputError(f"{name} has pieces to place, so its hand must hold the tile G too")
        beaten.append(not generals or size < 2)
    if all(beaten) or (placing and any(beaten)):
        raise InputError("a side needs a general and one more piece, unless it has just lost")
    if placing and len(setup.hands[1]) - len(setup.hands[0]) != setup.side:
        raise InputError(
            "the hands do not fit the side to move: the sides place in turn, White first"
        )
    if placing and setup.clock:
        raise InputError("plies without a kill or wound count from the start of the battle")


def write(setup: Setup, variant: Variant) -> str:
    held = setup.hands[0] + setup.hands[1].lower()
    board = write_ranks(setup.board, variant.size) + (f"[{held}]" if held else "")
    return f"{board} {'wb'[setup.side]} {_BREAKERS[setup.breaker]} {setup.clock} {setup.number}"


def draw(setup: Setup, variant: Variant) -> str:
    notes = [
        f"{name} holds {hand}" for name, hand in zip(SIDE_NAMES, setup.hands, strict=True) if hand
    ]
    if setup.breaker != NOBODY:
        notes.append(f"{SIDE_NAMES[setup.breaker]}'s general breaks armour")
    return "\n".join([diagram(setup.board, variant.size), *notes])


def pack(setup: Setup, dtype: np.dtype, variant: Variant) -> Packed:
    tokens = setup.board.items()
    packed = np.zeros(1, dtype)
    packed["colour"] = [bitboard(setup.army(side)) for side in (0, 1)]
    packed["kind"] = [bitboard(s for s, t in tokens if t[0].upper() == k) for k in variant.letters]
    packed["generals"] = bitboard(square for square, token in tokens if GENERAL in token)
    packed["hand"] = [
        [hand.count(letter) for letter in TILE + variant.letters] for hand in setup.hands
    ]
    packed["in_hands"], packed["table"] = sum(map(len, setup.hands)), table_of(variant).ctypes.data
    for field in ("side", "breaker", "clock", "number"):
        packed[field] = getattr(setup, field)
    return packed


def unpack(packed: Packed, variant: Variant) -> Setup:
    record = dict(zip(packed.dtype.names or (), packed.item(), strict=True))
    black, generals = int(record["colour"][1]), record["generals"]
    board = {
        square: (letter.lower() if black >> square & 1 else letter)
        + GENERAL * (generals >> square & 1)
        for letter, squares in zip(variant.letters, record["kind"].tolist(), strict=True)
        for square in squares_of(squares)
    }
    first, second = (
        "".join(sorted(map(str.__mul__, variant.letters, pieces))) + TILE * tiles
        for tiles, *pieces in record["hand"].tolist()
    )
    counters = record["clock"], record["number"]
    return Setup(board, (first, second), record["side"], record["breaker"], *counters)
