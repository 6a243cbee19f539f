"""The encoding of `jurassic`, and its deal as draws from the pile."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

from jurassic.draft import other_army
from jurassic.game import Jurassic
from jurassic.kernels.coding import CODER, ENDS
from jurassic.moves import slot_of
from search.encoding.base import Encoding
from search.encoding.steps import KNIGHT_STEPS, rides, step_actions, with_steps_of
from search.game.board import SIDE_NAMES
from search.game.state import State
from search.inputs.errors import InputError

_OWNERS = ("own", "opposing")


class JurassicEncoding(Encoding):
    game: Jurassic

    def __init__(self, game: Jurassic) -> None:
        variant = game.variant

        def most(letters: list[str]) -> int:
            """How many of these kinds one army can have."""
            drafted = min(sum(map(variant.pile.count, letters)), len(variant.pile) // 2)
            return drafted + sum(map(variant.given.count, letters))

        names = [piece.name for piece in variant.pieces]
        # The names are keys, and two pieces may share one.
        names = names if len(set(names)) == len(names) else list(variant.letters)
        boards = [f"{owner} {name}" for owner in _OWNERS for name in (*names, "general")]
        held = {f"{names[variant.letters.index(k)]} in hand": most([k]) for k in variant.held[:-1]}
        held |= {"general to name": 1, "armour break": 1}
        levels = {f"{owner} {name}": held[name] for owner in _OWNERS for name in held}
        steps = with_steps_of((*rides(2), *KNIGHT_STEPS), variant.moves)
        slots = [slot_of(variant, letter) for letter in variant.held]
        self._chaining = [
            letter
            for letter in variant.letters
            if any(variant[turned].chains for turned in variant.wounded(letter))
        ]
        self._most_chaining = most(self._chaining)
        chain_actions = (self._most_chaining << variant.army_size) * ENDS
        super().__init__(game, CODER, boards, levels, len(steps) + len(slots), chain_actions)
        coder = self._coder
        coder[["held", "army", "first_chain"]] = (
            len(slots),
            variant.army_size,
            64 * self.move_planes,
        )
        coder["slots"][0, : len(slots)] = slots
        coder["placing_actions"][0, slots] = range(64 * len(steps), 64 * self.move_planes, 64)
        coder["step_actions"] = step_actions(steps)

    def chances(self, drawn: str) -> Mapping[str, float]:
        # A blind draft gives White any half of the pile with equal chance.
        pile = self.game.variant.pile
        done = self.game.army is not None or 2 * len(drawn) == len(pile)
        return {} if done else _odds("".join(sorted(drawn)), pile)

    def dealt(self, drawn: str) -> str:
        return _start(self.game, self.game.army or "".join(sorted(drawn)))

    def check(self, state: State) -> None:
        super().check(state)
        packed, letters = state.packed, self.game.variant.letters
        for side, name in enumerate(SIDE_NAMES):
            own = packed["colour"].item(side) % 2**64
            count = sum(
                (packed["kind"].item(kind) & own).bit_count()
                + packed["hand"].item(0, side, kind + 1)
                for kind in map(letters.index, self._chaining)
            )
            if count > self._most_chaining:
                raise InputError(
                    f"{name} has more pieces that chain than the {self._most_chaining} of any "
                    f"army, and there are no actions for their chains: {state.position}"
                )


@cache
def _odds(drawn: str, pile: str) -> dict[str, float]:
    left = other_army(drawn, pile)
    return {letter: count / len(left) for letter, count in Counter(left).items()}


@cache
def _start(game: Jurassic, army: str) -> str:
    return game.dealt(army)
