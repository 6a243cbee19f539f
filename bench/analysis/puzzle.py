"""What makes a position a puzzle: one winning move at each of the solver's turns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from search.alphabeta.bot import AlphaBeta, Limits
from search.definition import definition_of
from search.game.base import Game
from search.game.codes import WIN_SCORE
from search.game.state import State
from search.solver.proof import forced_lengths
from search.study.subject import Step, steps_of

SHORTEST = 3  # plies
SCOUTING_NODES = {2: 400, 3: 1000, 4: 5000}  # by the moves of a puzzle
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
        self._plies, self._scouting_nodes = 2 * moves - 1, SCOUTING_NODES[moves]
        # Where taking a mated king is a formality, the proofs stop at the mate.
        self._lengths = partial(forced_lengths, mate_ends=bool(self._subject.formal_plies))

    def puzzle(self, state: State) -> Puzzle | None:
        if state.outcome or self._subject.is_setting_up(state):
            return None
        wins = self._lengths(state, self._plies)
        if len(wins) != 1 or (length := min(wins.values())) < SHORTEST:
            return None
        start = state.game.parse(state.position)  # a solver is not told what came before
        solution = self._solution(start, length)
        if solution is None:
            return None
        themes = dict.fromkeys(self._themes(list(steps_of(start, solution))))
        return Puzzle(start.position, solution, len(solution), tuple(themes))

    def is_promising(self, state: State) -> bool:
        """Whether a quick search sees a win of about the right length. It misses some."""
        score = self._search(state, Limits(nodes=self._scouting_nodes))
        return (
            SHORTEST <= WIN_SCORE - score <= self._plies + self._subject.formal_plies + SLOWER_PLIES
        )

    def _solution(self, state: State, length: int) -> tuple[str, ...] | None:
        """The cheapest tests come first."""
        wins = self._lengths(state, length)
        if len(wins) != 1:
            return None
        ((move, length),) = wins.items()
        if length >= SHORTEST and self._has_another_win(state, move):
            return None
        rest = self._defence(state.play(move), length - 1)
        if rest is None or len(self._lengths(state, length + SLOWER_PLIES)) != 1:
            return None
        return (move, *rest)

    def _defence(self, state: State, length: int) -> tuple[str, ...] | None:
        """The first of the longest defences against which the solver has only one way."""
        if state.outcome:
            return ()
        if not length:  # it is mated, and any move loses the king
            takings = ((reply, forced_lengths(state.play(reply), 1)) for reply in state.moves)
            return next(((reply, *found) for reply, found in takings if len(found) == 1), None)
        for reply, left in self._lengths(state, length, losing=True).items():
            if left == length:
                answered = state.play(reply)
                rest = () if answered.outcome else self._solution(answered, length - 1)
                if rest is not None:
                    return (reply, *rest)
        return None

    def _has_another_win(self, state: State, move: str) -> bool:
        others = [other for other in state.safe_moves if other != move]
        limits = Limits(nodes=CHECKING_NODES, moves=others)
        return bool(others) and self._search(state, limits) >= WINNING_SCORE

    def _search(self, state: State, limits: Limits) -> int:
        self._bot.prepare(state.game)
        self._bot.new_game()
        return self._bot.search(state, limits).score or 0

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
