"""The encoding of `jurassic`, and its deal as draws from the pile."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

from jurassic.draft import other_army
from jurassic.game import Jurassic
from jurassic.kernels.coding import BOARDS, CHAIN_ACTIONS, CODER, LEVELS, MOVE_PLANES, RAPTORS
from jurassic.record import ARMY_SIZE, UTAHRAPTOR
from search.encoding.base import Encoding
from search.game.board import SIDE_NAMES
from search.game.state import State
from search.inputs.errors import InputError


class JurassicEncoding(Encoding):
    game: Jurassic

    def chances(self, drawn: str) -> Mapping[str, float]:
        # A blind draft gives White any six of the pile with equal chance.
        done = self.game._army or len(drawn) == ARMY_SIZE
        return {} if done else _odds("".join(sorted(drawn)))

    def dealt(self, drawn: str) -> str:
        return _start(self.game._army or "".join(sorted(drawn)))

    def check(self, state: State) -> None:
        super().check(state)
        packed = state.packed
        raptors, colours, hands = packed["kind"].item(UTAHRAPTOR), packed["colour"], packed["hand"]
        for side, name in enumerate(SIDE_NAMES):
            count = (raptors & colours.item(side) & 2**64 - 1).bit_count()
            if count + hands.item(0, side, UTAHRAPTOR) > RAPTORS:
                raise InputError(
                    f"{name} has more Utahraptors than the pile's {RAPTORS}, and there are no "
                    f"actions for their chains: {state.position}"
                )


@cache
def _odds(drawn: str) -> dict[str, float]:
    pile = other_army(drawn)
    return {letter: count / len(pile) for letter, count in Counter(pile).items()}


@cache
def _start(army: str) -> str:
    return Jurassic(army).start_position(0)


def make(game: Jurassic) -> Encoding:
    return JurassicEncoding(game, CODER, BOARDS, LEVELS, MOVE_PLANES, CHAIN_ACTIONS)
