"""What makes a position a puzzle: one winning move at each of the solver's turns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from search.alphabeta.bot import AlphaBeta, Limits
from search.definition import definition_of
from search.game.base import Game
from search.game.state import State
from search.solver.proof import forced_lengths
from search.study.subject import Step, steps_of

SLOWER_PLIES = 2  # no other move may win even with this many more plies
WINNING_SCORE, CHECKING_NODES = 400, 20_000  # nor may a search think that another keeps a win


@dataclass(frozen=True)
class Puzzle:
    """`solution` has both sides' moves, to the end of the game. The defence is the longest."""

    position: str
    solution: tuple[str, ...]
    win_in: int
    themes: tuple[str, ...]


class Judge:
    """Finds the puzzle in a position, if it holds one of two to `moves` moves."""

    def __init__(self, game: Game, moves: int) -> None:
        self._subject, self._bot = definition_of(game).subject_for(game), AlphaBeta(hash=1)
        self._formal = self._subject.formal_plies
        self._shortest, self.plies = 3 + self._formal, 2 * moves - 1 + self._formal

    def puzzle(self, state: State) -> Puzzle | None:
        if state.outcome or self._subject.is_setting_up(state):
            return None
        wins = forced_lengths(state, self.plies)
        if len(wins) != 1 or (length := min(wins.values())) < self._shortest:
            return None
        start = state.game.parse(state.position)  # a solver is not told what came before
        solution = self._solution(start, length)
        if solution is None:
            return None
        themes = dict.fromkeys(self._themes(list(steps_of(start, solution))))
        return Puzzle(start.position, solution, len(solution), tuple(themes))

    def _solution(self, state: State, length: int) -> tuple[str, ...] | None:
        wins = forced_lengths(state, length + SLOWER_PLIES)
        if len(wins) != 1:
            return None
        ((move, length),) = wins.items()
        if length >= self._shortest and self._has_another_win(state, move):
            return None
        after = state.play(move)
        replies = {} if after.outcome else forced_lengths(after, length - 1, losing=True)
        for reply in (reply for reply, left in replies.items() if left == length - 1):
            answered = after.play(reply)
            rest = () if answered.outcome else self._solution(answered, length - 2)
            if rest is not None:
                return (move, reply, *rest)
        return (move,) if after.outcome else None

    def _has_another_win(self, state: State, move: str) -> bool:
        others = [other for other in state.safe_moves if other != move]
        if not others:
            return False
        self._bot.prepare(state.game)
        self._bot.new_game()
        found = self._bot.search(state, Limits(nodes=CHECKING_NODES, moves=others))
        return (found.score or 0) >= WINNING_SCORE

    def _themes(self, steps: list[Step]) -> Iterator[str]:
        subject, outcome = self._subject, steps[-1].after.outcome
        formal, ending = subject.ending(
            [steps[0].before, *(step.after for step in steps)][-3:],
            outcome.reason if outcome else "",
        )
        yield f"{ending} in {(len(steps) - formal + 1) // 2}"
        names = {kind.key: kind.name for kind in subject.events}
        for step in steps:
            yield from (names.get(key, key) for key in subject.events_of(step))
        played = steps[: len(steps) - formal]
        for own, reply in zip(played[::2], played[1::2], strict=False):
            before, after = (step.next_board.get(own.target) for step in (own, reply))
            if (
                before
                and before.side == own.before.side
                and (not after or after.side != before.side)
            ):
                yield "sacrifice"
