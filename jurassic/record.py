"""The record that holds a position of Jurassic Chess, and its constants."""

from search.game.codes import DETAIL_SHIFT, HOUSE_DRAWS

PTERODACTYL, SPINOSAUR, TREX, UTAHRAPTOR, VELOCIRAPTOR, WOUNDED = range(6)
TILE = 5  # in a hand, the general's tile stands where a wounded T-rex would
LETTERS = "PSTUVW"
HAND_LETTERS = "PSTUVG"
NAMES = ("Pterodactyl", "Spinosaur", "T-rex", "Utahraptor", "Velociraptor", "wounded T-rex")
PILE = "PPSSTTUUVVVV"
ARMY_SIZE = 6
NOBODY = 2

FIELDS = [
    ("colour", "i8", (2,)),
    ("kind", "i8", (6,)),
    ("generals", "i8"),
    ("hand", "u1", (2, 6)),
    ("in_hands", "u1"),  # all that both hands hold. The battle begins at 0
    ("breaker", "u1"),  # the side whose general breaks armour, or NOBODY
    ("leap", "u1"),
]

# A placing or naming has PLACES, the kind, and its square as both squares. A chain has JUMPS, the
# square on which it ends, and a bit for each victim, counting the enemies from a1 up. So two
# chains that leave the same position are the same integer.
PLACES = 1 << DETAIL_SHIFT + 7
JUMPS = 1 << DETAIL_SHIFT + 6
VICTIMS = 63

REASONS = (*HOUSE_DRAWS, "general killed", "army destroyed", "no move")
