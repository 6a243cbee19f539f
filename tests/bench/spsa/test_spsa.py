import numpy as np
import pytest

import bench
from bench.spsa.settings import Parameter
from bench.spsa.steps import Walk

# It plays a random move with the chance `noise`, so less is better.
NOISY = """
import random
import bench

class Bot:
    def __init__(self, noise):
        self.noise, self.rng = float(noise), random.Random(0)
        self.inner = bench.make_bot("alphabeta:depth=1")

    def choose(self, state):
        careless = self.rng.random() < self.noise
        return self.rng.choice(state.moves) if careless else self.inner.choose(state)
"""


def test_the_walk_finds_a_planted_optimum_through_noise():
    parameters = [Parameter("a", 20, 0, 200), Parameter("b", 0.9, 0.0, 1.0)]
    walk, rng = Walk(parameters, 4000, 0.02, 0), np.random.default_rng(1)
    for pair in range(4000):
        first, second = (
            -4 * ((s["a"] - 130) / 200) ** 2 - 4 * (s["b"] - 0.3) ** 2 for s in walk.rivals(pair)
        )
        walk.learn(pair, 2 * rng.binomial(2, 1 / (1 + np.exp(second - first))) - 2)
    found = walk.settings()
    assert isinstance(found["a"], int) and found["a"] == pytest.approx(130, abs=20)
    assert found["b"] == pytest.approx(0.3, abs=0.1)


def test_a_bot_is_tuned_toward_its_better_setting(pool, tmp_path):
    spsa = bench.Spsa("jurassic:armies=equal", "alphabeta:hash=1", ["nodes=12,1,200"], 160, 0.1)
    tuned = bench.run_spsa(spsa, tmp_path, pool)
    assert tuned.values["nodes"] > 30 and tuned.bot.endswith(f"nodes={tuned.values['nodes']}")


@pytest.mark.thorough
def test_a_users_own_bot_can_be_tuned(rexlab, tmp_path):
    (tmp_path / "bot.py").write_text(NOISY)
    flags = ("--tune", "noise=0.5,0,1", "--games", 4, "--workers", 1, "--out", tmp_path / "run")
    tuned = rexlab("spsa", "jurassic", f"python:file={tmp_path / 'bot.py'}", *flags)
    assert tuned["start"] == {"noise": 0.5} and f"noise={tuned['values']['noise']}" in tuned["bot"]


def test_an_interrupted_run_ends_with_the_same_values(pool, tmp_path):
    spsa = bench.Spsa("jurassic", "alphabeta:nodes=100", games=24, rate=0.5)

    def interrupt(games):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bench.run_spsa(spsa, tmp_path / "a", pool, interrupt)
    heard = []
    resumed = bench.run_spsa(spsa, tmp_path / "a", pool, heard.append)
    assert heard == [16, 24]
    assert resumed.start != resumed.values == bench.run_spsa(spsa, tmp_path / "b", pool).values
    assert resumed.start["futility_depth"] == bench.make_bot("alphabeta").constants(
        bench.make_game("jurassic")
    ).get("futility_depth")


@pytest.mark.parametrize(
    ("bot", "flags", "cause"),
    [
        ("mcts", (), "say what to tune"),
        ("alphabeta", ("--tune", "lmr_bas"), "Did you mean 'lmr_base'"),
        ("mcts", ("--tune", "c=1,2"), "NAME=START,LOW,HIGH"),
        ("mcts", ("--tune", "c=3,0,2"), "the start of c"),
        ("mcts", ("--tune", "sims=1,1,1" + "0" * 400), "limits within"),
        ("mcts", ("--tune", "k=1,0,2"), "unknown mcts setting"),
        ("mcts", ("--tune", "c=1,-1,2"), "c must be from"),
        ("alphabeta", ("--games", 3), "even"),
    ],
)
def test_bad_settings_are_refused(refused, tmp_path, bot, flags, cause):
    assert cause in refused("spsa", "chess", bot, *flags, "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_range_beyond_an_engines_own_is_refused_before_any_game(refused, program, tmp_path):
    bot, flags = f"uci:cmd={program('stockfish')},nodes=9", ("--tune", "option.Skill Level=5,0,21")
    assert "from 0 to 20" in refused("spsa", "chess", bot, *flags, "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()
