"""EEEX's own views of a position: the line, and the deck of cards."""

from eeex.notation.line import FIRE, KINDS, NAMES, cells_of
from eeex.notation.setup import Setup


def draw_line(setup: Setup) -> str:
    """The 72 cells above a ruler."""
    cells = cells_of(setup)
    ruler = "".join(f"{cell:<9}" for cell in range(0, len(cells), 9))
    return f"{cells}\n{ruler.rstrip()}"


def card_name(letter: str) -> str:
    if letter in (".", FIRE):
        return "Fire" if letter == FIRE else "(blank)"
    return f"{NAMES[KINDS[letter.upper()]]}, {'lower' if letter.islower() else 'upper'}case"


def draw_deck(setup: Setup) -> str:
    """One card a row, from the top card, which is the last Fire, down to cell 0."""
    cards = list(enumerate(cells_of(setup)))
    return "\n".join(f"{cell:>2}  {letter}  {card_name(letter)}" for cell, letter in cards[::-1])
