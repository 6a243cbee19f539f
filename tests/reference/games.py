"""The reference for a game's spec, and what can be done with any of them."""

from tests.reference.eeex import Eeex
from tests.reference.jurassic import CHANGED, CHANGED_SPEC, PUBLISHED, Jurassic
from tests.reference.orthodox import Chess


def reference(spec):
    name, *mutators = spec.split("+")
    if name.startswith("jurassic"):
        return Jurassic("leap=true" in name, CHANGED if name == CHANGED_SPEC else PUBLISHED)
    return Chess(mutators) if name == "chess" else Eeex(name == "eeex-fixed", mutators)


def names(rules, moves):
    return sorted(map(rules.name, moves))


def replay(rules, start, moves):
    """The position and the result after moves given as text."""
    position, seen = rules.parse(start), []
    for text in moves:
        assert rules.result(position, seen) is None
        seen.append(rules.identity(position))
        (move,) = (move for move in rules.moves(position) if rules.name(move) == text)
        position = rules.play(position, move)
    return rules.write(position), rules.result(position, seen)
