"""The `alphabeta` bot."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import Any, ClassVar, TypeVar

import numpy as np

from search.alphabeta.deepening import deepen
from search.alphabeta.searcher import Searcher
from search.alphabeta.timing import TimeManager
from search.alphabeta.workspace import BUDGET, FROM_TO, MAX_DEPTH, TECHNIQUES, USE_QUIESCENCE
from search.bots.base import Choice, Clock, Line, require_turn, win_in
from search.game.base import Game
from search.game.codes import IDENTITY
from search.game.state import State
from search.inputs.errors import unknown, within
from search.inputs.settings import Reader, boolean, integer
from search.kernel.stopping import run_stoppable, stop_flag

DEFAULT_NODES = 20_000
MAX_NODES = 10**12
QUICK_NODES = 200_000  # a search this short runs on the caller's thread
ORDERING = ("killers", "history", "capture-history")  # the techniques that change no score
PORTIONS, MAX_PORTION = 64, 1024  # a thread takes its nodes in this many portions, of at most this
_FOUND = ("line", "line_length", "score", "depth")

Result = TypeVar("Result")

_NEVER = stop_flag()
_ALL_MOVES = np.empty(0, np.int32)


@dataclass(frozen=True)
class Limits:
    """When one search ends. `seconds` holds the time that it should take, and the most."""

    depth: int = MAX_DEPTH
    nodes: int = MAX_NODES
    seconds: tuple[float, float] | None = None
    moves: Collection[str] = ()
    soft_nodes: int = MAX_NODES
    """No new depth is begun past this."""


class AlphaBeta(Searcher):
    """Iterative deepening alpha-beta. docs/bots.md lists its settings."""

    kind = "alphabeta"
    readers: ClassVar[Mapping[str, Reader]] = {
        "depth": integer,
        "nodes": integer,
        "soft_nodes": integer,
        **Searcher.search_readers,
        "pruning": boolean,
        "quiescence": boolean,
        "without": lambda text: text.lower().split("/"),
    }

    def __init__(
        self,
        depth: int | None = None,
        nodes: int | None = None,
        hash: int | None = None,
        pruning: bool = True,
        quiescence: bool = True,
        without: Collection[str] = (),
        threads: int = 1,
        soft_nodes: int | None = None,
        **common: Any,
    ) -> None:
        if (depth, nodes, soft_nodes, common.get("time"), common.get("tc")) == (None,) * 5:
            nodes = DEFAULT_NODES
        self._limits = Limits(
            MAX_DEPTH if depth is None else depth,
            MAX_NODES if nodes is None else nodes,
            soft_nodes=MAX_NODES if soft_nodes is None else soft_nodes,
        )
        within("depth", self._limits.depth, 1, MAX_DEPTH)
        within("nodes", self._limits.nodes, 1, MAX_NODES)
        within("soft_nodes", self._limits.soft_nodes, 1, MAX_NODES)
        for name in without:
            if name not in TECHNIQUES:
                raise unknown("technique", name, TECHNIQUES)
        used = [name for name in (TECHNIQUES if pruning else ORDERING) if name not in without]
        techniques = sum(1 << TECHNIQUES.index(name) for name in used) | USE_QUIESCENCE * quiescence
        expected = min(self._limits.nodes, 2 * self._limits.soft_nodes)
        super().__init__(expected, techniques, threads, hash, **common)

    def _set_up(self, game: Game) -> None:
        super()._set_up(game)
        self._work, self._budget, self._age = self._spaces[0], np.zeros(1, BUDGET), 0
        start = game.start()
        self._deepen(self._work, self._stop, start, start.move_codes(safe=True), 1, Limits(1, 1))

    def think(self, state: State, clock: Clock | None = None) -> Choice:
        require_turn(state)
        self.prepare(state.game)
        limits, seconds = self._limits, self._allot(clock)
        self._stop[0] = 0
        if seconds is None and limits.nodes <= QUICK_NODES and self._threads == 1:
            self._age += 1
            return self._deepen(self._work, self._stop, state, _ALL_MOVES, 1, limits)[0]
        return self.search(
            state, Limits(limits.depth, limits.nodes, seconds, (), limits.soft_nodes)
        )

    def search(
        self, state: State, limits: Limits, report: Callable[[Choice], None] | None = None
    ) -> Choice:
        """Search within limits of its own, and `report` each depth. `stop` ends it early.

        With several threads this is lazy SMP: the helpers search the same position, and help
        only through the table that they fill.
        """
        share, most = limits.seconds or (np.inf, np.inf)

        def lead(chosen: np.ndarray, started: float) -> Choice:
            clock = TimeManager(share) if share < most else None
            for depth in range(1, limits.depth + 1):
                each = Limits(depth, limits.nodes)
                # Depth 1 is always finished: a thread that starts late must not play blind.
                stop = self._stop if depth > 1 else _NEVER
                choice, worthwhile = self._deepen(self._work, stop, state, chosen, depth, each)
                worthwhile &= (self._counted(choice).nodes or 0) < limits.soft_nodes
                if report:
                    report(self._counted(choice))
                if not worthwhile or (clock and self._is_clear(clock, choice, started)):
                    break
            return choice

        choice = self._with_helpers(lead, state, limits)
        # Where there are more threads than cores, the leader may have had little time.
        deepest = max(self._spaces, key=lambda work: work["depth"].item())
        if deepest is not self._work:
            for field in _FOUND:
                self._work[field] = deepest[field]
            move = state.game.write_move(state.packed, deepest["line"].item(0, 0))
            choice = Choice(move, deepest["score"].item(), deepest["depth"].item(), choice.nodes)
            if report:
                report(self._counted(choice))
        return self._counted(choice)

    def search_lines(
        self,
        state: State,
        limits: Limits,
        count: int,
        report: Callable[[Choice, tuple[Line, ...]], None] | None = None,
    ) -> tuple[Choice, tuple[Line, ...]]:
        """As `search`, for the best `count` moves. All are from the last finished depth."""

        def lead(chosen: np.ndarray, started: float) -> tuple[Choice, tuple[Line, ...]]:
            moves = next(filter(len, (chosen, *map(state.move_codes, (True, False)))))
            spent, best, lines = 0, Choice(""), tuple[Line, ...]()
            for depth in range(1, limits.depth + 1):
                left, found, worthwhile = moves, list[Line](), False
                # Each line is a search of the moves that are left. The table makes its start quick.
                while len(left) and len(found) < count:
                    stop = self._stop if lines else _NEVER
                    most = limits.nodes - spent if lines else MAX_NODES
                    choice, more = self._deepen(
                        self._work, stop, state, left, 1, Limits(depth, most)
                    )
                    spent, worthwhile = spent + (choice.nodes or 0), worthwhile or more
                    if self._work["stopped"][0]:
                        return best._replace(nodes=spent), lines
                    found.append(Line.of(self.line(state, choice.move), choice.score))
                    left = left[left != self._work["line"][0, 0]]
                lines = tuple(sorted(found, key=lambda line: -(line.score or 0)))
                best = Choice(lines[0].move, lines[0].score, depth, spent)
                if report:
                    report(self._counted(best), lines)
                late = limits.seconds and perf_counter() - started > limits.seconds[0]
                if late or not worthwhile or (self._counted(best).nodes or 0) >= limits.soft_nodes:
                    break
            return best, lines

        best, lines = self._with_helpers(lead, state, limits)
        return self._counted(best), lines

    def _think_of_lines(self, state: State, count: int) -> tuple[Choice, tuple[Line, ...]]:
        if count == 1:
            return super()._think_of_lines(state, count)
        self.stop(False)
        return self.search_lines(state, replace(self._limits, seconds=self._allot(None)), count)

    def _with_helpers(
        self, lead: Callable[[np.ndarray, float], Result], state: State, limits: Limits
    ) -> Result:
        """Run `lead` with the root's moves and the time of the start."""
        require_turn(state)
        self.prepare(state.game)
        started, most = perf_counter(), limits.seconds[1] if limits.seconds else np.inf
        codes = state.move_codes(safe=False)
        named = [state.game.read_move(state.packed, move) for move in limits.moves]
        chosen = codes[np.isin(codes & IDENTITY, named)] if named else _ALL_MOVES
        helpers, done = self._spaces[1:], stop_flag()
        portion = min(max(limits.nodes // (PORTIONS * self._threads), 1), MAX_PORTION)
        self._budget[0], self._age = (limits.nodes, portion), self._age + 1
        for helper in helpers:
            helper["nodes"] = helper["depth"] = 0

        def leading() -> Result:
            try:
                return lead(chosen, started)
            finally:
                done[0] = 1

        helping = (done, state, chosen, 1, Limits(MAX_DEPTH, limits.nodes))
        jobs: list[Callable[[], Any]] = [partial(self._deepen, h, *helping) for h in helpers]
        return run_stoppable([leading, *jobs], self._stop, started + most)[0]

    def _counted(self, choice: Choice) -> Choice:
        """With the helpers' nodes."""
        others = sum(helper["nodes"].item() for helper in self._spaces[1:])
        return choice._replace(nodes=(choice.nodes or 0) + others)

    def _is_clear(self, clock: TimeManager, choice: Choice, started: float) -> bool:
        work = self._work[0]
        effort = work["effort"][work["line"][0] % FROM_TO] / max(work["nodes"], 1)
        return work["root_count"] == 1 or clock.enough(choice, effort, perf_counter() - started)

    def _deepen(
        self,
        work: np.ndarray,
        stop: np.ndarray,
        state: State,
        chosen: np.ndarray,
        first: int,
        limits: Limits,
    ) -> tuple[Choice, bool]:
        packed, ends = state.packed, (limits.depth, limits.soft_nodes, limits.nodes)
        # Threads draw on one limit of nodes, so that none of it waits for a thread with no core.
        budget = self._budget.ctypes.data if self._threads > 1 and limits.nodes < MAX_NODES else 0
        move, score, depth, nodes, worthwhile = deepen(
            work, self._table, stop, packed, state.history, chosen, first, *ends, budget, self._age
        )
        return Choice(state.game.write_move(packed, move), score, depth, nodes), worthwhile

    def line(self, state: State, best: str) -> tuple[str, ...]:
        work = self._work[0]
        line = state.spell_line(work["line"][: work["line_length"]].tolist())
        # The search stops where every move loses on the reply, two plies before the end.
        if abs(win_in(int(work["score"])) or 0) == len(line) + 2:
            return (*line, *_last_two_plies(state.play_all(line)))
        return line


def _last_two_plies(doomed: State) -> tuple[str, ...]:
    for move in doomed.moves:
        after = doomed.play(move)
        for reply in after.moves:
            if (outcome := after.play(reply).outcome) and outcome.winner == after.side:
                return move, reply
    return ()
