"""The network in 16-bit integers, against a literal one."""

import os
import platform
import random
import subprocess
import sys

import chess.variant
import pytest

import bench
from search.compiler.jit import kernel
from search.evaluation.choice import EvaluationChoice
from search.evaluation.nnue import network_score
from tests.conftest import ROOT
from tests.reference.network import random_network, score_of


@kernel
def _score(evaluator, packed, source, frame):
    return network_score(evaluator[0], packed[0], source, frame)


def walk(game, seed, plies=150):
    rng, state, states = random.Random(seed), game.start(seed), []
    while state.outcome is None and len(states) < plies:
        states.append(state)
        state = state.play(rng.choice(state.safe_moves or state.moves))
    return states


def scores(network, states, seed=0):
    """Each from a frame that some earlier position left."""
    rng = random.Random(seed)
    evaluator = EvaluationChoice(net=network).load(states[0].game).evaluator()
    return [_score(evaluator, s.packed, rng.randrange(3), rng.randrange(3)) for s in states]


@pytest.mark.parametrize(
    ("spec", "variant", "hidden"),
    [("chess", "chess", 32), ("chess", "chess", 512), ("chess+three-check", "3check", 96)],
)
def test_the_score_is_that_of_the_literal_network(spec, variant, hidden):
    game, board = bench.make_game(spec), chess.variant.find_variant(variant)
    network, states = random_network(game, hidden), [s for n in range(4) for s in walk(game, n)]
    literal = [score_of(network, board(state.position)) for state in states]
    assert max(map(abs, literal)) > 1000
    # Each of its two sums is rounded down.
    assert scores(network, states) == pytest.approx(literal, abs=2.1)


@pytest.mark.parametrize("spec", ["eeex", "jurassic"])
def test_updating_gives_what_starting_afresh_does(spec):
    game = bench.make_game(spec)
    network, states = random_network(game, 64), walk(game, 1) + walk(game, 2)
    afresh = [scores(network, [state])[0] for state in states]
    assert scores(network, states, 1) == scores(network, states, 2) == afresh
    assert len(set(afresh)) > len(states) / 2


def test_the_placing_and_the_choice_of_general_change_the_score():
    game = bench.make_game("jurassic:armies=equal")
    network, states = random_network(game, 32), walk(game, 0)
    for state in (states[0], states[12]):
        assert all("@" in move for move in state.moves)
        after = scores(network, list(map(state.play, state.moves)))
        assert len(set(after)) > 0.8 * len(after)


def python(code, **environment):
    options = {"env": os.environ | environment, "cwd": ROOT, "text": True}
    return subprocess.check_output([sys.executable, "-c", code], **options)


def test_a_cpu_without_wide_vectors_gives_the_same_scores():
    code = (
        "from tests.search.evaluation.test_nnue import *\n"
        "game = bench.make_game('jurassic')\n"
        "print(scores(random_network(game, 128), walk(game, 3)))"
    )
    game = bench.make_game("jurassic")
    here = scores(random_network(game, 128), walk(game, 3))
    assert python(code, NUMBA_CPU_NAME="generic").strip() == str(here)


PRODUCTS = """
import numba
from search.kernel.vectors import clip, load, pair_sums, times, total

@numba.njit("int32(int16[::1], int16[::1])")
def output(sums, weights):
    lanes = clip(load(sums, 0), 255)
    return total(pair_sums(lanes, times(lanes, load(weights, 0))))

print(*output.inspect_asm().values())
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these are x86's instructions")
@pytest.mark.parametrize(("cpu", "register"), [("skylake-avx512", "%zmm"), ("haswell", "%ymm")])
def test_the_vectors_become_the_cpus_widest_instructions(cpu, register):
    lines = python(PRODUCTS, NUMBA_CPU_NAME=cpu, NUMBA_CPU_FEATURES="").splitlines()
    assert any("vpmaddwd" in line and register in line for line in lines)
