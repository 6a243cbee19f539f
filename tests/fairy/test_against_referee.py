"""Moves, FEN, SAN and results against pyffish, in seeded random games."""

import random
import re

import pytest

from bench import make_game
from fairy import TUNED, catalogue
from search import InputError
from tests.fairy.combinations import random_section
from tests.fairy.referee import compare, play_beside, pyffish

ALIASES = {"normal", "mini", "fairy"}
BUILT_IN = sorted(set(catalogue.BASES) - {"chess", "orda", "empire", "synochess"})
# Games, plies, and the plies between comparisons. A move that the referee lacks fails at any ply.
EFFORTS = [(1, 60, 15), pytest.param((6, 300, 3), marks=pytest.mark.thorough)]
efforts = pytest.mark.parametrize("effort", EFFORTS, ids=["quick", "long"])


def by_this_engine(name):
    """A name makes it a game of its own, where the bare one would be chess with mutators."""
    return make_game(f"{name}:name=x")


def play_games(name, game, effort):
    games, plies, every = effort
    for seed in range(games):
        shuffling = (0, 0.6, 0.1)[seed % 3]
        play_beside(name, game, random.Random(seed), plies, every, shuffling, label=True)


@pytest.fixture(scope="module")
def examples(shared):
    """The referee's own file, and the names of its sections."""
    path = shared / "variants" / "variants.ini"
    pyffish.load_variant_config(path.read_text())
    return path, re.findall(r"^\[([^\]:]+)", path.read_text(), re.MULTILINE)


@efforts
@pytest.mark.parametrize("name", BUILT_IN)
def test_a_game_of_the_catalogue_is_the_referees(name, effort):
    play_games(name, by_this_engine(name), effort)


def test_every_game_of_the_referee_is_in_the_catalogue_or_refused(examples):
    assert set(pyffish.variants()) >= {"chess", *BUILT_IN, *catalogue.LACKING}
    assert len({"chess", *BUILT_IN, *catalogue.LACKING} - ALIASES) == 118


@efforts
def test_every_example_of_the_referee_is_exact_or_refused_with_a_key(examples, effort):
    path, names = examples
    exact = 0
    for name in names:
        try:
            game = make_game(f"{path}:variant={name}")
        except InputError as error:
            assert re.search(r"Stockfish's [a-z]+[A-Z]|the royal king|1 to 15 kinds", str(error))
            continue
        play_games(name, game, effort)
        exact += 1
    assert (exact, len(names)) == (129, 143)


@pytest.mark.parametrize("name", ["orda", "empire", "synochess"])
def test_the_catalogue_has_some_examples_too(name, examples):
    play_games(name, make_game(name), (2, 120, 10))


@pytest.mark.parametrize(
    "seeds", [range(60), pytest.param(range(60, 1500), marks=pytest.mark.thorough)], ids=len
)
def test_a_random_combination_of_keys_is_exact_or_refused(seeds, tmp_path):
    played = 0
    for seed in seeds:
        rng, name = random.Random(seed), f"combination{seed}"
        (path := tmp_path / "mine.ini").write_text(text := random_section(name, rng))
        try:
            game = make_game(str(path))
        except InputError:
            continue
        pyffish.load_variant_config(text)
        play_beside(name, game, rng, 100, 20, rng.choice([0, 0, 0.5]), label=True)
        played += 1
    assert played > len(seeds) // 2


@pytest.mark.parametrize("name", sorted(TUNED.keys() - {"chess"}))
def test_a_variant_that_mutators_make_is_played_by_their_kernels(name):
    assert make_game(name) == make_game("+".join(["chess", *TUNED[name]]))


CHECKING = "c1e1 e5d5 " + "e1d1 d5e5 d1e1 e5d5 " * 2 + "e1d1 d5e5 d1e1"
THROUGH_HANDS = "N@d8 e8d8 e1d1 N@e1 d1e1 d8e8 " * 2


@pytest.mark.parametrize(
    ("name", "start", "moves", "outcome"),
    [
        ("minishogi", "4k/5/5/5/K1R2[] w - - 0 1", CHECKING, "0-1 (perpetual check)"),
        ("minishogi", "4k/5/5/5/K4[] b - - 0 1", "e5e4 a1a2 e4e5 a2a1 " * 3, "0-1 (repetition)"),
        ("minishogi", "k4/2K2/G4/5/5[P] w - - 0 1", "P@a4", "0-1 (forbidden mate)"),
        ("minishogi", "k4/2K2/G4/5/5[G] w - - 0 1", "G@a4", "1-0 (checkmate)"),
        ("minishogi", "k4/2K2/PG3/5/5[] w - - 0 1", "a3a4", "1-0 (checkmate)"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[N] w - - 0 1", THROUGH_HANDS, "1/2-1/2 (repetition)"),
        (
            "minixiangqi",
            "3k3/7/7/7/7/7/R1K4 w - - 0 1",
            "a1a7 d7d6 " + "a7a6 d6d7 a6a7 d7d6 a7a6 d6d7 a6a7",
            "0-1 (perpetual check)",
        ),
        ("racingkings", "8/k5K1/8/8/8/8/8/8 w - - 0 1", "g7g8 a7a8", "1/2-1/2 (goal reached)"),
        ("racingkings", "8/k5K1/8/8/8/8/8/8 w - - 0 1", "g7g8 a7a6", "1-0 (goal reached)"),
        ("racingkings", "8/6K1/k7/8/8/8/8/8 w - - 0 1", "g7g8", "1-0 (goal reached)"),
        ("shatranj", "4k3/8/8/8/8/8/r7/R3K3 w - - 0 1", "a1a2 e8e7", "1-0 (extinction)"),
        ("shatar", "6rk/6pp/8/6N1/8/8/8/K7 w - - 0 1", "g5f7", "0-1 (forbidden mate)"),
        ("shatar", "kb6/p7/K7/8/8/8/8/5B2 w - - 0 1", "f1g2", "1/2-1/2 (forbidden mate)"),
        ("shatar", "k7/7p/K7/8/8/8/8/7R w - - 0 1", "h1c1 h7h6 c1c8", "1-0 (checkmate)"),
        ("spartan", "k6k/hh4hh/8/8/8/8/8/3RK3 w - - 0 1", "d1d8", "1-0 (checkmate)"),
        ("dobutsu", "l2/2L/3/3[] w - - 0 1", "c3c4", "1-0 (goal reached)"),
        ("sittuyin", "k7/8/8/3P4/8/8/2r5/K1r5[] w - - 0 1", "", "0-1 (checkmate)"),
        ("sittuyin", "7k/8/3p4/3P4/8/1r6/2r5/K7[] w - - 0 1", "", "1/2-1/2 (stalemate)"),
        ("flipello", "P7/8/8/3pp3/3pp3/8/8/8[Pp] w - - 0 1", "a8a8 d4d4", "0-1 (both passed)"),
        ("armageddon", "4k3/8/8/8/8/8/8/R3K3 w - - 99 80", "a1a2", "0-1 (no progress)"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_rare_ending(name, start, moves, outcome):
    state = make_game(name).parse(start).play_all(moves)
    assert str(state.outcome) == outcome
    compare(name, state, start, moves.split())


@pytest.mark.parametrize("name", ["makruk", "cambodian", "asean"])
def test_counting_is_the_referees(name):
    khon, reasons = "B" if name == "asean" else "S", set()
    for seed, men in enumerate(["RR", "R1", "NN", "N1", khon * 2, f"{khon}1", "Rn", "RN"] * 2):
        start = f"4k3/4P3/8/8/8/{men}6/8/4K3 b - - 0 1"
        game, rng = make_game(name), random.Random(seed)
        outcome = play_beside(name, game, rng, 140, 12, start=start).outcome
        reasons.add(outcome and outcome.reason)
    assert "counting" in reasons
