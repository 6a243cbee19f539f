"""The record that holds a position of Jurassic Chess, and its constants."""

from typing import Any

from search.game.codes import EXTRA_SHIFT, HOUSE_DRAWS

LETTERS = "PSTUVW"  # of the published kinds, which every game has. Added ones follow
PILE = "PPSSTTUUVVVV"
TILE = "G"
TILE_SLOT = 0  # in a hand. Each kind's slot is its number plus 1
ARMY_SIZE, MAX_ARMY = 6, 8
NOBODY = 2


def fields(kinds: int) -> list[Any]:
    return [
        ("colour", "i8", (2,)),
        ("kind", "i8", (kinds,)),
        ("generals", "i8"),
        ("table", "i8"),  # the address of the game's table of pieces
        ("hand", "u1", (2, kinds + 1)),
        ("in_hands", "u1"),  # all that both hands hold. The battle begins at 0
        ("breaker", "u1"),  # the side whose general breaks armour, or NOBODY
    ]


# A placing or naming has PLACES, its slot as its detail, and its square as both squares. A chain
# has JUMPS, the square on which it ends, and as its detail a bit for each victim, counting the
# enemies from a1 up. So two chains that leave the same position are the same integer.
PLACES = 2 << EXTRA_SHIFT
JUMPS = 1 << EXTRA_SHIFT

REASONS = (*HOUSE_DRAWS, "general killed", "army destroyed", "no move", "goal reached")
