"""Positions as text."""

import re
from dataclasses import dataclass

import numpy as np

from jurassic.record import ARMY_SIZE, HAND_LETTERS, LETTERS, NOBODY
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


def read(text: str) -> Setup:
    fields = text.split()
    if len(fields) < 3:
        raise InputError(f"a position has 5 fields, and {quoted(text)} has {len(fields)}")
    match = re.fullmatch(r"([^\[\]]*)(?:\[([^\[\]]*)\])?", fields[0])
    if not match:
        raise InputError("the hands go in one pair of brackets, after the board")
    held = match[2] or ""
    for letter in held:
        if letter not in HAND_LETTERS + HAND_LETTERS.lower():
            raise InputError(f"a hand holds {letter!r}, which is none of {HAND_LETTERS}")
    white, black = ("".join(filter(case, held)).upper() for case in (str.isupper, str.islower))
    if fields[2].lower() not in list(_BREAKERS):
        raise InputError(f"armour break is {quoted(fields[2])}, not -, w or b")
    board, breaker = read_ranks(match[1], LETTERS, GENERAL), _BREAKERS.index(fields[2].lower())
    return Setup(board, (white, black), read_side(fields[1]), breaker, *read_counters(fields[3:]))


def validate(setup: Setup) -> None:
    placing, beaten = any(setup.hands), []
    for side, name in enumerate(SIDE_NAMES):
        army, hand = setup.army(side), setup.hands[side]
        size = len(army) + len(hand.replace("G", ""))
        generals = sum(GENERAL in token for token in army.values()) + hand.count("G")
        if size > ARMY_SIZE:
            raise InputError(f"{name} has {size} pieces, and an army has at most {ARMY_SIZE}")
        if generals > 1:
            raise InputError(f"{name} has {generals} generals, the tile in hand included")
        if hand and "G" not in hand:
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


def write(setup: Setup) -> str:
    held = setup.hands[0] + setup.hands[1].lower()
    board = write_ranks(setup.board) + (f"[{held}]" if held else "")
    return f"{board} {'wb'[setup.side]} {_BREAKERS[setup.breaker]} {setup.clock} {setup.number}"


def draw(setup: Setup) -> str:
    notes = [
        f"{name} holds {hand}" for name, hand in zip(SIDE_NAMES, setup.hands, strict=True) if hand
    ]
    if setup.breaker != NOBODY:
        notes.append(f"{SIDE_NAMES[setup.breaker]}'s general breaks armour")
    return "\n".join([diagram(setup.board), *notes])


def pack(setup: Setup, dtype: np.dtype, leap: bool) -> Packed:
    tokens = setup.board.items()
    packed = np.zeros(1, dtype)
    packed["colour"] = [bitboard(setup.army(side)) for side in (0, 1)]
    packed["kind"] = [bitboard(s for s, t in tokens if t[0].upper() == k) for k in LETTERS]
    packed["generals"] = bitboard(square for square, token in tokens if GENERAL in token)
    packed["hand"] = [[hand.count(letter) for letter in HAND_LETTERS] for hand in setup.hands]
    packed["in_hands"], packed["leap"] = sum(map(len, setup.hands)), leap
    for field in ("side", "breaker", "clock", "number"):
        packed[field] = getattr(setup, field)
    return packed


def unpack(packed: Packed) -> Setup:
    record = dict(zip(packed.dtype.names or (), packed.item(), strict=True))
    black, generals = int(record["colour"][1]), record["generals"]
    board = {
        square: (letter.lower() if black >> square & 1 else letter)
        + GENERAL * (generals >> square & 1)
        for letter, squares in zip(LETTERS, record["kind"].tolist(), strict=True)
        for square in squares_of(squares)
    }
    first, second = (
        "".join(map(str.__mul__, HAND_LETTERS, hand)) for hand in record["hand"].tolist()
    )
    counters = record["clock"], record["number"]
    return Setup(board, (first, second), record["side"], record["breaker"], *counters)
