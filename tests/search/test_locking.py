"""Threads that share a bot, a guided search or an environment get what one thread would."""

import copy
import pickle
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from threading import Event, Thread

import numpy as np
import pytest

from bench import make_bot, make_game
from bench.envs import BatchEnv
from search import Bot, Choice, Guidance, GuidedSearch
from search.alphabeta.bot import AlphaBeta, Limits
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def states():
    openings = (make_game("chess").opening(seed, 10 + seed % 2) for seed in range(24))
    return [start.play_all(moves) for start, moves in openings]


def together(function, items):
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(function, items))
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize(
    "spec",
    [
        "greedy",
        "alphabeta:nodes=3000",
        "mcts:sims=30",
        "uci:cmd=stockfish,nodes=500",
        "python:file={root}/examples/my_bot.py",
    ],
)
def test_threads_that_share_a_bot_get_legal_lines(states, program, spec):
    if spec.startswith("uci"):
        program("stockfish")
    bot = make_bot(spec.format(root=ROOT))
    try:
        analyses, moves = together(bot.analyse, states), together(bot.choose, states)
    finally:
        bot.close()
    for state, found, move in zip(states, analyses, moves, strict=True):
        assert move in state.safe_moves and found.pv[0] == found.best
        state.play_all(found.pv)


def test_threads_that_share_a_search_get_its_exact_scores(states):
    bot = AlphaBeta(pruning=False, quiescence=False)  # so a score depends on no earlier search

    def score(state):
        return bot.search(state, Limits(depth=3)).score

    assert together(score, states) == list(map(score, states))


def test_a_subclass_without_our_constructor_is_entered_by_one_thread_at_a_time(states):
    @dataclass(frozen=True)
    class Careless(Bot):
        seen: list

        def think(self, state, clock=None):
            self.seen.append(state)
            time.sleep(0.001)
            return Choice(self.seen[-1].moves[0])

    assert together(Careless([]).choose, states) == [state.moves[0] for state in states]


def test_a_subclass_can_stop_and_await_a_search_that_ponders_on_another_thread(states):
    class Ponderer(AlphaBeta):
        def ponder(self, state):
            begun = Event()
            self.thread = Thread(
                target=self.search, args=(state, Limits(), lambda _: begun.set()), daemon=True
            )
            self.thread.start()
            begun.wait()

        def think(self, state, clock=None):
            self.stop()
            self.thread.join()
            return super().think(state, clock)

    bot = Ponderer(depth=1)
    bot.ponder(states[0])
    assert bot.choose(states[1]) in states[1].moves


@pytest.mark.parametrize("spec", ["random", "greedy", "alphabeta:nodes=500"])
@pytest.mark.parametrize("twin", [copy.deepcopy, lambda bot: pickle.loads(pickle.dumps(bot))])
def test_a_bot_that_has_played_can_be_copied(states, spec, twin):
    bot = make_bot(spec)
    bot.choose(states[0])
    found = [replace(each.analyse(states[1]), seconds=0) for each in (twin(bot), bot)]
    assert found[0] == found[1]


def test_threads_that_share_a_guided_search_get_their_own_moves(states):
    def evaluate(observations, masks):
        return np.zeros(masks.shape), np.zeros(len(masks))

    search = GuidedSearch(states[0].game, evaluate, Guidance(sims=20))
    for state, found in zip(states, together(lambda s: search.run([s]), states), strict=True):
        legal = {search.encoding.move(state, action) for action in found.legal[0] if action >= 0}
        assert set(state.safe_moves) <= legal <= set(state.moves)
        assert found.visits.sum() == 20


def test_network_bots_on_threads_give_standard_output_back(states, tmp_path):
    (tmp_path / "net.py").write_text(
        "import time, numpy as np\n"
        "def evaluate(_, masks):\n"
        "    time.sleep(0.001)\n"
        "    return np.zeros(masks.shape), np.zeros(len(masks))\n"
        "def load(game, weights):\n"
        "    return evaluate\n"
    )
    bots, stdout = [make_bot(f"network:file={tmp_path}/net.py,sims=4") for _ in "abc"], sys.stdout
    moves = together(lambda n: bots[n % 3].choose(states[n]), range(len(states)))
    assert all(move in state.moves for move, state in zip(moves, states, strict=True))
    assert sys.stdout is stdout


def test_of_threads_that_make_the_same_step_one_succeeds():
    env = BatchEnv("chess", 2000, threads=1)

    def step(actions):
        try:
            return bool(env.step(actions))
        except ValueError:
            return False

    # Black has no move that mirrors Nf3, which is the same action, with a pawn on f6.
    start = env.game.parse("rnbqkbnr/ppppp1pp/5p2/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")
    actions = np.full(env.size, env.encoding.action(start, "g1f3"))
    for _ in range(5):
        env.reset(states=[start] * env.size)
        assert sum(together(step, [actions] * 4)) == 1
        assert env.state(env.size - 1).position == start.play("g1f3").position
