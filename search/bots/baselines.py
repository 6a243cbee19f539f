"""The bots that others are measured against."""

import random
from collections.abc import Mapping
from typing import Self

import numpy as np

from search.bots.base import WIN_SCORE, Bot, Choice, Clock, require_turn
from search.bots.engine import Engine
from search.compiler.jit import Array, kernel
from search.evaluation.evaluator import static_score
from search.game import rules
from search.game.base import Game
from search.game.codes import DOOMED, LOSS, MAX_MOVES, ONGOING, VERDICT, WIN
from search.game.judge import ending, sensible_moves
from search.game.state import State
from search.inputs.settings import boolean, read_settings
from search.kernel.memory import clone


class RandomBot(Bot):
    """Plays any legal move with equal chance. With `safe`, any safe move if there is one."""

    name = "random"

    def __init__(self, safe: bool = False) -> None:
        self._safe = safe
        self._rng = random.Random(0)

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> Self:
        return cls(**read_settings("random", settings, {"safe": boolean, "name": str}))

    def prepare(self, game: Game) -> None:
        game.start().move_codes(self._safe)

    def new_game(self, seed: int = 0) -> None:
        self._rng.seed(seed)

    def think(self, state: State, clock: Clock | None = None) -> Choice:
        require_turn(state)
        moves = state.move_codes(self._safe)
        if not len(moves):
            moves = state.move_codes(False)
        move = moves.item(self._rng.randrange(len(moves)))
        return Choice(state.game.write_move(state.packed, move))


class GreedyBot(Engine):
    """Plays the safe move after which the evaluation is best, and breaks ties at random."""

    kind = "greedy"

    def _set_up(self, game: Game) -> None:
        self._evaluator = self._evaluation.evaluator()
        self._moves, self._scores = np.empty((2, MAX_MOVES), np.int32)
        _score_moves(game.start().packed, self._evaluator, self._moves, self._scores)

    def _evaluators(self) -> list[np.ndarray]:
        return [self._evaluator]

    def _forget(self) -> None:
        self._rng = random.Random(self._seed)

    def think(self, state: State, clock: Clock | None = None) -> Choice:
        require_turn(state)
        self.prepare(state.game)
        count = _score_moves(state.packed, self._evaluator, self._moves, self._scores)
        scores = self._scores[:count]
        best = int(scores.max())
        move = self._rng.choice(self._moves[:count][scores == best].tolist())
        return Choice(state.game.write_move(state.packed, move), best, 1, count)


@kernel
def _score_moves(packed: Array, evaluator: Array, moves: Array, scores: Array) -> int:
    count = sensible_moves(packed[0], moves, 0)
    for index in range(count):
        after = clone(packed[0])
        rules.play(after, moves[index])
        verdict = ending(after, 0) & VERDICT
        if verdict == ONGOING:
            doomed = not rules.count_safe(after) and rules.stuck(after) == DOOMED
            scores[index] = WIN_SCORE - 3 if doomed else -static_score(evaluator[0], after, 0, 0)
        else:
            scores[index] = (WIN_SCORE - 1) * ((verdict == LOSS) - (verdict == WIN))
    return count
