"""The `alphabeta` bot."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import Any, ClassVar, TypeVar

import numpy as np

from search.alphabeta.constants import CONSTANTS, CONSTANTS_TYPE
from search.alphabeta.deepening import deepen
from search.alphabeta.pruning import assumptions_of
from search.alphabeta.table import new_table
from search.alphabeta.timing import TimeManager
from search.alphabeta.workspace import (
    FROM_TO,
    LEARNT,
    MAX_DEPTH,
    TECHNIQUES,
    USE_QUIESCENCE,
    workspace_type,
)
from search.bots.base import Choice, Clock, Line, require_turn, win_in
from search.bots.engine import Engine
from search.game.base import Game
from search.game.codes import IDENTITY
from search.game.state import State
from search.inputs.arguments import whole
from search.inputs.errors import unknown, within
from search.inputs.settings import Reader, boolean, integer
from search.kernel.memory import allocate
from search.kernel.stopping import run_stoppable, stop_flag

DEFAULT_NODES = 20_000
MAX_NODES = 10**12
MAX_THREADS = 256
DEFAULT_HASH, MAX_HASH = 16, 16_384  # megabytes
TABLE_BYTES_PER_NODE = 128  # under a node limit: room for a few moves, and quick to clear
QUICK_NODES = 200_000  # a search this short runs on the caller's thread
ORDERING = ("killers", "history", "capture-history")  # the techniques that change no score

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


class AlphaBeta(Engine):
    """Iterative deepening alpha-beta. docs/bots.md lists its settings."""

    kind = "alphabeta"
    readers: ClassVar[Mapping[str, Reader]] = {
        "depth": integer,
        "nodes": integer,
        "soft_nodes": integer,
        **Engine.timed_readers,
        **Engine.readers,
        "threads": integer,
        "hash": integer,
        "pruning": boolean,
        "quiescence": boolean,
        "without": lambda text: text.lower().split("/"),
        **dict.fromkeys(CONSTANTS, integer),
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
        self._constants = {
            name: whole(name, common.pop(name), constant.low, constant.high)
            for name, constant in CONSTANTS.items()
            if name in common
        }
        super().__init__(**common)
        if (depth, nodes, soft_nodes, self.seconds, self.time_control) == (None,) * 5:
            nodes = DEFAULT_NODES
        self._limits = Limits(
            MAX_DEPTH if depth is None else depth,
            MAX_NODES if nodes is None else nodes,
            soft_nodes=MAX_NODES if soft_nodes is None else soft_nodes,
        )
        within("depth", self._limits.depth, 1, MAX_DEPTH)
        within("nodes", self._limits.nodes, 1, MAX_NODES)
        within("soft_nodes", self._limits.soft_nodes, 1, MAX_NODES)
        self._threads = whole("threads", threads, 1, MAX_THREADS)
        expected_nodes = min(self._limits.nodes, 2 * self._limits.soft_nodes)
        self._table_bytes = min(
            DEFAULT_HASH << 20, TABLE_BYTES_PER_NODE * max(expected_nodes, 1000)
        )
        if hash is not None:
            within("hash", hash, 1, MAX_HASH)
            self._table_bytes = hash << 20
        for name in without:
            if name not in TECHNIQUES:
                raise unknown("technique", name, TECHNIQUES)
        used = [name for name in (TECHNIQUES if pruning else ORDERING) if name not in without]
        self._techniques = sum(1 << TECHNIQUES.index(name) for name in used)
        self._techniques |= USE_QUIESCENCE * quiescence

    def constants(self, game: Game) -> dict[str, int]:
        """The value that each constant has in a game: as given, or else the game's default."""
        chosen = {**game.evaluation.bot_settings, **self._constants}
        return {name: int(chosen.get(name, known.default)) for name, known in CONSTANTS.items()}

    def _set_up(self, game: Game) -> None:
        self._table = new_table(self._table_bytes)
        dtype = workspace_type(game.dtype, self._evaluation.dtype, CONSTANTS_TYPE)
        self._spaces = [allocate(1, dtype, "a thread") for _ in range(self._threads)]
        for work in self._spaces:
            self._evaluation.fill(work["evaluator"])
            work["constants"] = tuple(self.constants(game).values())
            work["techniques"] = self._techniques
            work["assumptions"] = assumptions_of(self._techniques)
        self._work = self._spaces[0]
        start = game.start()
        self._deepen(self._work, self._stop, start, start.move_codes(safe=True), 1, Limits(1, 1))

    def _evaluators(self) -> list[np.ndarray]:
        return [work["evaluator"] for work in self._spaces]

    def _forget(self) -> None:
        self._table.fill(0)
        for work in self._spaces:
            for field in LEARNT:
                work[field] = 0

    def think(self, state: State, clock: Clock | None = None) -> Choice:
        require_turn(state)
        self.prepare(state.game)
        limits, seconds = self._limits, self._allot(clock)
        self._stop[0] = 0
        if seconds is None and limits.nodes <= QUICK_NODES and self._threads == 1:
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

        def lead(chosen: np.ndarray, own: Limits, started: float) -> Choice:
            clock = TimeManager(share) if share < most else None
            for depth in range(1, limits.depth + 1):
                each = Limits(depth, own.nodes, soft_nodes=own.soft_nodes)
                # Depth 1 is always finished: a thread that starts late must not play blind.
                stop = self._stop if depth > 1 else _NEVER
                choice, worthwhile = self._deepen(self._work, stop, state, chosen, depth, each)
                if report:
                    report(self._counted(choice))
                if not worthwhile or (clock and self._is_clear(clock, choice, started)):
                    break
            return choice

        return self._counted(self._with_helpers(lead, state, limits))

    def search_lines(
        self,
        state: State,
        limits: Limits,
        count: int,
        report: Callable[[Choice, tuple[Line, ...]], None] | None = None,
    ) -> tuple[Choice, tuple[Line, ...]]:
        """As `search`, for the best `count` moves. All are from the last finished depth."""

        def lead(
            chosen: np.ndarray, own: Limits, started: float
        ) -> tuple[Choice, tuple[Line, ...]]:
            moves = next(filter(len, (chosen, *map(state.move_codes, (True, False)))))
            spent, best, lines = 0, Choice(""), tuple[Line, ...]()
            for depth in range(1, limits.depth + 1):
                left, found, worthwhile = moves, list[Line](), False
                # Each line is a search of the moves that are left. The table makes its start quick.
                while len(left) and len(found) < count:
                    stop, most = (self._stop, own.nodes - spent) if lines else (_NEVER, MAX_NODES)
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
                if late or not worthwhile or spent >= own.soft_nodes:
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
        self, lead: Callable[[np.ndarray, Limits, float], Result], state: State, limits: Limits
    ) -> Result:
        """Run `lead` with the root's moves, one thread's limits and the time of the start."""
        require_turn(state)
        self.prepare(state.game)
        started, most = perf_counter(), limits.seconds[1] if limits.seconds else np.inf
        codes = state.move_codes(safe=False)
        named = [state.game.read_move(state.packed, move) for move in limits.moves]
        chosen = codes[np.isin(codes & IDENTITY, named)] if named else _ALL_MOVES
        helpers, done = self._spaces[1:], stop_flag()
        nodes, soft = (max(n // self._threads, 1) for n in (limits.nodes, limits.soft_nodes))
        for helper in helpers:
            helper["nodes"] = 0

        def leading() -> Result:
            try:
                return lead(chosen, Limits(nodes=nodes, soft_nodes=soft), started)
            finally:
                done[0] = 1

        helping = (done, state, chosen, 1, Limits(MAX_DEPTH, nodes))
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
        move, score, depth, nodes, worthwhile = deepen(
            work, self._table, stop, packed, state.history, chosen, first, *ends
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
