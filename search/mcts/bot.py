"""The `mcts` bot."""

import math
from collections.abc import Mapping
from functools import partial
from time import perf_counter
from typing import Any, ClassVar

from search.alphabeta.bot import DEFAULT_NODES, MAX_NODES, QUICK_NODES
from search.alphabeta.searcher import Searcher
from search.alphabeta.workspace import TECHNIQUES, USE_QUIESCENCE
from search.bots.base import Choice, Clock, Line, require_turn
from search.game.base import Game
from search.game.state import State
from search.inputs.errors import InputError, unknown, within
from search.inputs.settings import Reader, boolean, integer
from search.kernel.rng import seeded
from search.kernel.stopping import run_stoppable
from search.mcts.constants import CONSTANTS, WITHOUT_LEAF_SEARCH
from search.mcts.growth import Growth
from search.mcts.plain import PlainUct
from search.mcts.reuse import follows
from search.mcts.seams import SEAMS
from search.mcts.simulation import USE_PRIOR, USE_SOLVER, USE_TRANSPOSITIONS

DEFAULT_SIMULATIONS = 2000  # of plain UCT
MAX_SIMULATIONS = 10**9
DEFAULT_MEMORY, MAX_MEMORY = 512, 32_768  # megabytes
NODES_PER_SIMULATION = 100  # roughly, with the search at its leaf
ROLLOUTS = ("eval", "random")
POLICIES = ("net", "captures", "uniform")
UCT_EXPLORATION = 1.0


class Mcts(Searcher):
    """PUCT with a learnt policy and searched leaves, or plain UCT. docs/mcts.md has its parts."""

    kind = "mcts"
    own_constants = CONSTANTS
    seams = (*SEAMS, *Searcher.seams)
    readers: ClassVar[Mapping[str, Reader]] = {
        "sims": integer,
        "nodes": integer,
        **Searcher.search_readers,
        **dict.fromkeys(("rollout", "policy"), str.lower),
        "memory": integer,
        **dict.fromkeys(("reuse", "transpositions", "solver", "quiescence"), boolean),
    }

    def __init__(
        self,
        sims: int | None = None,
        rollout: str = "eval",
        memory: int = DEFAULT_MEMORY,
        reuse: bool = True,
        policy: str = "net",
        transpositions: bool = True,
        solver: bool = True,
        quiescence: bool = True,
        nodes: int | None = None,
        **common: Any,
    ) -> None:
        if rollout not in ROLLOUTS:
            raise unknown("rollout", rollout, ROLLOUTS)
        if policy not in POLICIES:
            raise unknown("policy", policy, POLICIES)
        self._plain, self._policy = rollout == "random", policy
        changed = nodes or policy != "net" or not (transpositions and solver and quiescence)
        if (sims, nodes, common.get("time"), common.get("tc")) == (None,) * 4:
            sims, nodes = (DEFAULT_SIMULATIONS, None) if self._plain else (None, DEFAULT_NODES)
        sims = MAX_SIMULATIONS if sims is None else sims
        self._nodes = MAX_NODES if nodes is None else nodes
        within("nodes", self._nodes, 1, MAX_NODES)
        within("sims", sims, 1, MAX_SIMULATIONS)
        within("memory", memory, 1, MAX_MEMORY)
        techniques = (1 << len(TECHNIQUES)) - 1 | USE_QUIESCENCE * quiescence
        super().__init__(min(self._nodes, NODES_PER_SIMULATION * sims), techniques, **common)
        self._simulations, self._memory, self._reuse = sims, memory << 20, reuse
        self._parts = USE_TRANSPOSITIONS * transpositions | USE_SOLVER * solver
        self._parts |= USE_PRIOR * (policy != "uniform")
        if self._plain and (changed or self._given.keys() - {"c"} or self._is_extended):
            raise InputError(
                "rollout=random is plain UCT on one thread: "
                "it takes only sims, time, tc, c, memory and reuse"
            )

    @property
    def _is_extended(self) -> bool:
        return self._threads > 1 or self._plugin_file is not None

    def _suited(self, game: Game) -> Mapping[str, float]:
        if self._plain:
            return {"c": UCT_EXPLORATION}
        pure = WITHOUT_LEAF_SEARCH if self._given.get("leaf_depth") == 0 else {}
        return {**super()._suited(game), **pure}

    def _set_up(self, game: Game) -> None:
        constants, self._spaces = self.constants(game), []
        self._search: Growth | PlainUct
        if self._plain:
            self._search = PlainUct(game, self._memory, float(constants["c"]))
        else:
            if self._policy != "net":
                self._evaluation = self._evaluation.without_policy()
            super()._set_up(game)
            self._search = Growth(self._memory, self._parts, constants["choice"])
        self._forget()
        self._grow(game.start(), 1)
        if isinstance(self._search, Growth):
            self._search.compile()

    def _forget(self) -> None:
        if not self._plain:
            super()._forget()
        self._rng, self._last = seeded(self._seed), b""

    def think(self, state: State, clock: Clock | None = None) -> Choice:
        require_turn(state)
        self.prepare(state.game)
        seconds, simulations = self._allot(clock), self._simulations
        if seconds and seconds[0] < seconds[1] and len(state.move_codes(safe=True)) == 1:
            simulations = 1  # a forced move takes nothing from the clock
        self._stop[0] = 0
        grow = partial(self._grow, state, simulations)
        if seconds is None and min(self._nodes, NODES_PER_SIMULATION * simulations) <= QUICK_NODES:
            return grow()
        deadline = perf_counter() + (seconds[0] if seconds else math.inf)
        return run_stoppable([grow], self._stop, deadline)[0]

    def _grow(self, state: State, simulations: int) -> Choice:
        history, search = state.history, self._search
        if not (self._reuse and follows(self._last, history)):
            search.clear()
        self._last = history
        if isinstance(search, PlainUct):
            done, depth = search.grow(self._rng, state, simulations, self._stop)
        else:
            self._age += 1
            memory = self._spaces, self._table, self._age
            done, depth = search.grow(*memory, state, simulations, self._nodes, self._stop)
        best = search.best()
        return Choice(state.game.write_move(state.packed, best.move), best.score, depth, done)

    def _think_of_lines(self, state: State, count: int) -> tuple[Choice, tuple[Line, ...]]:
        choice, (best, *others) = self.think(state), self._search.moves()
        tried = [best, *(found for found in others if found.visits)][:count]
        lines = (Line.of(state.spell_line(m.line()), m.score, m.visits) for m in tried)
        return choice, tuple(lines)

    def line(self, state: State, best: str) -> tuple[str, ...]:
        return state.spell_line(self._search.best().line())

    def visits(self, state: State) -> dict[str, int]:
        """How often the last search, which was of this state, tried each move."""
        write = state.game.write_move
        return {write(state.packed, found.move): found.visits for found in self._search.moves()}
