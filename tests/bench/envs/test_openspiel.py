"""OpenSpiel's own test, and its own bots."""

import pickle

import numpy as np
import pytest

from bench import envs

pyspiel = pytest.importorskip("pyspiel")


@pytest.mark.parametrize(
    "spec",
    ["chess", "eeex", "eeex-fixed", "jurassic", "jurassic:armies=equal,leap=true", "eeex+circe"],
)
def test_openspiel_accepts_the_game(spec):
    game = envs.openspiel_game(spec)
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


def test_games_load_by_name_and_survive_pickling():
    assert envs.register_openspiel()[2:] == ["rexlab_eeex_fixed", "rexlab_jurassic"]
    game = pickle.loads(pickle.dumps(pyspiel.load_game("rexlab_eeex(safe=True)")))
    state = game.new_initial_state()
    for move in ("14-23", "58-40", "13-22", "66-34"):
        state.apply_action(state.string_to_action(move))
    assert sorted(map(state.action_to_string, state.legal_actions())) == ["15-24", "4-13"]


def test_the_draft_is_six_chance_nodes_with_the_odds_of_the_pile():
    state, chance = envs.openspiel_game("jurassic").new_initial_state(), 1
    for letter in "PPUUVV":
        action = state.string_to_action(f"draw {letter}")
        chance *= dict(state.chance_outcomes())[action]
        state.apply_action(action)
    assert chance == pytest.approx(2 * 1 * 2 * 1 * 4 * 3 / (12 * 11 * 10 * 9 * 8 * 7))
    assert str(state) == "8/8/8/8/8/8/8/8[PPUUVVGssttvvg] w w 0 1"
    planes = envs.make_encoding("jurassic").observe(state.game_state)
    assert state.observation_tensor(0) == planes.ravel().tolist()


def test_its_mcts_bot_finds_a_mate():
    from open_spiel.python.algorithms import mcts

    game = envs.openspiel_game("chess")
    state = game.new_initial_state()
    for move in ("f2f3", "e7e5", "g2g4"):
        state.apply_action(state.string_to_action(move))
    rng = np.random.RandomState(0)
    bot = mcts.MCTSBot(game, 2, 40, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    state.apply_action(bot.step(state))
    assert state.returns() == [-1, 1]


def test_its_mcts_bot_plays_a_whole_game_from_the_draft():
    from open_spiel.python.algorithms import evaluate_bots, mcts

    game, rng = envs.openspiel_game("jurassic"), np.random.RandomState(0)
    bot = mcts.MCTSBot(game, 2, 2, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    state = game.new_initial_state()
    evaluate_bots.evaluate_bots(state, [bot, pyspiel.make_uniform_random_bot(1, 0)], rng)
    assert state.game_state.outcome is not None


@pytest.mark.parametrize("spec", ["chess", "jurassic"])
def test_a_state_starts_from_a_position_and_survives_copying(spec):
    game = envs.openspiel_game(spec)
    start, moves = game.encoding.game.opening(0)
    position = start.play_all(moves).position
    state = game.new_initial_state(position)
    assert str(state) == position and not state.is_chance_node()
    state.apply_action(state.legal_actions()[0])
    written = pyspiel.serialize_game_and_state(game, state)
    copies = (
        state.clone(),
        pickle.loads(pickle.dumps(state)),
        game.deserialize_state(state.serialize()),
    )
    for copy in (*copies, pyspiel.deserialize_game_and_state(written)[1]):
        assert (str(copy), copy.legal_actions()) == (str(state), state.legal_actions())
    with pytest.raises(ValueError, match=f"bad {spec} position"):
        game.new_initial_state("8/8")
