"""The evaluation and the bots follow a mutator's goal."""

import pytest

from bench import make_bot, make_game
from search.compiler.jit import kernel
from search.evaluation import evaluate, packed_weights
from search.evaluation.weights import weights_for
from search.game import rules
from search.game.codes import EXCHANGE, FUTILITY


@kernel
def _evaluate(packed, weights):
    return evaluate(packed[0], weights)


def score(spec, position, source):
    game = make_game(spec)
    return _evaluate(game.pack(position), packed_weights(weights_for(game, source)))


@pytest.mark.parametrize("source", ["tuned", "rules"])
@pytest.mark.parametrize(
    ("mutator", "nearer", "farther"),
    [
        ("king-of-the-hill", "k7/p7/8/8/8/4K3/P7/8 w - - 0 1", "k7/p7/8/8/8/8/P3K3/8 w - - 0 1"),
        ("three-check", "k7/8/8/8/8/8/8/1R2K3 w - - 1+3", "k7/8/8/8/8/8/8/1R2K3 w - - 2+3"),
    ],
)
def test_a_step_towards_the_goal_is_worth_more_than_in_chess(mutator, nearer, farther, source):
    def step(spec, fields):
        near, far = (" ".join(text.split()[:fields]) for text in (nearer, farther))
        return score(spec, near, source) - score(spec, far, source)

    assert step(f"chess+{mutator}", 6) > step("chess", 4) + 100


@pytest.mark.parametrize("source", ["tuned", "rules"])
def test_an_extra_queen_is_a_burden_in_losing(source):
    position = "k7/p7/8/8/8/8/P7/3QK3 w - - 0 1"
    assert score("chess+losing", position, source) < -300 < 300 < score("chess", position, source)


@pytest.mark.parametrize(
    "bot",
    ["greedy", "alphabeta:nodes=2000", pytest.param("mcts:sims=300", marks=pytest.mark.thorough)],
)
@pytest.mark.parametrize(
    "spec",
    [
        "eeex+king-of-the-hill",
        *(
            pytest.param(spec, marks=pytest.mark.thorough)
            for spec in ("chess+extinction", "eeex-fixed+circe+atomic")
        ),
    ],
)
def test_every_bot_beats_random_play_by_the_mutated_rules(spec, bot):
    game, wins, reasons = make_game(spec), 0, set()
    for seed in range(10):
        players = [make_bot(bot), make_bot("random:safe=true")][:: -1 if seed % 2 else 1]
        for player in players:
            player.new_game(seed)
        state = game.start()
        while state.outcome is None:
            state = state.play(players[state.side].choose(state))
        wins += state.outcome.winner == seed % 2
        reasons.add(state.outcome.reason)
    assert wins >= 8
    assert "atomic" in spec or spec.partition("+")[2] in reasons


@kernel
def _may_be_pruned(packed, move):
    permitted = rules.permits(packed[0])
    return permitted & EXCHANGE != 0 and rules.exchange(packed[0], move, 0) < 0


@pytest.mark.parametrize(("checks", "pruned"), [("1+3", False), ("2+3", False), ("3+3", True)])
def test_one_of_the_last_checks_is_worth_a_queen(checks, pruned):
    position = f"rnbqkbnr/pppp1ppp/8/4p3/4P3/5Q2/PPPP1PPP/RNB1KBNR w KQkq - {checks} 0 3"
    state = make_game("chess+three-check").parse(position)
    move = state.move_codes(safe=False)[state.moves.index("f3f7")]
    assert _may_be_pruned(state.packed, move) == pruned


@kernel
def _permits(packed):
    return rules.permits(packed[0])


@pytest.mark.parametrize(
    ("spec", "moves", "futile"),
    [
        ("chess+atomic", "e2e4 d7d5", True),
        ("chess+losing", "e2e4 e7e5", True),
        ("chess+losing", "e2e4 d7d5", False),
    ],
)
def test_futility_pruning_is_on_unless_a_capture_is_forced(spec, moves, futile):
    permitted = _permits(make_game(spec).start().play_all(moves).packed)
    assert permitted & (FUTILITY | EXCHANGE) == FUTILITY * futile
