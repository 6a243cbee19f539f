"""The `asif` bot, which plans by the rules of another game than the one that it plays."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from bench.games import make_game
from search.alphabeta.bot import AlphaBeta
from search.bots.base import Choice, Clock, require_turn
from search.evaluation.network import Network
from search.game.base import Game
from search.game.state import State
from search.inputs.errors import InputError
from search.inputs.settings import Reader


class AsIf(AlphaBeta):
    """Alpha-beta that searches each position as one of the game `rules`, with the same mutators.

    It is told which of its moves are really safe, so what it loses it loses by planning alone.
    """

    kind = "asif"
    readers: ClassVar[Mapping[str, Reader]] = {"rules": str, **AlphaBeta.readers}

    def __init__(self, rules: str | None = None, **settings: Any) -> None:
        super().__init__(**settings)
        self._rules = rules and make_game(rules).spec
        self._planner = AlphaBeta(**settings)

    def borrow_weights(self, lender: Game) -> None:
        super().borrow_weights(lender)
        self._planner.borrow_weights(lender)

    def borrow_network(self, network: Network) -> None:
        super().borrow_network(network)
        self._planner.borrow_network(network)

    def check(self, game: Game) -> None:
        believed = self._believed(game)
        start = game.start_position(0)
        alike = believed.dtype == game.dtype or believed.family == game.family
        if not alike or not _reads(believed, start):
            raise InputError(f"asif cannot plan {game.spec} as {believed.spec}: notations differ")
        self._planner.check(believed)

    def prepare(self, game: Game) -> None:
        self.check(game)
        self._planner.prepare(self._believed(game))
        super().prepare(game)

    def new_game(self, seed: int = 0) -> None:
        self._planner.new_game(seed)
        super().new_game(seed)

    def think(self, state: State, clock: Clock | None = None) -> Choice:
        require_turn(state)
        if state.game is not self._game:
            self.prepare(state.game)
        seen, safe = _under(self._believed(state.game), state), state.safe_moves
        both = [move for move in seen.safe_moves if move in safe]
        if not both:  # the believed rules have no answer here
            return super().think(state, clock)
        choice = self._planner.think(seen, clock)
        if choice.move in safe:
            return choice
        limits = replace(self._limits, seconds=self._allot(clock), moves=both)
        self._planner.stop(False)
        return self._planner.search(seen, limits)

    def line(self, state: State, best: str) -> tuple[str, ...]:
        return (best,)

    def _believed(self, game: Game) -> Game:
        return (
            make_game("+".join([self._rules, *game.spec.split("+")[1:]])) if self._rules else game
        )


def _reads(game: Game, position: str) -> bool:
    try:
        return game.write_position(game.pack(position)) == position
    except InputError:
        return False


def _under(game: Game, state: State) -> State:
    """The same position and history, in a game with the same notation."""
    fresh = State.of(game, game.read_position(state.position, trusted=True))
    history = state.history[:-8] + fresh.history
    return State(game, fresh.packed, fresh.side, history, fresh.outcome)
